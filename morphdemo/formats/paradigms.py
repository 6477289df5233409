"""Reading forms from UniMorph files and spreadsheets, in whichever layout, and writing them back."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from morphdemo.core.cells import Entry
from morphdemo.core.terms import are_tags
from morphdemo.errors import UserError
from morphdemo.formats import form_grids, form_lists, spreadsheets
from morphdemo.formats.form_lines import Line, clean, make_entry
from morphdemo.formats.spreadsheets import Sheet

__all__ = ["Forms", "clean", "entries_of", "format_tsv", "make_entry", "parse", "read", "read_forms", "write"]

_log = logging.getLogger("morphdemo")
_SAMPLE = 200


@dataclass
class Forms:
    """What a file holds."""

    source: str
    lines: list[Line] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # sheets of notes

    @property
    def guesses(self) -> int:
        return sum(line.guessed for line in self.lines)

    def entries(self, accept_guesses: bool = False) -> list[Entry]:
        """A guess that no one has accepted is a cell still to fill."""
        return [
            line.entry._replace(form="") if line.guessed and not accept_guesses else line.entry for line in self.lines
        ]

    def reported(self) -> list[Entry]:
        """The entries, with a word on standard error about what was left out."""
        for name in self.passed_over:
            _log.warning(f"{self.source}: the sheet “{name}” holds no paradigms, and was passed over.")
        if guesses := self.guesses:
            _log.warning(
                f"{self.source}: {guesses:,} forms are a model's guesses, and do not count as known. Where you have "
                "checked or corrected one, set its confidence to 1, or in a grid remove its (?)."
            )
        return self.entries()


def read(path: Path, encoding: str | None = None) -> list[Entry]:
    return read_forms(path, encoding).reported()


def read_forms(path: Path, encoding: str | None = None, lemma: str = "") -> Forms:
    """`lemma` is for a grid that does not name its own."""
    return _from_sheets(spreadsheets.read(path, encoding), path.name, lemma)


def parse(text: str) -> list[Entry]:
    return parse_forms(text).reported()


def parse_forms(text: str, lemma: str = "") -> Forms:
    return _from_sheets([spreadsheets.parse(text, "The text")], "The text", lemma)


def entries_of(rows: Iterable[Sequence[object]]) -> list[Entry]:
    """Rows of lemma, form, tags and perhaps confidence, as `Paradigm.rows` gives them."""
    lines = []
    for row in rows:
        match row:
            case [str(lemma), str(form), str(tags)]:
                lines.append(Line(make_entry(lemma, form, tags), tags))
            case [str(lemma), str(form), str(tags), int(confidence) | float(confidence)]:
                lines.append(Line(make_entry(lemma, form, tags), tags, guessed=confidence < 1))
            case _:
                raise UserError(f"{row!r} is not a lemma, a form and tags.")
    return Forms("The rows", lines).reported()


def _from_sheet(sheet: Sheet, lemma: str) -> list[Line] | None:
    for read_layout in (form_grids.read_keyed, form_lists.read_with_heading, form_lists.read_without_heading):
        if (lines := read_layout(sheet)) is not None:
            return lines
    return form_grids.read(sheet, lemma)


def _is_prose(sheet: Sheet) -> bool:
    """Whether a sheet is plainly not meant as forms, so that passing it over loses none."""
    rows = sheet.rows[:_SAMPLE]
    like_forms = sum(sum(bool(text) and " " not in text for text in row.fields) >= 3 for row in rows)
    return 2 * like_forms < len(rows) and not any(";" in text and are_tags(text) for r in rows for text in r.fields)


def _from_sheets(sheets: Sequence[Sheet], source: str, lemma: str) -> Forms:
    forms = Forms(source)
    unread = []
    for sheet in (sheet for sheet in sheets if sheet.rows):
        lines = _from_sheet(sheet, lemma)
        if lines is None:
            unread.append(sheet)
        forms.lines += lines or []
    for sheet in unread:
        if not forms.lines or not _is_prose(sheet):
            raise UserError(
                f"{sheet.source} has no column of tags, and no headings such as “plural” or “past”. It needs three "
                "columns (lemma, form and tags such as N;GEN;PL), or a grid. If the tags are your own, name the "
                "columns in a first row."
            )
        forms.passed_over.append(sheet.name)
    return forms


def format_tsv(rows: Iterable[Sequence[object]]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def write(path: Path, rows: Sequence[Sequence[object]]) -> None:
    """Lemma, form, tags and perhaps confidence: as xlsx, CSV or else UniMorph TSV, by the file's name."""
    if path.suffix in (".xlsx", ".csv"):
        spreadsheets.write(path, ["lemma", "form", "tags", "confidence"][: len(rows[0]) if rows else 3], rows)
    else:
        path.write_bytes(format_tsv(rows).encode())
