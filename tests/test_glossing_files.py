"""Training, glossing and scoring through the Python API and the command line."""

import json
import shutil

import fieldwork_samples as samples
import pytest
from conftest import command
from glossed import STEMS, backslash_text, utterances
from test_hub import hub  # noqa: F401

import morphdemo
from morphdemo import UserError
from morphdemo.core.morphemes import gloss_line
from morphdemo.core.sentences import Tier
from morphdemo.formats import corpora
from morphdemo.glossing.storage import WORDS_FILE
from morphdemo.models import hub as client
from morphdemo.models.checkpoint import PUBLIC_FILES

TRAINING = utterances(60)
HELD_OUT = utterances(20, seed=1)


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("glosser")
    dictionary = write(folder / "words.tsv", "lemma\tpos\tgloss\nzuva\tNOUN\tdrum\n")
    glossed = write(folder / "train.txt", backslash_text(TRAINING))
    return morphdemo.finetune("Toyish", folder / "model", glossed=glossed, dictionary=dictionary)


@pytest.fixture(scope="module")
def story_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("story")
    return morphdemo.finetune("Toyish", folder / "model", glossed=write(folder / "story.txt", samples.TOOLBOX))


def test_the_commands_train_gloss_and_score(tmp_path):
    first = write(tmp_path / "first.txt", backslash_text(TRAINING[:30]))
    second = write(tmp_path / "second.txt", backslash_text(TRAINING[30:]))
    gold = write(tmp_path / "gold.txt", backslash_text(HELD_OUT))
    out = tmp_path / "model"
    trained = command("finetune", "--lang", "Toyish", "--glossed", first, "--glossed", second, "--out", out)
    assert "60 sentences" in trained.stdout
    assert "plain lookup" in trained.stdout
    glossed = command("gloss", "--model", out, stdin=backslash_text(HELD_OUT, "tl")).stdout.splitlines()
    wanted = gold.read_text().splitlines()
    assert [line[:2] for line in glossed] == [line[:2] for line in wanted]
    items = [
        pair
        for ours, theirs in zip(glossed, wanted, strict=True)
        if ours.startswith("\\g")
        for pair in zip(ours.split()[1:], theirs.split()[1:], strict=True)
    ]
    scores = json.loads(command("evaluate", gold, "--model", out, "--json").stdout)
    assert scores["accuracy"] == sum(ours == theirs for ours, theirs in items) / len(items) > 0.85


@pytest.mark.parametrize("name", samples.UNGLOSSED)
def test_a_file_comes_back_in_its_format_with_its_blanks_filled_and_marked(story_model, tmp_path, name):
    source = samples.UNGLOSSED[name]
    glossed = morphdemo.gloss_file(write(tmp_path / source.name, source.data), story_model)
    filled = corpora.Source(source.name, glossed.to_bytes())
    assert corpora.recognise(filled) == corpora.recognise(source)
    sentences = corpora.read(filled).sentences
    assert samples.analyses(sentences) == samples.ANALYSES
    assert [sentence.translation for sentence in sentences] == samples.TRANSLATIONS
    assert glossed.marks_guesses == (name != "bare backslashes")
    if glossed.marks_guesses:
        with pytest.raises(UserError, match="guesses are not learnt"):
            morphdemo.finetune("Toyish", tmp_path / "again", glossed=sentences)


@pytest.mark.parametrize("name", samples.GLOSSED)
def test_a_glossed_file_is_scored_and_left_as_it_is(story_model, model, tmp_path, name):
    source = samples.GLOSSED[name]
    path = write(tmp_path / source.name, source.data)
    assert morphdemo.gloss_file(path, model).to_bytes() == source.data
    assert morphdemo.evaluate_glosses(path, model=story_model).accuracy == 1


def test_only_blanks_are_filled(model, tmp_path):
    dog = STEMS["dog"]
    miscs = ["MSeg=x-y|MGloss=my-OWN", f"MSeg={dog}=ge", "_", "_", f"MSeg={dog}-ge|MGloss=hound-"]
    rows = zip([dog + "na", dog + "ge", dog + "na", ".", dog + "ge"], miscs, strict=True)
    text = "".join(f"{n}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for n, (form, misc) in enumerate(rows, 1))
    glossed = morphdemo.gloss_file(write(tmp_path / "a.conllu", text), model)
    (sentence,) = corpora.read(corpora.Source("a.conllu", glossed.to_bytes())).sentences
    assert [(gloss_line(word.morphemes), word.guessed) for word in sentence.words] == [
        ("my-OWN", set()),
        ("dog=ACC", {Tier.GLOSSES}),
        ("dog-LOC", {Tier.MORPHEMES, Tier.GLOSSES}),
        ("", set()),
        ("hound-", set()),
    ]
    words = glossed.sentences[0].to_json()["words"]
    assert [word["suggested"] for word in words] == [False, True, True, False, False]
    assert words[2]["morphemes"][0].keys() == {"form", "gloss", "boundary", "confidence", "runners_up", "unknown"}


def test_plain_text_comes_back_as_interlinear_text_with_gaps(model, tmp_path):
    glossed = morphdemo.gloss_file(write(tmp_path / "a.txt", "Zuvage, wuzivizuho.\n"), model)
    assert glossed.to_bytes().decode().splitlines()[2] == "\\g drum-ACC 2SG-***-FUT"


def test_a_treebanks_word_glosses_are_learnt_where_it_has_no_others(tmp_path):
    text = "".join(
        f"1\t{word}\t_\t_\t_\t_\t_\t_\t_\tGloss={gloss_line(morphemes)}\n\n"
        for sentence in TRAINING[:20]
        for word, morphemes in zip(sentence.words, sentence.analyses, strict=True)
    )
    trained = morphdemo.finetune("Toyish", tmp_path / "model", glossed=write(tmp_path / "a.conllu", text))
    assert morphdemo.evaluate_glosses(write(tmp_path / "a.txt", backslash_text(HELD_OUT)), model=trained).accuracy > 0.5


def test_mistakes_are_named(model, tmp_path):
    bare = write(tmp_path / "bare.txt", backslash_text(HELD_OUT, "tl"))
    with pytest.raises(UserError, match="No word has a gloss"):
        morphdemo.finetune("Toyish", tmp_path / "out", glossed=bare)
    with pytest.raises(UserError, match="No glosser is bundled"):
        morphdemo.evaluate_glosses(bare)
    with pytest.raises(UserError, match="has no glosser"):
        morphdemo.gloss("zuvage", "romance")


@pytest.mark.parametrize("name", ["glosser.json", "glosser.safetensors", WORDS_FILE])
def test_a_damaged_file_is_named(model, tmp_path, name):
    folder = shutil.copytree(model.folder, tmp_path / "model")
    write(folder / name, (folder / name).read_bytes()[:100])
    with pytest.raises(UserError, match=name):
        morphdemo.gloss("zuvage", folder)


def test_the_same_seed_gives_the_same_files(model, tmp_path):
    glossed = write(tmp_path / "train.txt", backslash_text(TRAINING))
    options = ["--glossed", glossed, "--dictionary", model.folder.parent / "words.tsv", "--out", tmp_path / "model"]
    command("finetune", "--lang", "Toyish", *options, PYTHONHASHSEED="1")
    for path in model.folder.iterdir():
        assert (tmp_path / "model" / path.name).read_bytes() == path.read_bytes(), path.name


def test_a_published_glosser_has_affixes_and_no_words_unless_they_are_asked_for(model, hub):  # noqa: F811
    assert "without your words" in str(client.publish(model, "me/toy"))
    assert hub.files.keys() <= set(PUBLIC_FILES)
    sent = b" ".join(hub.files.values()).decode(errors="ignore")
    stems = {m for sentence in TRAINING for word in sentence.analyses for m in word if m.gloss.islower()}
    secrets = [*(stem.form for stem in stems), *(f'"{stem.gloss}"' for stem in stems), "zuva", "drum"]
    assert [secret for secret in secrets if secret in sent] == []
    word = STEMS["dog"] + "ge"
    assert gloss_line(morphdemo.gloss(word, "me/toy")[0].analysis) == "-ACC"
    assert gloss_line(morphdemo.gloss("zuvage", "me/toy", dictionary=model.dictionary)[0].analysis) == "drum-ACC"

    client.publish(model, "me/toy", with_words=True)
    assert not any(b"zuva" in data for data in hub.files.values())
    assert gloss_line(morphdemo.gloss(word, "me/toy")[0].analysis) == "dog-ACC"
    client.publish(model, "me/toy")
    assert gloss_line(morphdemo.gloss(word, "me/toy")[0].analysis) == "-ACC"
