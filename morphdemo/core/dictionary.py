"""Dictionary entries."""

from dataclasses import dataclass
from enum import StrEnum

from morphdemo.core.cells import Entry


class MorphType(StrEnum):
    STEM = "stem"
    PREFIX = "prefix"
    SUFFIX = "suffix"
    INFIX = "infix"
    PROCLITIC = "proclitic"
    ENCLITIC = "enclitic"


@dataclass(frozen=True)
class Lexeme:
    """One sense of a headword. An affix's headword is written without its boundary marks."""

    headword: str
    category: str = ""  # the part of speech in the dictionary's own words, such as `vt`
    upos: str = ""  # the same in Universal Dependencies; empty where it is not known
    gloss: str = ""
    morph_type: MorphType = MorphType.STEM
    homograph: str = ""  # the number that tells like-spelt headwords apart
    variants: tuple[str, ...] = ()  # allomorphs and other spellings
    forms: tuple[Entry, ...] = ()  # inflected forms
