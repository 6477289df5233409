"""What a model's config.json says of each of its parts."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from morphdemo.learning.task import Tally

HELD_OUT_ONE_IN = 5  # of the items, for an estimate

Figures = dict[str, Any]  # a task's scores by field; `Task.scores_type` says which


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Credit(Record):
    """Data that a part was trained on."""

    name: str
    source: str
    licence: str
    contributors: str


class Estimate(Record):
    """How a trial run did on items that it had not seen, beside the task's baseline."""

    trained_on: int
    held_out: int
    accuracy_before: float
    accuracy: float
    before: Figures
    after: Figures
    items: dict[str, Tally]  # by a checksum of the item, so that versions can be compared and no text is published
    baseline: str = "the pretrained model"  # what scored `before`
    prompted: int = 0  # how many of the items were labelled by accepting the baseline's own suggestions

    @property
    def answers(self) -> int:
        """How many words or forms were scored."""
        return sum(tally.total for tally in self.items.values())

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of `accuracy`."""
        low, high = self.after["interval"]
        return low, high


class About(Record):
    """One part of a model."""

    languages: dict[str, str]  # names by code
    training: str  # how it was made, in a sentence or two
    credits: list[Credit] = []
    scores: dict[str, Figures] = {}  # by language
    features: int = 1  # the version of its task's features; saving sets it
    # The rest is for a fine-tuned part.
    base: str | None = None
    source: str | None = None  # the name of the base's language that it started from
    size: int = 0  # how many items it learnt from
    estimate: Estimate | None = None
