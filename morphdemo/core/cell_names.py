"""Finding a table's own name for a cell that someone has named a little differently."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from morphdemo.core.cells import meaning

# What goes without saying: `V;PRS;1;SG` is the active, affirmative indicative.
_UNSAID = frozenset({"FIN", "IND", "REAL", "ACT", "POS", "DECL"})
# What is left out unless the language contrasts it with something. Only a complete table can show that it does not.
_OFTEN_UNSAID = _UNSAID | {"PFV", "INDF", "NOM", "INFM"}
_ONE_CASE = {"LOC": "ESS", "PREP": "ESS", "ALL": "AT+ALL", "AT+ABL": "ABL"}


def _keys(cell: str) -> list[frozenset[str]]:
    """The cell's features, ever more loosely."""
    features = frozenset(meaning(cell))
    loosest = frozenset(_ONE_CASE.get(feature, feature) for feature in features - _OFTEN_UNSAID)
    return [features, features - _UNSAID, loosest]


class CellNames:
    """The cells of a language's tables.

    >>> names = CellNames(["V;IND;PRS;1;SG", "V;SBJV;PRS;1;SG", "N;ESS;SG"])
    >>> names.find("V;PRS;1;SG"), names.find("N;SG;PREP"), names.find("V;1;SG")
    ('V;IND;PRS;1;SG', 'N;ESS;SG', 'V;1;SG')
    """

    def __init__(self, cells: Iterable[str], complete: bool = True, synonyms: Mapping[str, str] | None = None) -> None:
        self._found = {cell: cell for cell in cells}
        self._by_key: list[dict[frozenset[str], list[str]]] = [defaultdict(list) for _ in range(2 + complete)]
        for cell in without_twins(self._found):
            for index, key in zip(self._by_key, _keys(cell), strict=False):
                index[key].append(cell)
        self._found = dict(synonyms or {}) | self._found

    def find(self, cell: str) -> str:
        """The one cell that means the same; failing that, the cell itself."""
        if cell not in self._found:
            matches = (index.get(key) for index, key in zip(self._by_key, _keys(cell), strict=False))
            nearest = next(filter(None, matches), [])
            self._found[cell] = nearest[0] if len(nearest) == 1 else cell
        return self._found[cell]


def without_twins(cells: Iterable[str]) -> list[str]:
    """Less each cell that a source table has named a second time, with a colon for a semicolon."""
    names = list(cells)
    well_named = {meaning(cell) for cell in names if ":" not in cell}
    return [cell for cell in names if ":" not in cell or meaning(cell) not in well_named]
