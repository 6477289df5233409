"""Written words as arrays of letters and affix hashes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from morphdemo.core.spelling import fold, romanise
from morphdemo.learning.layers import Integers, starts_of

Hashes = NDArray[np.uint64]
OPEN, CLOSE = "\x02", "\x03"
# Fixed odd multipliers: stored weights depend on these hashes.
_MULTIPLIERS = np.array([pow(0x9E3779B97F4A7C15, i + 1, 2**64) for i in range(128)], np.uint64)


@dataclass
class Spellings:
    """Word types laid end to end, each between two boundary symbols."""

    letters: Integers
    romans: Integers  # 128 more for a capital
    lengths: Integers
    affixes: Integers  # hashes, a row for each word


def alphabet_of(text: str) -> tuple[list[str], Integers]:
    """The distinct letters, and which of them stands at each place."""
    codes, where = np.unique(np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32), return_inverse=True)
    return list(map(chr, codes.tolist())), where


def spell(words: Sequence[str], letter_ids: Mapping[str, int]) -> Spellings:
    text = OPEN + (CLOSE + OPEN).join(words) + CLOSE
    written, where = alphabet_of(text)
    lower = list(map(fold, written))
    roman = np.array([romanise(letter) if letter > CLOSE else ord(letter) for letter in lower])
    capital = np.array([letter.isupper() for letter in written])
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 2
    exact = _hash_affixes(np.array([ord("0" if c.isdigit() else c) for c in lower])[where], lengths)
    rough = _hash_affixes(roman[where] + 0x110000, lengths)
    return Spellings(
        letters=np.array([letter_ids.get(letter, 0) for letter in lower])[where],
        romans=(roman + 128 * capital)[where],
        lengths=lengths,
        affixes=np.concatenate([exact[:, [0, 1, 2, 3, 4, 5, 7]], rough[:, [0, 2, 3, 6]]], 1),
    )


def _scrambled(codes: NDArray[np.integer[Any]]) -> Hashes:
    values = codes.astype(np.uint64)
    return values * (values + np.uint64(0x51ED27))


def _by_place(values: Hashes, lengths: Integers) -> Hashes:
    """Each value multiplied for its place in its word, so that a sum depends on the order."""
    places = np.arange(len(values)) - np.repeat(starts_of(lengths), lengths)
    return np.asarray(values * _MULTIPLIERS[places % len(_MULTIPLIERS)])


def _finished(sums: Hashes) -> Integers:
    return (((sums ^ (sums >> np.uint64(29))) * _MULTIPLIERS[0]) >> np.uint64(33)).astype(np.int64)


def hash_beginnings(words: Sequence[str]) -> Integers:
    """For each letter and boundary of the words, a hash of its word up to there, without regard to case."""
    text = fold(OPEN + (CLOSE + OPEN).join(words) + CLOSE)
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 2
    terms = _by_place(_scrambled(np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)), lengths)
    sums = terms.cumsum()
    return _finished(sums - np.repeat((sums - terms)[starts_of(lengths)], lengths))


def _hash_affixes(codes: Integers, lengths: Integers) -> Integers:
    """Hashes of the whole word, its last one to five letters, and its first three and five."""
    values = _scrambled(codes)
    starts = starts_of(lengths)
    ends = starts + lengths - 1
    reach = np.arange(1, 6)
    whole = np.add.reduceat(_by_place(values, lengths), starts)
    suffixes = (values[np.maximum(ends[:, None] - reach, starts[:, None])] * _MULTIPLIERS[10:15]).cumsum(1)
    prefixes = (values[np.minimum(starts[:, None] + reach, ends[:, None])] * _MULTIPLIERS[20:25]).cumsum(1)
    return _finished(np.column_stack([whole, suffixes, prefixes[:, [2, 4]]]))
