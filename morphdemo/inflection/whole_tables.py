"""From tables as lexicons list them to tables as a school grammar prints them.

A lexicon's table may lack cells for a reason (a perfective has no present, `scissors` no singular) or by accident (no
one entered the imperative). Gaps of the first sort are whole categories, of few kinds; the rest are filled.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from morphdemo.core.cells import OTHER, by_dimension, meaning, part_of_speech
from morphdemo.inflection.shapes import Shape

Category = tuple[str, ...]
_USUAL = 0.15  # how often a cell must be attested, beside the commonest, to belong in every table
_USUAL_IF_TRUSTED = 0.04
_SELDOM_TOGETHER = 0.1  # as a share of the rarer cell's tables
# The values that a lemma may lack altogether.
_MAY_BE_LACKING = {
    "N": {"SG", "PL"},
    "ADJ": {"CMPR", "SPRL"},
    "V": {"PRS", "FUT", "ACT", "PASS", "DEF", "PFV", "IPFV"},
}
_ALWAYS_THERE = ({"V.PTCP"}, {"V.PTCP", "PST"}, {"V.PTCP", "PST", "ACT"}, {"NFIN"})


def _categories(cell: str) -> set[Category]:
    """The parts of a table that the cell belongs to, of those that a lemma may lack."""
    pos = part_of_speech(cell)
    values = by_dimension(cell)
    if values.get("verb form", {"FIN"}) != {"FIN"}:
        kind = {value for name in ("verb form", "voice", "tense", "aspect") for value in values.get(name, ())}
        return set() if kind in _ALWAYS_THERE else {tuple(sorted(kind))}
    lacking = _MAY_BE_LACKING.get(pos, set()).intersection(meaning(cell))
    if pos == "ADJ":  # such as the Russian short forms
        lacking |= values.get(OTHER, set())
    return {(value,) for value in lacking}


def _overlap(cell: str, other: str) -> bool:
    """Whether one could be a finer name for the other, as `ACC;ANIM;SG` for `ACC;SG`."""
    smaller, larger = sorted((by_dimension(cell), by_dimension(other)), key=len)
    return all(values & larger.get(name, frozenset()) for name, values in smaller.items())


def _usual_cells(tables: Iterable[Shape], least: float) -> list[str]:
    """Commonest first."""
    counts = Counter(cell for table in tables for cell in sorted(table))
    most = max(counts.values(), default=0)
    return [cell for cell, count in counts.most_common() if count >= least * most]


class Grammar:
    """The cells of one part of speech. `common` and `others` are lemmas' attested cells; `common` is trusted more."""

    def __init__(self, common: Sequence[Shape], others: Sequence[Shape]) -> None:
        self._tables_with: dict[str, set[int]] = defaultdict(set)
        for number, table in enumerate([*common, *others]):
            for cell in table:
                self._tables_with[cell].add(number)
        trusted = _usual_cells(common, _USUAL_IF_TRUSTED)
        extra = [cell for cell in _usual_cells(others, _USUAL) if not self._rivals(cell, trusted)]
        spellings: dict[tuple[str, ...], str] = {}
        for cell in trusted + extra:
            spellings.setdefault(meaning(cell), cell)
        self.cells = frozenset(spellings.values())
        self._rivals_of = {cell: self._rivals(cell, self.cells) for cell in self.cells}
        self._categories = {cell: _categories(cell) for cell in self._tables_with}

    def _rivals(self, cell: str, cells: Collection[str]) -> set[str]:
        """The cells that stand in this one's place in other lemmas' tables."""

        def apart(other: str) -> bool:
            tables = self._tables_with[cell], self._tables_with[other]
            return len(tables[0] & tables[1]) < _SELDOM_TOGETHER * min(map(len, tables))

        return {other for other in cells if other != cell and apart(other) and _overlap(cell, other)}

    def completed(self, table: Shape, listed: Shape) -> Shape:
        """A table with its accidental gaps filled. `listed` has all the cells that its lexicon ever gives."""
        present = {category for cell in table for category in self._categories[cell]}
        lacking = {category for cell in listed for category in self._categories[cell]} - present
        cells = set(table & self.cells)
        for cell in sorted(self.cells - cells, key=lambda cell: (-len(self._tables_with[cell]), cell)):
            if not self._categories[cell] & lacking and not self._rivals_of[cell] & cells:
                cells.add(cell)
        return frozenset(cells) or self.cells

    def narrower(self, table: Shape, listed: Shape) -> list[Shape]:
        """The table without each category that its lexicon never gives, and so cannot show a lemma to lack."""
        shown = {category for cell in listed for category in self._categories[cell]}
        unshown = {category for cell in table for category in self._categories[cell]} - shown
        return [
            frozenset(cell for cell in table if lacking not in self._categories[cell]) for lacking in sorted(unshown)
        ]

    def complete_all(self, tables: Mapping[str, Shape]) -> dict[str, Shape]:
        """The tables of one lexicon, by lemma."""
        listed = frozenset().union(*tables.values())
        completed = {table: self.completed(table, listed) for table in set(tables.values())}
        return {lemma: completed[table] for lemma, table in tables.items()}
