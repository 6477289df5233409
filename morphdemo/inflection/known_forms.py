"""The forms that people have given."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from morphdemo.core.casing import Casing
from morphdemo.core.cell_names import CellNames
from morphdemo.core.cells import Entry
from morphdemo.core.spelling import without_marks, word_key

Table = dict[str, list[Entry]]  # by cell


@lru_cache(maxsize=50_000)  # a project's forms are indexed again after each edit
def _key(lemma: str, casing: Casing, marks: str) -> str:
    return without_marks(word_key(casing.lower(lemma)), marks)


class KnownForms:
    """Given forms, found by their lemma however it is capitalised or marked. Later sources overrule earlier ones."""

    def __init__(self, casing: Casing, marks: str, names: CellNames, *sources: Iterable[Entry]) -> None:
        self.names = names
        self._casing = casing
        self._marks = marks
        self._lemmas: dict[str, dict[str, Table]] = defaultdict(lambda: defaultdict(dict))
        for source in sources:
            cells = defaultdict(list)
            for entry in dict.fromkeys(entry for entry in source if entry.form):
                cells[entry.lemma, entry.cell].append(entry)
            for (lemma, cell), entries in cells.items():
                name = cell if (lemma, names.find(cell)) in cells else names.find(cell)
                self._lemmas[self.key(lemma)][lemma][name] = entries

    def key(self, lemma: str) -> str:
        return _key(lemma, self._casing, self._marks)

    def entries(self) -> list[Entry]:
        tables = (table for spellings in self._lemmas.values() for table in spellings.values())
        return [entry for table in tables for entries in table.values() for entry in entries]

    def of(self, lemma: str) -> Table:
        """By the table's name for each cell. The entries keep the names that they were given under."""
        spellings = self._lemmas.get(self.key(lemma), {})
        return spellings.get(lemma) or next(iter(spellings.values()), {})
