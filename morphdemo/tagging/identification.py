"""From each word's language scores to a sentence's."""

import numpy as np
import torch
from torch import Tensor

from morphdemo.learning.layers import Integers


def evidence(scores: Tensor, types: Integers, lengths: Integers) -> Tensor:
    """A score for each sentence and language, whose softmax is a probability. `scores` has a row for each type."""
    votes = scores.log_softmax(1).clamp(min=-9)[types]  # the floor keeps one foreign name from deciding
    owners = torch.from_numpy(np.repeat(np.arange(len(lengths)), lengths))
    return 0.7 * votes.new_zeros(len(lengths), votes.shape[1]).index_add(0, owners, votes)


def with_neighbours(alone: Tensor) -> Tensor:
    """Probabilities in which the text around counts too, so that a short sentence follows its neighbours."""
    chances = alone.softmax(1)
    for _ in range(3):
        others = chances.sum(0) - chances
        chances = (alone + (others.clamp(min=0) ** 2 + 0.01).log()).softmax(1)
    return chances


def fair_bias(scores: Tensor, types: Integers, lengths: Integers, gold: Tensor) -> Tensor:
    """What to add to each language's score. A word leans to the larger treebank, and a sentence sums that lean."""
    bias = torch.zeros(scores.shape[1], requires_grad=True)
    optimiser, weights = torch.optim.Adam([bias], 0.05), 1 / gold.bincount(minlength=len(bias)).clamp(min=1)
    for _ in range(40):
        optimiser.zero_grad()
        loss = torch.nn.functional.cross_entropy(evidence(scores + bias, types, lengths), gold, weights)
        (loss + 1e-4 * bias.square().sum()).backward()
        optimiser.step()
    return bias.detach()
