"""A linear model over affixes and neighbours. Fine-tuned models of formats 1 and 2 have one."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from morphdemo.core.spelling import fold
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.learning.spellings import spell
from morphdemo.tagging.encoding import readable
from morphdemo.tokenizing.perceptron import hashed

ROWS = 16_381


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
