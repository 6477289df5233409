"""The protocol that every task follows. The drivers, the model's folder and the page know a task only through it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from morphdemo.core.dictionary import Lexeme
from morphdemo.learning.storage import Stored
from morphdemo.learning.trainer import Progress, silent

Item = TypeVar("Item")  # what a task learns from: a sentence, or an inflected form
Part = TypeVar("Part")  # what it learns: the tagger, inflector or glosser in a model's folder
Scores = TypeVar("Scores")  # a dataclass of its figures, one of which is the accuracy's `interval`

Table = list[list[str]]  # a heading, then rows


class Effort(Enum):
    """What a training run is for."""

    TRIAL = auto()  # on most of the items, to estimate accuracy and calibrate on the rest
    FINAL = auto()  # on all of them, to be kept
    QUICK = auto()  # a short run, for suggestions and for the learning curve


@dataclass(frozen=True)
class Base(Generic[Part]):
    """A pretrained part, and the language in it that stands in for the new one."""

    part: Part
    source: str


@dataclass(frozen=True)
class Lesson(Generic[Item, Part]):
    """All that one training run is given."""

    lang: str
    items: Sequence[Item]
    effort: Effort
    base: Base[Part] | None = None  # None for a task that is not `pretrained`
    dictionary: Sequence[Lexeme] = ()
    trial: Part | None = None  # for a final run, the calibrated trial run, if there were items enough for one
    seed: int = 0
    stage: str = "Training"  # the name under which to report progress
    progress: Progress = silent
    words: frozenset[str] = frozenset()  # of the texts that came with the items, in lower case


class Tally(NamedTuple):
    """How many of an item's words or forms were right."""

    right: int
    total: int


@dataclass(frozen=True)
class Scored(Generic[Scores]):
    """How a part did on some gold items."""

    accuracy: float
    scores: Scores
    tallies: Mapping[str, Tally]  # by `Task.identity`


class Figure(NamedTuple):
    """How one field of a task's scores is shown."""

    title: str
    spec: str = ".1%"  # as `format` takes it


class Task(ABC, Generic[Item, Part, Scores]):
    """Something that morphdemo learns. It adapts, calibrates, scores, saves and loads its own part of a model."""

    name: str  # of the part, and of its files
    unit: str  # its items, in the plural
    counted: str  # what its accuracy is a share of, in the plural
    option: str  # with which `finetune` is given its items
    most_items: int
    most_held_out: int
    scores_type: type[Scores]
    figures: Mapping[str, Figure]  # the fields of its scores that a card shows
    # Stored weights mean something only with the hashes and inputs that they were trained on. A change to those makes
    # a new version; these are the versions that `load` reads.
    features: Sequence[int] = (1,)
    pretrained = True  # whether it starts from a base
    baseline = "the pretrained model"  # what `score_baseline` scores, where that is not a base
    note = ""  # what else its card says
    private_file: str | None = None  # the name under which `Stored.private` is kept

    @abstractmethod
    def select(self, items: Sequence[Item]) -> list[Item]:
        """The items to learn from, without any guesses. Raises UserError if they would teach nothing."""

    def is_scorable(self, item: Item) -> bool:
        """Whether a selected item has an answer to score, and so may be held out."""
        return True

    @abstractmethod
    def identity(self, item: Item) -> str:
        """The same for repeats of an item, and after its labels are corrected."""

    def source_fits(self, base: Part, items: Sequence[Item], sources: Sequence[str]) -> dict[str, float]:
        """How well each of a base's languages would stand in for that of the items. For `pretrained` tasks."""
        raise NotImplementedError

    @abstractmethod
    def adapt(self, lesson: Lesson[Item, Part]) -> Part:
        """Train a part. The driver then hands it the dictionary, as loading does."""

    def with_dictionary(self, part: Part, dictionary: Sequence[Lexeme]) -> Part:
        """A part that consults this dictionary, with no training. It shares its weights with `part`, which is kept."""
        return part

    @abstractmethod
    def calibrate(self, part: Part, lang: str, unseen: Sequence[Item]) -> None:
        """Make the part's confidences honest, in place."""

    @abstractmethod
    def score(self, part: Part, lang: str, gold: Sequence[Item]) -> Scored[Scores]: ...

    def score_baseline(self, lesson: Lesson[Item, Part], gold: Sequence[Item]) -> Scored[Scores]:
        """What the user would have without this training. A task with no base scores a simple method instead."""
        assert lesson.base
        return self.score(self.with_dictionary(lesson.base.part, lesson.dictionary), lesson.base.source, gold)

    def details(self, before: Scores, after: Scores) -> list[Table]:
        """Tables that show a linguist where a trained part is right and wrong."""
        return []

    @abstractmethod
    def save(self, part: Part) -> Stored:
        """Nothing of the dictionary may be in it, for it may be published."""

    @abstractmethod
    def load(self, stored: Stored) -> Part:
        """Damage may show as a ValueError, LookupError or TypeError, which the caller reports."""
