"""What the glossed texts and the dictionary say about words, stems and affixes.

It is all counts, so a word can be added or taken back at any time. Morphemes are counted once for each
different word, since a new word is more like the rare words than like the frequent ones.
"""

import copy
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, Self, TypeVar

from morphdemo.core.dictionary import Lexeme, MorphType
from morphdemo.core.morphemes import Morpheme
from morphdemo.glossing.alignment import surface_morphs
from morphdemo.glossing.spelling import Change, change, folded, skeleton, written

Given = TypeVar("Given", bound=Hashable)
Seen = TypeVar("Seen", bound=Hashable)


class Morph(NamedTuple):
    """A morpheme as one word spells it. An affix's boundary is the one on the side of the stem."""

    surface: str
    form: str
    gloss: str
    boundary: str = ""


class Stem(NamedTuple):
    form: str
    gloss: str


Chain = tuple[Morph, ...]  # the affixes on one side, from the stem outwards
EDGE = Morph("", "", "#")  # where a chain ends
ANY_STEM = "<stem>"  # stands for the gloss before a chain's first affix


def first_gloss(chain: Chain) -> str:
    return (chain[0] if chain else EDGE).gloss


class _Parts(NamedTuple):
    prefixes: Chain
    stem: Morph
    suffixes: Chain


class Parse(_Parts):
    """A word as one stem between two chains. The further stems of a compound count as affixes."""

    @property
    def morphs(self) -> Chain:
        return (*self.prefixes[::-1], self.stem, *self.suffixes)

    @cached_property
    def glosses(self) -> tuple[str, ...]:
        return tuple([morph.gloss for morph in self.morphs])

    @cached_property
    def morphemes(self) -> tuple[Morpheme, ...]:
        morphemes = []
        boundary = ""
        for morph in (*self.prefixes[::-1], self.stem):
            morphemes.append(Morpheme(morph.form, morph.gloss, boundary))
            boundary = morph.boundary
        return (*morphemes, *[Morpheme(morph.form, morph.gloss, morph.boundary) for morph in self.suffixes])


def around_stem(surfaces: Sequence[str], morphemes: Sequence[Morpheme], root: int) -> Parse:
    """The parse whose stem is the morpheme at `root`."""
    boundaries = [morpheme.boundary or "-" for morpheme in morphemes[1:]]
    boundaries.insert(root, "")
    morphs = [
        Morph(surface, morpheme.form, morpheme.gloss, boundary)
        for surface, morpheme, boundary in zip(surfaces, morphemes, boundaries, strict=True)
    ]
    return Parse(tuple(morphs[:root][::-1]), morphs[root], tuple(morphs[root + 1 :]))


class Tally(Generic[Given, Seen]):
    """How often each thing was seen in each condition."""

    def __init__(self) -> None:
        self.rows: dict[Given, dict[Seen, int]] = {}
        self.totals: dict[Given, int] = {}

    def add(self, given: Given, seen: Seen, amount: int) -> bool:
        """Change a count, and tell whether the pair appeared or vanished by it."""
        row = self.rows.setdefault(given, {})
        before = row.get(seen, 0)
        row[seen] = before + amount
        self.totals[given] = self.totals.get(given, 0) + amount
        if not row[seen]:
            del row[seen]
            if not row:
                del self.rows[given], self.totals[given]
        return not before or not before + amount

    def copy(self) -> "Tally[Given, Seen]":
        tally: Tally[Given, Seen] = Tally()
        tally.rows = {given: row.copy() for given, row in self.rows.items()}
        tally.totals = self.totals.copy()
        return tally

    def row(self, given: Given) -> dict[Seen, int]:
        return self.rows.get(given) or {}

    def count(self, given: Given, seen: Seen) -> int:
        row = self.rows.get(given)
        return row.get(seen, 0) if row else 0

    def chance(self, given: Given, seen: Seen, fallback: float) -> float:
        """Witten and Bell's estimate: the more varied a condition has been, the more the fallback counts."""
        row = self.rows.get(given)
        if not row:
            return fallback
        variety = len(row) + 1
        return (row.get(seen, 0) + variety * fallback) / (self.totals[given] + variety)


class _Counts:
    def copy(self) -> Self:
        """A copy that can be changed without changing this."""
        duplicate = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, Tally | _Counts):
                setattr(duplicate, name, value.copy())
        return duplicate


class Affixes(_Counts):
    """The prefixes or the suffixes, and the orders in which they come."""

    def __init__(self, before_stem: bool) -> None:
        self.before_stem = before_stem
        self.side = "prefix" if before_stem else "suffix"
        self.spelt: Tally[str, Morph] = Tally()  # by surface; underlying forms and the dictionary's are here too
        self.chains: Tally[None, Chain] = Tally()
        self.glosses: Tally[None, str] = Tally()
        self.allomorphs: Tally[str, Morph] = Tally()  # by gloss
        self.next_gloss: Tally[str, str] = Tally()
        self.next_morph: Tally[Morph, Morph] = Tally()
        self.after_letter: Tally[tuple[str, str], Morph] = Tally()  # by gloss and the letter that it touches
        self.gloss_by_stem: Tally[Stem, str] = Tally()
        self.morph_by_stem: Tally[Morph, Morph] = Tally()

    def add_chain(self, chain: Chain, amount: int) -> None:
        self.chains.add(None, chain, amount)
        previous = None
        for morph in (*chain, EDGE):
            self.glosses.add(None, morph.gloss, amount)
            self.allomorphs.add(morph.gloss, morph, amount)
            self.next_gloss.add(previous.gloss if previous else ANY_STEM, morph.gloss, amount)
            if previous:
                self.next_morph.add(previous, morph, amount)
            previous = morph
        for morph in chain:
            self.spelt.add(morph.surface, morph, amount)
            if (underlying := folded(morph.form)) != morph.surface and underlying:
                self.spelt.add(underlying, morph._replace(surface=underlying), amount)

    def touching_letter(self, stem: str) -> str:
        return stem[:1] if self.before_stem else stem[-1:]

    def attach(self, stem: Morph, chain: Chain, amount: int) -> bool:
        """Count a chain on a stem, and tell whether that changes which glosses the stem is known to take."""
        self.add_chain(chain, amount)
        first = chain[0] if chain else EDGE
        self.after_letter.add((first.gloss, self.touching_letter(stem.surface)), first, amount)
        self.morph_by_stem.add(stem, first, amount)
        return self.gloss_by_stem.add(Stem(stem.form, stem.gloss), first.gloss, amount)


# A sign of a stem's class: the side and gloss of an affix that touches it, or its part of speech in the dictionary.
Attachment = tuple[str, str]
_CATEGORY = "category"
_SHORTEST_LOOSE = 4  # letters in a stem that may differ from its known spellings anywhere but at the end


def loose_spellings(spelling: str) -> set[str]:
    """Two spellings that differ by about one letter have one of these in common.

    >>> sorted(loose_spellings("baake"))
    ['ake', 'bae', 'bak', 'bake', 'bke']
    """
    bare = skeleton(spelling)
    if len(bare) >= _SHORTEST_LOOSE:
        return {bare, *(bare[:place] + bare[place + 1 :] for place in range(len(bare)))}
    return {bare, bare[:-1]} if len(bare) > 2 else {bare}


def is_lexical(gloss: str) -> bool:
    """Whether a gloss translates, where a grammatical one labels.

    >>> [is_lexical(gloss) for gloss in ("be.NPRS", "PST.UNW", "1sg")]
    [True, False, False]
    """
    return gloss != gloss.upper() and not gloss[0].isdigit()


LONGEST_STEM = 40  # letters; anything longer is remembered only as a whole word
_AFFIX_TYPES = {
    MorphType.PREFIX: (True, "-"),
    MorphType.PROCLITIC: (True, "="),
    MorphType.SUFFIX: (False, "-"),
    MorphType.ENCLITIC: (False, "="),
}


class Lexicon(_Counts):
    """Whole words with their parses, and the morphemes that those and the dictionary hold."""

    def __init__(self) -> None:
        self.words: Tally[str, Parse] = Tally()  # by the word in lower case
        self.capitalised: Tally[str, Parse] = Tally()  # those of them that were written with a capital
        self.prefixes = Affixes(before_stem=True)
        self.suffixes = Affixes(before_stem=False)
        self.allomorphs: Tally[Stem, str] = Tally()
        self.occurrences: Tally[str, Stem] = Tally()  # of stems in running text, by gloss
        self.listed: Tally[Stem, str] = Tally()  # the dictionary's stems, with their parts of speech
        self.spelt: Tally[str, Stem] = Tally()
        self.loosely_spelt: Tally[str, str] = Tally()  # the keys of `spelt`, by their loose spellings
        self.changes: Tally[None, Change] = Tally()
        self.letters: Tally[str, str] = Tally()  # in stems, by the letter before
        self.companions: Tally[Attachment, Attachment] = Tally()  # how many stems take both
        self.frames: Tally[str, str] = Tally()  # the glosses of the first suffix, by that of the first prefix
        self.spread: Tally[str, str] = Tally()  # in how many different words a gloss has each form
        self.entries: Tally[None, Lexeme] = Tally()
        self.size = 0  # different parses
        self.revision = 0  # grows with every change

    def parse(self, word: str, morphemes: Sequence[Morpheme]) -> Parse:
        """Align a word with its morphemes and choose its stem: the rare, long one that has a lexical gloss."""
        key = written(word).key
        for parse in self.words.row(key):
            if parse.morphemes == tuple(morphemes):
                return parse
        surfaces = surface_morphs(key, tuple(morpheme.form for morpheme in morphemes))

        def stemness(place: int) -> tuple[bool, float]:
            form, gloss, _ = morphemes[place]
            rarity = -math.log(1 + self.spread.count(gloss, form)) / 2
            lexical = is_lexical(gloss) or not gloss or Stem(form, gloss) in self.listed.rows
            return bool(surfaces[place]), 3 * lexical + math.log(1 + len(form)) + rarity - 0.2 * place

        return around_stem(surfaces, morphemes, max(range(len(morphemes)), key=stemness))

    def add(self, word: str, parse: Parse, amount: int = 1) -> None:
        """Count a word's parse, or take it back with a negative amount."""
        spelling = written(word)
        self.count(spelling.key, parse, amount, capitalised=amount * (spelling.word != spelling.key))

    def count(self, key: str, parse: Parse, amount: int, capitalised: int) -> None:
        self.revision += 1
        if capitalised:
            self.capitalised.add(key, parse, capitalised)
        self.occurrences.add(parse.stem.gloss, Stem(parse.stem.form, parse.stem.gloss), amount)
        if self.words.add(key, parse, amount):
            self._add_morphs(parse, 1 if amount > 0 else -1)

    def _add_morphs(self, parse: Parse, sign: int) -> None:
        self.size += sign
        stem = Stem(parse.stem.form, parse.stem.gloss)
        for morph in parse.morphs:
            self.spread.add(morph.gloss, morph.form, sign)
        for affixes, chain in ((self.prefixes, parse.prefixes), (self.suffixes, parse.suffixes)):
            if affixes.attach(parse.stem, chain, sign):
                self._add_attachment(stem, (affixes.side, first_gloss(chain)), sign)
        self.frames.add(first_gloss(parse.prefixes), first_gloss(parse.suffixes), sign)
        surface = parse.stem.surface
        if self.allomorphs.add(stem, surface, sign):
            underlying = folded(stem.form)
            self._spell(surface, stem, sign)
            if underlying != surface:
                self._spell(underlying, stem, sign)
                self.changes.add(None, change(underlying, surface), sign)
            for before, letter in zip(f" {surface}", f"{surface} ", strict=True):
                self.letters.add(before, letter, sign)

    def _spell(self, spelling: str, stem: Stem, sign: int) -> None:
        if not 0 < len(spelling) <= LONGEST_STEM:
            return
        was_known = spelling in self.spelt.rows
        self.spelt.add(spelling, stem, sign)
        if was_known != (spelling in self.spelt.rows):
            for loose in loose_spellings(spelling):
                self.loosely_spelt.add(loose, spelling, sign)

    def has_morph(self, spelling: str) -> bool:
        return any(spelling in part.spelt.rows for part in (self, self.prefixes, self.suffixes))

    def attachments(self, stem: Stem) -> Iterator[Attachment]:
        for affixes in (self.prefixes, self.suffixes):
            for gloss in affixes.gloss_by_stem.row(stem):
                yield affixes.side, gloss
        for category in self.listed.row(stem):
            yield _CATEGORY, category

    def _add_attachment(self, stem: Stem, attachment: Attachment, sign: int) -> None:
        for other in self.attachments(stem):
            if other != attachment:
                self.companions.add(attachment, other, sign)
                self.companions.add(other, attachment, sign)

    def spellings_of(self, glosses: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each of these glosses with each morph that has had it."""
        for gloss in glosses:
            for affixes in (self.prefixes, self.suffixes):
                yield from ((gloss, morph.surface) for morph in affixes.allomorphs.row(gloss))
            for stem in self.occurrences.row(gloss):
                yield from ((gloss, surface) for surface in self.allomorphs.row(stem))

    def add_entry(self, lexeme: Lexeme, sign: int = 1) -> None:
        """Take in a dictionary entry, or take it back with a sign of -1."""
        self.revision += 1
        stem = as_stem(lexeme)
        form, gloss = stem
        spellings = {written(spelling).key for spelling in (form, *lexeme.variants)} - {""}
        if not gloss or not form:
            return
        self.entries.add(None, lexeme, sign)
        if lexeme.morph_type == MorphType.STEM:
            category = lexeme.category or lexeme.upos
            if self.listed.add(stem, category, sign):
                self._add_attachment(stem, (_CATEGORY, category), sign)
            for spelling in sorted(spellings):
                self._spell(spelling, stem, sign)
        elif lexeme.morph_type in _AFFIX_TYPES:
            before_stem, boundary = _AFFIX_TYPES[lexeme.morph_type]
            affixes = self.prefixes if before_stem else self.suffixes
            for spelling in sorted(spellings):
                affixes.spelt.add(spelling, Morph(spelling, form, gloss, boundary), sign)


def as_stem(lexeme: Lexeme) -> Stem:
    return Stem(written(lexeme.headword).word, as_gloss(lexeme.gloss))


def as_gloss(meaning: str) -> str:
    """A dictionary's gloss as one item of a gloss line: its first sense, with no spaces or boundary marks.

    >>> as_gloss("mother-in-law; aunt"), as_gloss("go out")
    ('mother.in.law', 'go.out')
    """
    first = meaning.replace(";", ",").split(",")[0]
    return ".".join(first.translate(_NO_BOUNDARIES).split())


_NO_BOUNDARIES = str.maketrans(dict.fromkeys("-=~<>", " "))
