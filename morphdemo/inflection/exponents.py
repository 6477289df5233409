"""Affixes, and which of their pieces go with which features."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morphdemo.core.cells import meaning
from morphdemo.core.spelling import shared_stretches


class Affixes(NamedTuple):
    """What one spelling has around its stem, and what another has instead."""

    old_prefix: str
    prefix: str
    old_suffix: str
    suffix: str

    @staticmethod
    def between(one: str, other: str) -> "Affixes":
        i, j, length = max(shared_stretches(one, other), key=lambda stretch: stretch[2], default=(0, 0, 0))
        return Affixes(one[:i], other[:j], one[i + length :], other[j + length :])

    def apply(self, word: str) -> str | None:
        stem = word.removeprefix(self.old_prefix).removesuffix(self.old_suffix)
        return self.prefix + stem + self.suffix if stem and self.old_prefix + stem + self.old_suffix == word else None

    @property
    def added(self) -> tuple[str, str]:
        return self.prefix, self.suffix


@lru_cache(maxsize=20_000)
def _pieces(prefix: str, suffix: str) -> list[str]:
    sides = (("prefix ", f"^{prefix}|"), ("suffix ", f"|{suffix}$"))
    return sorted({side + s[i : i + n] for side, s in sides for n in range(1, 6) for i in range(len(s) - n + 1)})


class Exponents:
    """A ridge regression from a cell's features to the pieces of its affixes, so it also serves unseen cells."""

    def __init__(self, cells: Sequence[str], affixes: Sequence[Affixes]) -> None:
        self._features = sorted({feature for cell in cells for feature in meaning(cell)})
        self._columns: dict[str, int] = {}
        pieces = [[self._columns.setdefault(p, len(self._columns)) for p in _pieces(*a.added)] for a in affixes]
        has = np.array([self._has(cell) for cell in cells])
        self._usual = has.mean(0)
        has -= self._usual
        together = np.zeros((len(self._columns), len(self._features)))
        for own, row in zip(pieces, has, strict=True):
            together[own] += row
        self._weights = together @ np.linalg.inv(has.T @ has + np.eye(len(self._features)))
        self._expected: dict[str, list[float]] = {}

    def _has(self, cell: str) -> NDArray[np.float64]:
        own = meaning(cell)
        return np.array([float(feature in own) for feature in self._features])

    def fit(self, cell: str, affixes: Affixes) -> float:
        """How much more these affixes' pieces are expected in this cell than in any."""
        if cell not in self._expected:
            self._expected[cell] = (self._weights @ (self._has(cell) - self._usual)).tolist()
        expected, columns = self._expected[cell], self._columns
        return sum(expected[columns[piece]] for piece in _pieces(*affixes.added) if piece in columns)
