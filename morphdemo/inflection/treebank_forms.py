"""Inflection examples from tagged words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from morphdemo.core.casing import Casing
from morphdemo.core.cells import OTHER, Entry, by_dimension, meaning, part_of_speech
from morphdemo.core.mapping import PART_OF_SPEECH, matching_cells, to_cell
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.spelling import compose
from morphdemo.core.tags import BLANK, Tag
from morphdemo.inflection.exponents import Affixes

_UNCHANGED = 0.05  # the least share of a cell's forms that are their lemmas, if any truly are
_INFLECTED = ("NOUN", "VERB", "AUX", "ADJ")
_COMPOUND_MARKS = str.maketrans("", "", "#_=+")
_INHERENT = {"V": "Aspect", "N": "Animacy"}  # features of a lemma that may decide which cells it has


class Use(NamedTuple):
    """A lemma in running text."""

    tokens: int
    lexical_class: str  # its aspect or animacy, where the treebank gives one


def _inflected_words(sentences: Iterable[Sentence]) -> Iterator[tuple[Row, Tag, str]]:
    """Each with its tag, and its lemma as tables spell it."""
    for word in (word for sentence in sentences for word in sentence.words):
        # Welsh cites a verb by its verbal noun, which the treebank calls a noun.
        if word.upos in _INFLECTED and (tag := word.tag) and not (tag.upos == "NOUN" and "VerbForm=" in tag.feats):
            yield word, tag, compose(word.lemma.translate(_COMPOUND_MARKS))


def _cased_like(lemma: str, form: str) -> str:
    """Without the capitals that a form has only from its place in a text. All Cherokee letters count as capitals.

    >>> _cased_like("ırmak", "Irmaklar"), _cased_like("İzmir", "İZMİRDE"), _cased_like("ᎠᎹ", "ᎠᎹᏱ")
    ('ırmaklar', 'İzmirde', 'ᎠᎹᏱ')
    """
    if lemma.isupper():
        return form
    lower = Casing(lemma).lower
    return form[:1].upper() + lower(form[1:]) if lemma[0].isupper() else lower(form)


def entries_from_words(sentences: Iterable[Sentence], table: Sequence[str] = ()) -> list[Entry]:
    """One form for each lemma and cell: the commonest, then the one nearest the lemma.

    Where `table` has cells for a part of speech, its words go into those cells or nowhere.
    """
    covered = set(map(part_of_speech, table))

    @cache
    def cell_of(tag: Tag) -> str | None:
        return next(iter(matching_cells(tag, table)), None) if PART_OF_SPEECH[tag.upos] in covered else to_cell(tag)

    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, tag, lemma in _inflected_words(sentences):
        if BLANK in (word.lemma, tag.feats):
            continue
        cell = cell_of(tag)
        if (
            cell
            and part_of_speech(cell) == PART_OF_SPEECH[word.upos]
            and lemma[:1].isalpha()
            and len(lemma + word.form) < 80
        ):
            seen[lemma, cell][_cased_like(lemma, compose(word.form))] += 1
    return [
        Entry(lemma, min(forms, key=lambda form: (-forms[form], Levenshtein.distance(form, lemma))), cell)
        for (lemma, cell), forms in seen.items()
    ]


def lemma_uses(sentences: Iterable[Sentence], held_out: Collection[str]) -> dict[tuple[str, str], Use]:
    """By lemma and part of speech."""
    classes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, tag, lemma in _inflected_words(sentences):
        pos = PART_OF_SPEECH[word.upos]
        if lemma.isalpha() and lemma not in held_out:
            classes[lemma, pos][tag.features.get(_INHERENT.get(pos, ""), "")] += 1
    return {key: Use(counts.total(), counts.most_common(1)[0][0]) for key, counts in classes.items()}


def without_slips(entries: Sequence[Entry], sentences: Iterable[Sentence]) -> list[Entry]:
    """Leave out a form that its lemma shows only once and whose change no other lemma has in that cell.

    So is one that is just its lemma where the cell's other forms are not: a treebank's commonest slip.
    """
    tokens = Counter((lemma, compose(word.form).lower()) for word, _, lemma in _inflected_words(sentences))
    changes = [(entry.cell, Affixes.between(entry.lemma, entry.form)) for entry in entries]
    change_counts = Counter(changes)
    cell_counts = Counter(entry.cell for entry in entries)

    def credible(entry: Entry, change: tuple[str, Affixes]) -> bool:
        if entry.form == entry.lemma:
            return change_counts[change] >= _UNCHANGED * cell_counts[entry.cell]
        return change_counts[change] > 1 or tokens[entry.lemma, entry.form.lower()] > 1

    return [entry for entry, change in zip(entries, changes, strict=True) if credible(entry, change)]


def missing_paradigms(sentences: Iterable[Sentence], tables: Sequence[Entry], held_out: Collection[str]) -> list[Entry]:
    """Treebank words for the parts of speech that the tables lack, in the cells that are well attested."""
    covered = {part_of_speech(entry.cell) for entry in tables}
    entries = [
        entry
        for entry in entries_from_words(sentences)
        if part_of_speech(entry.cell) not in covered
        and entry.lemma not in held_out
        and OTHER not in by_dimension(entry.cell)
    ]
    counts = Counter(entry.cell for entry in entries)
    cells = {cell: set(meaning(cell)) for cell, count in counts.items() if count >= 5}
    homes = {cell: [cell] for cell in cells}
    for vague, features in cells.items():
        degree = by_dimension(vague).get("degree")  # no degree is the positive, not a gap
        exact = [cell for cell in cells if features < cells[cell] and by_dimension(cell).get("degree") == degree]
        genders = [cell for cell in exact if by_dimension(cell).keys() - by_dimension(vague).keys() == {"gender"}]
        if len(genders) > 1:  # `grande` has no gender because it serves for each
            homes[vague] = genders
        elif counts[vague] < sum(counts[cell] for cell in exact):
            homes[vague] = []
        else:
            homes |= {cell: [] for cell in exact}
    return [Entry(lemma, form, home) for lemma, form, cell in entries for home in homes.get(cell, []) if homes[home]]


def common_verb_forms(sentences: Iterable[Sentence], tables: Sequence[Entry], held_out: Collection[str]) -> list[Entry]:
    """Finite verbs from a treebank. Tables sample lemmas evenly, and so miss most forms of `be` and `go`."""
    known = {(entry.lemma, entry.cell): entry.form for entry in tables}
    cells = [cell for cell in dict.fromkeys(entry.cell for entry in tables) if part_of_speech(cell) == "V"]
    words = [e for e in entries_from_words(sentences, cells) if e.cell in cells and "person" in by_dimension(e.cell)]
    # Where both sources have a form they must agree, or the spellings or the mapping do not fit.
    agreed = [(e.cell, known[e.lemma, e.cell] == e.form) for e in words if (e.lemma, e.cell) in known]
    if len(agreed) < 20 or sum(same for _, same in agreed) < 0.85 * len(agreed):
        return []
    trust = Counter[str]()
    for cell, same in agreed:
        trust[cell] += 1 if same else -3
    return [
        e
        for e in words
        if trust[e.cell] > 0 and (e.lemma, e.cell) not in known and e.lemma not in held_out and e.lemma.islower()
    ]
