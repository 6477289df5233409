"""A word's morphemes and their glosses, as the Leipzig rules write them."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import zip_longest
from typing import NamedTuple

BOUNDARIES = "-=~<>"  # affix, clitic, reduplication, and the two sides of an infix
_ESCAPED = re.compile(rf"[\\|{re.escape(BOUNDARIES)}]")
_STORED_PIECE = re.compile(rf"([{re.escape(BOUNDARIES)}]?)((?:\\.?|[^\\{re.escape(BOUNDARIES)}])*)")


class Morpheme(NamedTuple):
    """One column of an interlinear word. The form or the gloss is empty where it is not given.

    Either may hold any character, spaces and hyphens too.
    """

    form: str  # often an underlying form, so a word's morphemes need not add up to its spelling
    gloss: str = ""
    boundary: str = ""  # the mark before it; none before the first


Piece = tuple[str, str]  # a boundary, and the form or gloss after it


@cache
def _splitter(marks: str) -> re.Pattern[str]:
    return re.compile(f"([{re.escape(marks)}])")


def _pieces(line: str, marks: str = BOUNDARIES) -> list[Piece]:
    """Cut a line as a person wrote it. A dash alone is a word, and `1SG>3SG` holds no infix."""
    if not line:
        return []
    if "<" not in line or ">" not in line:
        marks = marks.replace("<", "").replace(">", "")
    if not marks or not line.strip(BOUNDARIES):
        return [("", line)]
    parts = ["", *_splitter(marks).split(line)]
    return list(zip(parts[::2], parts[1::2], strict=True))


def _paired(forms: Sequence[Piece], glosses: Sequence[Piece]) -> tuple[Morpheme, ...]:
    pairs = zip_longest(forms, glosses, fillvalue=("", ""))
    return tuple(Morpheme(form, gloss, mark or gloss_mark) for (mark, form), (gloss_mark, gloss) in pairs)


def parse_morphemes(segmented: str, glossed: str) -> list[Morpheme]:
    """Pair a word's morpheme line with its gloss line, as a person wrote them. Either may be empty.

    Where the lines disagree, a kind of mark that only one of them has is a letter, and the last
    morpheme takes the glosses that are left over.

    >>> parse_morphemes("gato-s", "cat-PL")
    [Morpheme(form='gato', gloss='cat', boundary=''), Morpheme(form='s', gloss='PL', boundary='-')]
    >>> [morpheme[:2] for morpheme in parse_morphemes("tik~tak-a", "clock-1SG>3SG")]
    [('tik~tak', 'clock'), ('a', '1SG>3SG')]
    >>> parse_morphemes("yerno", "son-in-law")
    [Morpheme(form='yerno', gloss='son-in-law', boundary='')]
    """
    return list(_parsed(segmented, glossed))


@lru_cache(maxsize=20_000)
def _parsed(segmented: str, glossed: str) -> tuple[Morpheme, ...]:
    forms = _pieces(segmented)
    glosses = _pieces(glossed)
    if forms and glosses and len(forms) != len(glosses):
        shared = "".join(mark for mark in BOUNDARIES if mark in "-=" or mark in segmented and mark in glossed)
        forms = _pieces(segmented, shared)
        glosses = _pieces(glossed, shared)
        if len(glosses) > len(forms):
            (mark, gloss), *surplus = glosses[len(forms) - 1 :]
            glosses[len(forms) - 1 :] = [(mark, gloss + "".join(map("".join, surplus)))]
    return _paired(forms, glosses)


def morpheme_line(morphemes: Sequence[Morpheme]) -> str:
    """`gato-s`; empty if no morpheme has a form."""
    if not any(morpheme.form for morpheme in morphemes):
        return ""
    return "".join(morpheme.boundary + morpheme.form for morpheme in morphemes)


def gloss_line(morphemes: Sequence[Morpheme]) -> str:
    """`cat-PL`; empty if no morpheme has a gloss."""
    if not any(morpheme.gloss for morpheme in morphemes):
        return ""
    return "".join(morpheme.boundary + morpheme.gloss for morpheme in morphemes)


def is_grammatical(gloss: str) -> bool:
    """Whether a gloss has category labels only, which the Leipzig rules write in capitals.

    >>> [is_grammatical(gloss) for gloss in ("3SG.PST", "1", "go.PST", "")]
    [True, True, False, False]
    """
    return gloss == gloss.upper() and (gloss != gloss.lower() or gloss[:1].isdigit())


@lru_cache(maxsize=50_000)
def _escape(text: str) -> str:
    return _ESCAPED.sub(lambda match: r"\p" if match[0] == "|" else "\\" + match[0], " ".join(text.split()))


@lru_cache(maxsize=20_000)
def _stored_pieces(stored: str) -> list[Piece]:
    pieces = [
        (mark, re.sub(r"\\(.)", lambda match: "|" if match[1] == "p" else match[1], text))
        for mark, text in _STORED_PIECE.findall(stored)[:-1]
    ]
    return [("", ""), *pieces] if pieces and pieces[0][0] else pieces


def to_stored(morphemes: tuple[Morpheme, ...]) -> tuple[str, str]:
    r"""The two lines as CoNLL-U's MISC holds them. A backslash makes a mark a letter, and `\p` is `|`.

    >>> print(*to_stored((Morpheme("yerno", "son-in-law"), Morpheme("s", "PL|DU", "-"))))
    yerno-s son\-in\-law-PL\pDU
    """
    escaped = [
        Morpheme(_escape(form), _escape(gloss), (boundary or "-") if place else "")
        for place, (form, gloss, boundary) in enumerate(morphemes)
    ]
    return morpheme_line(escaped), gloss_line(escaped)


def from_stored(segmented: str, glossed: str) -> tuple[Morpheme, ...]:
    """The reverse of `to_stored`. Lines that another program wrote are read as a person's would be."""
    if "\\" not in segmented + glossed:
        return _parsed(segmented, glossed)
    return _paired(_stored_pieces(segmented), _stored_pieces(glossed))
