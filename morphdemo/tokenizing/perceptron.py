"""A sparse averaged perceptron that learns only where a hand-written default is wrong."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from morphdemo.core.spelling import checksum, checksums

Weights = dict[int, float]


class Option(NamedTuple):
    prior: float
    features: tuple[int, ...]


Decision = tuple[list[Option], int]  # the options, and which is right
NOTHING = Option(0.0, ())


def hash_of(feature: str) -> int:
    return checksum(feature) >> 1


def hashed(features: Iterable[str]) -> tuple[int, ...]:
    return tuple([number >> 1 for number in checksums(features)])


def _scores(weights: Weights, options: Sequence[Option]) -> list[float]:
    return [prior + sum(weights.get(feature, 0.0) for feature in features) for prior, features in options]


def choose(weights: Weights, options: Sequence[Option]) -> int:
    scores = _scores(weights, options)
    return scores.index(max(scores))


def learn(start: Weights, rounds: Iterable[Sequence[Decision]]) -> Weights:
    weights = defaultdict(float, start)
    late = defaultdict[int, float](float)
    rng = random.Random(0)
    clock = 1
    for decisions in rounds:
        for options, right in rng.sample(decisions, len(decisions)):
            scores = _scores(weights, options)
            scores[right] -= 1  # a narrow win still teaches
            guess = scores.index(max(scores))
            if guess != right:
                for option, change in ((options[right], 1), (options[guess], -1)):
                    for feature in option.features:
                        weights[feature] += change
                        late[feature] += change * clock
            clock += 1
    averaged = {feature: weight - late[feature] / clock for feature, weight in weights.items()}
    return {feature: round(weight * 8) / 8 for feature, weight in averaged.items() if abs(weight) > 0.2}
