"""Telling structured files from prose by their first lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from morphdemo.formats.backslash import MARKER
from morphdemo.formats.glossed.roles import named_role

HEAD_LINES = 50  # how many lines are enough to tell
_XML = re.compile(r"<(\?xml|!DOCTYPE|!--)|<[A-Za-z][\w:.-]*(\s+[\w:.-]+=[\"'][^\"']*[\"'])*\s*>\s*<", re.IGNORECASE)


class Structure(StrEnum):
    XML = "XML"
    BACKSLASH = "backslash text"
    TABLE = "a table"


def table_delimiter(lines: Sequence[str]) -> str | None:
    r"""What divides the cells, if these lines are a table. Prose has commas too, but a space after them.

    >>> table_delimiter(["text;gloss", "gatos;cat-PL"]), table_delimiter(["Yes, he said.", "No, she said."])
    (';', None)
    """
    scores = {}
    for delimiter in "\t;,":
        try:
            rows = [row for row in csv.reader((line + "\n" for line in lines), delimiter=delimiter) if any(row)]
        except csv.Error:
            continue
        full = [row for row in rows if sum(bool(cell.strip()) for cell in row) > 1]
        if not full:
            continue
        count = Counter(map(len, full)).most_common(1)[0][1]
        headed = any(sum(len(cell) < 30 and bool(named_role(cell)) for cell in row) > 1 for row in full[:5])
        unspaced = sum(not any(cell.startswith(" ") for cell in row[1:]) for row in full) > 0.9 * len(full)
        regular = len(full) > 1 and (len(full) if delimiter == "\t" else count) >= 0.7 * len(rows)
        if (unspaced or delimiter == "\t") and (regular or headed) or regular and headed:
            scores[delimiter] = (headed, count)
    return max(scores, key=scores.__getitem__, default=None)


def describe_structure(first_lines: Sequence[str]) -> Structure | None:
    r"""None for prose. CoNLL-U is a table too, so ask about that first.

    >>> describe_structure(["\\t gatos", "\\l cats"]).value, describe_structure(["<b>Bold</b> words."])
    ('backslash text', None)
    """
    lines = [line for line in first_lines[:HEAD_LINES] if line.strip()]
    if not lines:
        return None
    if _XML.match("\n".join(lines[:5]).lstrip("\ufeff \t")):
        return Structure.XML
    marked = [bool(MARKER.match(line)) for line in lines]
    if marked[0] or sum(marked) > len(lines) / 2:
        return Structure.BACKSLASH
    return Structure.TABLE if table_delimiter(lines) else None
