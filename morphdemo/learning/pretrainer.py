"""What the pretraining driver needs from a task that has a base."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from morphdemo.formats.sources import Sources
from morphdemo.learning.trainer import Progress, Schedule

Part = TypeVar("Part")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A pretraining run. Each task adds how its batches are made."""

    sizes: Any  # the task's dataclass, which names an `architecture`
    schedule: Schedule
    rounds: int = 1  # before each, the network's doubts about the commonest words are measured anew

    def round(self, number: int) -> Schedule:
        """The rounds share the steps, each at half the rate of the one before. They count from 0."""
        return replace(
            self.schedule,
            steps=max(self.schedule.steps // self.rounds, 1),
            rate=self.schedule.rate / 2**number,
            seed=self.schedule.seed + 1_000 * number,
        )

    def stage(self, part: str, number: int) -> str:
        return f"Pretraining the {part}" + f", round {number + 1}" * (self.rounds > 1)


class DataUsed(NamedTuple):
    """The languages whose data must be credited."""

    treebanks: Sequence[str]
    tables: Sequence[str]


@dataclass(frozen=True)
class Course:
    """All that one pretraining run is given."""

    sources: Sources
    langs: Sequence[str]
    recipe: Any  # one of the task's own
    progress: Progress


class Pretrainer(ABC, Generic[Part]):
    """Makes a base for many languages: first the network, then what each language needs beside it."""

    folder: str  # of the task's data
    presets: Mapping[str, Recipe]
    architectures: Sequence[str]
    scored_on: str  # which items `test_items` gives, in words

    @abstractmethod
    def sizes(self, part: Part) -> Any: ...

    @abstractmethod
    def train(self, course: Course, base: Part | None, state: Path | None) -> Part:
        """A part with nothing but its network. `state` is a folder from which an interrupted run goes on."""

    @abstractmethod
    def finish(self, course: Course, part: Part) -> None:
        """Add the rest and calibrate, in place. The network's weights have been stored and read back by now."""

    @abstractmethod
    def test_items(self, sources: Sources, lang: str) -> Sequence[Any]: ...

    @abstractmethod
    def data_used(self, course: Course) -> DataUsed: ...
