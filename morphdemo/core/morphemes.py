"""A word's morphemes and their glosses, as the Leipzig rules write them."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

BOUNDARIES = "-=~<>"  # affix, clitic, reduplication, and the two sides of an infix
_BOUNDARY = re.compile(f"([{re.escape(BOUNDARIES)}])")


class Morpheme(NamedTuple):
    """One column of an interlinear word. The form or the gloss is empty where it is not given."""

    form: str  # often an underlying form, so a word's morphemes need not add up to its spelling
    gloss: str = ""
    boundary: str = ""  # the mark before it; none before the first


def _pieces(line: str) -> list[tuple[str, str]]:
    """Each piece of a line with the boundary before it."""
    parts = ["", *_BOUNDARY.split(line)] if line else []
    return list(zip(parts[::2], parts[1::2], strict=True))


def parse_morphemes(segmented: str, glossed: str) -> list[Morpheme]:
    """Pair a word's morpheme line with its gloss line. Either may be empty, or shorter than the other.

    >>> parse_morphemes("gato-s", "cat-PL")
    [Morpheme(form='gato', gloss='cat', boundary=''), Morpheme(form='s', gloss='PL', boundary='-')]
    """
    pairs = zip_longest(_pieces(segmented), _pieces(glossed), fillvalue=("", ""))
    return [Morpheme(form, gloss, boundary or gloss_boundary) for (boundary, form), (gloss_boundary, gloss) in pairs]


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
