"""From the scores of whole tags to the probabilities that an analysis shows.

Nearly all of a word's tags are negligible, so the work is done on the few that are not, for many words at once.
It stays in arrays until somebody asks about a word.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from morphdemo.core.tags import BLANK, Tag
from morphdemo.learning.layers import Integers

RUNNERS_UP = 4
DIGITS = 4
NEGLIGIBLE = 0.005
_FAINTEST = 11.0  # in nats below the best choice: too little to show in a probability's digits
Floats = NDArray[np.floating[Any]]


@dataclass
class Likely:
    """The choices of each row of scores that are not negligible, row after row."""

    rows: Integers
    columns: Integers
    chances: Floats
    best_chances: Floats  # one for each row

    @staticmethod
    def of(scores: Floats, best: Integers, temperature: float) -> "Likely":
        """A softmax, at a fraction of its cost. `best` is each row's highest column."""
        tops = scores[np.arange(len(scores)), best]
        places = np.flatnonzero(scores >= (tops - _FAINTEST * temperature)[:, None])
        rows, columns = np.divmod(places, scores.shape[1])
        odds = np.exp((scores.ravel()[places] - tops[rows]) / temperature)
        best_chances = 1 / np.bincount(rows, odds, len(scores))
        return Likely(rows, columns, odds * best_chances[rows], best_chances)


def _bounds(words: Integers, count: int) -> list[int]:
    """Where each word's entries begin in a list that is in the order of the words, and where the last one's end."""
    return np.searchsorted(words, np.arange(count + 1)).tolist()


def _rounded(chances: Floats) -> list[float]:
    return chances.astype(np.float64).round(DIGITS).tolist()


class Marginals:
    """A scheme's tags by their values. A value's probability is the sum over the tags that have it."""

    def __init__(self, tags: list[Tag]) -> None:
        self.tags = tags
        self.features = [tag.features for tag in tags]
        values = [tag.values for tag in tags]
        names = {name: i for i, name in enumerate(dict.fromkeys(name for its in values for name in its))}
        rows = [[(name, its.get(name, BLANK)) for name in names] for its in values]
        self.columns = list(dict.fromkeys(pair for row in rows for pair in row))
        self.column_ids = {pair: i for i, pair in enumerate(self.columns)}
        self.name_ids = np.array([names[name] for name, _ in self.columns])
        # [tags, names]: the column of each tag's value for each feature, which may be its absence.
        self.by_name = np.array([[self.column_ids[pair] for pair in row] for row in rows])
        self.has = torch.zeros(len(tags), len(self.columns)).scatter_(1, torch.from_numpy(self.by_name), 1.0)
        # [tags, most values]: the columns of each tag's own values, in its own order, then -1.
        self.by_place = np.full((len(tags), max(map(len, values))), -1)
        for row, its in zip(self.by_place, values, strict=True):
            row[: len(its)] = [self.column_ids[pair] for pair in its.items()]


class Chances:
    """The probabilities of a block of words. The methods take a word's place in it."""

    def __init__(self, marginals: Marginals, scores: Tensor, best: Integers, temperature: float) -> None:
        self.marginals = marginals
        self.best = best
        likely = Likely.of(scores.numpy(), self.best, temperature)
        self.confidences: list[float] = likely.best_chances.tolist()
        starts = torch.from_numpy(np.searchsorted(likely.rows, np.arange(len(scores))))
        weights = torch.from_numpy(likely.chances).float()
        sums = F.embedding_bag(
            torch.from_numpy(likely.columns), marginals.has, starts, mode="sum", per_sample_weights=weights
        )
        self._of_columns = sums.clamp_(max=1).numpy()  # [words, columns]
        others = np.flatnonzero((likely.chances > NEGLIGIBLE) & (likely.columns != self.best[likely.rows]))
        self._others = likely.rows[others], likely.columns[others], likely.chances[others]

    @cached_property
    def _chosen(self) -> tuple[list[int], list[float]]:
        columns = self.marginals.by_place[self.best]
        words, places = np.nonzero(columns >= 0)
        return _bounds(words, len(columns)), _rounded(self._of_columns[words, columns[words, places]])

    @cached_property
    def _runners_up(self) -> tuple[list[int], list[tuple[int, float]]]:
        words, tags, chances = self._others
        order = np.lexsort((-chances, words))
        return _bounds(words, len(self.best)), list(zip(tags[order].tolist(), _rounded(chances[order]), strict=True))

    @cached_property
    def _rivals(self) -> tuple[list[int], list[tuple[int, float, int, float]]]:
        """Each likely value that was not chosen, the likeliest first, with the one that was."""
        words, columns = np.nonzero(self._of_columns > NEGLIGIBLE)
        chosen = self.marginals.by_name[self.best[words], self.marginals.name_ids[columns]]
        rivals = np.flatnonzero(columns != chosen)
        rivals = rivals[np.lexsort((-self._of_columns[words[rivals], columns[rivals]], words[rivals]))]
        words = words[rivals]
        pairs = ((ids.tolist(), _rounded(self._of_columns[words, ids])) for ids in (chosen[rivals], columns[rivals]))
        return _bounds(words, len(self.best)), list(zip(*(part for pair in pairs for part in pair), strict=True))

    def chosen(self, word: int) -> list[float]:
        """The probability of each value of the word's tag, the part of speech first."""
        bounds, chances = self._chosen
        return chances[bounds[word] : bounds[word + 1]]

    def runners_up(self, word: int) -> list[tuple[int, float]]:
        """The next likeliest tags, by number."""
        bounds, tags = self._runners_up
        return tags[bounds[word] : bounds[word + 1]][:RUNNERS_UP]

    def alternatives(self, word: int) -> dict[str, dict[str, float]]:
        """For each feature with more than one likely value, their probabilities, the chosen one first."""
        bounds, rivals = self._rivals
        columns = self.marginals.columns
        alternatives: dict[str, dict[str, float]] = {}
        for chosen, its_chance, rival, chance in rivals[bounds[word] : bounds[word + 1]]:
            name, value = columns[rival]
            if name in alternatives:
                alternatives[name][value] = chance
            else:
                alternatives[name] = {columns[chosen][1]: its_chance, value: chance}
        return alternatives
