"""The edits that the grid sends. Each says what it expects to find, so none overwrites an unseen change."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from annotate.tiers import Tier
from morphdemo.core.morphemes import Morpheme
from morphdemo.core.tags import Tag
from morphdemo.errors import UserError


class Hint(UserError):
    """The edit has nothing to act on. No work is lost, so the person is only told."""


class SomeValues(TypedDict, total=False):
    """Values for some of a word's tiers."""

    lemma: str
    tag: Tag
    gloss: str
    morphemes: tuple[Morpheme, ...]


@dataclass(frozen=True)
class WordChange:
    word: int
    values: SomeValues
    before: SomeValues
    corrected: list[Tier] = field(default_factory=list)  # the other tiers among `values` are accepted


@dataclass(frozen=True, kw_only=True)
class _Edit:
    id: str  # made by the browser, so that an edit that is sent again counts once
    sentence: str
    force: bool = False  # the person has seen the conflict, and chosen their own


@dataclass(frozen=True, kw_only=True)
class Annotate(_Edit):
    words: list[WordChange]
    type: Literal["annotate"] = "annotate"


@dataclass(frozen=True, kw_only=True)
class Translate(_Edit):
    value: str
    before: str
    type: Literal["translation"] = "translation"


@dataclass(frozen=True, kw_only=True)
class Flag(_Edit):
    name: Literal["skipped", "flagged", "left_out", "comment"]
    value: bool | str
    before: bool | str
    type: Literal["flag"] = "flag"


@dataclass(frozen=True, kw_only=True)
class Respell(_Edit):
    word: int
    value: str  # `do = de o` is one token of two words; `a b` is two tokens
    type: Literal["respell"] = "respell"


@dataclass(frozen=True, kw_only=True)
class MergeWords(_Edit):
    word: int  # with the next
    type: Literal["merge_words"] = "merge_words"


@dataclass(frozen=True, kw_only=True)
class Split(_Edit):
    word: int  # the first of the second sentence
    type: Literal["split"] = "split"


@dataclass(frozen=True, kw_only=True)
class Join(_Edit):
    type: Literal["join"] = "join"


Edit = Annotated[Annotate | Translate | Flag | Respell | MergeWords | Split | Join, Field(discriminator="type")]
