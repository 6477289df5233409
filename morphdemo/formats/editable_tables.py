"""CSV, TSV and xlsx files whose cells can be changed while all the rest stays as it is."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.formats import files, spreadsheets
from morphdemo.formats.glossed.records import Source
from morphdemo.formats.recognition import HEAD_LINES, table_delimiter
from morphdemo.formats.spreadsheets import Row, Sheet

if TYPE_CHECKING:
    from _csv import Reader

Changes = dict[tuple[int, int], dict[int, str]]  # new cells by column, for a sheet's place and a row's number


@contextmanager
def _as_file(name: str, data: bytes = b"") -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        yield path


def new_file(suffix: str, heading: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    with _as_file(f"new{suffix}") as path:
        spreadsheets.write(path, heading, rows)
        return path.read_bytes()


class Workbook:
    def __init__(self, source: Source) -> None:
        self._source = source
        with _as_file(f"{Path(source.name.replace(chr(92), '/')).stem}.xlsx", source.data) as path:
            self.sheets = spreadsheets.read(path)

    def to_bytes(self, changes: Changes) -> bytes:
        from openpyxl import load_workbook
        from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell

        book = load_workbook(io.BytesIO(self._source.data), rich_text=True)
        margins = [
            next((at for at, column in enumerate(sheet.iter_cols(values_only=True)) if any(map(_is_filled, column))), 0)
            for sheet in book.worksheets
        ]
        for (place, number), cells in changes.items():
            for column, value in cells.items():
                cell = book.worksheets[place].cell(number, margins[place] + column + 1)
                if isinstance(cell, MergedCell):
                    raise UserError(f"{self._source.name}: the cell {cell.coordinate} is merged. Export a new file.")
                cell.value = ILLEGAL_CHARACTERS_RE.sub("", value)
                cell.data_type = "s"  # never a formula
        data = io.BytesIO()
        book.save(data)
        return data.getvalue()


def _is_filled(value: object) -> bool:
    return value is not None and bool(str(value).strip())


class Delimited:
    """Unlike `spreadsheets.parse`, this keeps the spaces and tabs inside a cell, which line glosses up."""

    def __init__(self, source: Source, encoding: str | None) -> None:
        self._source = source
        self._encoding = encoding
        self._lines = list(io.StringIO(files.decode(source.data, source.name, encoding), newline=""))
        head = [line.rstrip("\r\n") for line in self._lines if line.strip()][:HEAD_LINES]
        hint = re.fullmatch("sep=(.)", head[0]) if head else None  # Excel's
        self._delimiter = hint[1] if hint else table_delimiter(head) or ("\t" if source.suffix == ".tsv" else ",")
        self._quoted = True
        self._ends: dict[int, int] = {}  # the last line of each row, by its first
        csv.field_size_limit(limits.LINE_LETTERS)
        try:
            rows = list(self._rows())
        except UserError:
            if self._delimiter != "\t":
                raise
            self._quoted = False  # typed by hand, where a quotation mark is only that
            rows = list(self._rows())
        self.sheets = [Sheet(source.name, rows[bool(hint) :])]

    def _reader(self, lines: Iterable[str]) -> "Reader":
        quote = '"' if self._quoted else None
        return csv.reader(lines, delimiter=self._delimiter, quotechar=quote, strict=True, skipinitialspace=True)

    def _rows(self) -> Iterator[Row]:
        reader = self._reader(self._lines)
        number = 1
        try:
            for fields in reader:
                self._ends[number] = reader.line_num
                if any(map(str.strip, fields)):
                    yield Row(number, [spreadsheets.unguard(field.strip(" \xa0")) for field in fields])
                number = reader.line_num + 1
        except csv.Error as error:
            raise UserError(f"{self._source.name}, line {number}: a quotation mark is not closed ({error}).") from None

    def to_bytes(self, changes: Changes) -> bytes:
        lines = list(self._lines)
        added = max(max(cells) + 1 for cells in changes.values())
        width = max(len(row.fields) for row in self.sheets[0].rows)
        for row in self.sheets[0].rows:
            first = row.number - 1
            last = self._ends[row.number] - 1
            body = lines[last].rstrip("\r\n")
            newline = lines[last][len(body) :]
            if cells := changes.get((0, row.number)):
                fields = next(self._reader(lines[first : last + 1]))
                fields += [""] * (added - len(fields))
                for column, value in cells.items():
                    fields[column] = str(spreadsheets.guard(value))
                lines[first : last + 1] = [self._format(fields) + newline, *[""] * (last - first)]
            elif added > width == len(row.fields):
                lines[last] = body + self._delimiter * (added - width) + newline
        return files.encode_like("".join(lines), self._source.data, self._encoding)

    def _format(self, fields: Sequence[str]) -> str:
        if not self._quoted:
            return "\t".join(fields)
        line = io.StringIO()
        csv.writer(line, delimiter=self._delimiter).writerow(fields)
        return line.getvalue().removesuffix("\r\n")


def open_table(source: Source, encoding: str | None) -> Workbook | Delimited:
    return Workbook(source) if source.is_workbook else Delimited(source, encoding)
