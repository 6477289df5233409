"""Scoring a block of words' tags, and composing a tag that is not among a scheme's from values that are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from morphdemo.core.tags import Tag
from morphdemo.learning.layers import Integers
from morphdemo.tagging.chances import Marginals
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.markers import Evidence, Markers
from morphdemo.tagging.network import TaggerNetwork
from morphdemo.tagging.vocabulary import Scheme

BARRED = -1e4
_UNSEEN_COUNT = 0.15  # of a composed tag


@dataclass(frozen=True)
class Block:
    """All that is known of some running words."""

    states: Tensor  # the network's
    listed: Mapping[str, Tensor]  # by part of speech, the dictionary's bonus for each word
    letters: Evidence | None
    given: Sequence[Tag | None]  # values that their tags must have; empty for none


class Head:
    """A scheme's tags, ready to be scored."""

    def __init__(self, scheme: Scheme, network: TaggerNetwork, markers: Markers | None) -> None:
        self.scheme = scheme
        self.network = network
        self.markers = markers
        self.candidates = Candidates(scheme, network.vocabulary)
        self.vectors = network.tag_vectors(self.candidates)
        self.prior = self.candidates.tag_prior.to(self.vectors.dtype)
        self.parts_of_speech = list(dict.fromkeys(tag.upos for tag in scheme.tags))
        self.tag_pos = torch.tensor([self.parts_of_speech.index(tag.upos) for tag in scheme.tags])
        self._table = markers.table(self.candidates.tags, self.parts_of_speech, self.tag_pos) if markers else None

    @cached_property
    def marginals(self) -> Marginals:
        return Marginals(self.candidates.tags)

    def scores(self, block: Block) -> Tensor:
        """[words, tags], before calibration."""
        scores = torch.addmm(self.prior, block.states, self.vectors.T).float()
        if block.listed:
            bonuses = torch.stack([block.listed[upos] for upos in self.parts_of_speech], 1)
            scores += bonuses.index_select(1, self.tag_pos)
        if self.markers and self._table and block.letters:
            self.markers.favour(block.letters, self._table, scores)
        for word, tag in enumerate(block.given):
            if tag and (allowed := self.candidates.consistent_with(tag)).any():
                scores[word, ~allowed] = BARRED
        return scores

    def _proposals(self, block: Block, nearest: Integers) -> dict[int, Tag]:
        """By word, the tags that the markers compose and the scheme lacks. A word with a given value gets none."""
        if not self.markers or not block.letters:
            return {}
        tags = self.markers.composed(block.letters, [self.candidates.tags[number].upos for number in nearest.tolist()])
        return {
            word: tag
            for word, tag in enumerate(tags)
            if tag and tag not in self.candidates.tag_ids and not (block.given and block.given[word])
        }

    def choice(self, block: Block, scores: Tensor) -> "Choice":
        """Where a project taught the tags, any combination of its values can win."""
        nearest = scores.numpy().argmax(1)
        proposed = self._proposals(block, nearest)
        if not proposed:
            return Choice(self, [], scores, nearest, nearest)
        tags = list(dict.fromkeys(proposed.values()))
        scheme = Scheme(self.scheme.lang, dict.fromkeys(tags, _UNSEEN_COUNT), {})
        rescored = Head(scheme, self.network, self.markers).scores(block)
        composed = []
        columns = []
        for word, tag in proposed.items():
            score = rescored[word, tags.index(tag)]
            if score > scores[word, nearest[word]]:
                composed.append(tag)
                # It is a candidate for its own word only, so that no sentence's tags depend on another's.
                columns.append(torch.full((len(scores), 1), BARRED))
                columns[-1][word] = score
        scores = torch.cat([scores, *columns], 1)
        return Choice(self, composed, scores, scores.numpy().argmax(1), nearest)


@dataclass(frozen=True)
class Choice:
    """A block of words' scores for a head's tags, followed by any that were composed for them."""

    head: Head
    composed: Sequence[Tag]
    scores: Tensor
    best: Integers
    nearest: Integers  # the best of the head's own tags

    @property
    def tags(self) -> list[Tag]:
        return [*self.head.candidates.tags, *self.composed] if self.composed else self.head.candidates.tags

    @property
    def marginals(self) -> Marginals:
        return Marginals(self.tags) if self.composed else self.head.marginals
