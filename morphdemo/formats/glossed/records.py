"""A linguist's file as every format sees it: tiers that have roles, and records of words."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path, PurePath
from typing import Generic, NamedTuple, TypeVar

from morphdemo.core.morphemes import Morpheme
from morphdemo.core.sentences import NOTE, TRANSLATION, Tier
from morphdemo.formats import files


class Role(StrEnum):
    """What a tier, a marker or a column holds."""

    TEXT = "text"
    WORDS = "words"
    MORPHEMES = "morphemes"
    GLOSSES = "glosses"
    MORPHEME_POS = "morpheme-pos"
    WORD_GLOSS = "word-gloss"
    POS = "pos"
    LEMMA = "lemma"
    TAG = "ud-tag"
    GUESSES = "guesses"  # which of a word's tiers nobody has reviewed
    TRANSLATION = "translation"
    NOTE = "note"
    REFERENCE = "reference"
    TITLE = "title"
    SPEAKER = "speaker"
    BEGIN = "begin"
    END = "end"
    IGNORE = "ignore"


MORPHEME_ROLES = (Role.MORPHEMES, Role.GLOSSES, Role.MORPHEME_POS)
WORD_ROLES = (Role.WORD_GLOSS, Role.POS, Role.LEMMA, Role.TAG, Role.GUESSES)
ALIGNED_ROLES = (Role.WORDS, *MORPHEME_ROLES, *WORD_ROLES)


@dataclass(frozen=True)
class Source:
    """A file as its owner gave it."""

    name: str
    data: bytes = field(repr=False)

    @classmethod
    def open(cls, path: Path | None) -> "Source":
        """Read a file, `.xz` too, or standard input for None."""
        return cls(files.name_of(path).removesuffix(".xz"), files.read_bytes(path))

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()


@dataclass(frozen=True)
class ReadOptions:
    """The user's corrections to what is guessed about a file."""

    roles: Mapping[str, Role] = field(default_factory=dict)  # by tier name
    encoding: str | None = None
    categories: Mapping[str, str] = field(default_factory=dict)  # UD's name for each of a dictionary's own labels


class FileTier(NamedTuple):
    name: str
    role: Role
    example: str


class Word(NamedTuple):
    """A word as a file divides it, often with its punctuation."""

    form: str
    morphemes: tuple[Morpheme, ...] = ()
    morpheme_pos: tuple[str, ...] = ()
    gloss: str = ""
    pos: str = ""  # in the linguist's own words
    lemma: str = ""
    tag: str = ""  # `NOUN|Case=Nom`
    guessed: frozenset[Tier] = frozenset()


@dataclass(slots=True)
class Record:
    """One sentence of a file."""

    words: list[Word]
    transcription: str = ""  # the running text, where the file has it apart from the words
    prose: dict[str, str] = field(default_factory=dict)  # translations and the note, under their comments' keys
    reference: str = ""
    speaker: str = ""
    times: tuple[int, int] | None = None


class Heading(NamedTuple):
    """What a file says of one of its texts."""

    number: int = 0  # tells texts with the same title apart
    title: str = ""
    recording: str = ""
    writing_system: str = ""


class Revision(NamedTuple):
    """A record as it was read and as it should become. What did not change is equal in both."""

    old: Record
    new: Record
    origins: Sequence[int | None]  # for each new word, the place of the old one that it continues

    def pairs(self) -> Iterator[tuple[int | None, Word, Word]]:
        """Each new word after its old place and self. An added word was an empty one."""
        for origin, word in zip(self.origins, self.new.words, strict=True):
            yield origin, Word("") if origin is None else self.old.words[origin], word

    def changed_prose(self) -> dict[str, str]:
        keys = dict.fromkeys([*self.old.prose, *self.new.prose])
        return {key: self.new.prose.get(key, "") for key in keys if self.new.prose.get(key) != self.old.prose.get(key)}


Place = TypeVar("Place")


class Document(ABC, Generic[Place]):
    """An open file. It keeps all that it does not understand, and changes only what it is told to."""

    tiers: list[FileTier]
    attaches_punctuation = True  # `dog,` is one of its words
    has_room_for_marks = True  # it may be given a tier that marks guesses

    @abstractmethod
    def records(self) -> Iterator[tuple[Heading, Record, Place]]:
        """Every record in its order, each with what `revise` needs to find it again."""

    @abstractmethod
    def where(self, place: Place) -> str:
        """The file and the line or row, for a message."""

    @abstractmethod
    def revise(self, place: Place, revision: Revision) -> None: ...

    @abstractmethod
    def to_bytes(self) -> bytes: ...

    def translation_keys(self) -> list[str]:
        """The comments that its translations go under, the main one first."""
        return [key for key in prose_keys({tier.name: tier.role for tier in self.tiers}).values() if key != NOTE]


def prose_keys(roles: Mapping[str, Role]) -> dict[str, str]:
    """The comment that each tier of translations or notes fills."""
    translations = [name for name, role in roles.items() if role == Role.TRANSLATION]
    keys = {name: f"{TRANSLATION}_{place + 1}" if place else TRANSLATION for place, name in enumerate(translations)}
    return keys | {name: NOTE for name, role in roles.items() if role == Role.NOTE}


def tier_for(key: str, keys: Mapping[str, str]) -> str | None:
    """The reverse of `prose_keys`."""
    return next((name for name in keys if keys[name] == key), None)


def one_line(text: str | None) -> str:
    return " ".join(text.split()) if text else ""
