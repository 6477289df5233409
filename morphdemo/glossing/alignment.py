"""Finding which letters of a word belong to which of its morphemes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from rapidfuzz.distance.Levenshtein import distance

from morphdemo.glossing.spelling import folded, unaccented

_SILENT_COST = 0.4  # of a morpheme with no letters of its own, beyond the cost of the letters lost

Glossed = tuple[str, tuple[str, ...]]  # a word and its glosses
_ROUNDS = 6
_LETTER_CHANCE = 0.12  # of each letter in a morph that was never seen with its gloss
_NEW_MORPH = 0.5  # how many words' worth of belief goes to such morphs
_LONGEST_CUT = 40  # letters; a longer word is cut evenly


def _cheapest_cut(word: str, count: int, cost: Callable[[int, int, int], float]) -> tuple[str, ...]:
    """The word in `count` pieces, given the cost of each piece's number, start and end."""
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
    for number in range(count):
        ends = [len(word)] if number == count - 1 else range(len(word) + 1)
        best = {
            end: min(
                (total + cost(number, start, end), (*pieces, word[start:end]))
                for start, (total, pieces) in best.items()
                if start <= end
            )
            for end in ends
        }
    return best[len(word)][1]


def _even_cut(word: str, count: int) -> tuple[str, ...]:
    return tuple(word[len(word) * number // count : len(word) * (number + 1) // count] for number in range(count))


@lru_cache(2**16)
def surface_morphs(word: str, forms: tuple[str, ...]) -> tuple[str, ...]:
    """The word cut into one piece for each underlying form. A piece may be empty.

    Where two morphemes could claim a letter, the shorter one stays whole.

    >>> surface_morphs("cities", ("city", "s"))
    ('citie', 's')
    >>> surface_morphs("baked", ("bake", "ed"))
    ('bak', 'ed')
    """
    forms = tuple(map(folded, forms))
    if "".join(forms) == word:
        return forms
    if max(len(word), len(forms)) > _LONGEST_CUT:
        return _even_cut(word, len(forms))
    plain = unaccented(word)
    plain_forms = [unaccented(form) for form in forms]

    def cost(number: int, start: int, end: int) -> float:
        form = plain_forms[number]
        edits = distance(plain[start:end], form) * (1 + 0.5 / (len(form) + 1))
        return edits + _SILENT_COST * (start == end)

    return _cheapest_cut(word, len(forms), cost)


Shares = dict[tuple[str, str], float]  # by gloss and morph


def _expected_morphs(word: str, glosses: Sequence[str], chance: Callable[[str, str], float]) -> Shares:
    """How likely each gloss is to belong to each stretch of the word, over all ways to cut it."""
    size = len(word)
    last = len(glosses) - 1
    forward = [{0: 1.0}]
    arcs = []
    for number, gloss in enumerate(glosses):
        reached: dict[int, float] = defaultdict(float)
        for start, before in forward[number].items():
            for end in [size] if number == last else range(start + 1, size - (last - number) + 1):
                weight = chance(gloss, word[start:end])
                reached[end] += before * weight
                arcs.append((number, start, end, weight))
        forward.append(reached)
    backward: dict[tuple[int, int], float] = defaultdict(float, {(last + 1, size): 1 / forward[-1][size]})
    shares: Shares = defaultdict(float)
    for number, start, end, weight in reversed(arcs):
        onward = weight * backward[number + 1, end]
        backward[number, start] += onward
        if (share := forward[number][start] * onward) > 0.01:
            shares[glosses[number], word[start:end]] += share
    return shares


class GlossAligner:
    """Cuts words that have glosses but no morpheme line, so that each gloss keeps much the same letters.

    This is expectation maximisation. Each word is judged by the other words alone, or it would confirm any cut.

    >>> words = [("cats", ("cat", "PL")), ("dogs", ("dog", "PL")), ("cat", ("cat",))]
    >>> GlossAligner(words).cut("dogs", ("dog", "PL"))
    ('dog', 's')
    """

    def __init__(self, words: Iterable[Glossed] = (), known: Iterable[tuple[str, str]] = ()) -> None:
        """`known` gives glosses with morphs that are certain."""
        self._morphs: Shares = defaultdict(float)
        self._glosses: dict[str, float] = defaultdict(float)
        self._shares: dict[Glossed, Shares] = {}
        for gloss, morph in known:
            self._count({(gloss, morph): 1.0}, 1)
        cuttable = [glossed for glossed in dict.fromkeys(words) if len(glossed[1]) <= len(glossed[0]) <= _LONGEST_CUT]
        for _ in range(_ROUNDS):
            for glossed in cuttable:
                self._count(self._shares.get(glossed, {}), -1)
                self._shares[glossed] = _expected_morphs(*glossed, self._chance)
                self._count(self._shares[glossed], 1)

    def _count(self, shares: Shares, sign: int) -> None:
        for pair, share in shares.items():
            self._morphs[pair] += sign * share
            self._glosses[pair[0]] += sign * share

    def _chance(self, gloss: str, morph: str) -> float:
        seen = max(self._morphs.get((gloss, morph), 0.0), 0.0)
        return (seen + _NEW_MORPH * _LETTER_CHANCE ** len(morph)) / (self._glosses.get(gloss, 0.0) + _NEW_MORPH)

    def cut(self, word: str, glosses: tuple[str, ...]) -> tuple[str, ...]:
        if not len(glosses) <= len(word) <= _LONGEST_CUT:
            return _even_cut(word, len(glosses))

        def cost(number: int, start: int, end: int) -> float:
            return -math.log(self._chance(glosses[number], word[start:end])) if start < end else math.inf

        return _cheapest_cut(word, len(glosses), cost)
