"""A bundle of interlinear lines as a grid: a row for each tier, and a column for each word."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, repeat, zip_longest

from morphdemo.core.morphemes import BOUNDARIES, Morpheme, gloss_line, morpheme_line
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
from morphdemo.formats.glossed.morphs import MARKS, MISSING, Morph, edges, filled, join_morphs, spread
from morphdemo.formats.glossed.records import ALIGNED_ROLES, MORPHEME_ROLES, WORD_ROLES, Role, Word
from morphdemo.formats.glossed.sentences import CACHED_WORDS, PUNCTUATION

_MARK = re.compile(f"[{re.escape(BOUNDARIES)}]")
_AFFIX_APART = re.compile(r"[-=~](?:(?!\S)|(?<!\S.))")
_ZERO = re.compile("[Ø∅]")  # a morpheme that is not pronounced
_GUESS_NAMES = {tier: tier.name.lower() for tier in Tier}
TIERS = {Role.GLOSSES: Tier.GLOSSES, Role.WORD_GLOSS: Tier.WORD_GLOSS, Role.LEMMA: Tier.LEMMA, Role.TAG: Tier.TAG}
Column = dict[str, Cell]  # by role, or by the name of a tier that only keeps its place


@dataclass(frozen=True)
class Style:
    """How a file writes its lines."""

    spread: bool = False  # `gato -s`, not `gato-s`
    measure: Callable[[str], int] | None = None  # what columns are padded by
    separator: str = " "
    filler: str = MISSING
    has_words: bool = True  # otherwise the morphemes are all that spells a word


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
    guessed = frozenset(tier for tier, name in _GUESS_NAMES.items() if name in guesses.split(","))
    return Word(form, morphemes, morpheme_pos, gloss, pos, lemma, tag, guessed)


def _runs(cell: Cell) -> Cell:
    """With no morphemes above it, a cell is one word's whole line."""
    return (" ".join(map("".join, group_by_marks(" ".join(cell).split()))),) if cell else ()


def word_values(word: Word) -> dict[Role, str]:
    """What a word has on each tier that holds one item a word."""
    guesses = ",".join(name for tier, name in _GUESS_NAMES.items() if tier in word.guessed)
    return dict(zip(WORD_ROLES, (word.gloss, word.pos, word.lemma, word.tag, guesses), strict=True))


def _compact(word: Word, filler: str) -> Morph:
    """`gato-s`, `cat-PL`. A mark inside a form or a gloss becomes a full stop if it would be misread."""
    morphemes = word.morphemes
    if join_morphs([Morph(morpheme_line(morphemes), gloss_line(morphemes))], cut_inside=True)[0] != morphemes:
        morphemes = tuple(Morpheme(_MARK.sub(".", form), _MARK.sub(".", gloss), at) for form, gloss, at in morphemes)
    labels = zip(morphemes, word.morpheme_pos, strict=False)
    glosses = [morpheme._replace(gloss=morpheme.gloss or filler) for morpheme in morphemes]
    return Morph(
        morpheme_line(morphemes),
        gloss_line(morphemes) and gloss_line(glosses),
        "".join(morpheme.boundary + (label or filler) for morpheme, label in labels),
    )


def _morpheme_cells(word: Word, style: Style) -> list[Cell]:
    has_forms = any(morpheme.form for morpheme in word.morphemes)
    if style.spread and has_forms and not any(morpheme.boundary == "<" for morpheme in word.morphemes):
        morphs = spread(word.morphemes, word.morpheme_pos, style.filler)
    else:
        morphs = [_compact(word, style.filler)]
    cells = zip(*morphs, strict=True)
    return [cell if any(filled(item.strip(MARKS) or item) for item in cell) else () for cell in cells]


def _under_written(forms: Cell, word: Word, filler: str) -> list[Cell]:
    """New glosses under morphemes that stay as they are written, which shows better than we can which is the stem."""
    marks = list(map(edges, forms))

    def marked(items: Sequence[str]) -> Cell:
        pairs = zip(marks, (item or filler for item in items), strict=True)
        return tuple(item and before + item + after for (before, _, after), item in pairs) if any(items) else ()

    return [forms, marked([morpheme.gloss for morpheme in word.morphemes]), marked(word.morpheme_pos)]


def column_of(word: Word, style: Style, old: Word | None = None, old_column: Column | None = None) -> Column:
    """The reverse of `word_of`. What did not change since `old` stays as `old_column` has it."""
    column = dict(old_column or {})
    old = old or Word("")
    changed: Column = {}
    if word.form != old.form:
        changed[Role.WORDS] = (word.form,)
    if (word.morphemes, word.morpheme_pos) != (old.morphemes, old.morpheme_pos):
        changed |= zip(MORPHEME_ROLES, _morpheme_cells(word, style), strict=True)
        was = column.get(Role.MORPHEMES, ())
        if len(was) == len(word.morphemes) > 1 and morpheme_line(word.morphemes) == morpheme_line(old.morphemes):
            changed |= zip(MORPHEME_ROLES, _under_written(was, word, style.filler), strict=True)
        elif len(was) == len(changed[Role.MORPHEMES]) == 1:  # `=ra` and `gato-s,` keep what stands around them
            before, _, after = edges(was[0], MARKS + PUNCTUATION)
            changed[Role.MORPHEMES] = (before + edges(changed[Role.MORPHEMES][0], MARKS + PUNCTUATION)[1] + after,)
        if len(was) != len(changed[Role.MORPHEMES]):  # other tiers' items for each morpheme have lost their places
            column = {name: cell for name, cell in column.items() if len(cell) < 2 or name in ALIGNED_ROLES}
    old_values = word_values(old)
    for role, value in word_values(word).items():
        if value != old_values[role]:
            changed[role] = (value,) if value else ()
    column |= {role: tuple(_unspaced(item, role, style) for item in cell) for role, cell in changed.items()}
    if not style.has_words and not column.get(Role.MORPHEMES):
        column[Role.MORPHEMES] = (_unspaced(word.form, Role.WORDS, style),)
    return column


def _unspaced(item: str, role: str, style: Style) -> str:
    """Only columns or a separator of its own tell a space inside an item from one between items."""
    if style.separator != " ":
        return item
    if role in (Role.WORDS, Role.MORPHEMES):
        return item.replace(" ", "_")
    return item if style.measure else re.sub("(?<=[,;]) ", "", item).replace(" ", ".")


def lay_out(columns: Sequence[Column], tiers: Sequence[str], style: Style) -> dict[str, str]:
    """A line for each tier; empty where no word has anything on it.

    >>> columns = [{"words": ("gatos",), "morphemes": ("gato", "-s")}, {"words": ("y",)}]
    >>> lay_out(columns, ["words", "morphemes"], Style(measure=len))
    {'words': 'gatos   y', 'morphemes': 'gato -s ***'}
    """
    used = [tier for tier in tiers if any(any(column.get(tier, ())) for column in columns)]
    lines: dict[str, list[str]] = {tier: [] for tier in tiers}
    for column in columns:
        cells = {tier: _with_fillers(column, tier, style.filler) for tier in used}
        texts = _padded(cells, style.measure) if style.measure else {t: style.separator.join(cells[t]) for t in used}
        for tier, text in texts.items():
            if text:
                lines[tier].append(text)
    return {tier: style.separator.join(texts).rstrip(" ") for tier, texts in lines.items()}


def _with_fillers(column: Column, tier: str, filler: str) -> Cell:
    cell = column.get(tier, ())
    if tier == Role.WORDS:
        return cell
    if tier in MORPHEME_ROLES and not any(cell):
        if not column.get(Role.MORPHEMES) and not column.get(Role.GLOSSES) and _is_punctuation(column):
            return column[Role.WORDS]
        return tuple(before + filler + after for before, _, after in map(edges, column.get(Role.MORPHEMES) or [""]))
    return tuple(item or filler for item in cell or [""])


def _is_punctuation(column: Column) -> bool:
    return bool(column.get(Role.WORDS)) and is_punctuation(column[Role.WORDS][0])


def _padded(cells: Column, measure: Callable[[str], int]) -> dict[str, str]:
    def pad(text: str, width: int) -> str:
        return text + " " * (width - measure(text))

    count = len(cells.get(Role.MORPHEMES, ()))
    by_morpheme = [tier for tier, cell in cells.items() if len(cell) == count and tier != Role.WORDS]
    widths = [max(map(measure, items)) for items in zip(*(cells[tier] for tier in by_morpheme), strict=True)]
    texts = {tier: " ".join(map(pad, cell, widths) if tier in by_morpheme else cell) for tier, cell in cells.items()}
    width = max(map(measure, texts.values()), default=0)
    return {tier: pad(text, width) for tier, text in texts.items()}


def revised_columns(grid: Grid, pairs: Iterable[tuple[int | None, Word, Word]], style: Style) -> list[Column]:
    """A grid's columns with its words revised. `pairs` has places among the grid's words, as `Revision.pairs` does."""
    old_columns = grid.columns()
    places = [place for place, word in enumerate(grid.words()) if word]
    wordless = sorted(set(range(len(old_columns))) - set(places), reverse=True)
    columns = []
    for origin, old, word in pairs:
        while origin is not None and wordless and wordless[-1] < places[origin]:
            columns.append(old_columns[wordless.pop()])
        if origin is not None and grid.doubted:  # the doubt is ours, and not yet in the file
            old = old._replace(guessed=old.guessed - grid.doubted)
        columns.append(column_of(word, style, old, None if origin is None else old_columns[places[origin]]))
    return columns + [old_columns[place] for place in reversed(wordless)]


def is_spread(lines: Iterable[str], separator: str = " ") -> bool | None:
    """Whether morpheme lines write each affix as an item of its own; None if they have no affixes."""
    items = [item for line in lines for item in items_of(line, separator) if item.strip(MARKS)]
    apart = sum(item[0] in MARKS or item[-1] in MARKS for item in items)
    joined = sum(bool(_MARK.search(item.strip(MARKS))) for item in items)
    return apart > joined if apart or joined else None
