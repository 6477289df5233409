"""Morphemes written one by one with their marks, as in `gato`, `-s`."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from morphdemo.core.dictionary import MorphType
from morphdemo.core.morphemes import Morpheme, is_grammatical, parse_morphemes

MARKS = "-=~"
MISSING = "***"  # Toolbox's filler for an empty place in an aligned line
_UNUSUAL = re.compile("[=~<*…]")
_FILLERS = frozenset({MISSING, "****", "…"})


class Morph(NamedTuple):
    """A morpheme as a file writes it: `-s`, `-PL`, `-sfx`."""

    form: str
    gloss: str = ""
    pos: str = ""


def filled(item: str) -> str:
    return "" if item in _FILLERS else item


def edges(item: str, marks: str = MARKS) -> tuple[str, str, str]:
    """The marks before an item, the item, and the marks after it. Marks alone are an item.

    >>> edges("-um-"), edges("-")
    (('-', 'um', '-'), ('', '-', ''))
    """
    core = item.strip(marks)
    if not core:
        return "", item, ""
    start = len(item) - len(item.lstrip(marks))
    return item[:start], core, item[start + len(core) :]


def join_morphs(morphs: Sequence[Morph], cut_inside: bool) -> tuple[tuple[Morpheme, ...], tuple[str, ...]]:
    """A word's morphemes and their parts of speech. With `cut_inside`, `a-b` glossed `x-y` is two morphemes.

    >>> join_morphs([Morph("wa", "back"), Morph("-", "-"), Morph("mea", "up"), Morph("=lei", "PL")], False)[0][1:]
    (Morpheme(form='mea', gloss='up', boundary='-'), Morpheme(form='lei', gloss='PL', boundary='='))
    """
    if cut_inside and len(morphs) == 1 and not morphs[0].pos and (plain := _plainly_cut(*morphs[0][:2])):
        return plain, ()
    morphemes: list[Morpheme] = []
    categories: list[str] = []
    pending = ""
    for morph in morphs:
        if len(morphs) > 1 and morph.form and not morph.form.strip(MARKS):
            pending = morph.form[0]
            continue
        before, form, after = edges(morph.form or morph.gloss)
        form = form if morph.form else ""
        whole_word = len(morphs) == 1 and not before + after
        gloss, pos = (item if whole_word else item.strip(MARKS) for item in morph[1:])
        pieces = parse_morphemes(form, gloss) if cut_inside else []
        compound = len(pieces) > 1 and pieces[0].gloss == gloss and filled(gloss)  # `tick-tock`, glossed `clock`
        if len(pieces) < 2 or compound or len(morphs) > 1 and not all(piece.form and piece.gloss for piece in pieces):
            pieces = [Morpheme(form, gloss)]
        boundary = (before[-1:] or pending or "-") if morphemes else ""
        pieces[0] = pieces[0]._replace(boundary=boundary)
        morphemes += (_unfilled(piece) for piece in pieces)
        labels = [pos] if len(pieces) == 1 else [piece.gloss for piece in parse_morphemes(form, pos)]
        categories += map(filled, labels if len(labels) == len(pieces) else [""] * len(pieces))
        pending = after[:1]
    if not any(morpheme.form or morpheme.gloss for morpheme in morphemes):
        return (), ()
    return tuple(morphemes), tuple(categories) if any(categories) else ()


def _plainly_cut(form: str, gloss: str) -> tuple[Morpheme, ...]:
    """A short cut for the usual word, `gato-s` glossed `cat-PL`; nothing for any other."""
    forms = form.split("-")
    glosses = gloss.split("-")
    if len(forms) != len(glosses) or "" in forms or "" in glosses or _UNUSUAL.search(form + gloss):
        return ()
    return tuple(map(Morpheme, forms, glosses, chain([""], repeat("-"))))


def _unfilled(morpheme: Morpheme) -> Morpheme:
    """Toolbox stars a form that it could not parse, and FLEx a bound stem."""
    form = filled(morpheme.form)
    return Morpheme(form.removeprefix("*") or form, filled(morpheme.gloss), morpheme.boundary)


def _stemlikeness(morpheme: Morpheme) -> tuple[bool, bool, int]:
    """Some write their category labels with one capital, as in `Acc`."""
    return not is_grammatical(morpheme.gloss), not morpheme.gloss[:1].isupper(), len(morpheme.form)


def morph_types(morphemes: Sequence[Morpheme]) -> list[MorphType]:
    """Take the longest morpheme with a lexical gloss for the stem, and the others for its affixes.

    >>> [kind.value for kind in morph_types(parse_morphemes("ni-na-soma=je", "1SG-PRS-read=Q"))]
    ['prefix', 'prefix', 'stem', 'enclitic']
    """
    places = [place for place, morpheme in enumerate(morphemes) if morpheme.boundary != "<"]
    stem = max(places, key=lambda place: _stemlikeness(morphemes[place]), default=0)
    kinds = []
    for place, morpheme in enumerate(morphemes):
        if morpheme.boundary == "<":
            kinds.append(MorphType.INFIX)
        elif place < stem:
            kinds.append(MorphType.PROCLITIC if morphemes[place + 1].boundary == "=" else MorphType.PREFIX)
        elif place > stem:
            kinds.append(MorphType.ENCLITIC if morpheme.boundary == "=" else MorphType.SUFFIX)
        else:
            kinds.append(MorphType.STEM)
    return kinds


def spread(morphemes: Sequence[Morpheme], categories: Iterable[str] = (), filler: str = "") -> list[Morph]:
    """The reverse of `join_morphs`: an affix's form, gloss and part of speech each get its mark."""
    morphs = []
    labels = iter(categories)
    for place, kind in enumerate(morph_types(morphemes)):
        form, gloss, _ = morphemes[place]
        before, _, after = kind.marked(" ").partition(" ")
        if kind == MorphType.SUFFIX and morphemes[place].boundary == "~":
            before = "~"
        if kind == MorphType.PREFIX and morphemes[place + 1].boundary == "~":
            after = "~"
        items = (form or filler, gloss or filler, next(labels, "") or filler)
        morphs.append(Morph(*(item and before + item + after for item in items)))
    return morphs
