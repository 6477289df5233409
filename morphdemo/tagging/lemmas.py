"""Choosing a lemma from each letter's edit probabilities.

Each letter's edit is predicted alone, so the likeliest ones together may make a non-word (`sueñas`, `soeñar`).
What the training words showed then decides among the likeliest combinations.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from torch import Tensor

from morphdemo.formats.spelling import compose, fold
from morphdemo.formats.tags import BLANK, Tag
from morphdemo.learning.layers import starts_of
from morphdemo.tagging.encoding import LONGEST_WORD, readable
from morphdemo.tagging.lemma_edits import CASINGS, KEEP, apply_edits, find_edits, respelt
from morphdemo.tagging.perceptron import hashed
from morphdemo.tagging.training import Example

KNOWN_LEMMA, KNOWN_PAIR, NEW_CHANGE = 7.0, 6.0, -4.0  # in nats
_BEAM, _CHOICES = 24, 4


def _changes(lang: str, form: str, edits: Sequence[str]) -> tuple[int, ...]:
    """Hashes of each stretch of changed letters with what it became, such as `ue` to `o`."""
    changes, run = [], ""
    for letter, edit in zip(f"^{fold(form)}", edits, strict=False):
        if edit != KEEP:
            run += letter + edit
        elif run:
            changes.append(lang + run)
            run = ""
    return hashed([*changes, f"{lang}{run}$"] if run else changes)


def _lemma_keys(form: str, upos: str, lemma: str) -> tuple[int, ...]:
    return hashed([f"L{upos} {lemma}", f"P{upos} {fold(form)} {lemma}"])


def _word_key(form: str, tag: Tag, lemma: str) -> int:
    return hashed([f"W{fold(form)} {tag} {lemma}"])[0]


@dataclass(frozen=True)
class WordMemory:
    """The changes that training words showed, and in a fine-tuned model the words too. Hashes only: no word list."""

    keys: frozenset[int] = frozenset()
    has_words: bool = False

    def taught(self, lang: str, examples: Iterable[Example], words: bool) -> "WordMemory":
        keys = set(self.keys)
        for form, tag, lemma in {word for e in examples for word in zip(e.forms, e.tags, e.lemmas, strict=True)}:
            if lemma:
                keys.update(_changes(lang, form, find_edits(form, lemma)))
            if words and tag:
                keys.update(_lemma_keys(form, tag.upos, lemma or BLANK))
        return WordMemory(frozenset(keys), words)

    def having_learnt(self, words: Iterable[tuple[str, Tag, str]]) -> "WordMemory":
        """Note the analyses that the trained model gives, so that a correction it missed is still offered."""
        return replace(self, keys=self.keys.union(_word_key(*word) for word in words))

    def knows(self, form: str, tag: Tag, lemma: str) -> bool:
        return self.has_words and _word_key(readable(form), tag, lemma) in self.keys

    def bonus(self, lang: str, form: str, upos: str, edits: Sequence[str], lemma: str) -> float:
        score = NEW_CHANGE * sum(key not in self.keys for key in _changes(lang, form, edits))
        known = _lemma_keys(form, upos, lemma) if self.has_words else ()
        return score + sum(
            worth for key, worth in zip(known, (KNOWN_LEMMA, KNOWN_PAIR), strict=False) if key in self.keys
        )


def _rerank(
    form: str,
    letters: Iterable[list[tuple[str, float]]],
    bonus: Callable[[Sequence[str], str], float],
    temperature: float,
) -> tuple[str, float]:
    beam: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
    for choices in letters:
        beam = [(score + gain, (*edits, edit)) for score, edits in beam for edit, gain in choices]
        if len(beam) > _BEAM:
            beam = sorted(beam, reverse=True)[:_BEAM]
    scores: dict[str, float] = {}
    for score, edits in beam:
        lemma = apply_edits(form, edits)
        scores[lemma] = max(score + bonus(edits, lemma), scores.get(lemma, -math.inf))
    best = max(scores, key=scores.__getitem__)
    return best, 1 / sum(math.exp((score - scores[best]) / temperature) for score in scores.values())


def choose_lemmas(
    lang: str,
    forms: Sequence[str],
    upos: Sequence[str],
    scores: Tensor,
    edits: Sequence[str],
    memory: WordMemory,
    temperature: float | None,
) -> list[tuple[str, float]]:
    """`scores` has a row for each letter and boundary of the forms. Without a temperature, ignore the probabilities."""
    spellings = list(map(readable, forms))
    starts = starts_of(np.array([len(spelling) + 2 for spelling in spellings])).tolist()
    ids = scores.numpy().argmax(1)
    best, changed = [edits[i] for i in ids.tolist()], np.flatnonzero(ids != edits.index(KEEP))
    firsts = changed[np.searchsorted(changed, starts)].tolist()  # the closing boundary always counts as changed

    @cache
    def ending(letters: str, own: tuple[str, ...]) -> str | None:
        """What a word's end becomes, or None if that is an unknown change. Most words share theirs with others."""
        return respelt(letters, own) if memory.keys.issuperset(_changes(lang, letters, own)) else None

    chances = [1.0] * len(forms)
    if temperature:
        chances = np.multiply.reduceat((scores / temperature).softmax(1).amax(1).numpy(), starts).tolist()
    found = []
    for written, form, pos, start, first, chance in zip(forms, spellings, upos, starts, firsts, chances, strict=True):
        end, stem = start + len(form) + 1, max(first - start - 1, 0)
        rest = None if memory.has_words else ending(form[stem:], (best[start], *best[start + 1 + stem : end]))
        if len(form) == LONGEST_WORD:
            found.append((compose(written), 0.5))
        elif rest is not None:
            found.append((CASINGS[best[end]](form[:stem] + rest) or form, chance))
        else:
            top = scores[start : end + 1].log_softmax(1).topk(min(_CHOICES, len(edits)))
            letters = (
                [(edits[i], gain) for i, gain in zip(some, gains, strict=True) if gain > -9]
                for some, gains in zip(top.indices.tolist(), top.values.tolist(), strict=True)
            )
            found.append(_rerank(form, letters, partial(memory.bonus, lang, form, pos), temperature or 1))
    return found
