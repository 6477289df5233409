"""Stress that a project marks on its forms but not on its lemmas, as dictionaries of Belarusian do.

From a hundred forms a network does not learn that a word has one stress. So it writes forms without the mark, which
also lets it start from an unmarked relative, and a linear model chooses among each word's vowels.
"""

import heapq
import random
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional as F

from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.core.spelling import checksum, decompose, is_vowel, letters_of
from morphdemo.inflection.encoding import Request
from morphdemo.inflection.exponents import Affixes
from morphdemo.learning.layers import starts_of
from morphdemo.learning.linear import minimise

_MOST_FORMS, _BEAM = 3_000, 4
_GLIDES = (decompose("й"), decompose("ў"))  # vowels with a mark to Unicode, but never stressed
_AS_KNOWN = 4.0  # nats for stressing the stem as a known form does


def stress_mark(entries: Sequence[Entry]) -> str:
    """The mark that no lemma has and most words of the decomposed forms have on one vowel; else nothing."""
    in_lemmas, words = set("".join(e.lemma for e in entries)), [word for e in entries for word in e.form.split()]
    on_vowels = ({mark for letter in letters_of(word) if is_vowel(letter[0]) for mark in letter[1:]} for word in words)
    marks = Counter(mark for some in on_vowels for mark in some - in_lemmas if unicodedata.combining(mark))
    for mark, count in marks.most_common(1):
        if count > max(2 * len(words) / 3, 9) and sum(word.count(mark) for word in words) < 1.1 * count:
            return mark
    return ""


def unstressed(entries: Iterable[Entry], mark: str) -> list[Entry]:
    return [Entry(lemma.replace(mark, ""), form.replace(mark, ""), cell) for lemma, form, cell in entries]


def _options(lemma: str, word: str, cell: str, mark: str) -> dict[str, list[str]]:
    """An unstressed word with the mark on each vowel or on none, and the hashes of what may speak for each."""
    letters, affixes, pos = letters_of(word), Affixes.between(lemma, word), part_of_speech(cell)
    first, last = len(letters_of(affixes.prefix)), len(letters) - len(letters_of(affixes.suffix))
    vowels = [i for i, letter in enumerate(letters) if is_vowel(letter[0])]
    syllables, before = sum(is_vowel(letter[0]) for letter in letters_of(lemma)), sum(i < first for i in vowels)
    clues: dict[str, Sequence[object]] = {
        word: [("none", one) for one in (len(vowels) > 1, *map(letters.__getitem__, vowels))]
    }
    for number, i in enumerate(vowels):
        if letters[i] in _GLIDES:
            continue
        part = "prefix" if i < first else "suffix" if i >= last else "stem"
        in_lemma = syllables - number + before if i >= first else None  # syllables from its end
        clues["".join([*letters[: i + 1], mark, *letters[i + 1 :]])] = list(enumerate([
            letters[i], part, (part, letters[i]), (part, cell), (part, pos, syllables),
            in_lemma, (in_lemma, pos), *((in_lemma, lemma[-n:]) for n in (2, 3, 4)),
            number - before, len(vowels) - number,
            letters[i : i + 2], letters[i : i + 3], letters[max(i - 1, 0) : i + 1], letters[: i + 1],
            (part, letters[i : last if part == "stem" else None]),
        ]))  # fmt: skip
    return {form: [f"{checksum(repr(one)):x}" for one in some] for form, some in clues.items()}


@dataclass
class Stress:
    mark: str
    weights: dict[str, float]

    def without(self, request: Request) -> Request:
        return request._replace(lemma=request.lemma.replace(self.mark, ""), hints=unstressed(request.hints, self.mark))

    def _chances(self, request: Request, word: str) -> dict[str, float]:
        options = _options(request.lemma.replace(self.mark, ""), word, request.cell, self.mark)
        known = [one for text in (request.lemma, *(hint.form for hint in request.hints)) for one in text.split()]
        starts = [one[: one.index(self.mark) + 1] for one in known if self.mark in one]
        scores = np.array([
            sum(self.weights.get(clue, 0) for clue in clues)
            + _AS_KNOWN * sum(map(form.startswith, starts)) / max(len(starts), 1)
            for form, clues in options.items()
        ])  # fmt: skip
        return dict(zip(options, (scores - np.logaddexp.reduce(scores)).tolist(), strict=True))

    def place(self, request: Request, found: dict[str, float]) -> dict[str, float]:
        """The likeliest stressed spellings of some unstressed forms, with their log-probabilities."""
        stressed: dict[str, float] = {}
        for form in heapq.nlargest(_BEAM, found, key=found.__getitem__):
            beam: list[tuple[float, tuple[str, ...]]] = [(found[form], ())]
            for word in form.split():
                chances = self._chances(request, word).items()
                beam = heapq.nlargest(_BEAM, ((s + gain, (*words, w)) for s, words in beam for w, gain in chances))
            stressed |= {" ".join(words): score for score, words in beam}
        return stressed


def learn_stress(entries: Sequence[Entry], mark: str) -> Stress:
    choices = []
    for lemma, form, cell in random.Random(0).sample(entries, min(len(entries), _MOST_FORMS)):
        for word in form.split():
            options = _options(lemma.replace(mark, ""), word.replace(mark, ""), cell, mark)
            if right := [clues for spelling, clues in options.items() if decompose(spelling) == word]:
                choices.append([right[0], *(clues for clues in options.values() if clues is not right[0])])
    names, rows = np.unique([clue for options in choices for clues in options for clue in clues], return_inverse=True)
    starts = torch.from_numpy(starts_of(np.array([len(clues) for options in choices for clues in options])))
    counts = torch.tensor(list(map(len, choices)))
    real, weights = torch.arange(int(counts.max())) < counts[:, None], torch.zeros(len(names), 1, requires_grad=True)

    def loss() -> torch.Tensor:
        scores = F.embedding_bag(torch.from_numpy(rows), weights, starts, mode="sum")
        table = torch.full(real.shape, -1e4).masked_scatter(real, scores)
        return weights.square().sum() / 2 - table.log_softmax(1)[:, 0].sum()

    minimise(loss, [weights], 50)
    learnt = zip(names.tolist(), weights[:, 0].tolist(), strict=True)
    return Stress(mark, {name: round(weight, 2) for name, weight in learnt if abs(weight) > 0.01})
