"""Fitting the markers of features to a project's sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from morphdemo.core.spelling import fold
from morphdemo.core.tags import BLANK, POS, Tag
from morphdemo.learning.layers import starts_of
from morphdemo.tagging.marker_cues import EDGE, Affixes, Cues, lemma_cues, neighbour_cues, word_cues
from morphdemo.tagging.markers import Bags, Columns, Markers
from morphdemo.tagging.training import Example

_STEPS = 30
_RIDGE = 0.1
_SMOOTHING = 0.05


class _Case(NamedTuple):
    cues: Cues
    tag: Tag
    weight: float


def _cases(examples: Sequence[Example], affixes: Affixes) -> Iterator[_Case]:
    """Each word without its lemma and with it. A common word counts less each time, since rare ones are the work."""
    counts = Counter(fold(form) for example in examples for form in example.forms)
    for example in examples:
        padded = [EDGE, *example.forms, EDGE]
        for place, (form, tag, lemma) in enumerate(zip(example.forms, example.tags, example.lemmas, strict=True)):
            if tag and place not in example.partial:
                cues = word_cues(form, affixes)
                cues |= neighbour_cues("before", padded[place]) | neighbour_cues("after", padded[place + 2])
                weight = counts[fold(form)] ** -0.5 / 2
                yield _Case(cues, tag, weight)
                yield _Case(cues | lemma_cues(form, lemma) if lemma else cues, tag, weight)


def _columns(tags: Sequence[Tag]) -> Columns:
    values = [tag.values for tag in set(tags)]
    features = {name for its in values for name in its}
    return Columns(sorted({(name, its.get(name, BLANK)) for its in values for name in features}))


def _fit(bags: Bags, rows: Tensor, columns: Columns, gold: Tensor, offsets: Tensor, weights: Tensor) -> Tensor:
    """Full-batch Adagrad on the L2-regularised log loss. `rows` numbers the cues of `bags`."""
    owners = torch.repeat_interleave(torch.diff(bags.starts, append=torch.tensor([len(rows)])))
    by_cue = rows.argsort(stable=True)
    cue_owners = owners[by_cue]
    strengths = bags.strengths[by_cue]
    cue_starts = torch.from_numpy(starts_of(rows.bincount().numpy()))
    table = torch.zeros(len(cue_starts), gold.shape[1])
    squares = torch.full((len(table), 1), 1e-2)
    for _ in range(_STEPS):
        scores = F.embedding_bag(rows, table, bags.starts, mode="sum", per_sample_weights=bags.strengths)
        errors = (columns.log_softmax(scores + offsets).exp() - gold) * weights
        gradient = F.embedding_bag(cue_owners, errors, cue_starts, mode="sum", per_sample_weights=strengths)
        gradient.add_(table, alpha=_RIDGE)
        squares += gradient.norm(dim=1, keepdim=True).square()
        table.addcdiv_(gradient, squares.sqrt(), value=-1)
    return table


@torch.no_grad()
def learn_markers(examples: Sequence[Example], affixes: Affixes, trust: float) -> Markers | None:
    """None if no word has a whole tag."""
    cases = list(_cases(examples, affixes))
    if not cases:
        return None
    tags = [case.tag for case in cases]
    columns = _columns(tags)
    gold = columns.of_tags(tags)
    weights = torch.tensor([[case.weight] for case in cases])
    parts_of_speech = torch.tensor([columns.ids[POS, tag.upos] for tag in tags])
    counts = torch.zeros(gold.shape[1], gold.shape[1]).index_add_(0, parts_of_speech, gold * weights)
    priors = (counts + _SMOOTHING).log()
    priors[:, parts_of_speech.unique()] = 0
    bags = Bags.of(case.cues for case in cases)
    keys, rows = np.unique(bags.keys, return_inverse=True)
    table = _fit(bags, torch.from_numpy(rows), columns, gold, priors[parts_of_speech], weights)
    return Markers(columns, keys, table, priors, affixes, trust)
