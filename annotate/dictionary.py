"""A project's dictionary: the entries that people have added or imported, and those that its reviewed words imply."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from threading import Lock
from typing import Literal, NamedTuple

from annotate import forms
from annotate.store import EVERYONE, LEXEME, SENTENCE, TEXT, Conflict, Store
from annotate.tiers import Tier, Values
from annotate.typed import one_line
from morphdemo import limits
from morphdemo.core.dictionary import Lexeme, MorphType, unmarked
from morphdemo.core.spelling import decompose, word_key
from morphdemo.core.tags import BLANK
from morphdemo.errors import UserError
from morphdemo.formats.glossed.morphs import morph_types

_KEPT_DICTIONARIES = 4
_COMPLETIONS = 8
_ACCENT = re.compile("[\u0300-\u036f]")
_NOT_LEXICAL = ("PUNCT", "SYM", "X")


class Dictionary:
    """The stored entries at one moment, with indexes that are built when first needed."""

    def __init__(self, entries: Mapping[str, Lexeme]) -> None:
        self.entries = entries
        self.lexemes = tuple(entries.values())
        self.last_lacking: dict[tuple[int, int], list[tuple[Lexeme, int]]] = {}  # by the state of the texts

    @cached_property
    def by_spelling(self) -> dict[str, list[Lexeme]]:
        """Under each headword and each variant."""
        index: dict[str, list[Lexeme]] = {}
        for lexeme in self.lexemes:
            for spelling in dict.fromkeys(map(word_key, (lexeme.headword, *lexeme.variants))):
                index.setdefault(spelling, []).append(lexeme)
        return index

    @cached_property
    def headwords(self) -> list[tuple[str, str, str]]:
        """Each stem's key, spelling and gloss, in order."""
        return sorted({(word_key(stem.headword), stem.headword, stem.gloss) for stem in self._stems()})

    @cached_property
    def glosses(self) -> list[tuple[str, str, str]]:
        return sorted({(word_key(stem.gloss), stem.gloss, "") for stem in self._stems() if stem.gloss})

    def _stems(self) -> Iterator[Lexeme]:
        return (lexeme for lexeme in self.lexemes if lexeme.morph_type == MorphType.STEM)

    def has(self, implied: Lexeme) -> bool:
        """A stem is there if its spelling is. Affixes are too often spelt alike for that, so their glosses count."""
        alike = self.by_spelling.get(word_key(implied.headword), [])
        if implied.morph_type == MorphType.STEM:
            return bool(alike)
        return any(lexeme.gloss.casefold() == implied.gloss.casefold() for lexeme in alike)

    def upos_of_labels(self) -> dict[str, str]:
        """How the dictionary's own parts of speech have been mapped."""
        counts = Counter((lexeme.category, lexeme.upos) for lexeme in self.lexemes if lexeme.category)
        return dict(pair for pair, _ in reversed(counts.most_common()))


_kept: dict[int, Dictionary] = {}
_keeping = Lock()


def of(db: Store) -> Dictionary:
    """The same object for as long as no entry changes."""
    stamp = db.stamp(LEXEME)
    with _keeping:
        _kept[stamp] = _kept.pop(stamp) if stamp in _kept else Dictionary(db.common(LEXEME))
        if len(_kept) > _KEPT_DICTIONARIES:
            del _kept[next(iter(_kept))]
        return _kept[stamp]


def lexemes(db: Store) -> Sequence[Lexeme]:
    """For the models. Inflected forms are not among them: they are the project's known forms."""
    return of(db).lexemes


def _identity(lexeme: Lexeme) -> tuple[str, ...]:
    return lexeme.headword, lexeme.morph_type, lexeme.homograph, lexeme.category, lexeme.gloss


def _checked(lexeme: Lexeme) -> Lexeme:
    """Typed marks say what kind of affix it is."""
    headword, marked = unmarked(one_line(lexeme.headword))
    if not headword:
        raise UserError("Give a headword.")
    limits.check(len(headword), limits.WORD_LETTERS, "The headword", "letters")
    return Lexeme(
        headword,
        one_line(lexeme.category),
        one_line(lexeme.upos).replace(" ", "-"),
        one_line(lexeme.gloss),
        lexeme.morph_type if marked == MorphType.STEM else marked,
        one_line(lexeme.homograph),
        tuple(dict.fromkeys(unmarked(form)[0] for variant in lexeme.variants if (form := one_line(variant)))),
    )


class Grown(NamedTuple):
    entries: int
    forms: int


def add(db: Store, author: str, new: Sequence[Lexeme]) -> Grown:
    """Add entries as one undoable step. One that is there already stays as it is, so a file can be imported again."""
    present = set(map(_identity, of(db).lexemes))
    fresh = {_identity(lexeme): lexeme for lexeme in map(_checked, new) if _identity(lexeme) not in present}
    limits.check(len(present) + len(fresh), limits.DICTIONARY_ENTRIES, "The dictionary", "entries")
    title = f"Adding “{new[0].headword}”" if len(new) == 1 else f"Adding {len(fresh):,} entries"
    # A cell that the project has already may have been corrected since the file was written.
    filled = {(entry.lemma, entry.cell) for entry in forms.collected(db)}
    inflected = [entry for lexeme in new for entry in lexeme.forms if (entry.lemma, entry.cell) not in filled]
    cells = forms.add(db, author, inflected, f"{title} to the dictionary")
    for key, lexeme in zip(db.new_keys(len(fresh)), fresh.values(), strict=True):
        db.put(LEXEME, str(key), EVERYONE, lexeme)
    return Grown(len(fresh), cells)


def change(db: Store, author: str, key: str, before: Lexeme, after: Lexeme | None) -> None:
    """Replace an entry, or with None delete it."""
    if db.get(LEXEME, key) != before:
        raise Conflict(f"The entry “{before.headword}” has been changed elsewhere. Search for it again.")
    db.begin_edit(author, f"{'Change' if after else 'Deletion'} of the entry “{before.headword}”")
    db.put(LEXEME, key, EVERYONE, after and _checked(after))


def map_label(db: Store, author: str, category: str, upos: str) -> None:
    """Give every entry with one of the dictionary's own labels this UD part of speech."""
    entries = of(db).entries
    db.begin_edit(author, f"Part of speech for the label “{category}”")
    for key, lexeme in entries.items():
        if lexeme.category == category:
            db.put(LEXEME, key, EVERYONE, _checked(replace(lexeme, upos=upos)))


def _implied_by(values: Values, form: str) -> Iterator[Lexeme]:
    """A word's lemma, and each of its glossed morphemes."""
    upos = "" if values.tag.upos == BLANK else values.tag.upos
    pairs = zip(values.morphemes, morph_types(values.morphemes), strict=True)
    morphemes = [
        Lexeme(morpheme.form, gloss=morpheme.gloss, morph_type=kind)
        for morpheme, kind in pairs
        if any(map(str.isalpha, morpheme.form)) and any(map(str.isalnum, morpheme.gloss))
    ]
    stem = next((lexeme for lexeme in morphemes if lexeme.morph_type == MorphType.STEM), None)
    if values.lemma != BLANK and upos not in _NOT_LEXICAL and any(map(str.isalpha, values.lemma)):
        # The gloss of an inflected word, such as `cats`, is not its lemma's.
        gloss = stem.gloss if stem else values.gloss if word_key(values.lemma) == form else ""
        yield Lexeme(values.lemma, upos=upos, gloss=gloss)
        morphemes = [lexeme for lexeme in morphemes if lexeme is not stem or lexeme.headword != values.lemma]
    yield from morphemes


def lacking(db: Store) -> list[tuple[Lexeme, int]]:
    """The entries that reviewed words imply and no stored entry covers, with their uses, commonest first."""
    dictionary = of(db)
    state = (db.stamp(SENTENCE), db.stamp(TEXT))
    if (implied := dictionary.last_lacking.get(state)) is None:
        implied = [(lexeme, uses) for lexeme, uses in _implied(db).most_common() if not dictionary.has(lexeme)]
        dictionary.last_lacking = {state: implied}
    return implied


def _implied(db: Store) -> Counter[Lexeme]:
    """A lemma's unglossed uses count for its commonest gloss."""
    counts: Counter[Lexeme] = Counter()
    for reading, uses in db.words.frequencies(None, [Tier.LEMMA, Tier.MORPHEMES]):
        for lexeme in _implied_by(reading.values.only(*reading.reviewed), reading.form):
            counts[lexeme] += uses
    glossed = {(lexeme.headword, lexeme.upos): lexeme for lexeme, _ in reversed(counts.most_common()) if lexeme.gloss}
    for lexeme in [lexeme for lexeme in counts if not lexeme.gloss and (lexeme.headword, lexeme.upos) in glossed]:
        counts[glossed[lexeme.headword, lexeme.upos]] += counts.pop(lexeme)
    return counts


@dataclass(frozen=True)
class Line:
    """An entry as the page lists it."""

    lexeme: Lexeme
    key: str | None = None  # None for one that is only implied
    uses: int = 0


Among = Literal["all", "stored", "stems", "affixes"]  # the last two are of the entries that it lacks


@lru_cache(maxsize=200_000)
def sort_key(text: str) -> str:
    """Without capitals and accents, which nobody wants to type in a search.

    >>> sort_key("Ōruk")
    'oruk'
    """
    return _ACCENT.sub("", decompose(word_key(text)))


def lines(db: Store, among: Among) -> list[Line]:
    """Stored entries in alphabetical order; lacking ones by themselves with the commonest first."""
    stored = [Line(lexeme, key) for key, lexeme in of(db).entries.items()] if among in ("all", "stored") else []
    implied = [] if among == "stored" else [Line(lexeme, None, uses) for lexeme, uses in lacking(db)]
    if among in ("stems", "affixes"):
        return [line for line in implied if (line.lexeme.morph_type == MorphType.STEM) == (among == "stems")]
    return sorted([*stored, *implied], key=lambda line: (sort_key(line.lexeme.headword), line.lexeme.homograph))


def search(listed: Iterable[Line], text: str) -> list[Line]:
    """Whole headwords first, then their beginnings, and then any part of a headword, a variant or a gloss."""
    wanted = sort_key(unmarked(one_line(text))[0])
    ranked: list[list[Line]] = [[], [], []]
    for line in listed:
        lexeme = line.lexeme
        headword = sort_key(lexeme.headword)
        if headword.startswith(wanted):
            ranked[headword != wanted].append(line)
        elif wanted == lexeme.category.casefold() or wanted in sort_key(
            "\n".join([headword, lexeme.gloss, *lexeme.variants])
        ):
            ranked[2].append(line)
    return [line for rank in ranked for line in rank]


@dataclass(frozen=True)
class Completion:
    text: str
    gloss: str = ""


def complete(db: Store, tier: Literal["lemma", "gloss"], text: str) -> list[Completion]:
    """What begins with the typed text: from reviewed words, the commonest first, and then from the entries."""
    wanted = word_key(one_line(text))
    if not wanted:
        return []
    dictionary = of(db)
    index = dictionary.headwords if tier == "lemma" else dictionary.glosses
    start = bisect_left(index, (wanted,))
    listed = takewhile(lambda item: item[0].startswith(wanted), index[start : start + _COMPLETIONS])
    used = db.words.beginning_with(tier, one_line(text), _COMPLETIONS)
    options = [Completion(value, gloss_of(db, value) if tier == "lemma" else "") for value in used]
    options += [Completion(spelling, gloss) for _, spelling, gloss in listed]
    return list(islice(dict.fromkeys(options), _COMPLETIONS))


def gloss_of(db: Store, lemma: str) -> str:
    """The first gloss that the dictionary has for a lemma."""
    senses = of(db).by_spelling.get(word_key(lemma), [])
    return next((sense.gloss for sense in senses if sense.gloss and sense.morph_type == MorphType.STEM), "")
