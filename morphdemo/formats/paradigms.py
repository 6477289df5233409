"""Reading forms from UniMorph files and spreadsheets, and writing them back."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from morphdemo import limits
from morphdemo.core.cells import NO_FORM, OTHER, Entry, dimension, make_cell, meaning
from morphdemo.core.spelling import compose
from morphdemo.errors import UserError
from morphdemo.formats import spreadsheets
from morphdemo.formats.files import read_lines, split_lines

_HEADINGS = {
    "lemma": {"lemma", "lemmas", "lexeme", "headword", "citation form"},
    "form": {"form", "forms", "word", "word form", "wordform", "inflected form", "inflected", "inflection"},
    "tags": {"tags", "tag", "features", "feats", "msd", "cell", "unimorph", "unimorph tags"},
}
_SAMPLE = 200  # rows that decide the layout

Rows = list[tuple[int, list[str]]]  # each with its line number


class Line(NamedTuple):
    entry: Entry
    tags: str  # as the file spells them


def read(path: Path) -> list[Entry]:
    return [line.entry for line in read_as_written(path)]


def read_as_written(path: Path) -> list[Line]:
    if path.suffix.lower() == ".xlsx":
        return _parse_rows(list(enumerate(spreadsheets.read_xlsx(path), 1)), path.name)
    return _parse_rows(_split(list(read_lines(path)), path.name), path.name)


def parse(text: str) -> list[Entry]:
    return [line.entry for line in _parse_rows(_split(split_lines(text), "The text"), "The text")]


def _split(lines: list[str], source: str) -> Rows:
    sample = [line for line in lines if line.strip()][:_SAMPLE]
    if 2 * sum("\t" in line for line in sample) >= len(sample):
        # UniMorph has no quoting, and forms may begin with a quote. Spreadsheets quote whole fields.
        return [(n, [_unquote(field) for field in line.split("\t")]) for n, line in enumerate(lines, 1)]
    try:
        # Tags hold semicolons too, so a comma that gives three columns wins.
        commas = sum(len(row) >= 3 for row in csv.reader(sample))
        delimiter = "," if 2 * commas > len(sample) else ";"
        reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
        rows = [(reader.line_num, [spreadsheets.unguard(field) for field in row]) for row in reader]
    except csv.Error as error:
        raise UserError(f"{source} is not a readable table: {error}.") from None
    return [(n, _rejoin_tags(row)) for n, row in rows] if delimiter == ";" else rows


def _unquote(field: str) -> str:
    return field[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', field) else field


def _rejoin_tags(row: list[str]) -> list[str]:
    """A typed `lemma;form;V;PST` leaves its tags unquoted."""
    unquoted = len(row) > 3 and not any(";" in field for field in row) and _known_features(row[2]) > 0
    return [*row[:2], ";".join(row[2:])] if unquoted else row


def _known_features(field: str) -> int:
    if not field.strip(" ;(),"):
        return 0
    return sum(dimension(feature) != OTHER for feature in meaning(make_cell(field)))


def _heading(row: Sequence[str]) -> tuple[int, ...] | None:
    names = [re.sub(r"[\s_-]+", " ", field.lower()) for field in row]
    found = [next((i for i, name in enumerate(names) if name in some), -1) for some in _HEADINGS.values()]
    return None if -1 in found else tuple(found)


def _layout(rows: Rows, source: str) -> tuple[tuple[int, ...], Rows]:
    """The columns of lemma, form and tags, and the rows below any title and heading."""
    sample = [row for _, row in rows[:_SAMPLE]]
    for at, row in enumerate(sample):
        if columns := _heading(row):
            return columns, [(n, row) for n, row in rows[at + 1 :] if _heading(row) != columns]
    known = [sum(_known_features(row[i]) for row in sample if len(row) > i) for i in range(3)]
    if max(map(len, sample)) < 3 and not known[1] or known[0] > max(known[1:]):
        raise UserError(
            f"{source} needs three columns, separated by tabs: lemma, form and tags. Or name them in a first row."
        )
    tags = 1 if known[1] > known[2] else 2
    # Above the first real row stand only titles, and headings in words that we do not know.
    first = next((i for i, row in enumerate(sample) if len(row) > tags and _known_features(row[tags])), 0)
    above = [(n, row) for n, row in rows[:first] if len(row) > tags and (";" in row[tags] or row[tags].isupper())]
    return (0, 3 - tags, tags), above + rows[first:]


def _parse_rows(numbered: Rows, source: str) -> list[Line]:
    rows = [(n, fields) for n, row in numbered if any(fields := [" ".join(field.split()) for field in row])]
    if not rows:
        return []
    margin = min(next(i for i, field in enumerate(row) if field) for _, row in rows)  # empty columns on the left
    columns, rows = _layout([(number, row[margin:]) for number, row in rows], source)
    lines = []
    for number, row in rows:
        lemma, form, tags = (row[i] if i < len(row) else "" for i in columns)
        if lemma.startswith("#") and not tags:
            continue
        try:
            if not lemma or not tags:
                raise UserError(
                    f"the row has no {'tags' if lemma else 'lemma'}. Each needs three columns: lemma, form and tags."
                )
            if not _known_features(tags) and any(";" in field for field in row if field != tags):
                raise UserError(f"{tags!r} stands where the tags should. Is there a stray tab or comma?")
            lines.append(Line(make_entry(lemma, form, tags), tags))
        except UserError as error:
            raise UserError(f"{source}, line {number}: {error}") from None
    return lines


def clean(spelling: str) -> str:
    """A lemma or form as typed, without stray spaces or control characters."""
    spelling = compose(" ".join(re.sub("[\x00-\x1f\ufeff]", " ", spelling).split()))
    limits.check(len(spelling), limits.LEMMA_LETTERS, "a lemma or form", "letters")
    return spelling


def make_entry(lemma: str, form: str, tags: str) -> Entry:
    form = clean(form)
    return Entry(clean(lemma), NO_FORM if form in ("-", "--", "–") else form, make_cell(tags))


def format_tsv(rows: Iterable[Sequence[object]]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def write(path: Path, rows: Sequence[Sequence[object]]) -> None:
    """Lemma, form, tags and perhaps confidence: as xlsx, CSV or else UniMorph TSV, by the file's name."""
    if path.suffix in (".xlsx", ".csv"):
        spreadsheets.write(path, ["lemma", "form", "tags", "confidence"][: len(rows[0]) if rows else 3], rows)
    else:
        path.write_bytes(format_tsv(rows).encode())
