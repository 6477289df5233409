"""Making confidences honest, and measuring how honest they are."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np


def best_temperature(loss: Callable[[float], float], count: int, usual: float = 1.0) -> float:
    """The temperature with the least total loss on `count` held-out items, drawn towards `usual` when they are few."""
    found, cached = usual, cache(loss)
    for factor in (1.5, 1.5, 1.2, 1.1, 1.05) if count else ():
        found = min((found, found * factor, found / factor), key=cached)
    trust = count / (count + 40)
    return round(float(found**trust * usual ** (1 - trust)), 3)


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error over ten equal bins."""
    if not confidences:
        return 0.0
    bins = (np.array(confidences) * 10).astype(int).clip(max=9)
    return float(np.abs(np.bincount(bins, np.array(confidences) - np.array(right))).sum() / len(bins))


def auroc(confidences: Sequence[float], right: Sequence[bool]) -> float | None:
    """How often a wrong item has less confidence than a right one; None unless there are both."""
    values, good = np.array(confidences), np.array(right, bool)
    wrong, correct = np.sort(values[~good]), values[good]
    if not len(wrong) or not len(correct):
        return None
    below = np.searchsorted(wrong, correct, "left") + np.searchsorted(wrong, correct, "right")
    return float(below.mean() / 2 / len(wrong))


def interval(groups: Sequence[tuple[int, int]]) -> tuple[float, float]:
    """A 95% Wilson interval for an accuracy, from (right, total) of each sentence or form.

    Errors cluster in sentences, so the sample counts as smaller where their accuracies differ more than chance.
    """
    right, totals = np.array(groups, float).reshape(-1, 2).T
    if not totals.sum():
        return 0.0, 1.0
    share, size, z = right.sum() / totals.sum(), totals.sum(), 1.96
    if variance := ((right - share * totals) ** 2).sum() / size**2:
        size = min(size, share * (1 - share) / variance)
    centre = (share + z * z / (2 * size)) / (1 + z * z / size)
    reach = z * math.sqrt(share * (1 - share) / size + z * z / (4 * size * size)) / (1 + z * z / size)
    return max(0.0, float(centre - reach)), min(1.0, float(centre + reach))


Platt = tuple[float, float]  # the slope and offset that turn a model's log-odds into honest ones


def fit_platt(log_odds: Sequence[float], right: Sequence[bool], usual: Platt, trust: float = 1) -> Platt:
    """Logistic regression, drawn towards `usual` when the items are few, and the more so with more `trust`."""
    inputs, prior = np.column_stack([log_odds, np.ones(len(right))]), np.array(usual)
    weights, stiffness = prior.copy(), trust * np.diag([30.0, 2.0])
    # A fixed bound on the curvature makes every step an improvement.
    curvature = np.linalg.inv(inputs.T @ inputs / 4 + stiffness)
    for _ in range(300):
        errors = 1 / (1 + np.exp(-inputs @ weights)) - np.array(right)
        weights -= curvature @ (inputs.T @ errors + stiffness @ (weights - prior))
    return round(float(weights[0]), 3), round(float(weights[1]), 3)
