"""Pretraining and fine-tuning, on toy languages."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import ROOT
from samples import STEMS, toy_forms, toy_sentences, write_sources

import morphdemo
from morphdemo import UserError
from morphdemo.core.cells import Entry
from morphdemo.core.spelling import compose, decompose
from morphdemo.formats.sources import Sources
from morphdemo.inflection import pretraining as inflection
from morphdemo.inflection.decoding import search
from morphdemo.inflection.encoding import Request
from morphdemo.inflection.stress import Stress, stress_mark
from morphdemo.inflection.training import decomposed
from morphdemo.learning import trainer
from morphdemo.learning.calibration import auroc, calibration_error, interval
from morphdemo.learning.layers import Ragged
from morphdemo.learning.tries import read_trie
from morphdemo.tagging import pretraining as tagging
from morphdemo.tagging.training import to_examples
from morphdemo.training.pretrain import Pretraining, preset_recipe


@pytest.fixture
def sources(tmp_path, monkeypatch):
    # Toy languages need no large batches.
    monkeypatch.setitem(tagging.PRESETS, "default", replace(tagging.PRESETS["default"], portions=2, portion_words=30))
    monkeypatch.setitem(inflection.PRESETS, "default", replace(inflection.PRESETS["default"], batch=16))
    return Sources(write_sources(tmp_path / "data"))


@pytest.mark.parametrize("architecture", ["universal", "specific", "joint"])
def test_each_tagger_architecture_learns_and_reloads(sources, tmp_path, architecture):
    model = Pretraining("tagger", sources, preset_recipe("tagger", architecture=architecture, steps=100)).run(
        tmp_path / "model"
    )
    scores = morphdemo.evaluate_sentences(sources.sentences("bb", "test"), "bb", model.folder)
    assert min(scores.tags, scores.lemmas) > 0.95
    if architecture == "joint":
        assert morphdemo.tag(sources.sentences("bb", "test")[0].text, model=model)[0].lang == "bb"
    else:
        with pytest.raises(UserError, match="cannot identify"):
            morphdemo.tag("ბალა", model=model)


@pytest.mark.parametrize("architecture", ["transducer", "gru"])
def test_each_inflector_architecture_learns_and_reloads(sources, tmp_path, architecture):
    model = Pretraining(
        "inflector", sources, preset_recipe("inflector", architecture=architecture, steps=150), ["aa"]
    ).run(tmp_path / "model")
    assert morphdemo.evaluate_forms(sources.entries("aa", "test"), model=model.folder).accuracy > 0.9


@pytest.mark.parametrize("task", ["tagger", "inflector"])
def test_the_papers_preset_trains(sources, tmp_path, task):
    losses = []
    recipe = preset_recipe(task, "paper", steps=20)
    Pretraining(task, sources, recipe, ["aa"], progress=lambda update: losses.append(update.loss)).network(tmp_path)
    assert losses[19] < losses[0]


@pytest.mark.parametrize("task", ["tagger", "inflector"])
def test_a_resumed_run_equals_an_unbroken_one(sources, tmp_path, monkeypatch, task):
    monkeypatch.setattr(trainer, "SAVE_EVERY_SECONDS", 0)
    steps = []

    def interrupt(update):
        steps.append(update.step)
        if steps == [1, 2, 3]:
            raise KeyboardInterrupt

    run = Pretraining(task, sources, preset_recipe(task, steps=6), progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        run.network(tmp_path / "state")
    longer = replace(run, recipe=preset_recipe(task, steps=7))
    with pytest.raises(UserError, match="other settings"):
        longer.network(tmp_path / "state")
    resumed = run.network(tmp_path / "state").weights(task)
    unbroken = run.network(tmp_path / "other").weights(task)
    assert steps[:6] == [1, 2, 3, 4, 5, 6]
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())
    with pytest.raises(UserError, match="other settings"):
        longer.network(tmp_path / "state")


def test_sizes_that_could_not_be_loaded_are_refused_before_training(sources, tmp_path):
    recipe = preset_recipe("tagger", steps=1)
    recipe = replace(recipe, sizes=replace(recipe.sizes, word=2048))
    with pytest.raises(UserError, match="could not be loaded: word is 2048"):
        Pretraining("tagger", sources, recipe, progress=pytest.fail).run(tmp_path / "model")


def test_the_cards_scores_are_those_of_the_saved_weights(sources, tmp_path):
    model = Pretraining("tagger", sources, preset_recipe("tagger", steps=4)).run(tmp_path / "model")
    scores = morphdemo.evaluate_sentences(sources.sentences("bb", "test"), "bb", model.folder)
    assert model.config["tagger"].scores["bb"]["f1"] == scores.f1


def test_fine_tuning_learns_a_new_script_and_feature_and_drops_the_rest(toy_model):
    unseen = toy_sentences(STEMS[10:], 12)
    scores = morphdemo.evaluate_sentences(unseen, model=toy_model.folder)
    assert min(scores.tags, scores.lemmas) > 0.9
    assert {name for tag in toy_model.tagger.schemes["toyish"].tags for name in tag.features} == {"Number", "Loud"}
    assert morphdemo.evaluate_forms(toy_forms(STEMS[10:]), model=toy_model.folder).accuracy > 0.9


def test_a_cell_never_seen_still_gets_a_form(toy_model):
    assert morphdemo.fill([("გოლა", "", "N;ABL;PL")], model=toy_model)[0].form.startswith("გოლ")


def test_stress_that_lemmas_lack_is_learnt_and_saved(tmp_path):
    def forms(stems):  # the last vowel of the stem is stressed
        endings = {"N;NOM;SG": "a", "N;NOM;PL": "ebi", "N;DAT;SG": "as"}
        return [(f"{a}{b}a", compose(f"{a}\u0301{b}{end}"), cell) for a, b in stems for cell, end in endings.items()]

    stems = [(first + second, last) for first in ("", "ko", "miru") for second, last in ("al", "od", "is", "un", "ek")]
    model = morphdemo.finetune("xx", tmp_path, forms=forms(stems))
    assert model.inflector.orthographies["xx"].stress.mark == "\u0301"
    assert morphdemo.evaluate_forms(forms([("tapo", "r"), ("selavi", "m")]), model=tmp_path).accuracy == 1


@pytest.mark.parametrize("stressed", ["tápor", "tapór"])
def test_a_known_form_or_the_typed_lemma_shows_where_the_stress_falls(stressed):
    stem, undecided = decompose(stressed), Stress("\u0301", {})
    for request in (Request("xx", f"{stem}a", "N;PL"), Request("xx", "tapora", "N;PL", [Entry("", f"{stem}as", "N")])):
        found = undecided.place(request, {"taporebi": 0})
        assert max(found, key=found.get) == f"{stem}ebi"


def test_an_accent_of_ordinary_spelling_is_not_taken_for_stress():
    rows = [("cantar", form, "V") for form in ("canto", "cantas", "cantó", "cantará")]
    assert not stress_mark(decomposed(Entry(f"{i}{a}", f"{i}{b}", c) for i in range(20) for a, b, c in rows))


def test_the_same_seed_gives_the_same_model_and_the_old_one_is_kept(tmp_path):
    for _ in range(2):
        morphdemo.finetune("xx", tmp_path, toy_sentences(STEMS, 5), base="romance", seed=3)
    assert (tmp_path / "tagger.safetensors").read_bytes() == (tmp_path / "previous" / "tagger.safetensors").read_bytes()


def test_missing_labels_are_masked():
    sentences = toy_sentences(STEMS, 3)
    sentences[0].words[0].upos = sentences[0].words[1].lemma = "_"
    for word in sentences[1].words:
        word.feats = "_"
    first, second, third = to_examples(sentences)
    assert (first.tags[0], first.lemmas[1]) == (None, None)
    assert (second.partial, third.partial) == ({0, 1, 2}, set())


def test_fine_tuning_never_overwrites_other_things(tmp_path, toy_model):
    (tmp_path / "README.md").write_text("mine")
    for folder in (tmp_path, toy_model.folder):
        with pytest.raises(UserError, match="Choose"):
            morphdemo.finetune("yy", folder, toy_sentences(STEMS, 5))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("tagger.safetensors", b"\x80\x04junk", "damaged"),
        ("tagger.json", b"{}", "damaged"),
        ("config.json", b'{"morphdemo_format": 99}', "newer"),
        ("config.json", b'{"model_type": "bert"}', "not a morphdemo model"),
    ],
)
def test_a_damaged_model_gets_one_line(tmp_path, toy_model, name, content, message):
    shutil.copytree(toy_model.folder, tmp_path / "copy")
    (tmp_path / "copy" / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        morphdemo.tag("a", model=tmp_path / "copy")


def test_a_model_of_format_1_gives_what_it_gave_then_and_can_be_trained_on(tmp_path):
    stored = ROOT / "tests/formats/1/model"
    then = json.loads(stored.with_suffix(".json").read_text(encoding="utf-8"))
    words = morphdemo.tag(then["text"], model=stored)[0].to_json()["words"]
    assert [[w["lemma"], w["upos"], w["feats"], w["confidence"]["tag"]] for w in words] == [
        [*labels, pytest.approx(confidence, abs=0.01)] for *labels, confidence in then["words"]
    ]
    again = morphdemo.finetune("Toyish", tmp_path, forms=toy_forms(STEMS[:8]), base=stored)
    for lemma, expected in then["tables"].items():
        table = morphdemo.inflect(lemma, model=stored)
        assert {cell: filled.form for cell, filled in table.cells.items()} == expected["forms"]
        for chances in (table.parts_of_speech, morphdemo.inflect(lemma, model=again).parts_of_speech):
            assert chances == pytest.approx(expected["parts_of_speech"], abs=0.01)


@pytest.mark.parametrize(("backwards", "layers"), [(False, 1), (True, 2)])
def test_a_trie_gives_the_states_of_each_word_read_alone(backwards, layers):
    rng, lstm, vectors = np.random.default_rng(0), torch.nn.LSTM(4, 6, layers), torch.randn(5, 4)
    lengths = rng.integers(1, 12, 3000)
    symbols = rng.integers(0, 5, lengths.sum())
    with torch.no_grad():
        states, nodes = read_trie(lstm, symbols, lengths, backwards, lambda places: vectors[symbols[places]])
        expected = Ragged(lengths, torch.device("cpu")).run(lstm, vectors[symbols], int(backwards))
    torch.testing.assert_close(states[nodes], expected)
    assert len(states) < len(symbols) / 2


def test_beam_search_scores_forms_as_training_does():
    inflector = morphdemo.load_model("romance").inflector
    request = Request("es", "plontar", "V;IND;PRS;2;SG", [Entry("plontar", "pluento", "V;IND;PRS;1;SG")])
    (found,) = search(inflector.network, [request], "".join(inflector.network.vocabulary.actions), 4, 7)
    best = max(found, key=found.get)
    assert inflector.network.log_likelihoods([request], [best]).item() == pytest.approx(found[best], abs=0.02)


def test_the_measures():
    assert calibration_error([0.95] * 4, [True, True, True, False]) == pytest.approx(0.2)
    assert auroc([0.9, 0.8, 0.85, 0.1], [True, True, False, False]) == 0.75
    clustered, even = interval([(10, 10), (0, 10)] * 5), interval([(5, 10)] * 10)
    assert clustered[0] < even[0] < 0.5 < even[1] < clustered[1]
