"""Whatever is done to the sentences of a file, the file says the same when it is written back or written anew."""

import random
from dataclasses import replace

import pympi
import pytest
from fieldwork_samples import GLOSSED, UNGLOSSED, source

from morphdemo.core.morphemes import Morpheme
from morphdemo.core.sentences import Row, Sentence, Tier, joined_comments, split_comments
from morphdemo.core.texts import Text
from morphdemo.formats import corpora

FILES = GLOSSED | UNGLOSSED
FORMS = ["ka", "ōru", "t'e", "miran", "ŋə", "лес", "ek", "m", "a&b", "ʔu"]
GLOSSES = ["PL", "1SG>3SG", "bird", "PST.PFV", "ходить", "a|b", "x&y", "tree", ""]


def invent_word(word, rng):
    """Give a word a new analysis, on some of its tiers."""
    morphemes = [
        Morpheme(rng.choice(FORMS), rng.choice(GLOSSES), rng.choice("--=") * bool(at))
        for at in range(rng.randint(0, 3))
    ]
    word.set_morphemes(morphemes)
    if rng.random() < 0.3:
        word.lemma = rng.choice(FORMS)
        word.upos, word.feats = rng.choice([("NOUN", "Case=Nom|Number=Plur"), ("VERB", "_")])
    if rng.random() < 0.2:
        word.set_gloss(rng.choice(GLOSSES))
    guessed = [Tier.MORPHEMES, Tier.GLOSSES][rng.randint(0, 4) :] if morphemes else []
    word.set_guessed([*guessed, *[Tier.LEMMA, Tier.TAG] * (word.upos != "_" and rng.random() < 0.3)])


def edit(sentences, rng):
    at = rng.randrange(len(sentences))
    sentence = sentences[at]
    place = rng.choice([place for place, word in enumerate(sentence.words) if any(map(str.isalpha, word.form))])
    word = sentence.words[place]
    choice = rng.random()
    if choice < 0.45:
        invent_word(word, rng)
    elif choice < 0.6 and word.morphemes:
        word.set_morphemes([word.morphemes[0]._replace(gloss=rng.choice(GLOSSES)), *word.morphemes[1:]])
    elif choice < 0.7:
        word.form += "x"
    elif choice < 0.8:
        sentence.rows.insert(place, Row("", rng.choice(FORMS)))
    elif choice < 0.87 and place:
        sentence.words[place - 1].form += word.form
        sentence.words[place - 1].set_note("SpaceAfter", word.note("SpaceAfter"))
        del sentence.rows[place]
    else:
        sentence.set_translation(rng.choice(['He said, "no".', "=1+1 <b>", "Ça va; bien"]))
    for number, row in enumerate(sentence.rows, 1):
        row.id = str(number)


def said(sentences):
    facts = []
    for sentence in sentences:
        words = [word for word in sentence.words if any(map(str.isalpha, word.form))]
        facts += [(w.form, list(map(tuple, w.morphemes)), w.gloss, w.lemma, w.tag, sorted(w.guessed)) for w in words]
        facts.append(sentence.translation)
    return facts


def frame(sentences):
    return [(sentence.reference, sentence.speaker, sentence.times) for sentence in sentences]


def open_in_pympi(data, folder):
    (folder / "written.eaf").write_bytes(data)
    eaf = pympi.Eaf(str(folder / "written.eaf"))
    for timed, referring, _, _ in eaf.tiers.values():
        assert all(begin in eaf.timeslots and end in eaf.timeslots for begin, end, _, _ in timed.values())
        assert all(
            {parent, previous or parent} <= set(eaf.annotations) for parent, _, previous, _ in referring.values()
        )
    return eaf


@pytest.mark.parametrize("name", FILES)
def test_edits_go_back_into_the_file(name, tmp_path):
    original = FILES[name]
    for seed in range(40):
        rng = random.Random(seed)
        corpus = corpora.read(original)
        sentences = corpus.sentences
        for _ in range(rng.randint(1, 8)):
            edit(sentences, rng)
        written = source(corpora.write_back(original, sentences), original.name)
        # A file with no heading cannot name the columns that are added to it.
        if name == "tsv with no heading" and written.data.split(b"\n")[0].count(b"\t") > 3:
            continue
        roles = {tier.name: tier.role for tier in corpus.tiers}
        again = corpora.read(written, corpora.ReadOptions(roles)).sentences
        assert said(again) == said(sentences), seed
        assert frame(again) == frame(sentences)
        if corpus.format.name == "eaf" and seed < 5:
            open_in_pympi(written.data, tmp_path)


@pytest.mark.parametrize("format_", corpora.FORMATS)
def test_a_new_file_reads_back_with_no_help(format_, tmp_path):
    for seed in range(8 if format_ == "xlsx" else 40):
        rng = random.Random(seed)
        sentences = corpora.read(GLOSSED["elan"]).sentences
        for _ in range(rng.randint(0, 12)):
            edit(sentences, rng)
        for sentence in sentences:
            sentence.set_comment("transcription", None)
            sentence.set_comment("text", sentence.spelled())
        data = corpora.write([Text("Birds", sentences, "birds 1.wav")], format_)
        corpus = corpora.read(source(data, "written"))
        assert corpus.format.name == format_
        assert said(corpus.sentences) == said(sentences), seed
        assert [facts[1:] for facts in frame(corpus.sentences)] == [facts[1:] for facts in frame(sentences)]
        if format_ == "eaf":
            assert open_in_pympi(data, tmp_path).get_linked_files()[0]["RELATIVE_MEDIA_URL"] == "./birds 1.wav"


@pytest.mark.parametrize("format_", [name for name in corpora.FORMATS if name != "conllu"])
def test_several_texts_stay_apart_in_one_file(format_):
    texts = [Text(title, corpora.read(GLOSSED["elan"]).sentences) for title in ("Birds", "More birds")]
    again = corpora.read(source(corpora.write(texts, format_))).texts
    assert [(text.title, said(text.sentences)) for text in again] == [(t.title, said(t.sentences)) for t in texts]


@pytest.mark.parametrize("name", GLOSSED)
def test_split_and_joined_sentences_go_back_to_their_records(name):
    original = GLOSSED[name]
    first, second, third = corpora.read(original).sentences
    joined = Sentence([], joined_comments(first, second))
    rows = [replace(row, id=str(number)) for number, row in enumerate([*first.rows[1:], *second.rows], 1)]
    parts = [Sentence(first.rows[:1], joined.comments), Sentence(rows, split_comments(joined)), third]
    assert corpora.write_back(original, parts) == original.data
    bird = next(word for word in parts[1].words if word.form == "Miran")
    bird.set_morphemes([Morpheme("miran", "heron")])
    again = corpora.read(source(corpora.write_back(original, parts), original.name)).sentences
    assert [sentence.forms for sentence in again] == [first.forms, second.forms, third.forms]
    assert again[1].words[0].morphemes == [Morpheme("miran", "heron")]
