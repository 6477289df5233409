"""Seeded property tests of the readers, the writers and the edit history."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from samples import TREEBANK

import morphdemo
from morphdemo import UserError
from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.spelling import compose
from morphdemo.formats import conllu, paradigms
from morphdemo.inflection.actions import derive, perform
from morphdemo.tagging.lemma_edits import apply_edits, find_edits
from morphdemo.tokenizing.tokenizer import Tokenizer

WORDS = st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1, max_size=8)
LOWER = st.text("abcéñ", min_size=1, max_size=9)
NOISE = st.text('1-2.#_\t\n ;,"NV=|aé', max_size=80)


@given(st.lists(st.tuples(WORDS, WORDS, WORDS), min_size=1, max_size=5), st.lists(WORDS, max_size=3))
def test_conllu_round_trips(words, comments):
    rows = [Row(str(i), form, lemma, misc=misc) for i, (form, lemma, misc) in enumerate(words, 1)]
    sentence = Sentence(rows, [f"#{comment}" for comment in comments])
    assert conllu.parse(conllu.format_sentence(sentence)) == [sentence]


@given(st.integers(0, len(TREEBANK)), st.integers(0, 12), NOISE)
def test_damaged_conllu_is_refused_or_read_stably(at, cut, noise):
    with suppress(UserError):
        sentences = conllu.parse(TREEBANK[:at] + noise[:3] + TREEBANK[at + cut :])
        assert conllu.parse(conllu.format_all(sentences)) == sentences


@given(NOISE)
def test_any_table_is_refused_or_has_whole_rows(text):
    with suppress(UserError):
        assert all(entry.lemma and entry.cell for entry in paradigms.parse(text))


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=4), st.sampled_from(["a.csv", "a.xlsx"]))
def test_spreadsheets_round_trip(pairs, name):
    entries = [paradigms.make_entry(lemma, form, "N;PL") for lemma, form in pairs]
    with tempfile.TemporaryDirectory() as folder:
        paradigms.write(Path(folder, name), entries)
        assert paradigms.read(Path(folder, name)) == [Entry(*entry) for entry in entries]


@given(st.lists(WORDS, min_size=1, max_size=6))
def test_tokens_spell_their_text(words):
    text = compose(" ".join(words))
    assert Tokenizer().tokenize(text).spelled() == text


@given(st.text(max_size=60))
def test_any_text_is_tagged_into_valid_conllu(text):
    sentences = [one.sentence for one in morphdemo.tag(text, "es")]
    assert sentences or not any(map(str.isalnum, text))
    assert conllu.parse(conllu.format_all(sentences)) == sentences


@given(LOWER, LOWER)
def test_edits_and_actions_make_what_they_were_found_from(one, other):
    assert apply_edits(one.title(), find_edits(one.title(), other)) == other
    assert perform(one, derive(one, other)) == other
