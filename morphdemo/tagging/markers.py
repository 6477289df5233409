"""A linear model that decides each feature apart, from letters anywhere in a word.

With few sentences it errs in other places than the network does. It can also read a word against a known lemma.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from morphdemo.core.tags import BLANK, POS, Tag, format_feats
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.tagging.dictionary import Match
from morphdemo.tagging.marker_cues import EDGE, Affixes, Cues, lemma_cues, neighbour_cues, word_cues
from morphdemo.tokenizing.perceptron import hash_of

# Of its log-probabilities, beside the network's. recipes/tagger_constants.py fits them.
FORM_WEIGHT = 0.32
LEMMA_WEIGHT = 2.3
_UNMET_VALUE = -6.0
_SUREST_MATCH = 0.97
Value = tuple[str, str]  # a feature, and one of its values or its absence


class Bags(NamedTuple):
    """Some words' cues, laid end to end."""

    keys: Integers
    strengths: Tensor
    starts: Tensor

    @staticmethod
    def of(words: Iterable[Cues]) -> "Bags":
        cues = list(words)
        keys = np.fromiter(map(hash_of, chain.from_iterable(cues)), np.int64)
        strengths = np.fromiter(chain.from_iterable(its.values() for its in cues), np.float32)
        starts = starts_of(np.fromiter(map(len, cues), np.int64))
        return Bags(keys, torch.from_numpy(strengths), torch.from_numpy(starts))


class Columns:
    """The values that the model chooses among, feature by feature."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.values = list(values)
        self.ids = {value: number for number, value in enumerate(values)}
        self.features = list(dict.fromkeys(name for name, _ in values))
        self._of_feature = F.one_hot(torch.tensor([self.features.index(name) for name, _ in values])).float()

    def feats(self, columns: Sequence[int]) -> str:
        values = (self.values[column] for column in columns)
        return format_feats({name: value for name, value in values if name != POS and value != BLANK})

    def log_softmax(self, scores: Tensor) -> Tensor:
        """Within each feature."""
        scores = scores.clamp(-30, 30)
        return scores - (scores.exp() @ self._of_feature).log() @ self._of_feature.T

    def likeliest(self, scores: Tensor) -> Tensor:
        """[words, features]: the column of each feature's best value."""
        return torch.stack([scores.masked_fill(its == 0, -torch.inf).argmax(1) for its in self._of_feature.T], 1)

    def of_tags(self, tags: Sequence[Tag]) -> Tensor:
        """[tags, values]: which values each tag has."""
        has = np.zeros((len(tags), len(self.values)), np.float32)
        for row, tag in zip(has, tags, strict=True):
            own = tag.values
            values = ((name, own.get(name, BLANK)) for name in self.features)
            row[[self.ids[value] for value in values if value in self.ids]] = 1
        return torch.from_numpy(has)


class TagGroup(NamedTuple):
    """Some candidates that share a part of speech."""

    upos: str
    places: Tensor  # among all the candidates
    features: Tensor  # [values, tags], without the part of speech
    unmet: Tensor  # [tags]: the cost of the values that training never showed


class LemmaEvidence(NamedTuple):
    """For one part of speech, what the likeliest known lemma of each word type says."""

    chances: Tensor  # [types]: 0 where there is none
    scores: Tensor  # [types, values]


class Evidence(NamedTuple):
    """What some running words' letters say of each value."""

    scores: Tensor  # [words, values]
    types: Tensor
    lemmas: Mapping[str, LemmaEvidence]

    def part(self, words: slice) -> "Evidence":
        return Evidence(self.scores[words], self.types[words], self.lemmas)


@dataclass(frozen=True)
class Markers:
    """Weights from cues to values. Cues are known by their hashes, so it holds no word."""

    columns: Columns
    keys: Integers  # in order
    weights: Tensor  # [keys, values]
    priors: Tensor  # [values, values]: in the row of a part of speech, the log frequencies of its features' values
    affixes: Affixes
    trust: float  # from 0 to 1

    @cached_property
    def _parts_of_speech(self) -> dict[str, int]:
        return {value: column for (name, value), column in self.columns.ids.items() if name == POS}

    def _read(self, words: Iterable[Cues]) -> Tensor:
        bags = Bags.of(words)
        rows = np.searchsorted(self.keys, bags.keys).clip(max=len(self.keys) - 1)
        strengths = bags.strengths * torch.from_numpy(self.keys[rows] == bags.keys)
        return F.embedding_bag(
            torch.from_numpy(rows), self.weights, bags.starts, mode="sum", per_sample_weights=strengths
        )

    def _lemma_evidence(
        self, spellings: Sequence[str], matches: Sequence[Mapping[str, Match]], upos: str
    ) -> LemmaEvidence:
        found = {number: by_pos[upos] for number, by_pos in enumerate(matches) if upos in by_pos}
        evidence = LemmaEvidence(torch.zeros(len(spellings)), torch.zeros(len(spellings), self.weights.shape[1]))
        evidence.chances[list(found)] = torch.tensor([match.chance for match in found.values()])
        cues = (lemma_cues(spellings[number], match.headword) for number, match in found.items())
        evidence.scores[list(found)] = self._read(cues)
        return evidence

    def evidence(
        self, spellings: Sequence[str], types: Integers, lengths: Integers, matches: Sequence[Mapping[str, Match]]
    ) -> Evidence:
        """`types` index `spellings`, as do `matches`, which are by part of speech. `lengths` are the sentences'."""
        before = np.roll(types, 1)
        after = np.roll(types, -1)
        before[starts_of(lengths)[lengths > 0]] = len(spellings)
        after[np.cumsum(lengths)[lengths > 0] - 1] = len(spellings)
        scores = self._read(word_cues(word, self.affixes) for word in spellings)[types]
        for side, neighbours in (("before", before), ("after", after)):
            scores += self._read(neighbour_cues(side, word) for word in [*spellings, EDGE])[neighbours]
        listed = {upos for by_pos in matches for upos in by_pos}.intersection(self._parts_of_speech)
        lemmas = {upos: self._lemma_evidence(spellings, matches, upos) for upos in listed}
        return Evidence(scores, torch.from_numpy(types), lemmas)

    def composed(self, evidence: Evidence, parts_of_speech: Sequence[str]) -> list[Tag | None]:
        """For each word, a tag of the given part of speech with the likeliest value of each feature."""
        rows = [self._parts_of_speech.get(upos, 0) for upos in parts_of_speech]
        chosen = self.columns.likeliest(evidence.scores + self.priors[rows]).tolist()
        return [
            Tag(upos, self.columns.feats(columns)) if upos in self._parts_of_speech else None
            for upos, columns in zip(parts_of_speech, chosen, strict=True)
        ]

    def grouped(self, tags: Sequence[Tag]) -> list[TagGroup]:
        has = self.columns.of_tags(tags)
        has[:, list(self._parts_of_speech.values())] = 0
        unmet = _UNMET_VALUE * (len(self.columns.features) - 1 - has.sum(1))
        groups = []
        for upos in dict.fromkeys(tag.upos for tag in tags):
            places = torch.tensor([place for place, tag in enumerate(tags) if tag.upos == upos])
            groups.append(TagGroup(upos, places, has[places].T, unmet[places]))
        return groups

    def _group_scores(self, evidence: Evidence, group: TagGroup) -> Tensor:
        column = self._parts_of_speech.get(group.upos)
        scores = evidence.scores if column is None else evidence.scores + self.priors[column]
        log_probs = self.columns.log_softmax(scores)
        alone = log_probs @ group.features
        total = FORM_WEIGHT * (alone + group.unmet + (_UNMET_VALUE if column is None else log_probs[:, [column]]))
        if lemmas := evidence.lemmas.get(group.upos):
            (words,) = lemmas.chances[evidence.types].nonzero(as_tuple=True)
            types = evidence.types[words]
            trust = _SUREST_MATCH * lemmas.chances[types, None].sqrt()
            gain = self.columns.log_softmax(scores[words] + lemmas.scores[types]) @ group.features - alone[words]
            total[words] += LEMMA_WEIGHT * torch.logaddexp(trust.log() + gain, (1 - trust).log())
        return total

    def favour(self, evidence: Evidence, groups: Sequence[TagGroup], scores: Tensor) -> None:
        """Add to `scores`, which is [words, tags], in place."""
        for group in groups:
            scores.index_add_(1, group.places, self._group_scores(evidence, group), alpha=self.trust)
