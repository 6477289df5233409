"""What a dictionary says of a word: which of its headwords the word could be a form of, and how likely each is.

A dictionary may be incomplete or wrong, so it only ever adds a bounded bonus.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from morphdemo.core.dictionary import Lexeme, MorphType
from morphdemo.core.spelling import compose, decompose, fold, shared_stretches
from morphdemo.tagging.encoding import LONGEST_WORD
from morphdemo.tagging.training import Example
from morphdemo.tokenizing.perceptron import hashed

Changes = Mapping[int, int]  # how many training words showed each change of affix, by its hash
_MOST_MATCHES = 8
_FAINTEST = 0.003  # of the matches that are kept
# In nats before calibration, for a part of speech under which the word is surely listed, or surely of a lemma from
# the training sentences, which the network has seen too. recipes/tagger_constants.py fits them.
TAG_BONUS = 8.0
LEARNT_TAG_BONUS = 2.5
# Accents, and Hebrew and Arabic points: a dictionary often marks the stress, tone or vowels that texts leave out.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_SMOOTHING = (0.1, 0.1, 0.1, 0.1, 0.5, 0.5)  # of the count of each kind of change
_MOST_DROPPED = (2, 4)  # letters of a headword that a form may lack, at its start and its end


class Cues(NamedTuple):
    """What speaks for a headword being a form's lemma. Each `seen` is a log share among the training words."""

    always: float
    stem: float
    log_stem: float
    same_spelling: float
    changed_inside: float
    other_letters: float  # in the form's stem, as where only it has an accent
    shorter_than_best: float  # of the stems that it shares with any headword
    name_for_common_word: float
    common_word_for_name: float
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
    always=1.73,
    stem=0.34,
    log_stem=0.01,
    same_spelling=-0.29,
    changed_inside=-0.47,
    other_letters=-1.96,
    shorter_than_best=-1.13,
    name_for_common_word=-3.88,
    common_word_for_name=-0.34,
    form_prefix=-0.12,
    lemma_prefix=0.47,
    form_suffix=0.18,
    lemma_suffix=0.1,
    seen_prefixes=0.27,
    seen_suffixes=0.43,
    seen_lemma_prefix=0.69,
    seen_lemma_suffix=0.4,
    seen_prefixed=0.8,
    seen_suffixed=0.8,
)


class Match(NamedTuple):
    headword: str
    upos: str  # empty where the dictionary gives none
    chance: float
    listed: bool  # otherwise it is only a lemma from the training sentences


class Alignment(NamedTuple):
    """A form and a lemma, as a stem and what each has around it."""

    form_prefix: str
    lemma_prefix: str
    form_suffix: str
    lemma_suffix: str
    stem: int  # letters that both have
    changed_inside: int

    def change_keys(self, upos: str) -> tuple[int, ...]:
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
        return hashed([f"{upos} {kind} {change}" for kind, change in enumerate(changes)])


@lru_cache(maxsize=50_000)
def bare(word: str) -> str:
    """
    >>> bare("Со́ва")
    'сова'
    """
    return fold(word) if word.isascii() else compose(_MARKS.sub("", decompose(fold(word))))


def align(form: str, lemma: str) -> Alignment | None:
    """
    >>> align("gesungen", "singen")
    Alignment(form_prefix='gesu', lemma_prefix='si', form_suffix='', lemma_suffix='', stem=4, changed_inside=0)
    """
    shared = shared_stretches(form, lemma)
    if not (stretches := [stretch for stretch in shared if stretch[2] > 1] or shared[:1]):
        return None
    form_start, lemma_start, _ = stretches[0]
    form_end, lemma_end = (start + stretches[-1][2] for start in stretches[-1][:2])
    stem = sum(length for _, _, length in stretches)
    inside = max(form_end - form_start, lemma_end - lemma_start) - stem
    return Alignment(form[:form_start], lemma[:lemma_start], form[form_end:], lemma[lemma_end:], stem, inside)


def count_changes(examples: Iterable[Example]) -> Counter[int]:
    words = {
        (bare(form), tag.upos, bare(lemma))
        for example in examples
        for form, tag, lemma in zip(example.forms, example.tags, example.lemmas, strict=True)
        if tag and lemma
    }
    alignments = ((upos, align(form, lemma)) for form, upos, lemma in words)
    # Under no part of speech too, for the entries that give none.
    return Counter(
        key for upos, aligned in alignments if aligned for name in (upos, "") for key in aligned.change_keys(name)
    )


def _digits(word: str) -> str:
    """`170` is no form of `1700`."""
    return "" if word.isalpha() else "".join(filter(str.isdigit, word))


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
    """Headwords, found by their stems. `changes` and `learnt_lemmas` come from the tagger's training words."""

    def __init__(
        self, lexemes: Iterable[Lexeme], changes: Changes, learnt_lemmas: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.changes = changes
        self._by_stem: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        entries = {
            (bare(spelling), compose(lexeme.headword), lexeme.upos)
            for lexeme in lexemes
            if lexeme.morph_type == MorphType.STEM
            for spelling in (lexeme.headword, *lexeme.variants)
            if lexeme.headword and 0 < len(spelling) <= LONGEST_WORD
        }
        self.listed = {(headword, upos) for _, headword, upos in entries}
        entries.update((bare(lemma), lemma, upos) for lemma, upos in learnt_lemmas)
        for entry in sorted(entries):
            for stem in set(_stems(entry[0])):
                self._by_stem[stem].append(entry)
        self._of_affixes = lru_cache(maxsize=50_000)(self._affix_cues)
        self.matches = lru_cache(maxsize=100_000)(self._matches)

    def has(self, headword: str, upos: str) -> bool:
        return (headword, upos) in self.listed or (headword, "") in self.listed

    def cues(self, form: str) -> dict[tuple[str, str], Cues]:
        """For each headword and part of speech that shares a long stem with the form."""
        letters = bare(form)
        shared: dict[tuple[str, str, str], int] = {}
        for length in range(len(letters), 0, -1):
            for start in range(len(letters) - length + 1):
                for entry in self._by_stem.get(letters[start : start + length], ()):
                    shared.setdefault(entry, length)
        nearest = sorted(shared, key=lambda entry: len(entry[0]) - 3 * shared[entry])[:_MOST_MATCHES]
        digits = _digits(letters)
        return {
            entry[1:]: self._cues(form, *entry[1:], aligned, shared[nearest[0]] - shared[entry])
            for entry in reversed(nearest)
            if _digits(entry[0]) == digits and (aligned := align(letters, entry[0]))
        }

    def _affix_cues(self, affixes: tuple[str, ...], upos: str) -> tuple[float, ...]:
        """The last of `Cues`: the affixes' lengths, and how often training showed them."""
        form_prefix, lemma_prefix, form_suffix, lemma_suffix = affixes
        keys = Alignment(form_prefix, lemma_prefix, form_suffix, lemma_suffix, 0, 0).change_keys(upos)
        *counts, words = [self.changes.get(key, 0) for key in keys]
        seen = [math.log((count + added) / (words + 2)) for count, added in zip(counts, _SMOOTHING, strict=True)]
        return (*[min(len(affix), 5) for affix in affixes], *seen)

    def _cues(self, form: str, headword: str, upos: str, aligned: Alignment, shortfall: int) -> Cues:
        low = fold(form)
        stem = low[len(aligned.form_prefix) : len(low) - len(aligned.form_suffix)]
        return Cues(
            1,
            min(aligned.stem, 7),
            math.log(aligned.stem),
            low == fold(headword),
            aligned.changed_inside,
            len(set(stem).difference(fold(headword))),
            min(shortfall, 4),
            headword[0].isupper() and not form[0].isupper(),
            form[0].isupper() and not headword[0].isupper(),
            *self._of_affixes(aligned[:4], upos),
        )

    def _matches(self, form: str) -> list[Match]:
        cues = self.cues(form)
        chances = [1 / (1 + math.exp(-sum(map(mul, its, WEIGHTS)))) for its in cues.values()]
        likely = ((entry, chance) for entry, chance in zip(cues, chances, strict=True) if chance > _FAINTEST)
        return [Match(*entry, chance, entry in self.listed) for entry, chance in likely]

    def likeliest(self, form: str) -> dict[str, Match]:
        """The best match under each part of speech."""
        matches = sorted(self.matches(form), key=lambda match: match.chance)
        return {match.upos: match for match in matches}


def tag_bonuses(matches: Sequence[Mapping[str, Match]], parts_of_speech: Sequence[str]) -> dict[str, Tensor]:
    """For each part of speech, each word's bonus in nats. `matches` has each word's likeliest."""
    bonuses = {upos: np.zeros(len(matches), np.float32) for upos in parts_of_speech}
    for word, by_pos in enumerate(matches):
        for upos in by_pos.keys() & bonuses.keys():
            match = by_pos[upos]
            bonuses[upos][word] = (TAG_BONUS if match.listed else LEARNT_TAG_BONUS) * math.sqrt(match.chance)
    return {upos: torch.from_numpy(of_words) for upos, of_words in bonuses.items()}
