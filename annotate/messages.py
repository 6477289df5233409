"""What the job queue and the training process say to each other, one line of JSON at a time."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from morphdemo.learning.trainer import Update


@dataclass(frozen=True)
class Order:
    """All that the process is told."""

    project: Path
    out: Path  # the folder to save the model in
    tasks: list[str]
    refresh: bool  # a quick run for a draft, in place of a version
    library: list[tuple[str, Path]]  # the bases' names and folders
    most_sentences: int | None


@dataclass(frozen=True)
class Progressed:
    update: Update
    kind: Literal["progressed"] = "progressed"


@dataclass(frozen=True)
class Saved:
    """The model is whole in `Order.out`."""

    tasks: list[str]
    kind: Literal["saved"] = "saved"


@dataclass(frozen=True)
class Curve:
    """Held-out accuracy after some numbers of examples."""

    task: str
    points: list[tuple[int, float]]
    kind: Literal["curve"] = "curve"


@dataclass(frozen=True)
class Failed:
    reason: str  # for the user
    kind: Literal["failed"] = "failed"


Message = Progressed | Saved | Curve | Failed

ORDER = TypeAdapter(Order)
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="kind")])
