"""A bundle of interlinear lines as a grid: a row for each tier, and a column for each word."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, repeat, zip_longest

from morphdemo.core.sentences import Tier
from morphdemo.formats.glossed.alignment import (
    Cell,
    by_columns,
    by_likeness,
    group_by_marks,
    is_punctuation,
    shape_likeness,
    spelling_likeness,
)
from morphdemo.formats.glossed.morphs import Morph, filled, join_morphs
from morphdemo.formats.glossed.records import ALIGNED_ROLES, MORPHEME_ROLES, WORD_ROLES, Role, Word
from morphdemo.formats.glossed.sentences import CACHED_WORDS

_AFFIX_APART = re.compile(r"[-=~](?:(?!\S)|(?<!\S.))")
_ZERO = re.compile("[Ø∅]")  # a morpheme that is not pronounced
GUESS_NAMES = {tier: tier.name.lower() for tier in Tier}
TIERS = {Role.GLOSSES: Tier.GLOSSES, Role.WORD_GLOSS: Tier.WORD_GLOSS, Role.LEMMA: Tier.LEMMA, Role.TAG: Tier.TAG}
Column = dict[str, Cell]  # by role, or by the name of a tier that only keeps its place


@dataclass
class Grid:
    rows: dict[str, list[Cell]]
    doubted: set[Tier] = field(default_factory=set)  # tiers that did not line up, and so count as guesses

    def words(self) -> list[Word | None]:
        """None for a column that holds only the analysis of a punctuation mark."""
        rows = [self.rows.get(role) or repeat(()) for role in ALIGNED_ROLES]
        words = list(map(word_of, *rows)) if self.rows[Role.WORDS] else []
        if self.doubted:
            return [word and word._replace(guessed=word.guessed | self.doubted) for word in words]
        return words

    def columns(self) -> list[Column]:
        return [dict(zip(self.rows, cells, strict=True)) for cells in zip(*self.rows.values(), strict=True)]


def items_of(line: str, separator: str = " ") -> list[str]:
    if separator != " " and separator in line:
        return [" ".join(item.split()) for item in line.split(separator)]
    return line.split()


def _singly(items: Iterable[str]) -> list[Cell]:
    return list(zip(items, strict=True))


def regroup(items: Iterable[str], like: Sequence[Cell]) -> list[Cell]:
    rest = iter(items)
    return [tuple(islice(rest, len(cell))) for cell in like]


def _around_punctuation(cells: Sequence[Cell], upper: Sequence[Cell]) -> list[Cell] | None:
    """Spread cells under the upper ones, if the line has nothing for punctuation marks and empty places."""
    for skips in (lambda cell: not cell, lambda cell: is_punctuation("".join(cell))):
        if len(cells) == sum(not skips(cell) for cell in upper):
            rest = iter(cells)
            return [() if skips(cell) else next(rest) for cell in upper]
    return None


def _under_words(text: str, line: str, separator: str) -> tuple[list[Cell], list[Cell]]:
    """The text's words, and each one's morphemes."""
    words = items_of(text, separator)
    items = items_of(line, separator)
    groups = group_by_marks(items) if _AFFIX_APART.search(line) or separator != " " else _singly(items)
    if not words:
        return [()] * len(groups), groups
    if len(groups) == len(words):
        return _singly(words), groups
    if cells := separator == " " and "  " in text + line and by_columns(text, line):
        return _singly(words), cells
    if len(items) == len(words):
        return _singly(words), _singly(items)
    spoken = [not is_punctuation("".join(group)) or not filled(group[0]) for group in groups]
    if sum(spoken) == len(words):  # marks stand apart on this line only
        rest = iter(words)
        return [(next(rest),) if is_word else () for is_word in spoken], groups
    stretches = by_likeness(words, list(map("".join, groups)), spelling_likeness)
    return (
        [tuple(words[place] for place in upper) for upper, _ in stretches],
        [tuple(chain.from_iterable(groups[place] for place in lower)) for _, lower in stretches],
    )


def _under(upper: Sequence[Cell], upper_line: str, line: str, separator: str, by_word: bool) -> tuple[list[Cell], bool]:
    """A line's items in the upper line's cells, and whether that is certain."""
    items = items_of(line, separator)
    above = list(chain.from_iterable(upper))
    if len(items) == len(above) == len(upper) and all(upper):
        return _singly(items), True
    if len(items) == len(above):
        return regroup(items, upper), True
    if cells := separator == " " and "  " in upper_line + line and by_columns(upper_line, line):
        return regroup(map(" ".join, cells), upper), True
    if by_word and len(items) == len(upper):
        return _singly(items), True
    for groups in [_singly(items)] if by_word else [group_by_marks(items), _singly(items)]:
        if placed := _around_punctuation(groups, upper):
            return placed, True
    under = [""] * len(above)
    for places, lower in by_likeness(above, items, shape_likeness):
        place = min(places.start, len(above) - 1)
        under[place] = " ".join([under[place], *(items[at] for at in lower)]).strip()
    return regroup(under, upper), len(above) == 1


def align(lines: Mapping[Role, str], separator: str = " ") -> Grid:
    """Line up a bundle by counting items, by its columns, or failing those by spelling and marks.

    >>> grid = align({Role.WORDS: "los gatos", Role.MORPHEMES: "los gato -s", Role.GLOSSES: "the cat -PL"})
    >>> grid.rows[Role.GLOSSES]
    [('the',), ('cat', '-PL')]
    """
    if "\t" in lines.get(Role.GLOSSES, "").strip():
        separator = "\t"
    text = lines.get(Role.WORDS, "")
    segmented = lines.get(Role.MORPHEMES, "")
    grid = Grid({Role.WORDS: _singly(items_of(text, separator))})
    if segmented.strip():
        grid.rows[Role.WORDS], grid.rows[Role.MORPHEMES] = _under_words(text, segmented, separator)
    if not grid.rows[Role.WORDS]:
        return grid
    for role, line in lines.items():
        if role in (Role.WORDS, Role.MORPHEMES) or not line.strip():
            continue
        by_morpheme = Role.MORPHEMES in grid.rows and (role in MORPHEME_ROLES or not text.strip())
        upper = grid.rows[Role.MORPHEMES if by_morpheme else Role.WORDS]
        upper_line = segmented if by_morpheme else text
        grid.rows[role], certain = _under(upper, upper_line, line, separator, by_word=role in WORD_ROLES)
        if not certain and role in TIERS:
            grid.doubted.add(TIERS[role])
    return grid


@lru_cache(maxsize=CACHED_WORDS)
def word_of(text: Cell, forms: Cell, glosses: Cell, categories: Cell, *others: Cell) -> Word | None:
    """The word that one column describes. The cells are those of `ALIGNED_ROLES`."""
    if not forms:
        glosses = _runs(glosses)
        categories = _runs(categories)
    elif any(cell and len(cell) != len(forms) for cell in (glosses, categories)):
        forms, glosses, categories = (("".join(cell),) for cell in (forms, glosses, categories))
    morphs = [Morph(*items) for items in zip_longest(forms, glosses, categories, fillvalue="")]
    morphemes, morpheme_pos = join_morphs(morphs, cut_inside=True)
    form = " ".join(text).strip()
    if not form:
        form = "".join(morpheme.form for morpheme in morphemes)
        form = _ZERO.sub("", form) or form
        if not form or text == () and is_punctuation(form) and not any(morpheme.gloss for morpheme in morphemes):
            return None
    if not any(others):
        return Word(form, morphemes, morpheme_pos)
    gloss, pos, lemma, tag, guesses = (filled(" ".join(cell).strip()) for cell in others)
    guessed = frozenset(tier for tier, name in GUESS_NAMES.items() if name in guesses.split(","))
    return Word(form, morphemes, morpheme_pos, gloss, pos, lemma, tag, guessed)


def _runs(cell: Cell) -> Cell:
    """With no morphemes above it, a cell is one word's whole line."""
    return (" ".join(map("".join, group_by_marks(" ".join(cell).split()))),) if cell else ()
