"""Sentences as the arrays of one training step, and the loss on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from morphdemo.learning.layers import Integers, on_device
from morphdemo.learning.spellings import Spellings, spell
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.lemma_edits import find_edits
from morphdemo.tagging.network import TaggerNetwork, Words
from morphdemo.tagging.training import Example

IGNORED = -100  # cross_entropy's default
_LEMMA_WEIGHT = 0.5  # beside the tags' loss
_LANGUAGE_WEIGHT = 0.1


@dataclass
class Portion:
    """The sentences that one treebank gives to a batch."""

    examples: list[Example]
    treebank: int
    language: int = IGNORED  # made-up words must not teach language identification


@dataclass
class _TagLabels:
    tags: Integers  # for each running word; IGNORED where it has none, or several
    open_words: Integers  # the words that have several
    open_tags: Integers  # [open words, most tags], padded with IGNORED


@dataclass
class _LemmaLabels:
    """One lemma for each distinct word type and tag."""

    types: Integers
    tags: Integers
    edits: Integers  # for each letter and boundary


@dataclass
class _Labels:
    """What one portion teaches. Tags and edits are numbered as in its treebank's candidates."""

    treebank: int
    tags: _TagLabels
    lemmas: _LemmaLabels


@dataclass
class Batch:
    spellings: Spellings  # of the word types
    type_treebanks: Integers
    types: Integers  # for each running word
    lengths: Integers  # for each sentence
    treebanks: Integers
    languages: Integers
    portions: list[_Labels]


def _integers(values: Sequence[int]) -> Integers:
    return np.array(values, np.int64)


def _tag_labels(examples: Sequence[Example], candidates: Candidates) -> _TagLabels:
    tags: list[int] = []
    several: dict[int, list[int]] = {}
    for example in examples:
        for place, tag in enumerate(example.tags):
            certain = place not in example.readings and place not in example.partial
            if place in example.readings:
                several[len(tags)] = [candidates.tag_ids[reading] for reading in example.readings[place]]
            elif tag and not certain:
                several[len(tags)] = candidates.consistent_with(tag).nonzero()[:, 0].tolist()
            tags.append(candidates.tag_ids.get(tag, IGNORED) if tag and certain else IGNORED)
    several = {word: allowed for word, allowed in several.items() if allowed}
    open_tags = np.full((len(several), max(map(len, several.values()), default=0)), IGNORED, np.int64)
    for row, allowed in enumerate(several.values()):
        open_tags[row, : len(allowed)] = allowed
    return _TagLabels(_integers(tags), _integers(list(several)), open_tags)


def _lemma_labels(examples: Sequence[Example], types: Sequence[int], candidates: Candidates) -> _LemmaLabels:
    words = (word for example in examples for word in zip(example.forms, example.tags, example.lemmas, strict=True))
    edits = {
        (word_type, candidates.tag_ids[tag]): find_edits(form, lemma)
        for word_type, (form, tag, lemma) in zip(types, words, strict=True)
        if lemma and tag in candidates.tag_ids
    }
    return _LemmaLabels(
        types=_integers([word_type for word_type, _ in edits]),
        tags=_integers([tag for _, tag in edits]),
        edits=_integers([candidates.edit_ids.get(edit, IGNORED) for of_word in edits.values() for edit in of_word]),
    )


def make_batch(network: TaggerNetwork, portions: Sequence[Portion], candidates: Sequence[Candidates]) -> Batch:
    """`candidates` has each treebank's."""
    # The universal architecture spells a word differently for each language; the others share its vector.
    universal = network.sizes.architecture == "universal"
    type_ids: dict[tuple[str, int], int] = {}
    running: list[int] = []
    labels = []
    for portion in portions:
        forms = (form for example in portion.examples for form in example.forms)
        types = [type_ids.setdefault((form, portion.treebank * universal), len(type_ids)) for form in forms]
        running += types
        scheme = candidates[portion.treebank]
        tags = _tag_labels(portion.examples, scheme)
        labels.append(_Labels(portion.treebank, tags, _lemma_labels(portion.examples, types, scheme)))
    return Batch(
        spellings=spell([form for form, _ in type_ids], network.vocabulary.letter_ids),
        type_treebanks=_integers([treebank for _, treebank in type_ids]),
        types=_integers(running),
        lengths=_integers([len(example.forms) for portion in portions for example in portion.examples]),
        treebanks=_integers([portion.treebank for portion in portions for _ in portion.examples]),
        languages=_integers([portion.language for portion in portions for _ in portion.examples]),
        portions=labels,
    )


def _tag_loss(network: TaggerNetwork, scores: Tensor, labels: _TagLabels) -> Tensor:
    """`scores` is [words, tags]."""
    log_probs = scores.log_softmax(1)
    loss = F.nll_loss(log_probs, on_device(labels.tags, network), reduction="sum")
    if len(labels.open_words):
        places = labels.open_words[:, None] * scores.shape[1] + labels.open_tags.clip(min=0)
        allowed = log_probs.flatten().index_select(0, on_device(places.ravel(), network)).view(places.shape)
        padding = on_device(labels.open_tags, network) == IGNORED
        loss = loss - allowed.masked_fill(padding, -1e4).logsumexp(1).sum()
    return loss


def _lemma_loss(
    network: TaggerNetwork, words: Words, batch: Batch, schemes: Sequence[Candidates], tag_vectors: Tensor
) -> Tensor:
    """`schemes` has each portion's candidates, and `tag_vectors` their tags' rows in turn."""
    labels = [portion.lemmas for portion in batch.portions]
    types = np.concatenate([lemmas.types for lemmas in labels])
    loss = words.vectors.new_zeros((), dtype=torch.float32)
    if not len(types):
        return loss
    offsets = np.cumsum([0, *(len(scheme.tags) for scheme in schemes[:-1])])
    rows = np.concatenate([lemmas.tags + offset for lemmas, offset in zip(labels, offsets, strict=True)])
    treebanks = np.repeat([portion.treebank for portion in batch.portions], [len(lemmas.types) for lemmas in labels])
    letters = network.read_lemmas(words, types, tag_vectors.detach()[on_device(rows, network)], treebanks)
    by_portion = letters.split([len(lemmas.edits) for lemmas in labels])
    for lemmas, scheme, its_letters in zip(labels, schemes, by_portion, strict=True):
        if len(lemmas.types):
            scores = network.edit_scores(its_letters, words.lengths[lemmas.types], scheme)
            loss = loss + F.cross_entropy(scores, on_device(lemmas.edits, network), reduction="sum")
    return loss


def batch_loss(network: TaggerNetwork, batch: Batch, candidates: Sequence[Candidates]) -> Tensor:
    """The mean over running words."""
    schemes = [candidates[portion.treebank] for portion in batch.portions]
    words = network.read_words(batch.spellings, batch.type_treebanks)
    vectors = words.vectors.index_select(0, on_device(batch.types, network))
    states = network.read_sentences(vectors, batch.lengths, batch.treebanks)
    tag_vectors = network.tag_vectors(*schemes)
    loss = _LEMMA_WEIGHT * _lemma_loss(network, words, batch, schemes, tag_vectors)
    states_by_portion = states.split([len(portion.tags.tags) for portion in batch.portions])
    tags_by_portion = tag_vectors.split([len(scheme.tags) for scheme in schemes])
    for portion, scheme, its_states, its_tags in zip(
        batch.portions, schemes, states_by_portion, tags_by_portion, strict=True
    ):
        scores = its_states @ its_tags.T + scheme.tag_prior.to(states.device, non_blocking=True)
        loss = loss + _tag_loss(network, scores, portion.tags)
    if network.sizes.architecture == "joint" and (batch.languages != IGNORED).any():
        languages = on_device(np.repeat(batch.languages, batch.lengths), network)
        loss = loss + _LANGUAGE_WEIGHT * F.cross_entropy(network.language_scores(vectors), languages, reduction="sum")
    return loss / len(vectors)
