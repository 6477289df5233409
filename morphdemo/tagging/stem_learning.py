"""Fitting a language's stem weights to what its tagger's network gets wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from morphdemo.core.spelling import fold
from morphdemo.core.tags import Tag
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.tagging.encoding import readable
from morphdemo.tagging.lemma_edits import find_edits
from morphdemo.tagging.stems import Stems, stem_keys, word_class
from morphdemo.tagging.table_words import TableWord
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import Example

_REACHES = (-1, 0, 1, 2, 4)
_SHORTEST_STEM = 3
_RIVALS = 6  # the edits of a letter that are kept beside the right one
_DOUBTED = 0.7  # the probability of the right edit under which its stems get weights
_TABLE_WORD = 3.0  # counts as much as this many words of a treebank, which has slips
_TABLE_VOTES = 3  # for its lemma, against each occurrence of another
_MOST_OCCURRENCES = 16
_SPARSITY = 0.03  # the cost of a weight of one nat, in nats of loss
_FAINTEST_WEIGHT = 0.4
_STEPS = 60
_RATE = 0.5
_AT_ONCE = 1_024  # words
_UNKNOWN = -1
_Analysis = tuple[str, Tag, str]  # a form, its tag and its lemma


class _Word(NamedTuple):
    form: str
    tag: int
    lemma: str
    worth: float


class _Letters(NamedTuple):
    """All the words' letters and boundaries. A row of `edits` and `scores` has the right edit first."""

    keys: Integers
    places: Integers  # in their words
    left: Integers  # how many follow in the word
    worths: Tensor
    edits: Tensor  # [letters, 1 + rivals]
    scores: Tensor


def _usual_lemmas(counts: Mapping[_Analysis, int], tables: Sequence[TableWord]) -> dict[tuple[str, str], str]:
    """By form and part of speech. The tables have the commonest lemma first, and outweigh a slip in the treebank."""
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word in tables:
        lemmas = votes[fold(word.form), word_class(word.upos)]
        lemmas[word.lemma or ""] = _TABLE_VOTES - bool(lemmas)
    for (form, tag, lemma), count in counts.items():
        votes[fold(form), word_class(tag.upos)][lemma] += count
    return {key: max(lemmas, key=lemmas.__getitem__) for key, lemmas in votes.items()}


def _words(tagger: Tagger, lang: str, examples: Sequence[Example], tables: Sequence[TableWord]) -> list[_Word]:
    """One lemma for a form and tag: `suis` taught as both `être` and `suivre` would get letters of each."""
    tag_ids = tagger.head(lang).candidates.tag_ids
    analyses = (word for example in examples for word in zip(example.forms, example.tags, example.lemmas, strict=True))
    counts = Counter((form, tag, lemma) for form, tag, lemma in analyses if lemma and tag and tag in tag_ids)
    usual = _usual_lemmas(counts, tables)
    attested: dict[tuple[str, Tag], _Word] = {}
    for (form, tag, lemma), count in counts.most_common():
        if count > _TABLE_VOTES or lemma == usual[fold(form), word_class(tag.upos)]:
            attested.setdefault((form, tag), _Word(form, tag_ids[tag], lemma, min(count, _MOST_OCCURRENCES) ** 0.5))
    words = list(attested.values())
    listed = [word for word in tables if word.lemma == usual[fold(word.form), word_class(word.upos)]]
    for start in range(0, len(listed), _AT_ONCE):
        some = listed[start : start + _AT_ONCE]
        # A table's word takes the tag that the tagger gives it, as it will in use.
        reading = tagger.read([[word.form] for word in some], lang)
        tags = torch.cat(list(tagger.scores(reading, lang, [Tag(word.upos) for word in some]))).argmax(1).tolist()
        words += [_Word(w.form, tag, w.lemma, _TABLE_WORD) for w, tag in zip(some, tags, strict=True) if w.lemma]
    return words


def _blocks(tagger: Tagger, lang: str, words: Sequence[_Word]) -> Iterator[_Letters]:
    candidates = tagger.head(lang).candidates
    for start in range(0, len(words), _AT_ONCE):
        some = words[start : start + _AT_ONCE]
        reading = tagger.read([[word.form] for word in some], lang)
        spellings = [readable(reading.spellings[number]) for number in reading.types.tolist()]
        scores = tagger.edit_scores(reading, reading.types, np.array([word.tag for word in some]), lang)
        needed = (edit for form, word in zip(spellings, some, strict=True) for edit in find_edits(form, word.lemma))
        right = torch.tensor([candidates.edit_ids.get(edit, _UNKNOWN) for edit in needed])[:, None]
        possible = right.clamp(min=0)
        rivals = scores.scatter(1, possible, -1e5).topk(min(_RIVALS, scores.shape[1] - 1)).indices
        edits = torch.cat([possible, rivals], 1)
        lengths = reading.words.lengths[reading.types]
        places = np.arange(lengths.sum()) - np.repeat(starts_of(lengths), lengths)
        worths = torch.from_numpy(np.repeat([word.worth for word in some], lengths)).float()
        yield _Letters(
            keys=stem_keys(spellings, [candidates.tags[word.tag].upos for word in some]),
            places=places,
            left=np.repeat(lengths, lengths) - 1 - places,
            worths=worths * (right[:, 0] != _UNKNOWN),
            edits=edits,
            scores=scores.gather(1, edits),
        )


def _joined(blocks: Sequence[_Letters]) -> _Letters:
    return _Letters(
        keys=np.concatenate([block.keys for block in blocks]),
        places=np.concatenate([block.places for block in blocks]),
        left=np.concatenate([block.left for block in blocks]),
        worths=torch.cat([block.worths for block in blocks]),
        edits=torch.cat([block.edits for block in blocks]),
        scores=torch.cat([block.scores for block in blocks]),
    )


def _candidates(letters: _Letters) -> Stems | None:
    """A weight of zero for the right edit, at each stem that ends near a doubted letter of a word seen twice."""
    doubted = np.flatnonzero((letters.scores.softmax(1)[:, 0] < _DOUBTED) & (letters.worths > 1))
    rows = []
    for farthest in _REACHES:
        reaches = np.maximum(farthest, _SHORTEST_STEM - letters.places[doubted]).clip(max=letters.left[doubted])
        rows.append(np.column_stack([letters.keys[doubted + reaches], reaches, letters.edits[doubted, 0].numpy()]))
    keys, reaches, edits = np.unique(np.concatenate(rows), axis=0).T
    return Stems(keys, reaches, edits, np.zeros(len(keys), np.float32)) if len(keys) else None


def _fitted(stems: Stems, letters: _Letters) -> Stems | None:
    """Logistic regression on top of the network's scores, with a penalty that leaves most weights at zero."""
    where, which = stems.firing(letters.keys)
    pairs, columns = np.nonzero(letters.edits.numpy()[where] == stems.edits[which][:, None])
    affected, rows = np.unique(where[pairs], return_inverse=True)
    scores = letters.scores[affected]
    worths = letters.worths[affected]
    cells = torch.from_numpy(rows * scores.shape[1] + columns)
    applied = torch.from_numpy(which[pairs])
    weights = torch.zeros(len(stems.keys), requires_grad=True)
    optimiser = torch.optim.Adam([weights], _RATE, betas=(0.8, 0.9))
    for step in range(_STEPS):
        optimiser.param_groups[0]["lr"] = _RATE * min(1, 3 * (1 - step / _STEPS))
        optimiser.zero_grad()
        raised = scores.flatten().index_add(0, cells, weights.index_select(0, applied)).view_as(scores)
        loss = _SPARSITY * weights.sum() - worths @ raised.log_softmax(1)[:, 0]
        loss.backward()
        optimiser.step()
        weights.data.clamp_(min=0)
    fitted = replace(stems, weights=weights.detach().numpy())
    return fitted.only(fitted.weights > _FAINTEST_WEIGHT)


def learn_stems(tagger: Tagger, lang: str, examples: Sequence[Example], tables: Sequence[TableWord]) -> Stems | None:
    """None where the network needs no help."""
    with torch.inference_mode():
        blocks = list(_blocks(tagger, lang, _words(tagger, lang, examples, tables)))
    if not blocks:
        return None
    letters = _joined(blocks)
    stems = _candidates(letters)
    return stems and _fitted(stems, letters)
