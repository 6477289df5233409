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

    def marked(self, form: str) -> str:
        """A form with its boundary marks, as a dictionary prints it.

        >>> MorphType.SUFFIX.marked("s")
        '-s'
        """
        before, after = _MARKS[self]
        return before + form + after


_MARKS = {
    MorphType.STEM: ("", ""),
    MorphType.PREFIX: ("", "-"),
    MorphType.SUFFIX: ("-", ""),
    MorphType.INFIX: ("-", "-"),
    MorphType.PROCLITIC: ("", "="),
    MorphType.ENCLITIC: ("=", ""),
}


def unmarked(written: str) -> tuple[str, MorphType]:
    """The reverse of `MorphType.marked`.

    >>> unmarked("=at")
    ('at', <MorphType.ENCLITIC: 'enclitic'>)
    """
    form = written.strip("-=")
    if not form:
        return written, MorphType.STEM
    marks = (written[0] if written[0] in "-=" else "", written[-1] if written[-1] in "-=" else "")
    return form, next((kind for kind in MorphType if _MARKS[kind] == marks), MorphType.INFIX)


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
    forms: tuple[Entry, ...] = ()  # inflected forms whose cells are known
