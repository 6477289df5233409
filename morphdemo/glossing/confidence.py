"""Making the rankers' chances honest, from how they fared on sentences that they had not seen."""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

import numpy as np

_SUREST = 0.999
_STIFFNESS = 8.0  # of each weight: about how many cases it takes to move it
_SLOPE_STIFFNESS = 60.0
_NEWTON_STEPS = 12


class Signs(NamedTuple):
    """What bears on whether a gloss, or a word's whole gloss line, is right. A record of weights has the same shape."""

    log_odds: float  # as the rankers have it, given that the search found the right parse
    missed: float  # the chance that it did not
    new_word: float
    unknown_stem: float
    affix: float
    constant: float = 1.0


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))


def confidence(weights: Signs, signs: Sequence[float]) -> float:
    return 0.5 + 0.5 * math.tanh(sum(map(mul, weights, signs)) / 2)


class Calibration(NamedTuple):
    """Weights for a whole word, for a known morpheme, and for a guess at an unknown stem."""

    word: Signs = Signs(0.6, -3.0, -0.3, 0.0, 0.0, 0.0)
    morpheme: Signs = Signs(0.5, -2.0, -0.3, 0.0, 0.3, 0.3)
    guess: Signs = Signs(0.8, -0.5, 0.0, 0.0, 0.0, -0.3)


def fitted(usual: Signs, cases: Sequence[tuple[Sequence[float], bool]]) -> Signs:
    """Logistic regression, drawn towards the usual weights while the cases are few."""
    inputs = np.array([signs for signs, _ in cases], float).reshape(-1, len(usual))
    right = np.array([is_right for _, is_right in cases], float)
    stiffness = np.diag([_SLOPE_STIFFNESS, *[_STIFFNESS] * (len(usual) - 1)])
    weights = np.array(usual)
    for _ in range(_NEWTON_STEPS):
        chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        curvature = inputs.T @ (inputs * np.maximum(chances * (1 - chances), 0.02)[:, None]) + stiffness
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - right) + stiffness @ (weights - usual))
    return Signs(*weights.round(4).tolist())
