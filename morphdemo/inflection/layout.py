"""Arranging cells as a grammar would: sections by mood, blocks by tense, person or case against number."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from morphdemo.core.cell_labels import Reading, Term, in_print_order, name_of, reading
from morphdemo.core.cells import DIMENSIONS, OTHER, dimension, make_cell, part_of_speech
from morphdemo.inflection.grids import Block, make_block

Features = tuple[str, ...]
Readings = dict[str, Reading]  # by cell


class Axes(NamedTuple):
    """The dimensions that run down the side, and those along the top. Any others go into the title."""

    down: Features
    across: Features


_SECTION = ("verb form", "voice", "mood", "degree")
_AGREEMENT = ("person", "clusivity", "case", "number", "gender", "animacy")
_SUBJECT = ("number", "person", "clusivity", "register", "gender", "animacy", "class")
# The customary layouts, best first. One is tried if the cells have its first dimension down.
_AXES = (
    Axes(("person", "clusivity", "register", "class"), ("number", "gender", "animacy")),
    Axes(("person", "clusivity", "register", "gender", "animacy", "class"), ("number",)),
    Axes(("ergative", "subject"), ("absolutive", "object", "number")),
    Axes(("subject",), ("object", "number")),
    Axes(("indirect object",), ("absolutive",)),
    Axes(("absolutive",), ()),
    Axes(("case", "animacy"), ("number", "gender", "definiteness")),
    Axes(("case", "animacy"), ("number", "gender")),
    Axes(("case",), ("number", "gender", "animacy")),
    Axes(("case", "definiteness", "animacy"), ("number", "gender")),
    Axes(("possessor",), ("number", "gender", "definiteness")),
    Axes(("class",), ("number",)),
    Axes(("definiteness", "deixis", "animacy"), ("number", "gender")),
    Axes(("gender", "animacy"), ("number",)),
    Axes((), ("number", "gender", "animacy")),
)
_ON_AXES = {name for axes in _AXES for name in (*axes.down, *axes.across)}
_WIDEST = 6  # columns that fit a page
_FEW_FORMS = 3  # too few for a section of their own
# What spoils a layout, counted in empty cells.
_BLOCK_COST = 2.0
_COLUMN_COST = 3.0
_SPAN_DOWN_COST = 0.4
_SPAN_ACROSS_COST = 0.05
_UNUSUAL_COST = 0.2
_LIST_COST = 0.35  # for each cell, of one column in place of a grid


def _only(values: Reading, dimensions: Collection[str]) -> Reading:
    return {name: terms for name, terms in values.items() if name in dimensions}


def _title(values: Reading) -> str:
    return " ".join(map(name_of, in_print_order(values)))


def _order(values: Reading) -> list[list[Term]]:
    return [sorted(terms) for terms in in_print_order(values)]


def _groups(readings: Readings, dimensions: Collection[str]) -> list[tuple[Reading, Readings]]:
    """The cells that agree in some dimensions, with their values there."""
    groups: dict[frozenset[tuple[str, frozenset[Term]]], Readings] = defaultdict(dict)
    for cell, values in readings.items():
        groups[frozenset(_only(values, dimensions).items())][cell] = values
    return sorted(((dict(shared), group) for shared, group in groups.items()), key=lambda item: _order(item[0]))


def _dimensions(readings: Readings) -> set[str]:
    return {name for values in readings.values() for name in values}


def _blocks_on(readings: Readings, axes: Axes) -> list[Block]:
    in_title = _dimensions(readings) - {*axes.down, *axes.across, *_SECTION}
    blocks = []
    for shared, group in _groups(readings, in_title):
        # A cell with no person, such as an impersonal, would make a ragged row among those that have one.
        lone = {cell: values for cell, values in group.items() if values.keys().isdisjoint(axes.down + axes.across)}
        placed = {cell: values for cell, values in group.items() if cell not in lone}
        blocks += [make_block(_title(shared), part, axes.down, axes.across) for part in (placed, lone) if part]
    return blocks


def _cost(block: Block) -> float:
    down, across = block.spans
    too_wide = max(0, len(block.columns) - _WIDEST)
    return _BLOCK_COST + block.gaps + _SPAN_DOWN_COST * down + _SPAN_ACROSS_COST * across + _COLUMN_COST * too_wide


def _best_blocks(readings: Readings) -> list[Block]:
    """One tense, say, in whichever layout leaves the fewest holes."""
    present = _dimensions(readings)
    tried = [axes for axes in _AXES if not axes.down or axes.down[0] in present]
    if "object" in present and "person" in present:
        tried.insert(0, Axes(_SUBJECT, ("object",)))
    layouts = [_blocks_on(readings, axes) for axes in tried]
    costs = [sum(map(_cost, blocks)) + _UNUSUAL_COST * place for place, blocks in enumerate(layouts)]
    if min(costs) > _BLOCK_COST + _LIST_COST * len(readings) + _UNUSUAL_COST * len(tried):
        layouts.append(_blocks_on(readings, Axes(("possessor", "definiteness", "case", *_SUBJECT), ())))
        costs.append(sum(map(_cost, layouts[-1])) + _LIST_COST * len(readings) + _UNUSUAL_COST * len(tried))
    return [_as_lone_form(block) for block in layouts[costs.index(min(costs))]]


def _as_lone_form(block: Block) -> Block:
    """One cell is no grid: all that there is to say of it goes into its title."""
    if len(block.rows) * len(block.columns) > 1:
        return block
    return Block(
        block.section, " ".join(f"{block.title} {block.rows[0]} {block.columns[0]}".split()), [()], [""], block.cells
    )


def _gather_rows(blocks: Sequence[Block]) -> list[Block]:
    """Blocks of one unnamed row become the rows of one block, where their columns are the same."""
    gathered: dict[tuple[Features, ...], Block] = {}
    kept = []
    for block in blocks:
        columns = tuple(block.column_names)
        if block.rows != [""]:
            kept.append(block)
        elif columns in gathered:
            gathered[columns].rows.append(block.title)
            gathered[columns].cells += block.cells
        else:
            gathered[columns] = replace(block, title="", rows=[block.title], cells=list(block.cells))
            kept.append(gathered[columns])
    for columns, block in gathered.items():
        if len(block.rows) == 1 and len(columns) > 1:  # with nothing to join it, it is titled like its neighbours
            block.title = block.rows[0]
            block.rows = [""]
    return kept


def _gather_columns(blocks: Sequence[Block]) -> list[Block]:
    """Neighbouring blocks of one unnamed column become the columns of one block, where their rows are the same."""
    kept: list[Block] = []
    open_block = None
    for block in blocks:
        if block.column_names != [()] or not block.title:
            kept.append(block)
            open_block = None
        elif open_block and open_block.rows == block.rows and len(open_block.columns) < _WIDEST:
            open_block.column_names.append((block.title,))
            open_block.cells = [left + right for left, right in zip(open_block.cells, block.cells, strict=True)]
        else:
            open_block = replace(block, title="", column_names=[(block.title,)])
            kept.append(open_block)
    return kept


def _section_order(values: Reading) -> list[list[Term]]:
    """Finite before non-finite and active before passive, whether or not the tags spell the first of each."""
    return [sorted(term for term in values.get(name, ()) if term.name != "active") for name in _SECTION]


def _distinct_readings(cells: Iterable[str], lang: str) -> Readings:
    readings: Readings = {}
    seen = set()
    for cell in sorted(cells):
        values = reading(cell, lang)
        if frozenset(values.items()) in seen:  # two spellings of one meaning
            values = values | {OTHER: values.get(OTHER, frozenset()) | {Term((), f"({cell})", OTHER)}}
        seen.add(frozenset(values.items()))
        readings[cell] = values
    return readings


def _section_name(values: Reading) -> str:
    return " ".join(name_of(values[name]) for name in ("degree", "voice", "mood", "verb form") if name in values)


@lru_cache(maxsize=500)  # most lemmas of a language have one of a few tables
def _arrange(cells: frozenset[str], lang: str) -> list[Block]:
    sections = sorted(_groups(_distinct_readings(cells, lang), _SECTION), key=lambda item: _section_order(item[0]))
    has_degrees = any("degree" in shared for shared, _ in sections)
    finite: list[Block] = []
    non_finite: list[Block] = []
    lone_finite: list[Block] = []  # single forms need no section each
    lone_non_finite: list[Block] = []
    for shared, readings in sections:
        name = _section_name(shared) or ("positive" if has_degrees else "")
        tenses = _groups(readings, _dimensions(readings) - _ON_AXES)
        blocks = [replace(block, section=name) for _, tense in tenses for block in _best_blocks(tense)]
        if len(blocks) <= _FEW_FORMS and all(block.rows == [""] and block.column_names == [()] for block in blocks):
            lone = lone_non_finite if "verb form" in shared else lone_finite
            lone += [replace(block, title=f"{block.title} {name}".strip()) for block in blocks]
        else:
            (non_finite if "verb form" in shared else finite).extend(_gather_columns(_gather_rows(blocks)))
    return [
        *finite,
        *(replace(block, section="other forms" if finite else "") for block in _gather_rows(lone_finite)),
        *non_finite,
        *(replace(block, section="non-finite forms") for block in _gather_rows(lone_non_finite)),
    ]


def arrange(cells: Iterable[str], lang: str = "") -> list[Block]:
    """The cells of one part of speech. `lang` decides what some of them are called."""
    return _arrange(frozenset(cells), lang)


def in_order(cells: Iterable[str], lang: str = "") -> list[str]:
    """Block by block and column by column, as a paradigm is recited."""
    columns = (column for block in arrange(cells, lang) for column in zip(*block.cells, strict=True))
    return list(dict.fromkeys(cell for column in columns for cell in column if cell))


def _agreement_dimension(feature: str) -> str:
    return "person" if feature.startswith("BANTU") else dimension(feature)


def _pick(features: Features, dimensions: Sequence[str]) -> Features:
    return tuple(feature for name in dimensions for feature in features if _agreement_dimension(feature) == name)


def frame_of(cell: str) -> Features:
    """A cell's features less those that it agrees in: its tense and mood, say."""
    return tuple(feature for feature in cell.split(";") if _agreement_dimension(feature) not in _AGREEMENT)


def with_gaps_filled(cells: Iterable[str]) -> list[str]:
    """A sample of cells, with each tense given the persons and numbers that its like were seen with."""
    seen = dict.fromkeys(cells)
    frames: dict[tuple[str, Features], set[Features]] = defaultdict(set)
    slots: dict[tuple[str, Features], set[Features]] = defaultdict(set)
    for cell in seen:
        slot = _pick(tuple(cell.split(";")), _AGREEMENT)
        kind = part_of_speech(cell), tuple(map(_agreement_dimension, slot))
        frames[kind].add(frame_of(cell))
        # Animacy splits only a few cells, so it says nothing about the others.
        slots[kind].update([] if "animacy" in kind[1] else [slot])
    for kind in frames:
        for frame, slot in product(sorted(frames[kind]), sorted(slots[kind])):
            cell = make_cell(";".join(frame + slot))
            refined = any(make_cell(f"{cell};{value}") in seen for value in DIMENSIONS["animacy"])
            if not refined and not ("IMP" in frame and "2" not in slot):  # imperatives seldom have every person
                seen[cell] = None
    return list(seen)
