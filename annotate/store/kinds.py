"""The kinds of record. A record has a kind, a key and an author, and is stored as JSON.

A field that is added to a record's type needs a default. Any other change needs a new FORMAT and a migration.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from annotate.draft import Draft
from annotate.store.errors import Damaged
from annotate.tiers import Tier, Values
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.tags import Tag

FORMAT = 2
EVERYONE = ""  # the author of a record that is common to all, such as a sentence as it was added
KINDS: dict[str, "Kind[Any]"] = {}

T = TypeVar("T")


class Kind(Generic[T]):
    """A kind of record, which knows how to store its type."""

    def __init__(self, name: str, record_type: type[T]) -> None:
        self.name = name
        self._type = record_type
        KINDS[name] = self

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self._type)

    def dump(self, record: T) -> str:
        return self._adapter.dump_json(record, exclude_defaults=True).decode()

    def load(self, stored: str) -> T:
        try:
            return self._adapter.validate_json(stored)
        except ValidationError as error:
            raise Damaged(f"One of the project's {self.name} records is damaged. Import a backup.") from error


@dataclass(frozen=True)
class TextRecord:
    """A named text. Its sentences point to it, and stay stored while it is removed."""

    title: str
    source: int | None = None  # the user's own file that it was read from
    recording: str = ""  # the name of the sound or video file that its times refer to
    writing_system: str = ""
    removed: bool = False


@dataclass(frozen=True)
class Settlement:
    """Which value counts on one tier of a word. It holds until someone changes their mind."""

    among: tuple[Values, ...]
    chosen: Values
    by: str


def settlement_key(word: int, tier: Tier) -> str:
    return f"{word} {tier}"


TEXT = Kind("text", TextRecord)  # by its id, in decimal
SENTENCE = Kind("sentence", Draft)  # as it was added, and each person's own version
SETTLEMENT = Kind("settlement", Settlement)  # by `settlement_key`
GLOSS_LABEL = Kind("gloss label", Tag)  # what a label such as ERG means, where that is not what it usually does
LEXEME = Kind("lexeme", Lexeme)  # a dictionary entry
FORM = Kind("form", list[str])  # by lemma and cell with a tab between, for each person; EVERYONE's is the settled one
CELLS = Kind("cells", list[str])  # a table's cells, by part of speech
