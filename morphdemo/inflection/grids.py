"""One grid of a printed paradigm: its rows and columns, and the cells that run across several of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise, product
from typing import NamedTuple

from morphdemo.core.cell_labels import Reading, Term, name_of

# A row's or a column's values, one item for each of its dimensions; empty where the cell is silent on it.
Key = tuple[frozenset[Term], ...]

# A form that is silent on one of these serves for all of its values: the Russian plural has no gender.
_SHARED = {"number", "gender", "animacy", "clusivity", "register"}
_AFTER_ALL = [Term((10**6,), "", "")]


class Box(NamedTuple):
    """A heading or a cell, and the part of the printed grid that it covers."""

    row: int
    column: int
    height: int
    width: int
    heading: str | None = None
    cell: str | None = None


@dataclass
class Block:
    """A cell that runs across several rows or columns is repeated in each of them."""

    section: str
    title: str
    column_names: list[tuple[str, ...]]  # from the top down, such as ("singular", "feminine")
    rows: list[str]
    cells: list[list[str | None]]

    @property
    def columns(self) -> list[str]:
        return [" ".join(names) for names in self.column_names]

    @property
    def heading_rows(self) -> int:
        return min(2, max(map(len, self.column_names)))

    @property
    def gaps(self) -> int:
        return sum(cell is None for row in self.cells for cell in row)

    @property
    def spans(self) -> tuple[int, int]:
        """How many places are filled by running a cell on downwards, and how many by running one on sideways."""
        down = sum(
            a is not None and a == b for above, below in pairwise(self.cells) for a, b in zip(above, below, strict=True)
        )
        across = sum(a is not None and a == b for row in self.cells for a, b in pairwise(row))
        return down, across

    def _column_headings(self) -> Iterator[Box]:
        column = 1
        for top, group in groupby(self.column_names, lambda names: names[:1]):
            lower = [" ".join(names[1:]) for names in group]
            split = any(lower)
            yield Box(0, column, 1 if split else self.heading_rows, len(lower), "".join(top))
            yield from (Box(1, column + i, 1, 1, name) for i, name in enumerate(lower) if split)
            column += len(lower)

    def boxes(self) -> list[Box]:
        """The grid as every medium prints it, row by row. The first column holds the rows' names."""
        top = self.heading_rows
        boxes = [Box(0, 0, top, 1, ""), *self._column_headings()] if top else []
        drawn = set()
        for i, (name, row) in enumerate(zip(self.rows, self.cells, strict=True)):
            boxes.append(Box(top + i, 0, 1, 1, name))
            for j, cell in enumerate(row):
                if cell is None:
                    boxes.append(Box(top + i, 1 + j, 1, 1))
                elif cell not in drawn:
                    drawn.add(cell)
                    height = sum(other[j] == cell for other in self.cells[i:])
                    boxes.append(Box(top + i, 1 + j, height, row.count(cell), cell=cell))
        return sorted(boxes, key=lambda box: (box.row, box.column))


@lru_cache(maxsize=100_000)
def _covers(general: Key, specific: Key) -> bool:
    return general == specific or all(
        (bool(theirs) and theirs <= ours) if ours else (not theirs or min(theirs).dimension in _SHARED)
        for ours, theirs in zip(general, specific, strict=True)
    )


def _breadth(key: Key) -> int:
    return sum(len(values) or 10 for values in key)


def _finest(keys: set[Key]) -> set[Key]:
    """The keys that need a row or column of their own: not those that several finer ones divide among them."""
    broad = {key for key in keys if any(other != key and _covers(key, other) for other in keys)}
    singly = [product(*([frozenset([term]) for term in values] or [values] for values in key)) for key in broad]
    keys = keys.union(*singly)
    return keys - {key for key in broad if sum(other != key and _covers(key, other) for other in keys) > 1}


def _is_remainder(key: Key, among: set[Key]) -> bool:
    """Whether a key stands for the genders that have no place of their own, as in the Polish plural."""
    refined = {
        min(theirs).dimension
        for other in among
        if _covers(key, other)
        for ours, theirs in zip(key, other, strict=True)
        if theirs and not ours
    }
    return "gender" in refined


def _order(key: Key, among: set[Key]) -> list[list[Term]]:
    silent = _AFTER_ALL if _is_remainder(key, among) else []
    return [sorted(values) or silent for values in key]


def _names(key: Key, among: set[Key]) -> tuple[str, ...]:
    names = [name_of(values) for values in key if values]
    return (*names, "other genders") if _is_remainder(key, among) else tuple(names)


def _place(
    places: dict[str, tuple[Key, Key]], rows: Sequence[Key], columns: Sequence[Key]
) -> tuple[list[list[str | None]], str | None]:
    """Each cell in the largest free rectangle that it fits, the most exact first; and a cell that found none."""
    grid: list[list[str | None]] = [[None] * len(columns) for _ in rows]
    for cell in sorted(places, key=lambda cell: sum(map(_breadth, places[cell]))):
        down = [i for i, key in enumerate(rows) if _covers(places[cell][0], key)]
        across = [j for j, key in enumerate(columns) if _covers(places[cell][1], key)]
        free = [(i, j) for i in down for j in across if grid[i][j] is None]
        if not free:
            return grid, cell
        row, left = free[0]
        right = left + 1
        while (row, right) in free:
            right += 1
        while all((row, j) in free for j in range(left, right)):
            grid[row][left:right] = [cell] * (right - left)
            row += 1
    return grid, None


def make_block(title: str, readings: dict[str, Reading], down: Sequence[str], across: Sequence[str]) -> Block:
    """`readings` must differ from each other in the dimensions that run down and across."""

    def key(values: Reading, dimensions: Sequence[str]) -> Key:
        return tuple(values.get(name, frozenset()) for name in dimensions)

    places = {cell: (key(values, down), key(values, across)) for cell, values in readings.items()}
    row_keys = _finest({row for row, _ in places.values()})
    column_keys = _finest({column for _, column in places.values()})
    while True:
        rows = sorted(row_keys, key=lambda row: _order(row, row_keys))
        columns = sorted(column_keys, key=lambda column: _order(column, column_keys))
        grid, unplaced = _place(places, rows, columns)
        if unplaced is None:
            break
        row, column = places[unplaced]
        if column not in column_keys:  # only a broader cell could take a cell's own place, and those come later
            column_keys.add(column)
        else:
            row_keys.add(row)
    used_rows = [i for i, row in enumerate(grid) if any(row)]
    used_columns = [j for j in range(len(columns)) if any(row[j] for row in grid)]
    return Block(
        section="",
        title=title,
        column_names=[_names(columns[j], column_keys) for j in used_columns],
        rows=[" ".join(_names(rows[i], row_keys)) for i in used_rows],
        cells=[[grid[i][j] for j in used_columns] for i in used_rows],
    )
