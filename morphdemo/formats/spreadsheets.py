"""Spreadsheets in which users' text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.formats.files import read_text, split_lines

_FORMULA = re.compile(r"'*[=+\-@\t\r].")
_DAMAGED = re.compile(r"#(NAME\?|N/A|DIV/0!|[A-Z]+!)|Err:\d+|\d{4}-\d\d-\d\d 00:00:00")
_QUOTED = re.compile(r'"([^"]|"")*"')
_SMALL_WORKBOOK_MB = 10  # unpacked; a larger one is streamed, which does not show what is merged
_SAMPLE = 200  # lines that decide the delimiter

# openpyxl is imported where it is used: it would slow every command's start.


class Row(NamedTuple):
    number: int
    fields: list[str]

    def field(self, column: int) -> str:
        return self.fields[column] if column < len(self.fields) else ""


class Sheet(NamedTuple):
    """The rows that are not empty, with stray spaces and any empty columns on the left removed."""

    source: str  # what messages call it
    rows: list[Row]
    name: str = ""  # on its tab, in a workbook

    def fault(self, row: Row, cause: object) -> UserError:
        return UserError(f"{self.source}, {'row' if self.name else 'line'} {row.number}: {cause}")


def _sheet(source: str, numbered: Iterable[tuple[int, list[str]]], name: str = "") -> Sheet:
    rows = [Row(n, fields) for n, row in numbered if any(fields := [" ".join(field.split()) for field in row])]
    margin = 0
    while rows and not any(row.fields[margin] for row in rows):
        margin += 1
    return Sheet(source, [Row(n, fields[margin:]) for n, fields in rows] if margin else rows, name)


def read(path: Path, encoding: str | None = None) -> list[Sheet]:
    """The sheets of an xlsx workbook, or a TSV or CSV file as one sheet."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _read_xlsx(path)
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pdf"):
        raise UserError(f"Cannot read {path.name}. Save its table as xlsx or CSV, or paste it into the page.")
    return [parse(read_text(path, encoding), path.name)]


def parse(text: str, source: str) -> Sheet:
    """Text whose fields are separated by tabs, commas or semicolons."""
    lines = split_lines(text)
    if lines and re.fullmatch("sep=.", lines[0]):  # Excel's hint
        lines[0] = ""
    sample = [line for line in lines[: 10 * _SAMPLE] if line.strip()][:_SAMPLE]
    if 3 * sum("\t" in line for line in sample) >= len(sample):
        # UniMorph has no quoting, and forms may begin with a quote. Spreadsheets quote whole fields.
        rows = (list(map(_unquote, line.split("\t"))) if '"' in line else line.split("\t") for line in lines)
        return _sheet(source, enumerate(rows, 1))
    try:
        reader = csv.reader((line + "\n" for line in lines), delimiter=_delimiter(sample), skipinitialspace=True)
        return _sheet(source, ((reader.line_num, list(map(unguard, row))) for row in reader))
    except csv.Error as error:
        raise UserError(f"{source} is not a readable table: {error}.") from None


def _delimiter(sample: Sequence[str]) -> str:
    """Tags hold semicolons too, so commas win where they come first or give three columns."""
    rows = list(csv.reader(sample))
    with_commas = sum(len(row) > 1 and ";" not in row[0] or len(row) > 2 and ";" not in row[1] for row in rows)
    with_semicolons = sum(";" in line for line in sample)
    return "," if 2 * with_commas > with_semicolons else ";"


def _unquote(field: str) -> str:
    return field[1:-1].replace('""', '"') if _QUOTED.fullmatch(field) else field


def _text(value: object) -> str:
    if isinstance(value, bool):  # a spreadsheet turns the word `true` into a truth value
        return str(value).lower()
    return "" if value is None else str(value)


def _read_xlsx(path: Path) -> list[Sheet]:
    """A merged cell's value is given in each cell that it covers."""
    from openpyxl import load_workbook

    sheets = []
    try:
        with ZipFile(path) as archive:
            size = sum(item.file_size for item in archive.infolist()) // 2**20
        limits.check(size, 3 * limits.UPLOAD_MB, f"{path.name}, unpacked,", "MB")
        streamed = size > _SMALL_WORKBOOK_MB
        book = load_workbook(path, read_only=streamed, data_only=True)
        for sheet in book.worksheets:
            if streamed:
                sheet.reset_dimensions()
            rows = [list(map(_text, row)) for row in sheet.iter_rows(values_only=True)]
            for merged in () if streamed else sheet.merged_cells.ranges:
                value = rows[merged.min_row - 1][merged.min_col - 1]
                for row, column in merged.cells:
                    rows[row - 1][column - 1] = value
            sheets.append(_sheet(f"{path.name}, sheet “{sheet.title}”", enumerate(rows, 1), sheet.title))
        book.close()
    except (OSError, BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise UserError(f"Cannot read {path.name} as an xlsx workbook: {error}.") from None
    return sheets


def check_intact(field: str) -> None:
    """Refuse what a spreadsheet left in place of a word that it took for a formula or a date."""
    if _DAMAGED.fullmatch(field):
        raise UserError(
            f"“{field.split()[0]}” is what a spreadsheet made of a word that it took for a formula or a date. "
            "Format the cell as text and type it again."
        )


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


@contextmanager
def new_workbook(path: Path) -> Iterator[Any]:
    """An openpyxl workbook that is written row by row, and saved if all goes well."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    try:
        yield book
        book.save(path)
    finally:
        for sheet in book.worksheets:
            if not sheet.closed:  # it would complain when it is collected
                sheet.close()


def _write_xlsx(path: Path, rows: Iterable[Sequence[object]]) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        clean: str = ILLEGAL_CHARACTERS_RE.sub("", value)
        if not clean.startswith(("=", "#")):  # openpyxl takes these for formulas and error codes
            return clean or None
        text = WriteOnlyCell(sheet, clean)
        text.data_type = "s"
        return text

    with new_workbook(path) as book:
        sheet = book.create_sheet()
        for number, row in enumerate(rows):
            limits.check(number, limits.XLSX_ROWS, "The xlsx sheet", "rows or more")
            sheet.append(list(map(cell, row)))
