"""Choosing a lemma from each letter's edit probabilities.

Each letter's edit is predicted alone, so the likeliest ones together may make a non-word (`sueñas`, `soeñar`).
What the training words showed then decides among the likeliest combinations.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from operator import add

import numpy as np
from torch import Tensor

from morphdemo.core.spelling import compose, fold
from morphdemo.core.tags import BLANK, Tag
from morphdemo.learning.layers import Integers, spread, starts_of
from morphdemo.tagging.chances import Likely
from morphdemo.tagging.dictionary import Dictionary
from morphdemo.tagging.encoding import LONGEST_WORD, readable
from morphdemo.tagging.lemma_edits import CASINGS, KEEP, apply_edits, find_edits, respelt
from morphdemo.tagging.training import Example
from morphdemo.tokenizing.perceptron import hash_of

# In nats, before calibration. Stored models were calibrated with these three.
KNOWN_LEMMA = 7.0
KNOWN_PAIR = 6.0
NEW_CHANGE = -4.0
# recipes/tagger_constants.py fits these.
LISTED = 13.3  # for a headword that the dictionary is sure of
LEARNT = 8.0  # the same for a lemma from the training sentences
LISTED_DOUBT = 3.4  # less, for each nat of its doubt
LISTED_OTHERWISE = -4.0  # where it has another part of speech
LISTED_EDITS = 0.8  # the weight of the network's opinion of a headword
MADE_AND_LISTED = 14.8  # for a lemma that the network's own edits make, and that the dictionary has
_UNLIKELIEST_EDIT = -10.0
_FAINTEST = -9
_BEAM = 24
_CHOICES = 4
Doubt = tuple[int, list[tuple[str, float]]]  # a letter's place, and its likely edits with their log-probabilities


def _change(lang: str, letters: str, edits: Sequence[str], final: bool) -> int:
    """The hash of a stretch of changed letters with what it became, such as `ue` to `o`."""
    return hash_of(lang + "".join(map(add, fold(letters), edits)) + "$" * final)


def _changes(lang: str, form: str, edits: Sequence[str]) -> Iterator[int]:
    start, letters = 0, f"^{form}"
    for end, edit in enumerate([*edits[: len(letters)], KEEP]):
        if edit == KEEP:
            if start < end:
                yield _change(lang, letters[start:end], edits[start:end], end == len(letters))
            start = end + 1


def _lemma_key(upos: str, lemma: str) -> int:
    return hash_of(f"L{upos} {lemma}")


def _pair_key(form: str, upos: str, lemma: str) -> int:
    return hash_of(f"P{upos} {fold(form)} {lemma}")


def _word_key(form: str, tag: Tag, lemma: str) -> int:
    return hash_of(f"W{fold(form)} {tag} {lemma}")


@dataclass(frozen=True)
class WordMemory:
    """The changes that training words showed, and in a fine-tuned model the words too. Hashes only: no word list."""

    keys: frozenset[int] = frozenset()
    has_words: bool = False
    relative: str = ""  # a language whose changes count too

    def lent_by(self, relative: str) -> "WordMemory":
        return replace(self, relative=relative)

    def taught(self, lang: str, examples: Iterable[Example], words: bool) -> "WordMemory":
        keys = set(self.keys)
        for form, tag, lemma in {word for e in examples for word in zip(e.forms, e.tags, e.lemmas, strict=True)}:
            if lemma:
                keys.update(_changes(lang, form, find_edits(form, lemma)))
            if words and tag:
                keys.update([_lemma_key(tag.upos, lemma or BLANK), _pair_key(form, tag.upos, lemma or BLANK)])
        return replace(self, keys=frozenset(keys), has_words=words)

    def having_learnt(self, words: Iterable[tuple[str, Tag, str]]) -> "WordMemory":
        """Note the analyses that the trained model gives, so that a correction it missed is still offered."""
        return replace(self, keys=self.keys.union(_word_key(*word) for word in words))

    def knows(self, form: str, tag: Tag, lemma: str) -> bool:
        return self.has_words and _word_key(readable(form), tag, lemma) in self.keys

    def familiarity(self, form: str, upos: str, lemma: str) -> float:
        if not self.has_words or _lemma_key(upos, lemma) not in self.keys:
            return 0
        return KNOWN_LEMMA + KNOWN_PAIR * (_pair_key(form, upos, lemma) in self.keys)

    def novelty(self, lang: str, form: str, edits: Sequence[str]) -> float:
        changes = zip(_changes(lang, form, edits), _changes(self.relative or lang, form, edits), strict=True)
        return NEW_CHANGE * sum(map(self.keys.isdisjoint, changes))


def _respell(lang: str, inventory: Sequence[str], memory: WordMemory, letters: str, codes: str) -> tuple[str, bool]:
    """What a stretch of changed letters becomes, and whether training showed that change.

    A letter's code is four times its edit's number, plus 1 at the word's opening and 2 at its last letter.
    """
    edits, opening, final = [inventory[ord(code) // 4] for code in codes], ord(codes[0]) & 1, ord(codes[-1]) & 2
    known = _change(lang, letters, edits, bool(final)) in memory.keys
    return "^" + respelt(letters[1:], edits) if opening else respelt(letters, [KEEP, *edits]), known


class LemmaChooser:
    """Without a temperature, the probabilities that it gives mean nothing, and it is faster."""

    def __init__(
        self,
        lang: str,
        edits: Sequence[str],
        memory: WordMemory,
        dictionary: Dictionary | None,
        temperature: float | None,
    ) -> None:
        self.lang = lang
        self.edits = edits
        self.memory = memory
        self.dictionary = dictionary
        self.temperature = temperature
        self._edit_ids = {edit: number for number, edit in enumerate(edits)}
        self._keep = self._edit_ids[KEEP]
        self._stretch = cache(partial(_respell, lang, edits, memory))

    def _likeliest(self, forms: Sequence[str], best: Integers, starts: Integers) -> tuple[list[str], list[bool]]:
        """The lemmas that each letter's best edit makes, and which of them hold a change that was never seen.

        Only the changed stretches are visited, and most of them recur.
        """
        text, closing = "^" + "$^".join(forms) + "$", np.append(starts[1:], len(best)) - 1
        changed, codes = best != self._keep, 4 * best
        changed[closing] = False
        codes[starts] += 1
        codes[closing - 1] += 2
        edges = np.flatnonzero(np.diff(changed, prepend=False))
        marks, cuts = "".join(map(chr, codes[changed].tolist())), [0, *edges.tolist(), len(text)]
        pieces, sizes = [text[a:b] for a, b in pairwise(cuts)], np.diff(edges)[::2]
        own = (marks[a:b] for a, b in pairwise([0, *np.cumsum(sizes).tolist()]))
        stretches = list(map(self._stretch, pieces[1::2], own))
        pieces[1::2] = [letters for letters, _ in stretches]
        owners, novel = np.searchsorted(closing, edges[::2]), np.zeros(len(forms), bool)
        novel[owners[[not known for _, known in stretches]]] = True
        growth = np.bincount(owners, np.fromiter(map(len, pieces[1::2]), int) - sizes, len(forms))
        text, ends = "".join(pieces), (closing + 1 + np.cumsum(growth)).astype(int).tolist()
        casings = (CASINGS[self.edits[i]] for i in best[closing].tolist())
        lemmas = [
            case(text[a + 1 : b - 1]) or form
            for case, (a, b), form in zip(casings, pairwise([0, *ends]), forms, strict=True)
        ]
        return lemmas, novel.tolist()

    def _listed(self, form: str, upos: str, scores: Tensor) -> dict[str, float]:
        """The dictionary's headwords for a form, scored. `scores` has a row for each of its letters and boundaries."""
        matches = self.dictionary and self.dictionary.matches(form)
        if not matches:
            return {}
        log_probs = scores.log_softmax(1).clamp(min=_UNLIKELIEST_EDIT).numpy()
        listed: dict[str, float] = {}
        for headword, its_upos, chance, is_listed in matches:
            ids = map(self._edit_ids.get, find_edits(form, headword))
            score = LISTED_EDITS * sum(
                _UNLIKELIEST_EDIT if edit is None else float(log_probs[at, edit]) for at, edit in enumerate(ids)
            )
            score += (LISTED if is_listed else LEARNT) + LISTED_DOUBT * math.log(chance)
            score += LISTED_OTHERWISE * (its_upos not in ("", upos))
            score += self.memory.familiarity(form, upos, headword)
            listed[headword] = max(score, listed.get(headword, -math.inf))
        return listed

    def _rerank(
        self, form: str, upos: str, best: list[str], doubts: list[Doubt], listed: dict[str, float]
    ) -> tuple[str, float]:
        beam: list[tuple[float, tuple[str, ...]]] = [(0.0, tuple(best))]
        for at, choices in doubts:
            beam = [(s + gain, (*old[:at], edit, *old[at + 1 :])) for s, old in beam for edit, gain in choices]
            beam = sorted(beam, reverse=True)[:_BEAM]
        scores = dict(listed)
        most = KNOWN_LEMMA + KNOWN_PAIR if self.memory.has_words else 0
        most += MADE_AND_LISTED if self.dictionary and self.dictionary.listed else 0
        to_beat = -math.inf
        for score, edits in beam:
            if score + most <= to_beat:
                break
            lemma = apply_edits(form, edits)
            score += self.memory.familiarity(form, upos, lemma)
            if self.dictionary and self.dictionary.has(lemma, upos):
                score += MADE_AND_LISTED
            if score > to_beat:
                scores[lemma] = max(score + self.memory.novelty(self.lang, form, edits), scores.get(lemma, -math.inf))
                to_beat = -math.inf if self.temperature else max(to_beat, scores[lemma])  # probabilities need them all
        lemma = max(scores, key=scores.__getitem__)
        return lemma, 1 / sum(math.exp((score - scores[lemma]) / (self.temperature or 1)) for score in scores.values())

    def _doubts(self, scores: Tensor, starts: Integers, lengths: Integers) -> list[list[Doubt]]:
        """For each of some words, the letters that have more than one likely edit."""
        chances = scores[spread(starts, lengths)].log_softmax(1)
        unsure = np.flatnonzero((chances > _FAINTEST).numpy().sum(1) > 1)
        top, owners = chances[unsure].topk(min(_CHOICES, len(self.edits))), np.repeat(range(len(starts)), lengths)
        doubts: list[list[Doubt]] = [[] for _ in starts]
        places = (unsure - starts_of(lengths)[owners[unsure]]).tolist()
        for word, at, ids, gains in zip(owners[unsure], places, top.indices.tolist(), top.values.tolist(), strict=True):
            choices = [(self.edits[i], gain) for i, gain in zip(ids, gains, strict=True) if gain > _FAINTEST]
            doubts[word].append((at, choices))
        return doubts

    def choose(self, forms: Sequence[str], upos: Sequence[str], scores: Tensor) -> list[tuple[str, float]]:
        """`scores` has a row for each letter and boundary of the forms."""
        spellings = list(map(readable, forms))
        lengths = np.fromiter(map(len, spellings), np.int64) + 2
        starts, best, chances = starts_of(lengths), scores.numpy().argmax(1), [1.0] * len(forms)
        lemmas, novel = self._likeliest(spellings, best, starts)
        if self.temperature:
            of_letters = Likely.of(scores.numpy(), best, self.temperature).best_chances
            chances = np.multiply.reduceat(of_letters, starts).tolist()
        found = list(zip(lemmas, chances, strict=True))
        if len(unsure := np.flatnonzero(np.logical_or(novel, self.memory.has_words or bool(self.dictionary)))):
            for i, doubts in zip(unsure.tolist(), self._doubts(scores, starts[unsure], lengths[unsure]), strict=True):
                own = [self.edits[edit] for edit in best[starts[i] : starts[i] + lengths[i]].tolist()]
                listed = (
                    self._listed(spellings[i], upos[i], scores[starts[i] : starts[i] + lengths[i]])
                    if self.dictionary
                    else {}
                )
                found[i] = (
                    self._rerank(spellings[i], upos[i], own, doubts, listed) if doubts or listed else (lemmas[i], 1.0)
                )
        for i in np.flatnonzero(lengths == LONGEST_WORD + 2).tolist():
            found[i] = compose(forms[i]), 0.5
        return found
