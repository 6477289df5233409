"""Capital letters, as one language uses them."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from morphdemo.core.spelling import compose, decompose

_TO_SMALL = str.maketrans("Iİ", "ıi")
_TO_CAPITAL = str.maketrans("ıi", "Iİ")
_GREEK_ACCENT = re.compile("(?<=[Α-Ω\u0308])\u0301")


class Case(Enum):
    AS_WRITTEN = auto()
    CAPITALISED = auto()
    CAPITALS = auto()


@dataclass(frozen=True)
class Casing:
    """The alphabet, decomposed, shows whether the language has a dotless ı, and whether it has small letters at all.

    >>> turkish = Casing("abdikpı")
    >>> turkish.lower("KAPI"), turkish.apply(Case.CAPITALS, "dibi"), turkish.case_of("KAPI").name
    ('kapı', 'DİBİ', 'CAPITALS')
    >>> Casing("ᎠᎹᏯ").case_of("ᎠᎹ").name
    'AS_WRITTEN'
    """

    alphabet: str

    @property
    def has_dotless_i(self) -> bool:
        return "ı" in self.alphabet

    def lower(self, word: str) -> str:
        composed = compose(word)
        return (composed.translate(_TO_SMALL) if self.has_dotless_i else composed.replace("İ", "i")).lower()

    def _upper(self, word: str) -> str:
        return (word.translate(_TO_CAPITAL) if self.has_dotless_i else word).upper()

    def _familiar(self, word: str) -> int:
        return sum(letter.isalpha() and letter in self.alphabet for letter in decompose(word))

    def case_of(self, word: str) -> Case:
        """Letters that Unicode calls capitals may be the only ones that a language has."""
        in_capitals = word.isupper() and len(word) > 1
        capitals = word if in_capitals else word[:1]
        if not capitals.isupper() or self._familiar(self.lower(capitals)) < max(1, self._familiar(capitals)):
            return Case.AS_WRITTEN
        return Case.CAPITALS if in_capitals else Case.CAPITALISED

    def apply(self, case: Case, word: str) -> str:
        if case == Case.CAPITALS:  # Greek capitals go without their accent
            return compose(_GREEK_ACCENT.sub("", decompose(self._upper(word))))
        return self._upper(word[:1]) + word[1:] if case == Case.CAPITALISED else word
