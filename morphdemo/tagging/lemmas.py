"""Choosing a lemma from each letter's edit probabilities."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from morphdemo.formats.spelling import compose, fold
from morphdemo.formats.tags import BLANK, Tag
from morphdemo.learning.layers import starts_of
from morphdemo.tagging.encoding import LONGEST_WORD, readable
from morphdemo.tagging.lemma_edits import KEEP, apply_edits, find_edits
from morphdemo.tagging.perceptron import hashed
from morphdemo.tagging.training import Example

KNOWN_LEMMA, KNOWN_PATTERN, KNOWN_PAIR = 7.0, 4.0, 6.0  # in nats
_BEAM = 24

Choices = Sequence[tuple[str, float]]  # one letter's likeliest edits, with log-probabilities


def _keys(form: str, upos: str, lemma: str, edits: Sequence[str]) -> tuple[int, ...]:
    """Hashes of the lemma, of how its ending was made, and of the form with its lemma."""
    first = next((i for i, edit in enumerate(edits[:-1]) if edit != KEEP), len(edits) - 1)
    pattern = fold(form)[max(first - 1, 0) :] + " ".join(edits[first:-1])
    return hashed([f"L{upos} {lemma}", f"E{upos} {pattern}", f"P{upos} {fold(form)} {lemma}"])


def _word_key(form: str, tag: Tag, lemma: str) -> int:
    return hashed([f"W{fold(form)} {tag} {lemma}"])[0]


@dataclass(frozen=True)
class WordMemory:
    """The words that a fine-tuned model learnt from. Hashes only, so that a model holds no word list."""

    keys: frozenset[int]

    @staticmethod
    def of(examples: Iterable[Example]) -> "WordMemory":
        keys = set()
        for form, tag, lemma in {word for e in examples for word in zip(e.forms, e.tags, e.lemmas, strict=True)}:
            if tag:
                keys.add(_word_key(form, tag, lemma or BLANK))
                keys.update(_keys(form, tag.upos, lemma, find_edits(form, lemma)) if lemma else ())
        return WordMemory(frozenset(keys))

    def knows(self, form: str, tag: Tag, lemma: str) -> bool:
        return _word_key(readable(form), tag, lemma) in self.keys

    def rank(self, form: str, upos: str, letters: Sequence[Choices]) -> dict[str, float]:
        """Scores for the likeliest lemmas, favouring those that the project has met."""
        beam: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
        for choices in letters:
            beam = [(score + gain, (*edits, edit)) for score, edits in beam for edit, gain in choices]
            if len(beam) > _BEAM:
                beam = sorted(beam, reverse=True)[:_BEAM]
        scores: dict[str, float] = {}
        for score, edits in beam:
            lemma = apply_edits(form, edits)
            known = zip(_keys(form, upos, lemma, edits), (KNOWN_LEMMA, KNOWN_PATTERN, KNOWN_PAIR), strict=True)
            score += sum(bonus for key, bonus in known if key in self.keys)
            scores[lemma] = max(score, scores.get(lemma, -math.inf))
        return scores


def choose_lemmas(
    forms: Sequence[str],
    upos: Sequence[str],
    scores: Tensor,
    edits: Sequence[str],
    memory: WordMemory | None,
    temperature: float | None,
) -> list[tuple[str, float]]:
    """`scores` has a row for each letter and boundary of the forms. Without a temperature, probabilities are 1."""
    spellings = list(map(readable, forms))
    lengths = np.array([len(spelling) + 2 for spelling in spellings])
    starts = starts_of(lengths).tolist()
    if memory:
        top = scores.log_softmax(1).topk(min(4, len(edits)))
        letters = [
            [(edits[i], gain) for i, gain in zip(ids, gains, strict=True) if gain > -9]
            for ids, gains in zip(top.indices.tolist(), top.values.tolist(), strict=True)
        ]
        found = [
            _best(memory.rank(form, pos, letters[start : start + len(form) + 2]), temperature or 1)
            for form, pos, start in zip(spellings, upos, starts, strict=True)
        ]
    else:
        best = [edits[i] for i in scores.numpy().argmax(1).tolist()]
        chances = [1.0] * len(forms)
        if temperature:
            chances = np.multiply.reduceat((scores / temperature).softmax(1).amax(1).numpy(), starts).tolist()
        found = [
            (apply_edits(form, best[start : start + len(form) + 2]), chance)
            for form, start, chance in zip(spellings, starts, chances, strict=True)
        ]
    return [
        (compose(form), 0.5) if len(s) == LONGEST_WORD else one
        for form, s, one in zip(forms, spellings, found, strict=True)
    ]


def _best(scores: dict[str, float], temperature: float) -> tuple[str, float]:
    lemma = max(scores, key=scores.__getitem__)
    return lemma, 1 / sum(math.exp((score - scores[lemma]) / temperature) for score in scores.values())
