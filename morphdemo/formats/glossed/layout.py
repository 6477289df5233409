"""Words as the cells of a grid, and a grid as lines, in the manner of the file that they go into."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from morphdemo.core.morphemes import BOUNDARIES, Morpheme, gloss_line, morpheme_line
from morphdemo.formats.glossed.alignment import (
    Cell,
    is_punctuation,
)
from morphdemo.formats.glossed.lines import GUESS_NAMES, Column, Grid, items_of
from morphdemo.formats.glossed.morphs import MARKS, MISSING, Morph, edges, filled, join_morphs, spread
from morphdemo.formats.glossed.records import ALIGNED_ROLES, MORPHEME_ROLES, WORD_ROLES, Role, Word
from morphdemo.formats.glossed.sentences import PUNCTUATION

_MARK = re.compile(f"[{re.escape(BOUNDARIES)}]")


@dataclass(frozen=True)
class Style:
    """How a file writes its lines."""

    spread: bool = False  # `gato -s`, not `gato-s`
    measure: Callable[[str], int] | None = None  # what columns are padded by
    separator: str = " "
    filler: str = MISSING
    has_words: bool = True  # otherwise the morphemes are all that spells a word


def word_values(word: Word) -> dict[Role, str]:
    """What a word has on each tier that holds one item a word."""
    guesses = ",".join(name for tier, name in GUESS_NAMES.items() if tier in word.guessed)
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
