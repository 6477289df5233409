"""Glossed sentences in a table, one a row: a linguist's spreadsheet, or the examples of a CLDF dataset."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise

from morphdemo.core.sentences import NOTE
from morphdemo.core.texts import Text
from morphdemo.errors import UserError
from morphdemo.formats import editable_tables, spreadsheets
from morphdemo.formats.glossed import layout, lines
from morphdemo.formats.glossed.line_roles import guess_roles
from morphdemo.formats.glossed.records import (
    ALIGNED_ROLES,
    Document,
    Heading,
    ReadOptions,
    Record,
    Revision,
    Role,
    Source,
    one_line,
    prose_keys,
    tier_for,
)
from morphdemo.formats.glossed.roles import (
    SAMPLE_RECORDS,
    Lines,
    aligned_tiers,
    first_with,
    named_role,
    times_of,
)
from morphdemo.formats.glossed.sentences import to_record
from morphdemo.formats.spreadsheets import Row

_TITLE_ROWS = 10  # that may stand above the heading
_LIST_SEPARATORS = ("\\t", "\t")  # CLDF's metadata names one; datasets in the wild have both
_UNGLOSSED = "…"
_LANGUAGE = "Language_ID"
_CLDF_COLUMNS: dict[str, str] = {
    Role.TEXT: "Primary_Text",
    Role.MORPHEMES: "Analyzed_Word",
    Role.GLOSSES: "Gloss",
    Role.TRANSLATION: "Translated_Text",
    Role.NOTE: "Comment",
    Role.TITLE: "Text_ID",
}
_LEXICAL_HEADINGS = re.compile(r"lemma|lexeme|headword|stem|root|word|form", re.IGNORECASE)


def heading_place(rows: Sequence[Row]) -> int | None:
    """Which row names the columns, if one does."""

    def names(row: Row) -> int:
        return sum(len(field.split()) <= 3 and len(field) > 1 and bool(named_role(field)) for field in row.fields)

    def is_heading(row: Row) -> bool:
        filled = sum(map(bool, row.fields))
        return (
            names(row) >= min(2, max(len(list(filter(None, other.fields))) for other in rows[:_TITLE_ROWS]))
            and 3 * names(row) >= filled
        )

    return next((place for place, row in enumerate(rows[:_TITLE_ROWS]) if is_heading(row)), None)


class Table:
    """One sheet, with its columns' names and roles."""

    def __init__(self, place: int, sheet: spreadsheets.Sheet, chosen: Mapping[str, Role]) -> None:
        self.place = place
        self.sheet = sheet
        at = heading_place(sheet.rows)
        self.heading = None if at is None else sheet.rows[at]
        self.rows = (
            sheet.rows if at is None else [row for row in sheet.rows[at + 1 :] if row.fields != sheet.rows[at].fields]
        )
        self.columns: dict[str, int] = {}
        for column in range(max((len(row.fields) for row in sheet.rows), default=0)):
            name = one_line(self.heading.field(column)) if self.heading else ""
            self.columns[name if name and name not in self.columns else f"column {column + 1}"] = column
        cells = [field for row in self.rows[:SAMPLE_RECORDS] for field in row.fields]
        self.is_cldf = _CLDF_COLUMNS[Role.TEXT] in self.columns
        separators = (separator for separator in _LIST_SEPARATORS if sum(separator in cell for cell in cells) > 1)
        self.separator = next(separators, "\t" if self.is_cldf and not self._has_spaced_glosses() else " ")
        sample = [
            {name: self._spaced(row.field(at)) for name, at in self.columns.items()}
            for row in self.rows[:SAMPLE_RECORDS]
        ]
        given = {
            name: Role(role) for role, name in _CLDF_COLUMNS.items() if self.is_cldf and role not in chosen.values()
        }
        if _LANGUAGE in self.columns and len({self.cell(row, _LANGUAGE) for row in self.rows}) > 1:
            given[_LANGUAGE] = Role.TITLE  # each language becomes a text, which can be removed
        self.roles = guess_roles(list(self.columns), sample, given | dict(chosen))
        self.aligned = aligned_tiers(self.roles)
        self.prose = prose_keys(self.roles)
        self.tiers = Lines(sample).tiers(self.roles)
        spread = layout.is_spread(record.get(first_with(self.roles, Role.MORPHEMES) or "", "") for record in sample)
        filler = _UNGLOSSED if self.is_cldf else layout.Style.filler
        self.style = layout.Style(bool(spread), None, self.separator, filler, Role.WORDS in self.aligned.values())

    def _has_spaced_glosses(self) -> bool:
        return any(" " in self.cell(row, _CLDF_COLUMNS[Role.GLOSSES]) for row in self.rows[:SAMPLE_RECORDS])

    def _spaced(self, cell: str) -> str:
        return " ".join(item.replace(" ", "_") for item in lines.items_of(cell, self.separator))

    def cell(self, row: Row, name: str | None) -> str:
        return row.field(self.columns[name]) if name in self.columns else ""

    def value(self, row: Row, role: Role) -> str:
        return one_line(self.cell(row, first_with(self.roles, role)))

    def grid(self, row: Row) -> lines.Grid:
        bundle = {role: self.cell(row, name) for name, role in self.aligned.items()}
        for line in bundle.values():
            try:
                spreadsheets.check_intact(line)
            except UserError as error:
                raise self.sheet.fault(row, error) from None
        return lines.align(bundle | {Role.WORDS: bundle.get(Role.WORDS) or self.value(row, Role.TEXT)}, self.separator)


class Sheet(Document[tuple[Table, Row]]):
    """A CSV, TSV or xlsx file of glossed sentences."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._file = editable_tables.open_table(source, options.encoding)
        tables = [Table(place, sheet, options.roles) for place, sheet in enumerate(self._file.sheets) if sheet.rows]
        self.tiers = list({tier.name: tier for table in tables for tier in table.tiers}.values())
        self._tables = [table for table in tables if _holds_sentences(table, options.roles)]
        if not self._tables:
            self.tiers = [tier._replace(role=Role.IGNORE) for tier in self.tiers]
        self._changes: editable_tables.Changes = {}

    def records(self) -> Iterator[tuple[Heading, Record, tuple[Table, Row]]]:
        for table in self._tables:
            titles = [name for name, role in table.roles.items() if role == Role.TITLE]
            title = table.sheet.name if len(self._tables) > 1 else ""
            for row in table.rows:
                if named := one_line(" ".join(table.cell(row, name) for name in titles)):  # often in its first row only
                    title = f"{self._source.stem} {named}" if named.isdigit() else named
                record = Record(
                    list(filter(None, table.grid(row).words())),
                    table.value(row, Role.TEXT) if first_with(table.roles, Role.WORDS) else "",
                    {key: value for name, key in table.prose.items() if (value := one_line(table.cell(row, name)))},
                    table.value(row, Role.REFERENCE),
                    table.value(row, Role.SPEAKER),
                    times_of(table.value(row, Role.BEGIN), table.value(row, Role.END)),
                )
                yield Heading(table.place, title), record, (table, row)

    def where(self, place: tuple[Table, Row]) -> str:
        return str(place[0].sheet.fault(place[1], "")).removesuffix(": ")

    def _put(self, table: Table, row: Row, name: str | None, role: Role, value: str) -> None:
        if name is None:
            name = _CLDF_COLUMNS.get(role, role.value) if table.is_cldf else role.value
        if value and name not in table.columns:
            table.columns[name] = len(table.columns)
            if table.heading:
                self._changes.setdefault((table.place, table.heading.number), {})[table.columns[name]] = name
        if one_line(value) != one_line(table.cell(row, name)):
            self._changes.setdefault((table.place, row.number), {})[table.columns[name]] = value

    def revise(self, place: tuple[Table, Row], revision: Revision) -> None:
        table, row = place
        if revision.new.words != revision.old.words:
            columns = layout.revised_columns(table.grid(row), revision.pairs(), table.style)
            for role, line in layout.lay_out(columns, ALIGNED_ROLES, table.style).items():
                name = tier_for(role, table.aligned)
                if role != Role.WORDS:
                    self._put(table, row, name, Role(role), line)
                elif name:
                    is_list = table.separator in table.cell(row, name)
                    self._put(table, row, name, Role.WORDS, line if is_list else line.replace(table.separator, " "))
        if revision.new.transcription != revision.old.transcription:
            self._put(table, row, first_with(table.roles, Role.TEXT), Role.TEXT, revision.new.transcription)
        for key, value in revision.changed_prose().items():
            self._put(table, row, tier_for(key, table.prose), Role.NOTE if key == NOTE else Role.TRANSLATION, value)

    def to_bytes(self) -> bytes:
        return self._file.to_bytes(self._changes) if self._changes else self._source.data


def _holds_sentences(table: Table, chosen: Mapping[str, Role]) -> bool:
    """Not a dictionary, a paradigm or a sheet of notes."""
    name = next(iter(table.aligned), None)
    if name is None or table.aligned[name] not in (Role.WORDS, Role.MORPHEMES):
        return False
    texts = [table.cell(row, name) for row in table.rows[:SAMPLE_RECORDS]]
    repeats = sum(first == second != "" for first, second in pairwise(texts)) > max(len(texts) / 2, _TITLE_ROWS)
    if name in chosen or repeats:  # a sheet with a row for each word repeats its sentence
        return name in chosen
    if table.heading and named_role(name) and not _LEXICAL_HEADINGS.fullmatch(name):
        return True
    explained = {Role.GLOSSES, Role.MORPHEMES, Role.TRANSLATION} & set(table.roles.values())
    return bool(explained) and sum(" " in text for text in texts) > len(texts) / 2


def _new_rows(texts: Sequence[Text], style: layout.Style) -> Iterator[tuple[Text, dict[str, str]]]:
    for text in texts:
        for sentence in text.sentences:
            record = to_record(sentence)
            columns = [layout.column_of(word, style) for word in record.words]
            cells = {Role.TITLE.value: text.title, Role.REFERENCE: record.reference, Role.SPEAKER: record.speaker}
            cells |= zip((Role.BEGIN, Role.END), (f"{time / 1000:.3f}" for time in record.times or ()), strict=False)
            laid_out = layout.lay_out(columns, ALIGNED_ROLES, style)
            cells[Role.TEXT] = laid_out.pop(Role.WORDS).replace(style.separator, " ")
            cells |= laid_out
            numbers = count(1)
            for key, value in record.prose.items():
                number = 0 if key == NOTE else next(numbers)
                cells[NOTE if key == NOTE else Role.TRANSLATION if number == 1 else f"translation {number}"] = value
            yield text, cells


def _used_columns(rows: Sequence[Mapping[str, str]], always: Sequence[str]) -> list[str]:
    order = [
        Role.TITLE,
        Role.REFERENCE,
        Role.SPEAKER,
        Role.BEGIN,
        Role.END,
        Role.TEXT,
        *ALIGNED_ROLES,
        Role.TRANSLATION,
    ]
    used = dict.fromkeys([*always, *(name for row in rows for name, value in row.items() if value)])
    return [str(name) for name in dict.fromkeys([*order, *used]) if name in used]


def _write_sheet(texts: Sequence[Text], suffix: str) -> bytes:
    rows = [cells for _, cells in _new_rows(texts, layout.Style())]
    names = _used_columns(rows, [Role.TEXT, Role.MORPHEMES, Role.GLOSSES, Role.TRANSLATION])
    return editable_tables.new_file(suffix, names, ([row.get(name, "") for name in names] for row in rows))


def write_csv(texts: Sequence[Text]) -> bytes:
    return _write_sheet(texts, ".csv")


def write_xlsx(texts: Sequence[Text]) -> bytes:
    return _write_sheet(texts, ".xlsx")


def write_cldf(texts: Sequence[Text]) -> bytes:
    """A CLDF ExampleTable. It is for programs, so a cell that begins with `=` or `-` is left as it is."""
    rows = []
    for number, (text, cells) in enumerate(_new_rows(texts, layout.Style(separator="\t", filler=_UNGLOSSED)), 1):
        rows.append({"ID": str(number), _LANGUAGE: text.writing_system or "und", **cells})
    required = ["ID", _LANGUAGE, Role.TEXT, Role.MORPHEMES, Role.GLOSSES, Role.TRANSLATION]
    names = list(dict.fromkeys([*required, *_used_columns(rows, required)]))
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_CLDF_COLUMNS.get(name, name) for name in names)
    writer.writerows([row.get(name, "") for name in names] for row in rows)
    return file.getvalue().encode()
