"""Which cells to ask a speaker for next."""

from collections import Counter
from collections.abc import Iterable, Sequence

from morphdemo.core.cells import Entry
from morphdemo.inflection.inflector import Paradigm

_LEAST_DOUBT = 0.05  # even a sure guess is worth checking at last


def next_questions(tables: Sequence[Paradigm], known: Iterable[Entry], most: int) -> list[tuple[Paradigm, str]]:
    """Doubtful cells of kinds that the project has seldom seen, spread over the lemmas; in the tables' order."""
    cells_seen = Counter(entry.cell for entry in known)
    lemmas_asked = Counter[int]()
    doubts = {
        (number, cell): 1 + _LEAST_DOUBT - filled.confidence
        for number, table in enumerate(tables)
        for cell, filled in table.cells.items()
        if not filled.given
    }

    def worth(question: tuple[int, str]) -> float:
        number, cell = question
        return doubts[question] / (1 + cells_seen[cell]) / (1 + lemmas_asked[number] / 4)

    chosen: set[tuple[int, str]] = set()
    while doubts and len(chosen) < most:
        number, cell = question = max(doubts, key=worth)
        chosen.add(question)
        del doubts[question]
        cells_seen[cell] += 1
        lemmas_asked[number] += 1
    return [(table, cell) for number, table in enumerate(tables) for cell in table.cells if (number, cell) in chosen]
