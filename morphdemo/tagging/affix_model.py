"""A linear model over affixes and neighbours. With few sentences it errs in other places than the network does."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from morphdemo.core.spelling import fold
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.learning.spellings import spell
from morphdemo.tagging.batches import IGNORED
from morphdemo.tagging.encoding import Candidates, readable
from morphdemo.tagging.training import Example
from morphdemo.tokenizing.perceptron import hashed

ROWS = 16_381
MOST_WORDS = 6_000  # from here on the network alone does as well


def _others(word: str) -> tuple[int, ...]:
    """The stem's beginnings, the word's shape, and what stands before the last suffix."""
    low, shape = fold(word), f"{word[0].isupper()}{word.isalpha()}{word[0].isdigit()}"
    return hashed([f"2{low[:2]}", f"4{low[:4]}", f"6{low[:6]}", shape, f"m{low[-5:-2]}", f"n{low[-7:-4]}"])


def features(spellings: Sequence[str], types: Integers, lengths: Integers) -> Tensor:
    """Table rows for each running word. `types` index `spellings`, and `lengths` are the sentences'."""
    words = list(map(readable, spellings))
    affixes = spell(words, {}).affixes[:, :8]
    others = np.array([_others(word) for word in words])
    before, after = np.roll(affixes[types][:, [0, 2]], 1, 0), np.roll(affixes[types][:, [0, 2]], -1, 0)
    before[starts_of(lengths)] = after[np.cumsum(lengths) - 1] = (0, 1)
    capital = others[types, 3:4] + (before[:, :1] == 0)  # a capital says less at the start
    return torch.from_numpy(
        np.column_stack([affixes[types], others[types], before + 7, after + 13, capital + 19]) % ROWS
    )


class AffixModel(nn.Module):
    """Its vectors are added to the network's, and so score tags by the same tag vectors."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(ROWS, width), requires_grad=False)

    def forward(self, rows: Tensor) -> Tensor:
        return nn.functional.embedding_bag(rows, self.rows, mode="sum")


@torch.no_grad()
def learn_affixes(
    examples: Sequence[Example], candidates: Candidates, tag_vectors: Tensor, weight: float
) -> AffixModel:
    """Full-batch Adagrad on the L2-regularised log loss."""
    forms = [form for example in examples for form in example.forms]
    ids = candidates.tag_ids
    gold = torch.tensor(
        [ids[tag] if tag and i not in e.partial else IGNORED for e in examples for i, tag in enumerate(e.tags)]
    )
    rows = features(forms, np.arange(len(forms)), np.array([len(example.forms) for example in examples]))
    (used, rows), gold = rows[gold != IGNORED].unique(return_inverse=True), gold[gold != IGNORED]
    # Rescaled so that tags lie equally far apart in any model.
    centred = tag_vectors - tag_vectors[gold].mean(0)
    scale = 1.8 / centred[gold].square().sum(1).mean().sqrt().clamp(min=1e-3)
    vectors, model = centred * scale, AffixModel(tag_vectors.shape[1])
    table, squares = torch.zeros(len(used), vectors.shape[1]), torch.full((len(used), 1), 1e-2)
    for _ in range(40):
        chances = (nn.functional.embedding_bag(rows, table, mode="sum") @ vectors.T + candidates.tag_prior).softmax(1)
        errors, gradient = chances @ vectors - vectors[gold], 0.3 * table
        for column in rows.T:
            gradient.index_add_(0, column, errors)
        squares += gradient.square().sum(1, keepdim=True)
        table -= 0.7 * gradient / squares.sqrt()
    model.rows[used] = table * scale * weight
    return model
