"""What a word's beginning says about its lemma.

That `permitas` is from `permitir` and `dudemos` from `dudar` cannot be read off their endings, and the network has no
room for every stem. A sparse linear model over hashes of a word's first letters adds to its scores for the edits.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from morphdemo.learning.layers import Integers, spread
from morphdemo.learning.spellings import hash_beginnings
from morphdemo.tokenizing.perceptron import hash_of

_KEY_BITS = 2**31 - 1


def word_class(upos: str) -> str:
    return "VERB" if upos == "AUX" else upos


def stem_keys(spellings: Sequence[str], parts_of_speech: Sequence[str]) -> Integers:
    """For each letter and boundary, a hash of its word up to there, and of the word's part of speech."""
    salts = {upos: hash_of(word_class(upos)) for upos in set(parts_of_speech)}
    salt = np.repeat([salts[upos] for upos in parts_of_speech], [len(spelling) + 2 for spelling in spellings])
    return np.asarray((hash_beginnings(spellings) ^ salt) & _KEY_BITS)


@dataclass(frozen=True)
class Stems:
    """Weights in the order of their keys. Each speaks for one edit, at a letter near the end of its stem."""

    keys: Integers
    reaches: Integers  # by how many letters the stem goes beyond the edited one
    edits: Integers  # numbered as in the scheme
    weights: NDArray[np.float32]  # in nats

    def firing(self, keys: Integers) -> tuple[Integers, Integers]:
        """Pairs of a letter, among those that have these keys, and a weight that applies to it."""
        first = np.searchsorted(self.keys, keys)
        stem_ends = np.flatnonzero(self.keys.take(first, mode="clip") == keys)
        counts = np.searchsorted(self.keys, keys[stem_ends], side="right") - first[stem_ends]
        weights = spread(first[stem_ends], counts)
        letters = np.repeat(stem_ends, counts) - self.reaches[weights]
        return letters.clip(0, len(keys) - 1), weights

    def favour(self, keys: Integers, scores: Tensor) -> None:
        """Add the weights to `scores`, which is [letters, edits], in place."""
        letters, weights = self.firing(keys)
        np.add.at(scores.numpy(), (letters, self.edits[weights]), self.weights[weights])

    def only(self, kept: NDArray[np.bool_]) -> "Stems | None":
        return Stems(*(column[kept] for column in vars(self).values())) if kept.any() else None

    def for_other_edits(self, old: Sequence[str], new: Sequence[str]) -> "Stems | None":
        """The weights for a scheme with another inventory."""
        numbers = {edit: number for number, edit in enumerate(new)}
        edits = np.array([numbers.get(edit, -1) for edit in old])[self.edits]
        return Stems(self.keys, self.reaches, edits, self.weights).only(edits >= 0)
