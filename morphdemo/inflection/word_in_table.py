"""A word from a text, found in its lemma's table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from morphdemo.core.casing import Case, Casing
from morphdemo.core.cell_labels import describe
from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.core.mapping import PART_OF_SPEECH, best_cells, matching_cells, to_cell
from morphdemo.core.spelling import without_marks, word_key
from morphdemo.core.tags import Tag, format_feats
from morphdemo.formats.form_lines import clean
from morphdemo.inflection.inflector import Inflector, Paradigm

_VERBAL = {"VerbForm", "Voice", "Tense", "Aspect", "Mood"}


@dataclass(frozen=True)
class Word:
    form: str
    upos: str
    feats: str = "_"

    @property
    def tag(self) -> Tag:
        return Tag(self.upos, self.feats)

    @property
    def pos(self) -> str | None:
        return PART_OF_SPEECH.get(self.upos)

    def under(self, lemma_is_verb: bool) -> "Word":
        """Treebanks call many participles adjectives, and give them now the verb's lemma, now one of their own."""
        features = self.tag.features
        if self.pos == "V" or "VerbForm" not in features:
            return self
        if lemma_is_verb:
            return replace(self, upos="VERB")
        return replace(self, feats=format_feats({name: features[name] for name in features.keys() - _VERBAL}))


@dataclass(frozen=True)
class Placed:
    """Where the word stands in the table, or why it stands nowhere."""

    table: Paradigm
    cell: str | None
    remark: str = ""
    is_used: bool = False  # whether the cell holds the word itself, and the other cells follow it
    missing_cell: str | None = None  # one that would hold it, if it were added


def without_compound_marks(lemma: str, form: str = "") -> str:
    """Treebanks divide a compound's lemma. A sign that the form has too is part of the word.

    >>> without_compound_marks("tieto#kone", "tietokoneen"), without_compound_marks("a_b", "a_bs")
    ('tietokone', 'a_b')
    """
    return re.sub(r"(?<=[\w-])[#_=+|](?=\w)", lambda mark: mark[0] if mark[0] in form else "", lemma)


def locate(table: Paradigm, word: Word, marks: str = "", other_cells: Sequence[str] = ()) -> Placed:
    """The word's cell. `other_cells` are the language's, of which this lemma's table may lack some."""

    def key(form: str) -> str:
        return without_marks(word_key(form), marks)

    fitting = matching_cells(word.tag, table.cells)
    spelt = [cell for cell, filled in table.cells.items() if key(word.form) in map(key, filled.forms)]
    if agreed := [cell for cell in fitting if cell in spelt]:
        return Placed(table, agreed[0], is_used=True)
    others = [cell for cell in other_cells if part_of_speech(cell) == table.pos]
    best = best_cells(word.tag, table.cells) or best_cells(word.tag, others)
    if spelt and (not best or best[0] not in table.cells or word.feats == "_" or len(best) > 1):
        return Placed(table, spelt[0], f"“{word.form}” is marked by its spelling: its features name no single cell.")
    if best:
        return Placed(table, best[0], "" if len(best) == 1 else f"“{word.form}” could fill several cells.")
    wanted = to_cell(word.tag)
    if not wanted or part_of_speech(wanted) != table.pos:
        return Placed(table, None, f"“{word.form}” is not an inflected form of this table.")
    name = describe(wanted, table.lang)
    return Placed(table, None, f"The table has no cell for “{word.form}” ({name}).", missing_cell=wanted)


def table_with_word(inflector: Inflector, lang: str, lemma: str, word: Word, given: Sequence[Entry] = ()) -> Placed:
    """The lemma's table, with the word as a known form where its cell is certain."""
    orthography = inflector.orthographies[lang]
    shapes = inflector.shapes[lang]
    word = word.under(lemma_is_verb=next(iter(shapes.guess(lemma)[0])) == "V")
    has_tables = word.pos in (*shapes.parts_of_speech, *map(part_of_speech, inflector.defined))
    (table,) = inflector.paradigms(lang, [lemma], word.pos if has_tables else None, given)
    if not has_tables:
        return Placed(table, None, f"The model has no tables for the part of speech of “{word.form}”.")
    placed = locate(table, word, orthography.marks, inflector.defined or shapes.cells)
    if placed.cell is None or placed.remark:
        return placed if placed.cell in table.cells or not placed.cell else replace(placed, cell=None)
    cell = placed.cell
    casing = Casing(orthography.alphabet)
    form = clean(word.form)
    if casing.case_of(form) != Case.AS_WRITTEN:  # as at the start of a sentence
        form = casing.apply(casing.case_of(table.lemma), casing.lower(form))
    if guess := table.cells.get(cell):
        if guess.given:
            return placed if placed.is_used else Placed(table, cell, f"The text has “{word.form}” for this cell.")
        if placed.is_used:
            form = guess.form  # with the table's own marks of stress or length
        elif " " in guess.form and " " not in form:
            return Placed(table, cell, f"“{word.form}” is one word of this cell's form.")
        elif without_marks(guess.form, orthography.marks) != guess.form:
            return Placed(table, cell, f"The text has “{word.form}” for this cell, without the table's marks.")
    # The cells that the table had stay, whatever the word suggests about its kind.
    kept = [Entry(table.lemma, "", other) for other in table.cells]
    (table,) = inflector.paradigms(lang, [lemma], table.pos, [*given, *kept, Entry(table.lemma, form, cell)])
    # The word is real, but its lemma and cell are a tagger's guesses, which only a person can make gold.
    table.cells[cell].given = False
    return Placed(table, cell, is_used=True)
