"""Choosing among candidates: a small network over counted evidence, plus hashed weights for particular contexts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Places = NDArray[np.intp]
Hashes = NDArray[np.uint32]

TABLE_BITS = 20
MEMBERS = 4  # rankers that are averaged; each is checked on the batches that it did not learn from


def table_places(first: Hashes, second: Hashes | np.uint32) -> NDArray[np.int32]:
    """Where the weights for pairs of odd hashes lie. A hash of 0 is padding, and gives place 0, which has no weight."""
    return ((first * second) >> np.uint32(32 - TABLE_BITS)).view(np.int32)


class Cues(NamedTuple):
    """Hashed features, in rows that several candidates may share."""

    places: NDArray[np.int32]  # [rows, features]
    rows: Places  # [links]
    candidates: Places  # [links]


@dataclass
class Choices:
    """Some questions, each with a run of candidates."""

    evidence: Floats  # [candidates, features]
    starts: Places  # [questions]: each one's first candidate
    questions: Places  # [candidates]
    cues: Sequence[Cues]

    def softmax(self, scores: Floats) -> Floats:
        weights = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.questions])
        return (weights / np.add.reduceat(weights, self.starts)[self.questions]).astype(np.float32, copy=False)


@dataclass(frozen=True)
class Schedule:
    """How a ranker learns."""

    hidden: int = 16
    epochs: int = 4
    least_steps: int = 150  # few batches are gone through more often
    rate: float = 0.02
    decay: float = 1.0  # the pull towards the weights that it started with, in questions' worth of evidence
    cue_rate: float = 0.035
    cue_damping: float = 0.5


@dataclass
class Ranker:
    """Scores candidates."""

    linear: Floats  # [features]
    inner: Floats  # [features, hidden]
    bias: Floats  # [hidden]
    outer: Floats  # [hidden]
    table: Floats  # [2 ** TABLE_BITS]

    @classmethod
    def untrained(cls, linear: Sequence[float], hidden: int = 0, seed: int = 0) -> "Ranker":
        inner = np.random.default_rng(seed).normal(0, len(linear) ** -0.5, (len(linear), hidden))
        nothing = np.zeros(hidden, np.float32)
        table = np.zeros(2**TABLE_BITS, np.float32)
        return cls(np.array(linear, np.float32), inner.astype(np.float32), nothing, nothing.copy(), table)

    @classmethod
    def average(cls, members: Sequence["Ranker"]) -> "Ranker":
        """One ranker that gives the mean of the members' scores."""
        return cls(
            np.mean([member.linear for member in members], axis=0),
            np.hstack([member.inner for member in members]),
            np.hstack([member.bias for member in members]),
            np.hstack([member.outer for member in members]) / np.float32(len(members)),
            np.mean([member.table for member in members], axis=0),
        )

    def forward(self, choices: Choices) -> tuple[Floats, Floats]:
        """The candidates' scores and hidden units."""
        hidden = np.maximum(choices.evidence @ self.inner + self.bias, 0)
        scores = choices.evidence @ self.linear + hidden @ self.outer
        for cues in choices.cues:
            rows = self.table.take(cues.places).sum(axis=1)
            scores += np.bincount(cues.candidates, rows[cues.rows], len(scores))
        return scores, hidden

    def chances(self, choices: Choices) -> Floats:
        return choices.softmax(self.forward(choices)[0])


class Lesson(NamedTuple):
    """Choices with their answers. A question with no right candidate teaches nothing."""

    choices: Choices
    right: NDArray[np.bool_]  # [candidates]


class _Learner:
    """Adam for the network, and AdaGrad for the table, on the likelihood of the right candidates."""

    def __init__(self, ranker: Ranker, schedule: Schedule, questions: int) -> None:
        self.ranker = ranker
        self._schedule = schedule
        self._pull = schedule.decay / questions
        self._weights = [ranker.linear, ranker.inner, ranker.bias, ranker.outer]
        self._initial = [weights.copy() for weights in self._weights]
        self._means = [np.zeros_like(weights) for weights in self._weights]
        self._squares = [np.zeros_like(weights) for weights in self._weights]
        self._table_squares = np.full_like(ranker.table, schedule.cue_damping)
        self._steps = 0

    def step(self, lesson: Lesson, remaining: float) -> None:
        choices = lesson.choices
        scores, hidden = self.ranker.forward(choices)
        wanted = choices.softmax(np.where(lesson.right, scores, np.float32(-1e9)))
        answered = np.logical_or.reduceat(lesson.right, choices.starts)[choices.questions]
        errors = (choices.softmax(scores) - wanted) * answered
        for cues in choices.cues:
            self._update_table(cues, errors)
        errors /= len(choices.starts)
        inner_errors = np.outer(errors, self.ranker.outer) * (hidden > 0)
        evidence = choices.evidence.T
        gradients = [evidence @ errors, evidence @ inner_errors, inner_errors.sum(axis=0), errors @ hidden]
        self._steps += 1
        rate = self._schedule.rate * remaining * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for weights, initial, mean, square, gradient in zip(
            self._weights, self._initial, self._means, self._squares, gradients, strict=True
        ):
            gradient += self._pull * (weights - initial)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-5)

    def _update_table(self, cues: Cues, errors: Floats) -> None:
        by_row = np.bincount(cues.rows, errors[cues.candidates], len(cues.places)).astype(np.float32)
        wrong = np.abs(by_row) > 0.01
        places = cues.places[wrong].ravel()
        gradient = np.repeat(by_row[wrong], cues.places.shape[1])
        np.add.at(self._table_squares, places, gradient * gradient)
        steps = np.float32(-self._schedule.cue_rate) * gradient / np.sqrt(self._table_squares[places])
        np.add.at(self.ranker.table, places, steps)
        self.ranker.table[0] = 0


def _fit(lessons: Sequence[Lesson], prior: Sequence[float], schedule: Schedule, seed: int) -> Ranker:
    ranker = Ranker.untrained(prior, schedule.hidden, seed)
    if not lessons:
        return ranker
    learner = _Learner(ranker, schedule, sum(len(lesson.choices.starts) for lesson in lessons))
    random = np.random.default_rng(seed)
    epochs = max(schedule.epochs, min(schedule.least_steps // len(lessons), 3 * schedule.epochs))
    order = np.concatenate([random.permutation(len(lessons)) for _ in range(epochs)])
    for step, number in enumerate(order):
        learner.step(lessons[number], 1 - step / len(order))
    return ranker


def learn(
    lessons: Sequence[Lesson], prior: Sequence[float], schedule: Schedule, seed: int, advance: Callable[[], None]
) -> tuple[Ranker, list[Floats]]:
    """A ranker, and each lesson's chances according to a member that never saw that lesson."""
    members = []
    for member in range(MEMBERS):
        shown = [lesson for number, lesson in enumerate(lessons) if number % MEMBERS != member]
        members.append(_fit(shown, prior, schedule, seed * MEMBERS + member))
        advance()
    held_out = [members[number % MEMBERS].chances(lesson.choices) for number, lesson in enumerate(lessons)]
    return Ranker.average(members), held_out
