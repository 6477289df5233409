"""The forms of inflection tables, with the lemmas and tags that a treebank would give them."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.core.mapping import PART_OF_SPEECH, matching_cells
from morphdemo.core.spelling import decompose, fold
from morphdemo.core.tags import Tag, format_feats
from morphdemo.tagging.encoding import LONGEST_WORD
from morphdemo.tagging.lemma_edits import find_edits
from morphdemo.tagging.training import Example

UPOS = {"N": "NOUN", "V": "VERB", "ADJ": "ADJ"}
_INHERENT = {"N": ("Gender", "Animacy"), "V": ("Aspect",), "ADJ": ()}  # of a lemma, so a table does not give them
_PERSONS = [{"Person": person, "Number": number} for person in "123" for number in ("Sing", "Plur")]
_VARIED = ("Case", "Number", "Gender", "Definite")
_JOINERS = str.maketrans("", "", "-'’")
_ENOUGH = 4  # words that both sources have, to test a match by
_AGREEMENT = 0.7
_MOST_READINGS = 24
_MOST_NEW_TAGS = 6  # for one cell
_COMMONEST = 40  # lemmas of each part of speech, which get more attention

Lemma = tuple[str, str]  # as the tables spell it, with its part of speech there
Tables = dict[Lemma, dict[str, str]]  # each cell's form
Word = tuple[str, Tag, str]  # a treebank's form, folded, with its tag and lemma


class TableWord(NamedTuple):
    form: str
    lemma: str | None  # None where the treebank's way of citing it is not known
    upos: str
    readings: tuple[Tag, ...]  # commonest first; none where no tag names its cell
    weight: float  # how often to draw it
    common: bool
    settled: bool  # its lemma's gender or aspect is known, or the treebank marks none


@dataclass
class TableWords:
    words: list[TableWord]
    new_tags: list[Tag]  # for cells that the treebank never shows, such as second persons


def as_example(words: Sequence[TableWord]) -> Example:
    """The words and their lemmas, with no tags."""
    return Example([word.form for word in words], [None] * len(words), [word.lemma for word in words])


def _usable(entries: Iterable[Entry], examples: Sequence[Example]) -> Tables:
    """The one-word forms that are written in the treebank's script."""
    alphabet = set(fold("".join({form for example in examples for form in example.forms})))
    tables: Tables = defaultdict(dict)
    for lemma, form, cell in entries:
        pos = part_of_speech(cell)
        strange = sum(letter not in alphabet for letter in fold(form))
        is_word = (form + lemma).translate(_JOINERS).isalpha()
        if pos in UPOS and is_word and len(form) <= LONGEST_WORD and 2 * strange < len(form):
            tables[lemma, pos][cell] = form
    return tables


def _skeleton(lemma: str) -> str:
    """A lemma without what sources differ in: case, accents, compound marks, and a note in brackets."""
    cited = fold(lemma).partition("(")[0]
    return "".join(letter for letter in decompose(cited) if unicodedata.category(letter)[0] == "L")


def _ending_change(cited: str, lemma: str) -> tuple[str, str]:
    shared = Prefix.similarity(cited, lemma)
    return cited[shared:], lemma[shared:]


def _treebank_lemmas(tables: Tables, words: Mapping[Word, int], pos: str) -> dict[Lemma, str]:
    """How the treebank cites the lemmas of one part of speech: `gelmek` as `gel`, `tietokone` as `tieto#kone`."""
    by_form: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, tag, lemma), count in words.items():
        if PART_OF_SPEECH[tag.upos] == pos:
            by_form[form][lemma] += count
    votes: dict[str, Counter[str]] = {lemma: Counter() for lemma, its_pos in tables if its_pos == pos}
    for lemma, counts in votes.items():
        for form in dict.fromkeys(tables[lemma, pos].values()):
            counts.update(by_form.get(fold(form), {}))
    attested = [lemma for lemma in votes if votes[lemma]]
    changes = Counter(_ending_change(lemma, votes[lemma].most_common(1)[0][0]) for lemma in attested)
    regular = [change for change, count in changes.items() if change[0] and count > max(_ENOUGH, len(attested) / 5)]
    expected = {}
    confirmed = {}
    for lemma, counts in votes.items():
        old, new = next((change for change in regular if lemma.endswith(change[0])), ("", ""))
        expected[lemma, pos] = lemma.removesuffix(old) + new
        if alike := [other for other, _ in counts.most_common() if _skeleton(other) == _skeleton(expected[lemma, pos])]:
            confirmed[lemma, pos] = alike[0]
    return expected | confirmed if len(confirmed) >= _AGREEMENT * len(attested) else confirmed


def _cells_of_tag(tag: Tag, cells: Sequence[str], attested: Sequence[tuple[str, Mapping[str, str]]]) -> list[str]:
    """The cells that a tag names. `attested` has the forms that bear it, each with its lemma's table."""
    matching = matching_cells(tag, cells)

    def record(cell: str) -> list[bool]:
        return [fold(table[cell]) == form for form, table in attested if cell in table]

    def borne_out(cell: str) -> bool:
        results = record(cell)
        return len(results) >= _ENOUGH and sum(results) >= _AGREEMENT * len(results)

    if proven := list(filter(borne_out, matching)):
        return proven
    return [cell for cell in matching[:1] if 2 * sum(record(cell)) >= len(record(cell))]


def _variants(tag: Tag, values: Mapping[str, Iterable[str]]) -> Iterator[Tag]:
    """The tag in other persons, as an imperative, and with one other value."""
    features = tag.features
    others = [features | {name: value} for name in _VARIED if name in features for value in values[name]]
    if "Person" in features and "Number" in features:
        others += [features | person for person in _PERSONS]
    if features.get("Person") and features.get("Mood") == "Ind" and features.get("Tense") == "Pres":
        tenseless = {name: value for name, value in features.items() if name != "Tense"}
        others += [tenseless | {"Mood": "Imp"} | person for person in _PERSONS if person["Person"] == "2"]
    return (Tag(tag.upos, format_feats(variant)) for variant in others)


def _tags_by_cell(
    tables: Tables, lemmas: Mapping[Lemma, str], words: Mapping[Word, int]
) -> tuple[dict[str, Counter[Tag]], list[Tag]]:
    """Each cell's tags with their counts, and those of them that had to be made up."""
    cells = list(dict.fromkeys(cell for table in tables.values() for cell in table))
    cited = {(lemma, key[1]): tables[key] for key, lemma in lemmas.items()}
    counts = Counter[Tag]()
    attested = defaultdict(list)
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for (form, tag, lemma), count in words.items():
        counts[tag] += count
        if table := cited.get((lemma, PART_OF_SPEECH[tag.upos])):
            attested[tag].append((form, table))
    by_cell: dict[str, Counter[Tag]] = defaultdict(Counter)
    for tag, count in counts.most_common():
        for cell in _cells_of_tag(tag, cells, attested[tag][:60]):
            by_cell[cell][tag] = count
        for name, value in tag.features.items():
            values[name][value] = None
    missing = set(cells) - by_cell.keys()
    best_cell = cache(lambda tag: next(iter(matching_cells(tag, cells)), ""))
    models = [tag for tags in by_cell.values() for tag, count in tags.most_common(4) if count > 2]
    new_tags = []
    for variant in dict.fromkeys(variant for tag in models for variant in _variants(tag, values)) if missing else ():
        home = best_cell(variant)
        if variant not in counts and home in missing and len(by_cell[home]) < _MOST_NEW_TAGS:
            by_cell[home][variant] = 1
            new_tags.append(variant)
    return by_cell, new_tags


def _lexical_facts(words: Mapping[Word, int]) -> dict[tuple[str, str], set[tuple[str, str]]]:
    """For each treebank lemma, the parts of speech, genders and aspects that it has more than by a slip."""
    seen: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    totals = Counter[tuple[str, str]]()
    for (_, tag, lemma), count in words.items():
        pos = PART_OF_SPEECH[tag.upos]
        totals[lemma, pos] += count
        seen[lemma, pos].update(dict.fromkeys(_facts_of(tag), count))
    return {key: {fact for fact, count in facts.items() if count >= totals[key] / 10} for key, facts in seen.items()}


@cache
def _facts_of(tag: Tag) -> frozenset[tuple[str, str]]:
    features = tag.features
    inherent = [(name, features[name]) for name in _INHERENT[PART_OF_SPEECH[tag.upos]] if name in features]
    return frozenset([("", tag.upos), *inherent])


def _pattern(form: str, lemma: str) -> tuple[str, str]:
    """A form's ending, and the change that makes its lemma."""
    return form[-3:], "".join(edit for edit in find_edits(form, lemma)[:-1] if edit != "=")


def find_table_words(examples: Sequence[Example], common: Sequence[Entry], others: Sequence[Entry]) -> TableWords:
    """`common` has the tables of the commonest lemmas, commonest first."""
    words = Counter(
        (fold(form), tag, lemma)
        for example in examples
        for form, tag, lemma in zip(example.forms, example.tags, example.lemmas, strict=True)
        if tag and lemma and tag.upos in (*UPOS.values(), "AUX")
    )
    common_tables = _usable(common, examples)
    tables = common_tables | {key: t for key, t in _usable(others, examples).items() if key not in common_tables}
    lemmas = {key: lemma for pos in UPOS for key, lemma in _treebank_lemmas(tables, words, pos).items()}
    tags_by_cell, new_tags = _tags_by_cell(tables, lemmas, words)
    facts = _lexical_facts(words)
    forms = {key: dict.fromkeys(table.values()) for key, table in tables.items()}
    patterns = Counter(_pattern(form, lemma) for key, lemma in lemmas.items() for form in forms[key])
    ranks = Counter[str]()
    table_words = []
    for key, table in tables.items():
        pos = key[1]
        lemma = lemmas.get(key)
        known = facts.get((lemma or "", pos))
        ranks[pos] += 1
        emphasis = 0.3 if key not in common_tables else 3 if ranks[pos] <= _COMMONEST else 1
        readings: dict[str, Counter[Tag]] = defaultdict(Counter)
        for cell, form in table.items():
            tags = tags_by_cell.get(cell, Counter())
            usual = {tag: count for tag, count in tags.items() if tag.upos == UPOS[pos]}
            fitting = {tag: count for tag, count in tags.items() if known and _facts_of(tag) <= known}
            readings[form].update(fitting or usual)
        for form, counts in readings.items():
            best = tuple(tag for tag, _ in counts.most_common(_MOST_READINGS))
            # A change that few words show is irregular, and must be learnt by heart.
            weight = emphasis * (1 + 6 / patterns[_pattern(form, lemma)] if lemma else 1)
            settled = bool(known) or all(len(_facts_of(tag)) == 1 for tag in best)
            if lemma or best:
                table_words.append(TableWord(form, lemma, UPOS[pos], best, weight, key in common_tables, settled))
    return TableWords(table_words, new_tags)
