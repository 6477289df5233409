"""A linear model that decides each feature apart, from letters anywhere in a word.

With few sentences it errs in other places than the network does. It can also read a word against a known lemma.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from morphdemo.core.tags import BLANK, POS, Tag, format_feats
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.tagging.dictionary import Match
from morphdemo.tagging.marker_cues import EDGE, Affixes, Cues, Piece, neighbour_cues, pieces, word_cues
from morphdemo.tokenizing.perceptron import hashed

# Of its log-probabilities, beside the network's. recipes/tagger_constants.py fits them.
FORM_WEIGHT = 0.32
LEMMA_WEIGHT = 2.3
_UNMET_VALUE = -6.0
_SUREST_MATCH = 0.97
_STRONGEST = 30.0  # of a score, so that its exponential is finite
Value = tuple[str, str]  # a feature, and one of its values or its absence


class Bags(NamedTuple):
    """Some words' cues, laid end to end."""

    keys: Integers
    strengths: Tensor
    starts: Tensor

    @staticmethod
    def of(words: Iterable[Cues]) -> "Bags":
        cues = list(words)
        keys = np.array(hashed(chain.from_iterable(cues)), np.int64)
        strengths = np.fromiter(chain.from_iterable(map(dict.values, cues)), np.float32)
        starts = starts_of(np.fromiter(map(len, cues), np.int64))
        return Bags(keys, torch.from_numpy(strengths), torch.from_numpy(starts))


class Columns:
    """The values that the model chooses among, feature by feature."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.values = list(values)
        self.ids = {value: number for number, value in enumerate(values)}
        self.features = list(dict.fromkeys(name for name, _ in values))
        # [values, features]
        self.of_feature = F.one_hot(torch.tensor([self.features.index(name) for name, _ in values])).float()
        self._by_feature = [np.flatnonzero(its) for its in self.of_feature.T.numpy()]
        self.tag = lru_cache(maxsize=20_000)(self._tag)

    def _tag(self, upos: str, columns: tuple[int, ...]) -> Tag:
        values = (self.values[column] for column in columns)
        return Tag(upos, format_feats({name: value for name, value in values if name != POS and value != BLANK}))

    def log_softmax(self, scores: Tensor) -> Tensor:
        """Within each feature."""
        scores = scores.clamp(-_STRONGEST, _STRONGEST)
        return scores - (scores.exp() @ self.of_feature).log() @ self.of_feature.T

    def likeliest(self, scores: Tensor) -> Integers:
        """[words, features]: the column of each feature's best value."""
        return np.column_stack([columns[scores.numpy()[:, columns].argmax(1)] for columns in self._by_feature])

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


class TagTable(NamedTuple):
    """Candidates as matrices, so that they are all scored at once.

    A tag's log-probability is its values' scores less their features' normalisers. A feature has a normaliser for
    each part of speech, since each has its own priors.
    """

    odds: Tensor  # [values, normalisers]: each value's prior odds, under its own feature
    terms: Tensor  # each tag's values and normalisers, laid end to end; normalisers are numbered after the values
    starts: Tensor  # [tags]
    constants: Tensor  # [tags]: priors, and the cost of the values that training never showed
    groups: list[TagGroup]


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
        words = [pieces(spellings[number], match.headword) for number, match in found.items()]
        distinct: dict[Piece, int] = {}
        rows = [distinct.setdefault(piece, len(distinct)) for word in words for piece in word]
        starts = starts_of(np.fromiter(map(len, words), np.int64))
        of_pieces = self._read(piece.cues() for piece in distinct)
        evidence = LemmaEvidence(torch.zeros(len(spellings)), torch.zeros(len(spellings), self.weights.shape[1]))
        evidence.chances[list(found)] = torch.tensor([match.chance for match in found.values()])
        evidence.scores[list(found)] = F.embedding_bag(torch.tensor(rows), of_pieces, torch.tensor(starts), mode="sum")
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
            self.columns.tag(upos, tuple(columns)) if upos in self._parts_of_speech else None
            for upos, columns in zip(parts_of_speech, chosen, strict=True)
        ]

    def table(self, tags: Sequence[Tag], parts_of_speech: Sequence[str], tag_pos: Tensor) -> TagTable:
        """`tag_pos` has each tag's place in `parts_of_speech`."""
        of_feature = self.columns.of_feature
        has = self.columns.of_tags(tags)
        unmet = _UNMET_VALUE * (len(self.columns.features) - has.sum(1))
        features = has.index_fill(1, torch.tensor(list(self._parts_of_speech.values())), 0)
        priors = torch.stack([self._prior(upos) for upos in parts_of_speech])
        places = F.one_hot(tag_pos).T.bool()  # [parts of speech, tags]
        terms = torch.cat([has, *((has @ of_feature) * its[:, None] for its in places)], 1).bool()
        return TagTable(
            odds=torch.cat([prior.exp()[:, None] * of_feature for prior in priors], 1),
            terms=terms.nonzero()[:, 1].contiguous(),
            starts=torch.from_numpy(starts_of(terms.sum(1).numpy())),
            constants=(has * priors[tag_pos]).sum(1) + unmet,
            groups=[
                TagGroup(upos, its.nonzero()[:, 0], features[its].T)
                for upos, its in zip(parts_of_speech, places, strict=True)
            ],
        )

    def _prior(self, upos: str) -> Tensor:
        column = self._parts_of_speech.get(upos)
        return torch.zeros(len(self.priors)) if column is None else self.priors[column]

    def _favour_by_lemma(self, evidence: Evidence, group: TagGroup, scores: Tensor) -> None:
        lemmas = evidence.lemmas[group.upos]
        (words,) = lemmas.chances[evidence.types].nonzero(as_tuple=True)
        types = evidence.types[words]
        alone = evidence.scores[words] + self._prior(group.upos)
        gain = self.columns.log_softmax(alone + lemmas.scores[types]) - self.columns.log_softmax(alone)
        sureness = _SUREST_MATCH * lemmas.chances[types, None].sqrt()
        bonus = torch.logaddexp(sureness.log() + gain @ group.features, (1 - sureness).log())
        scores[words[:, None], group.places] += self.trust * LEMMA_WEIGHT * bonus

    def favour(self, evidence: Evidence, table: TagTable, scores: Tensor) -> None:
        """Add to `scores`, which is [words, tags], in place."""
        letters = evidence.scores.clamp(-_STRONGEST, _STRONGEST).T
        terms = torch.cat([letters, -(table.odds.T @ letters.exp()).log()])
        log_probs = F.embedding_bag(table.terms, terms, table.starts, mode="sum").T + table.constants
        scores.add_(log_probs, alpha=self.trust * FORM_WEIGHT)
        for group in table.groups:
            if group.upos in evidence.lemmas:
                self._favour_by_lemma(evidence, group, scores)
