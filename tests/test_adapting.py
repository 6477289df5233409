"""A few examples must not spoil a base, and a dictionary must help."""

from dataclasses import replace
from statistics import fmean

import pytest
from samples import STEMS, toy_sentences

import morphdemo
from morphdemo.core.cells import Entry
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.sentences import Row, Sentence
from morphdemo.inflection.shape_learning import Evidence, learn_shapes
from morphdemo.inflection.treebank_forms import entries_from_words, without_slips
from morphdemo.models.library import Library
from morphdemo.training.finetune import FineTuning

GALICIAN = "O libro é novo. A casa é grande e ten tres portas. Os homes falaron do traballo durante a noite."


def labels(tagger, lang, text):
    return tagger.label([tagged.sentence.forms for tagged in morphdemo.tag(text, "pt")], lang)


def test_three_accepted_sentences_leave_a_relatives_suggestions_as_good():
    accepted = morphdemo.tag("O neno come pan. A nena bebe auga. Ti cantas ben.", "pt", marked=False)
    tuned = FineTuning("gl", "Galician", Library.of(), "pt").quick("tagger", [tagged.sentence for tagged in accepted])
    before = labels(Library.of().find("tagger", "pt")[0].tagger, "pt", GALICIAN)
    after = labels(tuned.part, "gl", GALICIAN)
    assert [(tag.upos, lemma) for tag, lemma in after[1:3]] == [("NOUN", "libro"), ("AUX", "ser")]
    assert fmean((old.upos, a) == (new.upos, b) for (old, a), (new, b) in zip(before, after, strict=True)) > 0.9


def test_a_correction_in_a_single_sentence_is_kept_when_the_model_is_saved(tmp_path):
    (tagged,) = morphdemo.tag("O neno come pan.", "pt", marked=False)
    word = tagged.sentence.words[1]
    word.lemma = "neniño"
    word.feats = "Tone=High"
    model = morphdemo.finetune("gl", tmp_path, [tagged.sentence], base="romance")
    again = morphdemo.tag("Vexo o neno.", model=model.folder)[0].sentence.words[2]
    assert (again.lemma, again.feats) == ("neniño", "Tone=High")


@pytest.fixture(scope="module")
def swahili_tables():
    """The table of a new verb, before and after learning the present tense under other tags."""
    prefixes = {"1;SG": "nina", "2;SG": "una", "3;SG": "ana", "1;PL": "tuna", "2;PL": "mna", "3;PL": "wana"}
    stems = ["soma", "pika", "cheza", "lala", "taka"]
    forms = [Entry(stem, prefix + stem, f"V;PRS;{who}") for stem in stems for who, prefix in prefixes.items()]
    before = {cell: filled.form for cell, filled in morphdemo.inflect("penda", "sw", pos="V").cells.items()}
    tuned = FineTuning("sw", "Swahili", Library.of()).quick("inflector", forms).part
    after = {cell: filled.form for cell, filled in tuned.paradigms("sw", ["penda"], "V")[0].cells.items()}
    (asked,) = tuned.fill("sw", [("penda", "V;PRS;3;PL")], tuned.known_forms("sw"))
    assert (asked.form, asked.warning) == ("wanapenda", "")
    return before, after


def test_a_tense_learnt_under_other_tags_is_listed_once(swahili_tables):
    before, after = swahili_tables
    assert after.keys() == before.keys()


def test_learning_one_tense_of_a_known_language_leaves_the_others(swahili_tables):
    before, after = swahili_tables
    assert {cell: form for cell, form in after.items() if "PRS" not in cell}.items() <= before.items()


def test_a_new_dictionary_entry_helps_at_once(toy_model):
    """A stem that ends like the plural is cut short, until the dictionary lists the word."""
    sentence = [["კურები", "დორუფ", "."]]
    assert toy_model.tagger.label(sentence, "toyish")[0][1] == "კურა"
    listed = toy_model.with_dictionary([Lexeme("კურე", upos="NOUN"), Lexeme("დორე", upos="VERB")])
    assert [lemma for _, lemma in listed.tagger.label(sentence, "toyish")] == ["კურე", "დორე", "."]


def test_a_dictionary_with_wrong_parts_of_speech_does_not_overrule_clear_endings(toy_model):
    gold = toy_sentences(STEMS[10:], 12)
    wrong = toy_model.with_dictionary([Lexeme(stem + "ა", upos="VERB") for stem in STEMS])
    assert (
        morphdemo.evaluate_sentences(gold, model=wrong).tags >= morphdemo.evaluate_sentences(gold, model=toy_model).tags
    )


def test_one_slip_in_a_treebank_is_not_learnt_as_a_form():
    second = Row("1", "", upos="VERB", feats="Mood=Ind|Number=Sing|Person=2|Tense=Pres")
    stems = [first + vowel + "n" for first in "bcdfglmnps" for vowel in "aeo"]
    rows = [replace(second, form=stem + "es", lemma=stem + "er") for stem in stems]
    sentences = [Sentence([row]) for row in [*rows, replace(second, form="tener", lemma="tener")]]
    kept = without_slips(entries_from_words(sentences), sentences)
    assert {entry.lemma for entry in kept} == {stem + "er" for stem in stems}


@pytest.mark.parametrize(("missing", "shown"), [("V;IMP;2;SG", True), ("V;PRS;1;SG V;PRS;2;SG", False)])
def test_an_accidental_gap_is_filled_and_a_missing_category_is_not(missing, shown):
    cells = ["V;PRS;1;SG", "V;PRS;2;SG", "V;PST;1;SG", "V;PST;2;SG", "V;IMP;2;SG"]
    common = [Entry(stem + "at", stem, cell) for stem in ("bor", "dal", "kem", "lun") for cell in cells]
    common += [Entry("mirat", "mir", cell) for cell in cells if cell not in missing.split()]
    shapes = learn_shapes("xx", Evidence([], common=common))
    assert shapes.guess("borat")[1] == set(cells)
    assert shapes.guess("mirat")[1] == (set(cells) if shown else set(cells) - set(missing.split()))
