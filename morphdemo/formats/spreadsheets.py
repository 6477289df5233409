"""Spreadsheets in which users' text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from morphdemo import limits
from morphdemo.errors import UserError

_FORMULA = re.compile(r"'*[=+\-@\t\r].")
_XLSX_ROWS = 1_048_575

# pandas and openpyxl are imported where they are used: they would slow every command's start.


def read_xlsx(path: Path) -> list[list[str]]:
    """Every sheet's rows, one after another."""
    import pandas as pd

    try:
        with ZipFile(path) as archive:
            size = sum(item.file_size for item in archive.infolist()) // 2**20
        limits.check(size, 3 * limits.UPLOAD_MB, f"{path.name}, unpacked,", "MB")
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=object, keep_default_na=False, engine="openpyxl"
        )
    except (OSError, BadZipFile, KeyError, SyntaxError) as error:
        raise UserError(f"Cannot read {path.name} as an xlsx workbook: {error}.") from None
    rows = [row for sheet in sheets.values() for row in sheet.to_numpy().tolist()]
    # A spreadsheet turns the word `true` into a truth value.
    return [[str(value).lower() if isinstance(value, bool) else str(value) for value in row] for row in rows]


def guard(value: object) -> object:
    """CSV has no way to mark text, so what a spreadsheet would run gets a leading apostrophe."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguard(field: str) -> str:
    return field[1:] if field.startswith("'") and _FORMULA.match(field) else field


def write(path: Path, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write xlsx or CSV, as the file's name says."""
    if path.suffix == ".xlsx":
        _write_xlsx(path, chain([heading], rows))
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read UTF-8
            csv.writer(file).writerows(map(guard, row) for row in chain([heading], rows))


def _write_xlsx(path: Path, rows: Iterable[Sequence[object]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        clean: str = ILLEGAL_CHARACTERS_RE.sub("", value)
        if not clean.startswith(("=", "#")):  # openpyxl takes these for formulas and error codes
            return clean or None
        text = WriteOnlyCell(sheet, clean)
        text.data_type = "s"
        return text

    for number, row in enumerate(rows):
        limits.check(number, _XLSX_ROWS, "The xlsx sheet", "rows or more")
        sheet.append(list(map(cell, row)))
    book.save(path)
