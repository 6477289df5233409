"""What the glosser reads and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from morphdemo.core.morphemes import Morpheme


@dataclass(frozen=True)
class Utterance:
    """A sentence as the glosser sees it. A word that nobody has analysed has no morphemes."""

    words: Sequence[str]
    translation: str = ""
    analyses: Sequence[Sequence[Morpheme]] = ()  # one for each word, or none at all


class Alternative(NamedTuple):
    """Another reading of one morpheme."""

    form: str
    gloss: str
    confidence: float


class GlossedMorpheme(NamedTuple):
    """A suggested morpheme. The confidence is the chance that its gloss is right."""

    form: str
    gloss: str  # empty for a gap
    boundary: str
    confidence: float
    runners_up: tuple[Alternative, ...] = ()  # for an unknown stem, these hold the guesses from the translation
    unknown: bool = False  # a stem that is in neither the glossed texts nor the dictionary


class Reading(NamedTuple):
    """Another analysis of a whole word."""

    morphemes: tuple[Morpheme, ...]
    confidence: float


class GlossedWord(NamedTuple):
    """A word's suggested analysis. The confidence is the chance that all its glosses are right."""

    morphemes: tuple[GlossedMorpheme, ...]
    confidence: float
    runners_up: tuple[Reading, ...] = ()

    @property
    def analysis(self) -> list[Morpheme]:
        return [Morpheme(morpheme.form, morpheme.gloss, morpheme.boundary) for morpheme in self.morphemes]
