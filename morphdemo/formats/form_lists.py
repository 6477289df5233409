"""Sheets with one form a row: lemma, form and tags, as in UniMorph."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from morphdemo.core.cells import DIMENSIONS, PARTS_OF_SPEECH
from morphdemo.core.terms import are_tags, name_cell, read_terms
from morphdemo.errors import UserError
from morphdemo.formats.form_lines import LEMMA_HEADINGS, Line, heading_key, make_line
from morphdemo.formats.spreadsheets import Row, Sheet

_FORM_HEADINGS = (
    *("form", "forms", "word form", "wordform", "inflected form", "inflected", "inflection", "surface form"),
    *("forma", "forme", "форма", "word"),
)
_TAG_HEADINGS = (
    *("tags", "tag", "features", "feats", "msd", "cell", "unimorph", "unimorph tags", "morphology", "analysis"),
    *("rasgos", "traits", "merkmale", "признаки"),
)
_POS_HEADINGS = ("pos", "upos", "part of speech")
_GLOSS_HEADINGS = ("gloss", "glosses", "meaning", "translation")
_CONFIDENCE = re.compile(r"0[.,]\d+|[01]([.,]0+)?|\d{1,3}([.,]\d+)? ?%")
_SAMPLE = 200  # rows that decide the layout


class Columns(NamedTuple):
    lemma: int
    form: int
    tags: tuple[int, ...]  # one, or one for each dimension
    confidence: int | None = None
    named: int = 3  # how many columns the heading has; fields past them may be unquoted tags


@lru_cache(maxsize=50_000)
def _names_a_cell(field: str) -> bool:
    return are_tags(field) or read_terms(field) is not None


def _heading(row: Row) -> Columns | None:
    names = [heading_key(field) for field in row.fields]

    def column(headings: Sequence[str]) -> int | None:
        return next((names.index(name) for name in headings if name in names), None)

    lemma = column(LEMMA_HEADINGS)
    form = column(_FORM_HEADINGS)
    if lemma is None and names.count("word") == 1 and form != names.index("word"):
        lemma = names.index("word")
    if lemma is None or form is None:
        return None
    named_tags = column(_TAG_HEADINGS)
    if named_tags is None:
        tags = [i for i, name in enumerate(names) if name in DIMENSIONS and name != "class" or name in _POS_HEADINGS]
    else:
        tags = [named_tags, *(i for i, name in enumerate(names) if name in _POS_HEADINGS)]
    named = max(i for i, name in enumerate(names) if name) + 1
    return Columns(lemma, form, tuple(tags), column(["confidence"]), named)


def _tags_under_another_heading(sheet: Sheet, heading: Row, columns: Columns, body: Sequence[Row]) -> Columns:
    sample = body[:_SAMPLE]
    for column in range(columns.named + 1):
        fields = [row.field(column) for row in sample if row.field(column) and not row.field(column).isdigit()]
        is_gloss = heading_key(heading.field(column)) in _GLOSS_HEADINGS  # `sing`, `past` and `we` are glosses too
        cells = [field for field in fields if _names_a_cell(field) and not (is_gloss and field.islower())]
        if column not in columns[:2] and 10 * len(cells) > 9 * len(sample):
            return columns._replace(tags=(column,))
    raise sheet.fault(
        heading,
        "there are lemmas and forms, but no column says which cell each form fills. A gloss or translation does not. "
        "Add a column headed “tags”, with values such as N;GEN;PL or “genitive plural”.",
    )


def _heads_a_grid(row: Row) -> bool:
    """Whether both columns name cells in the same style. In `sing  sing  V;PRS` they do not."""
    second = row.field(1)
    third = row.field(2)
    if not row.field(0) and ";" not in second + third:
        return True
    return _names_a_cell(second) and _names_a_cell(third) and are_tags(second) == are_tags(third)


def _unnamed_columns(sample: Sequence[Row]) -> Columns | None:
    """Lemma first, and the tags second or third. None where neither column holds tags."""
    rows = [row for row in sample if len(set(row.fields) - {""}) > 1]
    listed = [row for row in rows if not _heads_a_grid(row)]
    counts = [sum(_names_a_cell(row.field(i)) and not row.field(i).isdigit() for row in listed) for i in range(3)]
    tags = 1 if counts[1] > counts[2] else 2
    values = Counter(row.field(tags) for row in rows if re.fullmatch(r"\S+", row.field(tags)))
    # One's own tags, which mean nothing to us, show themselves by coming back with other lemmas.
    lemmas = {row.field(0) for row in rows}
    own = 4 * values.total() > 3 * len(rows) and 1 < len(values) <= len(rows) / 2 and 1 < len(lemmas) < len(rows)
    mostly_tags = 2 * counts[tags] + any(";" in row.field(tags) for row in listed) > len(rows)
    if not rows or _heads_a_grid(rows[0]) or counts[0] > counts[tags] or not (mostly_tags or own):
        return None
    in_fourth = [row.field(3) for row in rows if row.field(3)]
    has_confidence = all(map(_CONFIDENCE.fullmatch, in_fourth)) and any(re.search("[.,]", f) for f in in_fourth)
    return Columns(0, 3 - tags, (tags,), 3 if has_confidence else None)


def _below_titles(sheet: Sheet, columns: Columns) -> list[Row]:
    """The rows, less titles and any heading in words that we do not know."""
    rows = sheet.rows
    (tags,) = columns.tags
    start = next(i for i, row in enumerate(rows) if row.field(tags) and len(set(row.fields) - {""}) > 1)
    first, *rest = rows[start : start + _SAMPLE]
    comes_back = any(row.field(tags) == first.field(tags) or row.field(0) == first.field(0) for row in rest)
    if _names_a_cell(first.field(tags)) or comes_back or first.field(tags).isupper() and not first.field(0).isupper():
        return rows[start:]
    if all(";" in row.field(tags) or _names_a_cell(row.field(3)) for row in rest if row.field(tags)):
        return rows[start + 1 :]
    raise sheet.fault(first, "this could be a heading or a form. Put a first row that says: lemma, form, tags.")


def _unquoted_tags(row: Row, columns: Columns) -> str:
    """`cantar,canto,V,PRS,1,SG` has its tags in as many fields."""
    first = row.field(columns.tags[0])
    further = list(takewhile(lambda field: field and " " not in field, row.fields[columns.named :]))
    if columns.tags[0] != columns.named - 1 or not further or are_tags(first) and re.search("[;,]", first):
        return first
    if any(";" in field for field in further):
        return first  # a stray delimiter has moved the tags along
    is_tag = [_names_a_cell(field) or field.isupper() for field in further]
    begins_a_cell = first.upper() in PARTS_OF_SPEECH or first.upper().startswith("V.")
    if not begins_a_cell and (not is_tag[0] or further[0].isdigit() and len(further) == 1):
        return first  # a fourth column
    if not all(is_tag) and first.isupper():
        raise UserError(
            f"“{further[is_tag.index(False)]}” could be a tag or a note. Put the tags in one field, as in V;PRS;1;SG."
        )
    return ";".join([first, *further])


def _tags(row: Row, columns: Columns) -> str:
    if len(columns.tags) == 1:
        return row.field(columns.tags[0]) if len(row.fields) <= columns.named else _unquoted_tags(row, columns)
    fields = [field for column in columns.tags if (field := row.field(column)).strip("-–—_")]
    tags = [tag for field in fields for tag in (["N"] if field == "N" else read_terms(field, True) or [])]
    return name_cell(tags) if tags else ""


def _is_guess(confidence: str) -> bool:
    if not _CONFIDENCE.fullmatch(confidence):
        return False
    return float(confidence.rstrip("% ").replace(",", ".")) < (100 if "%" in confidence else 1)


def _lines(sheet: Sheet, rows: Sequence[Row], columns: Columns) -> list[Line]:
    # Merged lemma cells are saved with the lemma in their first row only.
    lemmas = [row.field(columns.lemma) for row in rows]
    written_once = not all(lemmas) and not any(above and above == below for above, below in pairwise(lemmas))
    lines: list[Line] = []
    last_lemma = ""
    for row, lemma in zip(rows, lemmas, strict=True):
        try:
            form = row.field(columns.form)
            tags = _tags(row, columns)
            if not tags and (lemma.startswith("#") or len(set(row.fields) - {""}) == 1 and " " in lemma):
                continue  # a comment or a title
            last_lemma = lemma or (last_lemma if written_once else "")
            if not last_lemma or not tags:
                missing = "tags" if last_lemma else "lemma"
                raise UserError(f"the row has no {missing}. Each needs three columns: lemma, form and tags.")
            if not _names_a_cell(tags) and any(";" in field and are_tags(field) for field in row.fields):
                raise UserError(f"“{tags}” stands where the tags should. Is there a stray tab or comma?")
            guessed = columns.confidence is not None and _is_guess(row.field(columns.confidence))
            lines.append(make_line(last_lemma, form, tags, guessed))
        except UserError as error:
            raise sheet.fault(row, error) from None
    return lines


def read_with_heading(sheet: Sheet) -> list[Line] | None:
    """None where no row names the columns. A later heading may give them in another order."""
    if not any(map(_heading, sheet.rows[:_SAMPLE])):
        return None
    spellings = {*LEMMA_HEADINGS, "word"}
    candidates = (i for i, row in enumerate(sheet.rows) if i < _SAMPLE or spellings & set(map(str.lower, row.fields)))
    headings = {i: columns for i in candidates if (columns := _heading(sheet.rows[i]))}
    # `root  form  N;SG` is a row of data, though two of its words could be headings.
    headings = {i: c for i, c in headings.items() if not any(";" in field for field in sheet.rows[i].fields)}
    if not headings:
        return None
    lines = read_without_heading(sheet._replace(rows=sheet.rows[: min(headings)])) or []
    for start, end in pairwise([*headings, len(sheet.rows)]):
        body = sheet.rows[start + 1 : end]
        columns = headings[start]
        if body and not columns.tags:
            columns = _tags_under_another_heading(sheet, sheet.rows[start], columns, body)
        lines += _lines(sheet, body, columns)
    return lines


def read_without_heading(sheet: Sheet) -> list[Line] | None:
    """None where the sheet is not a list of forms."""
    columns = _unnamed_columns(sheet.rows[:_SAMPLE])
    return columns and _lines(sheet, _below_titles(sheet, columns), columns)
