"""What a project is called, what it annotates, and which of its models serve it."""

from pydantic import BaseModel

from annotate.tiers import LABEL, Tier


class Settings(BaseModel, frozen=True, extra="forbid"):
    """A project's settings. They have no undo history. A new field needs a default, for projects stored without it."""

    name: str = ""
    lang: str = ""  # the language's code
    language: str = ""  # and its name
    relative: str | None = None  # the code of a language whose model serves until the project has its own
    tiers: tuple[Tier, ...] = LABEL  # a sentence is finished when these are reviewed
    archived: bool = False
    revision: int = 0  # rises with every write
    in_use: dict[str, int] = {}  # by task, the number of the version that serves it
    last_version: int = 0  # the highest number that a version has had
    drafts: dict[str, int] = {}  # by task, the number of the model trained in the background
    learnt: dict[str, int] = {}  # by task, how many sentences were finished when it last learnt
    prompted: tuple[str, ...] = ()  # the sentences in which a pretrained tagger's suggestions were accepted
    curves: dict[str, list[tuple[int, float]]] = {}  # learning curves, by "version task"
