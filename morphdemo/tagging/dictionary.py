"""What a dictionary says of a word: which of its headwords the word could be a form of, and how likely each is.

A dictionary may be incomplete or wrong, so it only ever adds a bounded bonus.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from morphdemo.core.dictionary import Lexeme, MorphType
from morphdemo.core.spelling import compose, fold, shared_stretches
from morphdemo.tagging.encoding import LONGEST_WORD
from morphdemo.tagging.training import Example
from morphdemo.tokenizing.perceptron import hash_of

Changes = Mapping[int, int]  # how many training words showed each change of affix, by its hash
_MOST_MATCHES = 8
TAG_BONUS = 10.0  # nats before calibration, for a part of speech under which the word is surely listed
_SMOOTHING = (0.1, 0.1, 0.1, 0.1, 0.5, 0.5)  # of the count of each kind of change
_MOST_DROPPED = (2, 4)  # letters of a headword that a form may lack, at its start and its end


class Cues(NamedTuple):
    """What speaks for a headword being a form's lemma. Each `seen` is a log share among the training words."""

    always: float
    stem: float
    log_stem: float
    same_spelling: float
    changed_inside: float
    form_prefix: float  # lengths
    lemma_prefix: float
    form_suffix: float
    lemma_suffix: float
    seen_prefixes: float
    seen_suffixes: float
    seen_lemma_prefix: float
    seen_lemma_suffix: float
    seen_prefixed: float
    seen_suffixed: float


# In log-odds. recipes/dictionary_cues.py fits them.
WEIGHTS = Cues(
    always=1.29,
    stem=0.21,
    log_stem=0.83,
    same_spelling=-0.29,
    changed_inside=-2.01,
    form_prefix=-0.3,
    lemma_prefix=1.19,
    form_suffix=-0.02,
    lemma_suffix=0.07,
    seen_prefixes=0.32,
    seen_suffixes=0.5,
    seen_lemma_prefix=0.86,
    seen_lemma_suffix=0.35,
    seen_prefixed=0.81,
    seen_suffixed=0.94,
)


class Match(NamedTuple):
    headword: str
    upos: str  # empty where the dictionary gives none
    chance: float


class _Alignment(NamedTuple):
    """A form and a lemma, as a stem and what each has around it."""

    form_prefix: str
    lemma_prefix: str
    form_suffix: str
    lemma_suffix: str
    stem: int  # letters that both have
    changed_inside: int

    def change_keys(self, upos: str) -> list[int]:
        """Hashes of the change, from the most to the least exact; the last stands for any."""
        changes = (
            f"{self.form_prefix}>{self.lemma_prefix}-",
            f"-{self.form_suffix}>{self.lemma_suffix}",
            f">{self.lemma_prefix}-",
            f"->{self.lemma_suffix}",
            f"{bool(self.form_prefix)}-",
            f"-{bool(self.form_suffix)}",
            "",
        )
        return [hash_of(f"{upos} {kind} {change}") for kind, change in enumerate(changes)]


def _align(form: str, lemma: str) -> _Alignment | None:
    """
    >>> _align("gesungen", "singen")
    _Alignment(form_prefix='gesu', lemma_prefix='si', form_suffix='', lemma_suffix='', stem=4, changed_inside=0)
    """
    shared = shared_stretches(form, lemma)
    if not (stretches := [stretch for stretch in shared if stretch[2] > 1] or shared[:1]):
        return None
    form_start, lemma_start, _ = stretches[0]
    form_end, lemma_end = (start + stretches[-1][2] for start in stretches[-1][:2])
    stem = sum(length for _, _, length in stretches)
    inside = max(form_end - form_start, lemma_end - lemma_start) - stem
    return _Alignment(form[:form_start], lemma[:lemma_start], form[form_end:], lemma[lemma_end:], stem, inside)


def count_changes(examples: Iterable[Example]) -> Counter[int]:
    words = {
        (fold(form), tag.upos, fold(lemma))
        for example in examples
        for form, tag, lemma in zip(example.forms, example.tags, example.lemmas, strict=True)
        if tag and lemma
    }
    alignments = ((upos, _align(form, lemma)) for form, upos, lemma in words)
    # Under no part of speech too, for the entries that give none.
    return Counter(
        key for upos, aligned in alignments if aligned for name in (upos, "") for key in aligned.change_keys(name)
    )


def _stems(headword: str) -> Iterator[str]:
    """The stretches of a headword of which any form is likely to hold one."""
    yield headword
    if len(headword) == 3:
        yield headword[:2]
    for start in range(_MOST_DROPPED[0] + 1):
        for end in range(max(len(headword) - _MOST_DROPPED[1], start + 3), len(headword) + 1):
            if 2 * (end - start) >= len(headword):
                yield headword[start:end]


class Dictionary:
    """Headwords, found by their stems. `changes` come from the tagger's training words."""

    def __init__(self, lexemes: Iterable[Lexeme], changes: Changes) -> None:
        self.changes = changes
        self._by_stem: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        entries = {
            (fold(compose(spelling)), compose(lexeme.headword), lexeme.upos)
            for lexeme in lexemes
            if lexeme.morph_type == MorphType.STEM
            for spelling in (lexeme.headword, *lexeme.variants)
            if 0 < len(spelling) <= LONGEST_WORD
        }
        for entry in sorted(entries):
            for stem in set(_stems(entry[0])):
                self._by_stem[stem].append(entry)
        self.matches = lru_cache(maxsize=100_000)(self._matches)

    def cues(self, form: str) -> dict[tuple[str, str], Cues]:
        """For each headword and part of speech that shares a long stem with the form."""
        form = fold(form)
        shared: dict[tuple[str, str, str], int] = {}
        for length in range(len(form), 0, -1):
            for start in range(len(form) - length + 1):
                for entry in self._by_stem.get(form[start : start + length], ()):
                    shared.setdefault(entry, length)
        nearest = sorted(shared, key=lambda entry: len(entry[0]) - 3 * shared[entry])[:_MOST_MATCHES]
        return {
            (headword, upos): self._cues(aligned, upos, form == spelling)
            for spelling, headword, upos in reversed(nearest)
            if (aligned := _align(form, spelling))
        }

    def _cues(self, aligned: _Alignment, upos: str, same_spelling: bool) -> Cues:
        *counts, words = (self.changes.get(key, 0) for key in aligned.change_keys(upos))
        seen = [
            math.log((count + smoothing) / (words + 2)) for count, smoothing in zip(counts, _SMOOTHING, strict=True)
        ]
        lengths = [min(len(affix), 5) for affix in aligned[:4]]
        return Cues(
            1, min(aligned.stem, 7), math.log(aligned.stem), same_spelling, aligned.changed_inside, *lengths, *seen
        )

    def _matches(self, form: str) -> list[Match]:
        cues = self.cues(form)
        log_odds = np.reshape(list(cues.values()), (-1, len(WEIGHTS))) @ WEIGHTS
        return [
            Match(*entry, chance) for entry, chance in zip(cues, (1 / (1 + np.exp(-log_odds))).tolist(), strict=True)
        ]

    def bonuses(self, forms: Sequence[str], parts_of_speech: Sequence[str]) -> Tensor:
        """[forms, parts of speech], in nats."""
        columns = {upos: column for column, upos in enumerate(parts_of_speech)}
        chances = np.zeros((len(forms), len(columns)), np.float32)
        for row, form in enumerate(forms):
            for _, upos, chance in self.matches(form):
                if upos in columns:
                    chances[row, columns[upos]] = max(chances[row, columns[upos]], chance)
        return TAG_BONUS * torch.from_numpy(chances).sqrt()
