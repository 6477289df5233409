"""Arranging cells as a grammar would: sections by mood, blocks by tense, person or case against number."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from morphdemo.core.cells import DIMENSIONS, dimension, label, make_cell, meaning, part_of_speech, rank

Features = tuple[str, ...]
_SECTION = ("verb form", "voice", "mood", "degree")
_AGREEMENT = ("person", "clusivity", "case", "number", "gender", "animacy")


@dataclass
class Block:
    section: str
    title: str
    columns: list[str]
    rows: list[str]
    cells: list[list[str | None]]


def _dimension(feature: str) -> str:
    return (
        "person" if feature.startswith("BANTU") else "possessor" if feature.startswith("PSSB") else dimension(feature)
    )


def _axes(dimensions: set[str]) -> tuple[Features, Features]:
    """The dimensions that run down the side, and those that run along the top."""
    if "person" in dimensions:
        return ("person", "clusivity", "gender", "animacy"), ("polarity", "number")
    if "case" in dimensions and "gender" in dimensions:
        return ("case", "animacy"), ("number", "gender")
    if "case" in dimensions:
        return ("case", "animacy"), ("number", "definiteness")
    return ("possessor", "definiteness", "gender", "animacy"), ("polarity", "number")


def _pick(features: Features, dimensions: Sequence[str]) -> Features:
    return tuple(feature for name in dimensions for feature in features if _dimension(feature) == name)


def _order(features: Features) -> list[tuple[int, int, str]]:
    return [(rank(feature)[0], int(re.sub(r"\D", "", feature) or 0), feature) for feature in features]


def _section_order(features: Features) -> list[list[tuple[int, int, str]]]:
    """Finite before non-finite and active before passive, whether or not the tags spell the first of each."""
    marked = tuple(feature for feature in features if feature != "ACT")
    return [_order(_pick(marked, [name])) for name in _SECTION]


def _title(features: Features) -> str:
    return " ".join(map(label, features))


def arrange(cells: Iterable[str]) -> list[Block]:
    features = {cell: tuple(f for f in meaning(cell) if f != "FIN" and f != part_of_speech(cell)) for cell in cells}
    sections: dict[Features, list[str]] = defaultdict(list)
    for cell, some in features.items():
        sections[_pick(some, _SECTION)].append(cell)
    blocks = []
    for section in sorted(sections, key=_section_order):
        down, across = _axes({_dimension(feature) for cell in sections[section] for feature in features[cell]})
        grids: dict[Features, dict[tuple[Features, Features], str]] = defaultdict(dict)
        for cell in sorted(sections[section]):
            place = _pick(features[cell], down), _pick(features[cell], across)
            title = tuple(f for f in features[cell] if _dimension(f) not in (*_SECTION, *down, *across))
            if place in grids[title]:  # two spellings of one meaning
                title += (cell,)
            grids[title][place] = cell
        blocks += _blocks(_title(section), {title: grids[title] for title in sorted(grids, key=_order)})
    return blocks


def _blocks(section: str, grids: dict[Features, dict[tuple[Features, Features], str]]) -> list[Block]:
    # Blocks of one row are gathered into a single block, a row each.
    single = {title: grid for title, grid in grids.items() if not any(row for row, _ in grid)}
    gathered = {(title, column): cell for title, grid in single.items() for (_, column), cell in grid.items()}
    blocks = []
    for title, grid in [*(item for item in grids.items() if item[0] not in single), ((), gathered)]:
        rows, columns = (sorted({place[axis] for place in grid}, key=_order) for axis in (0, 1))
        if grid:
            cells = [[grid.get((row, column)) for column in columns] for row in rows]
            blocks.append(Block(section, _title(title), list(map(_title, columns)), list(map(_title, rows)), cells))
    return blocks


def in_order(cells: Iterable[str], lang: str = "") -> list[str]:
    return [cell for block in arrange(cells) for column in zip(*block.cells, strict=True) for cell in column if cell]


def frame_of(cell: str) -> Features:
    """A cell's features less those that it agrees in: its tense and mood, say."""
    return tuple(feature for feature in cell.split(";") if _dimension(feature) not in _AGREEMENT)


def with_gaps_filled(cells: Iterable[str]) -> list[str]:
    """A sample of cells, with each tense given the persons and numbers that its like were seen with."""
    seen = dict.fromkeys(cells)
    frames: dict[tuple[str, Features], set[Features]] = defaultdict(set)
    slots: dict[tuple[str, Features], set[Features]] = defaultdict(set)
    for cell in seen:
        slot = _pick(tuple(cell.split(";")), _AGREEMENT)
        kind = part_of_speech(cell), tuple(map(_dimension, slot))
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
