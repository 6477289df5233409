"""A word's tiers, and how each came by its value."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import lru_cache
from operator import attrgetter

from morphdemo.core.morphemes import Morpheme, gloss_line, morpheme_line
from morphdemo.core.sentences import Row
from morphdemo.core.spelling import compose
from morphdemo.core.tags import BLANK, Tag, make_tag

NO_TAG = Tag(BLANK)
_columns = attrgetter(*(column.name for column in fields(Row)))


class Tier(StrEnum):
    """A part of a word's analysis that a person reviews apart from the others."""

    LEMMA = "lemma"
    TAG = "tag"
    GLOSS = "gloss"  # of the whole word
    MORPHEMES = "morphemes"  # with their glosses


_TIERS = tuple(Tier)  # far quicker to go through than the class
LABEL = (Tier.LEMMA, Tier.TAG)
GLOSSING = (Tier.GLOSS, Tier.MORPHEMES)


class Review(StrEnum):
    """How a tier came by its value. Only an accepted or a corrected one is a person's own opinion."""

    UNREVIEWED = ""
    IMPORTED = "imported"
    ACCEPTED = "accepted"
    CORRECTED = "corrected"


@dataclass(frozen=True, slots=True)
class Values:
    """What a word has on each tier. The defaults are the blanks."""

    lemma: str = BLANK
    tag: Tag = NO_TAG
    gloss: str = ""
    morphemes: tuple[Morpheme, ...] = ()

    def taking(self, other: "Values", tiers: Iterable[Tier]) -> "Values":
        """These values, with the other's on the given tiers."""
        return replace(self, **{tier: getattr(other, tier) for tier in tiers})

    def only(self, *tiers: Tier) -> "Values":
        return NOTHING.taking(self, tiers)

    def differing(self, other: "Values") -> list[Tier]:
        return [tier for tier in _TIERS if getattr(self, tier) != getattr(other, tier)]

    @property
    def filled(self) -> list[Tier]:
        """The tiers that have a whole value. Features with no part of speech are half of one."""
        present = (self.lemma != BLANK, self.tag.upos != BLANK, self.gloss, self.morphemes)
        return [tier for tier, value in zip(_TIERS, present, strict=True) if value]

    def __str__(self) -> str:
        """
        >>> print(Values("gato", Tag("NOUN", "Number=Plur"), "cats"))
        gato NOUN Number=Plur ‘cats’
        """
        gloss = self.gloss and f"‘{self.gloss}’"
        parts = (self.lemma, *self.tag, gloss, morpheme_line(self.morphemes), gloss_line(self.morphemes))
        return " ".join(part for part in parts if part not in ("", BLANK))


NOTHING = Values()


@lru_cache(maxsize=100_000)
def _values(lemma: str, upos: str, feats: str, misc: str) -> Values:
    notes = Row("", "", misc=compose(misc))
    return Values(compose(lemma), make_tag(upos, feats), notes.gloss, tuple(notes.morphemes))


def values_of(row: Row) -> Values:
    """A row's values, the same however its accents were encoded and its features ordered."""
    return _values(row.lemma, row.upos, row.feats, row.misc)


def put_values(row: Row, values: Values, tiers: Collection[Tier]) -> list[Tier]:
    """Set some tiers of a row, and return those that change. The others stay as they were written."""
    changed = [tier for tier in values_of(row).differing(values) if tier in tiers]
    if Tier.LEMMA in changed:
        row.lemma = values.lemma
    if Tier.TAG in changed:
        row.upos, row.feats = values.tag
    if Tier.GLOSS in changed:
        row.set_gloss(values.gloss)
    if Tier.MORPHEMES in changed:
        row.set_morphemes(values.morphemes)
    return changed


@lru_cache(maxsize=100_000)
def _imported(values: Values) -> tuple[Tier, ...]:
    # Morphemes that a file gives without glosses are still waiting for them.
    glossed = any(morpheme.gloss for morpheme in values.morphemes)
    return tuple(tier for tier in values.filled if glossed or tier != Tier.MORPHEMES)


@dataclass(slots=True)
class Word(Row):
    """A row in a project. It holds reviewed values only: suggestions are never stored."""

    key: int = 0  # stays through splits, joins and respelling, and is the same in everyone's version
    accepted: tuple[Tier, ...] = ()
    corrected: tuple[Tier, ...] = ()
    as_read: Row | None = None  # where its file had guesses, so that they can go back into that file

    @staticmethod
    def of(row: Row, key: int = 0) -> "Word":
        """A row without the values that it marks as guesses."""
        reviewed = row.without_guesses()
        return Word(*_columns(reviewed), key=key, as_read=None if reviewed is row else Row(*_columns(row)))  # type: ignore[misc]

    @property
    def row(self) -> Row:
        return Row(*_columns(self))

    @property
    def values(self) -> Values:
        return values_of(self)

    @property
    def reviewed(self) -> tuple[Tier, ...]:
        """The tiers that are imported, accepted or corrected."""
        imported = _imported(self.values)
        if Tier.MORPHEMES in self.own and Tier.MORPHEMES not in imported:
            return (*imported, Tier.MORPHEMES)
        return imported

    @property
    def own(self) -> tuple[Tier, ...]:
        """The tiers that the version's author has accepted or corrected."""
        return self.accepted + self.corrected

    def review(self, tier: Tier) -> Review:
        if tier in self.own:
            return Review.CORRECTED if tier in self.corrected else Review.ACCEPTED
        return Review.IMPORTED if tier in self.reviewed else Review.UNREVIEWED

    def annotate(self, values: Values, tiers: Collection[Tier], corrected: Collection[Tier] = ()) -> None:
        """Review some tiers. One that is given no whole value becomes unreviewed."""
        changed = put_values(self, values, tiers)
        # Accepting one's own correction leaves it a correction.
        corrections = {*corrected, *(tier for tier in self.corrected if tier not in changed)}
        own = [tier for tier in self.values.filled if tier in tiers or tier in self.own]
        self.accepted = tuple(tier for tier in own if tier not in corrections)
        self.corrected = tuple(tier for tier in own if tier in corrections)

    @property
    def exempt(self) -> tuple[Tier, ...]:
        """The tiers that it is finished without. Punctuation is not glossed, and treebanks leave some lemmas out."""
        exempt = () if self.form.isalpha() or any(map(str.isalpha, self.form)) else GLOSSING
        if self.lemma == BLANK and (self.form == BLANK or self.review(Tier.TAG) == Review.IMPORTED):
            return (Tier.LEMMA, *exempt)
        return exempt
