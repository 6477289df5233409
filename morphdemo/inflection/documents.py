"""Paradigms as files: grids for Word, a spreadsheet or LaTeX, lists for programs, and a sheet to take to a speaker."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from morphdemo import limits
from morphdemo.formats import paradigms as form_files
from morphdemo.formats.form_grids import key_field
from morphdemo.formats.form_lines import GUESS_MARK
from morphdemo.formats.spreadsheets import new_workbook
from morphdemo.inflection.grids import Block, Box
from morphdemo.inflection.inflector import Paradigm
from morphdemo.inflection.printing import as_latex, blocks_of, is_guess, title_of

_LEGEND = f"Forms in grey italics with{GUESS_MARK} are a model's guesses. The others are attested."
_GREY = "666666"
_SHADE = "F0F0EC"
_COLUMN_WIDTH = 24  # letters
_KEY_COLUMN = 30  # from 0; past the widest grid
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# openpyxl and python-docx are imported where they are used: they would slow every command's start.


class TableFile(StrEnum):
    WORD = "docx"
    GRIDS = "xlsx"
    LATEX = "tex"
    TSV = "tsv"
    CSV = "csv"
    LIST = "list.xlsx"


class Question(NamedTuple):
    lemma: str
    gloss: str
    cell_name: str


def _text(box: Box, paradigm: Paradigm) -> str:
    if not box.cell:
        return box.heading or ""
    filled = paradigm.cells[box.cell]
    return _NOT_IN_XML.sub("", ", ".join(filled.forms)) + GUESS_MARK * is_guess(filled)


def _is_guessed(box: Box, paradigm: Paradigm) -> bool:
    return bool(box.cell and is_guess(paradigm.cells[box.cell]))


class _GridSheet:
    """A worksheet that is written from the top down, so that any number of tables fit in memory."""

    def __init__(self, book: Any) -> None:
        from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
        from openpyxl.utils import get_column_letter

        self._sheet = book.create_sheet("Paradigms")
        self._rows = 0
        middle = Alignment(vertical="center")
        looks = {
            "lemma": {"font": Font(bold=True, size=14)},
            "block": {"font": Font(bold=True)},
            "label": {"font": Font(color=_GREY), "fill": PatternFill("solid", fgColor=_SHADE)},
            "attested": {"font": Font(), "alignment": middle},
            "guessed": {"font": Font(italic=True, color=_GREY), "alignment": middle},
        }
        for name, look in looks.items():
            book.add_named_style(NamedStyle(name, number_format="@", **look))  # so that `-ka` can be typed
        for column in range(1, _KEY_COLUMN):
            self._sheet.column_dimensions[get_column_letter(column)].width = _COLUMN_WIDTH
        self._sheet.column_dimensions[get_column_letter(_KEY_COLUMN + 1)].hidden = True

    def cell(self, text: str, style: str) -> Any:
        from openpyxl.cell import WriteOnlyCell

        cell = WriteOnlyCell(self._sheet, text or None)
        cell.style = style
        if text:
            cell.data_type = "s"  # never a formula
        return cell

    def add_row(self, cells: Sequence[Any] = ()) -> None:
        self._rows += 1
        limits.check(self._rows, limits.XLSX_ROWS, "The xlsx sheet", "rows or more")
        self._sheet.append(cells)

    def add_block(self, block: Block, paradigm: Paradigm) -> None:
        from openpyxl.worksheet.cell_range import CellRange

        key_column = max(_KEY_COLUMN, len(block.columns) + 1)
        height = block.heading_rows + len(block.rows)
        rows: list[list[Any]] = [[None] * key_column for _ in range(height)]
        names: list[list[str | None]] = [[None] * len(block.columns) for _ in range(height)]
        for box in block.boxes():
            style = "label" if box.heading is not None else "guessed" if _is_guessed(box, paradigm) else "attested"
            rows[box.row][box.column] = self.cell(_text(box, paradigm), style)
            if box.cell:
                names[box.row][box.column - 1] = box.cell
            if box.height * box.width > 1:
                top = self._rows + box.row + 1
                area = CellRange(None, box.column + 1, top, box.column + box.width, top + box.height - 1)
                self._sheet.merged_cells.ranges.add(area)
        for row, cells in zip(rows, names, strict=True):
            self.add_row([*row, key_field(key_column, paradigm.lemma, cells)] if any(cells) else row)


def _write_grids(path: Path, tables: Iterable[Paradigm]) -> None:
    with new_workbook(path) as book:
        sheet = _GridSheet(book)
        sheet.add_row([_LEGEND])
        for paradigm in tables:
            sheet.add_row()
            sheet.add_row([sheet.cell(title_of(paradigm), "lemma")])
            for heading, block in blocks_of(paradigm):
                sheet.add_row([sheet.cell(heading, "block")])
                sheet.add_block(block, paradigm)


def _new_document() -> Any:
    from docx import Document

    document = Document()
    document.core_properties.author = ""
    document.core_properties.comments = ""
    return document


def _add_word_table(document: Any, block: Block, paradigm: Paradigm) -> None:
    from docx.shared import RGBColor

    table = document.add_table(block.heading_rows + len(block.rows), 1 + len(block.columns), "Table Grid")
    places = [row.cells for row in table.rows]
    for box in block.boxes():
        cell = places[box.row][box.column]
        if box.height * box.width > 1:
            cell = cell.merge(places[box.row + box.height - 1][box.column + box.width - 1])
        run = cell.paragraphs[0].add_run(_text(box, paradigm))
        run.font.small_caps = box.heading is not None or None
        if _is_guessed(box, paradigm):
            run.italic = True
            run.font.color.rgb = RGBColor.from_string(_GREY)


def _write_word(path: Path, tables: Iterable[Paradigm]) -> None:
    document = _new_document()
    document.add_paragraph(_LEGEND)
    cells = 0
    for paradigm in tables:
        cells += len(paradigm.cells)
        limits.check(cells, limits.WORD_FILE_CELLS, "The Word file", "cells or more")
        document.add_heading(_NOT_IN_XML.sub("", title_of(paradigm)), 1)
        for heading, block in blocks_of(paradigm):
            document.add_heading(heading, 3)
            _add_word_table(document, block, paradigm)
    document.save(path)


def write_tables(path: Path, tables: Iterable[Paradigm], kind: TableFile) -> None:
    match kind:
        case TableFile.WORD:
            _write_word(path, tables)
        case TableFile.GRIDS:
            _write_grids(path, tables)
        case TableFile.LATEX:
            path.write_text("\n\\bigskip\n".join(map(as_latex, tables)), encoding="utf-8")
        case _:
            form_files.write(path, [row for paradigm in tables for row in paradigm.rows()])


def write_questions(path: Path, language: str, questions: Sequence[Question]) -> None:
    """A Word sheet to print. It shows no guesses, which would lead the speaker."""
    from docx.shared import Cm

    document = _new_document()
    document.add_heading(f"{language}: forms to ask for", 1)
    document.add_paragraph(f"Speaker: {'_' * 30}    Date: {'_' * 15}")
    table = document.add_table(0, 3, "Table Grid")
    rows = [(f"{q.lemma} ‘{q.gloss}’" if q.gloss else q.lemma, q.cell_name, "") for q in questions]
    for number, texts in enumerate([("Word", "Ask for", "Form"), *rows]):
        row = table.add_row()
        row.height = Cm(1) if number else None
        for cell, text in zip(row.cells, texts, strict=True):
            cell.paragraphs[0].add_run(_NOT_IN_XML.sub("", text)).bold = number == 0
    document.save(path)
