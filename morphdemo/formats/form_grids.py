"""Paradigms typed as grids: cases down and numbers across, or one row a lemma and one column a cell."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from morphdemo.core.cells import DIMENSIONS, NO_FORM, PARTS_OF_SPEECH, dimension, make_cell
from morphdemo.core.spelling import word_key
from morphdemo.core.terms import likely_part_of_speech, name_cell, read_terms
from morphdemo.errors import UserError
from morphdemo.formats.form_lines import GUESS_MARK, LEMMA_HEADINGS, Line, heading_key, make_line
from morphdemo.formats.spreadsheets import Row, Sheet, check_intact

Tags = tuple[str, ...]

# A workbook that we wrote ends each row with a hidden field that names its cells, since headings such as
# "imperfect" do not say exactly which tags a language's tables use.
_KEY = "morphdemo cells "
_NOTE_HEADINGS = {
    *("gloss", "meaning", "translation", "english", "definition", "note", "notes", "comment", "comments", "source"),
    *("remark", "remarks", "ref", "reference", "page"),
    *("speaker", "date", "id", "no", "no.", "gender", "class", "declension", "conjugation", "frequency", "example"),
}
_POS_HEADINGS = {"pos", "part of speech"}
_WORD_HEADINGS = {*LEMMA_HEADINGS, "word"}
_DIMENSION_NAMES = {*DIMENSIONS, "form", "forms", "cell"}
_CITATION_TAGS = {"NFIN", "NOM", "ABS", "SG", "INDF", "MASC", "POS", "ACT", *PARTS_OF_SPEECH}
_LIKENESS = 0.6  # the share of a lemma's letters that one of its forms has
_SAMPLE = 50


def key_field(column: int, lemma: str, cells: Sequence[str | None]) -> str:
    """The hidden field, to stand in `column`, for a row whose forms start in the second column."""
    return _KEY + json.dumps([column, lemma, *cells], ensure_ascii=False)


class _Form(NamedTuple):
    row: Row
    lemma: str  # empty where only a title can give it
    text: str
    tags: Tags


@dataclass
class _Block:
    """One grid: the lines above it, its rows of headings, and its body."""

    titles: list[str] = field(default_factory=list)
    headings: list[Row] = field(default_factory=list)
    body: list[Row] = field(default_factory=list)


def _terms(text: str) -> Tags | None:
    """A heading's tags. Words in capitals are the user's own tags."""
    return read_terms(text) or (read_terms(text, own_tags=True) if re.fullmatch(r"[A-Z\d.+_ ]{2,}", text) else None)


def _dimensions(text: str) -> set[str]:
    return set(map(dimension, read_terms(text) or ()))


def _is_heading(row: Row, block: _Block, follows_body: bool) -> bool:
    values = [text for text in row.fields[1:] if text and heading_key(text) not in _NOTE_HEADINGS | _POS_HEADINGS]
    known = sum(read_terms(text) is not None for text in values)
    corner = row.field(0)
    if heading_key(corner) in _WORD_HEADINGS and known:
        return True
    # English `sing` and French `du` are forms as well as terms; a row of forms is labelled like the rows above it.
    if follows_body and (_dimensions(corner) & _dimensions(block.body[-1].field(0)) or known < len(values)):
        return False
    if corner and block.headings and not block.body:
        return known == len(values) and len(set(values)) > 1 and not _dimensions(corner) & {"person", "case"}
    return known > 0 and 2 * known >= len(values)


def _blocks(rows: Sequence[Row]) -> list[_Block]:
    blocks = [_Block()]
    for row in rows:
        block = blocks[-1]
        follows_body = bool(block.body) and row.number == block.body[-1].number + 1
        texts = list(dict.fromkeys(filter(None, row.fields)))
        # A merged title fills its row; so does `sheep  sheep`, but that stands straight below the grid's other rows.
        in_grid = any(above.number + 1 == row.number for above in (block.body or block.headings)[-1:])
        repeats = bool(row.field(1)) and in_grid and not read_terms(texts[0])
        alone = len(texts) == 1 and bool(row.field(0)) and not repeats
        # Among the body's rows, a lone field is a row left empty, unless it names another dimension, such as a tense.
        like_body = follows_body and _dimensions(texts[0]) == _dimensions(block.body[-1].field(0))
        first_of_body = bool(block.headings) and not block.body and bool(_dimensions(texts[0]) & {"person", "case"})
        is_title = alone and not (like_body or first_of_body)
        is_heading = not alone and _is_heading(row, block, follows_body)
        if (is_title or is_heading) and block.body:
            block = _Block()
            blocks.append(block)
        if is_title:
            block.titles.append(texts[0])
        else:
            (block.headings if is_heading else block.body).append(row)
    return [block for block in blocks if block.body]


def _side_by_side(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Grids that an empty column keeps apart."""
    used = {column for row in rows for column, text in enumerate(row.fields) if text}
    runs = [list(run) for filled, run in groupby(range(max(used) + 1), used.__contains__) if filled]
    labelled = all(len(run) > 1 and any(read_terms(row.field(run[0])) for row in rows[1:]) for run in runs)
    for run in runs if labelled else [sorted(used)]:
        parts = (Row(row.number, [row.field(column) for column in run]) for row in rows)
        yield [row for row in parts if any(row.fields)]


def _column_headings(headings: Sequence[Row], width: int, first: int) -> list[list[str]]:
    """Each column's headings from the top down. An upper one runs on over the empty fields to its right."""
    columns: list[list[str]] = [[] for _ in range(width)]
    for row in headings:
        running = ""
        for column in range(width):
            runs_on = row is not headings[-1] and column > first and headings[-1].field(column)
            running = row.field(column) or (running if runs_on else "")
            columns[column] += [running] if running else []
    return columns


def _holds_labels(body: Sequence[Row], column: int) -> bool:
    texts = [row.field(column) for row in body[:_SAMPLE] if row.field(column)]
    return 2 * sum(_terms(text) is not None for text in texts) > len(texts)


def _understood(sheet: Sheet, row: Row, text: str) -> Tags:
    if tags := _terms(text):
        return tags
    raise sheet.fault(
        row,
        f"the heading “{text}” is not a grammatical term that morphdemo knows. Write it in full, or in capitals if it "
        "is a tag of your own. Head a column of remarks “notes”.",
    )


class _Columns(NamedTuple):
    """What each column of a grid holds."""

    lemma: int | None
    labels: list[int]  # terms that say which cell a row is
    parts_of_speech: list[int]  # those of the labels in which `n` means a noun
    forms: list[int]


def _columns(block: _Block, width: int) -> _Columns:
    names = [{heading_key(row.field(column)) for row in block.headings} for column in range(width)]
    lemma = next((column for column in range(width) if names[column] & _WORD_HEADINGS), None)
    used = [column for column in range(width) if any(row.field(column) for row in block.headings + block.body)]
    others = [column for column in used if column != lemma and not names[column] & _NOTE_HEADINGS]
    parts_of_speech = [column for column in others if names[column] & _POS_HEADINGS]
    labels = list(parts_of_speech)
    # Labels and lemmas stand to the left of the first column of forms.
    for column in [column for column in others if column not in labels][:-1]:
        heads_cell = any(_dimensions(row.field(column)) - {"part of speech"} for row in block.headings)
        if _holds_labels(block.body, column) and not (heads_cell and column):
            labels.append(column)
        elif heads_cell or lemma is not None or column:
            break
        else:
            lemma = column
    return _Columns(lemma, labels, parts_of_speech, [column for column in others if column not in (lemma, *labels)])


def _column_tags(sheet: Sheet, block: _Block, columns: _Columns, width: int) -> dict[int, list[str]]:
    """For each column of forms, the tags in its headings. A heading such as "verb" above the lemmas holds for all."""
    headings = _column_headings(block.headings, width, min(columns.forms, default=0))
    above_lemmas = headings[columns.lemma] if columns.lemma is not None else []
    shared = [tag for text in above_lemmas for tag in read_terms(text) or ()]
    if len(columns.forms) > 1 and not all(headings[column] for column in columns.forms):
        raise sheet.fault(
            block.body[0],
            "a column has no heading. Head a grid's “singular” or “past”, and a list's “lemma”, “form” and “tags”.",
        )
    return {
        column: shared + [tag for text in headings[column] for tag in _understood(sheet, block.headings[-1], text)]
        for column in columns.forms
    }


def _forms(sheet: Sheet, block: _Block) -> Iterator[_Form]:
    """The block's forms, with the tags that their row and column give them."""
    width = max(len(row.fields) for row in block.headings + block.body)
    columns = _columns(block, width)
    across = _column_tags(sheet, block, columns, width)
    lemma = ""
    labels: dict[int, Tags] = {}
    for row in block.body if columns.forms else ():
        # A lemma or label that is written once holds for the rows below it.
        for column in filter(row.field, sorted(columns.labels)):
            is_noun = column in columns.parts_of_speech and row.field(column).lower() == "n"
            labels = {earlier: tags for earlier, tags in labels.items() if earlier < column}
            labels[column] = ("N",) if is_noun else _understood(sheet, row, row.field(column))
        if columns.lemma is not None:
            lemma = row.field(columns.lemma) or (lemma if columns.labels else "")
            if not lemma:
                raise sheet.fault(row, "the row has no lemma.")
        elif not columns.labels:
            lemma = _split_forms(row.field(columns.forms[0]))[0]
        down = [tag for tags in labels.values() for tag in tags]
        for column in columns.forms:
            yield _Form(row, lemma, row.field(column), (*down, *across[column]))


def _split_forms(text: str) -> list[str]:
    """
    >>> _split_forms("dreamed, dreamt"), _split_forms("a / b"), _split_forms("")
    (['dreamed', 'dreamt'], ['a', 'b'], [''])
    """
    return [form for form in re.split(r"\s*[,;/]\s*|\s+~\s+", text) if form] or [""]


def _likeness(word: str, forms: Sequence[_Form]) -> float:
    shared = (LCSseq.similarity(word_key(word), word_key(form.text)) for form in forms[:_SAMPLE])
    return max(shared, default=0) / len(word)


def _split_title(title: str, forms: Sequence[_Form]) -> tuple[str, Tags]:
    """The lemma and the tags in a title such as `cantar ‘to sing’, present indicative`. Either may be missing."""
    title = re.sub(r"(?<!\w)[‘“\"'].*?[’”\"'](?!\w)", ",", title)
    lemma = ""
    tags: list[str] = []
    for part in filter(None, map(str.strip, re.split(r"[,:()]|\s[-–—]\s", title))):
        terms = read_terms(part) or (_terms(part) if _likeness(part, forms) < _LIKENESS and " " not in part else None)
        is_a_form = any(word_key(form.text) == word_key(part) for form in forms[:_SAMPLE])
        if terms and not is_a_form:
            is_a_name = not PARTS_OF_SPEECH.keys().isdisjoint(terms)  # "My nouns" are not possessed
            tags += [tag for tag in terms if not (is_a_name and dimension(tag) == "possessor")]
            continue
        words = part.split()
        likest = max(words, key=lambda word: (_likeness(word, forms), len(word)))
        if all(_likeness(word, forms) >= _LIKENESS for word in words) and all(" " in f.text for f in forms if f.text):
            lemma = lemma or part
        elif _likeness(likest, forms) >= _LIKENESS and (len(words) == 1 or len(likest) > 2):
            lemma = lemma or likest
            tags += [tag for word in words if word != likest and len(word) > 3 for tag in read_terms(word) or ()]
    return lemma, tuple(tags)


def _citation_form(forms: Sequence[_Form]) -> str:
    cited = (form.text for form in forms if form.text and _CITATION_TAGS.issuperset(form.tags))
    return next((form for text in cited if (form := _split_forms(text)[0]) != NO_FORM), "")


def _overruled(above: Tags, tags: Tags) -> Tags:
    """The titles' tags, less those that a lower title or heading replaces. A new mood starts its tenses afresh."""
    replaced = set(map(dimension, tags))
    if replaced & {"mood", "verb form"}:
        replaced |= {"mood", "verb form", "tense"}
    if "tense" in replaced:
        replaced |= {"aspect", "polarity"}
    return tuple(tag for tag in above if dimension(tag) not in replaced)


def _inherit_headings(block: _Block, previous: _Block) -> None:
    has_lemmas = any(heading_key(row.field(0)) in _WORD_HEADINGS for row in previous.headings)
    block.headings = [row if has_lemmas else Row(row.number, ["", *row.fields[1:]]) for row in previous.headings]


def _titles(block: _Block, forms: Sequence[_Form]) -> list[str]:
    """The lines above a grid, and what stands in its corner."""
    heads_a_column = not _holds_labels(block.body, 0) and forms[0].lemma == block.body[0].field(0)
    corners = [row.field(0) for row in block.headings if heading_key(row.field(0)) not in _WORD_HEADINGS]
    return [*block.titles, *([] if heads_a_column else filter(None, corners))]


def _unlike_lemma(titles: Sequence[str]) -> str:
    """A title of one word that is no term, such as `ir` above `voy`."""
    words = (title for title in reversed(titles) if " " not in title and not title.istitle())
    return next((word for word in words if not _terms(word) and heading_key(word) not in _DIMENSION_NAMES), "")


def _with_titles(sheet: Sheet, blocks: Sequence[_Block], default_lemma: str) -> Iterator[_Form]:
    """Titles hold for the grids below them, until a title of the same kind or a new lemma comes."""
    lemma = ""
    above: Tags = ()
    homes: dict[tuple[str, frozenset[str]], _Block] = {}
    for previous, block in zip([None, *blocks], blocks, strict=False):
        if previous and not block.headings:
            _inherit_headings(block, previous)
        forms = list(_forms(sheet, block))
        if not forms:
            continue
        titles = _titles(block, forms)
        read = [_split_title(title, forms) for title in [*([] if previous else [sheet.name]), *titles]]
        named = next((title_lemma for title_lemma, _ in reversed(read) if title_lemma), "")
        goes_on = bool(lemma) and _likeness(lemma, forms) >= _LIKENESS
        cited = "" if lemma and any(tags for _, tags in read) else _citation_form(forms)
        new_lemma = named or cited or ("" if goes_on else _unlike_lemma(titles))
        if previous and new_lemma not in ("", lemma):
            above = tuple(tag for tag in above if tag in PARTS_OF_SPEECH or not any(tags for _, tags in read))
        lemma = new_lemma or lemma or default_lemma
        for _, tags in read:
            above = (*_overruled(above, tags), *tags)
        for form in forms:
            if not (form.lemma or lemma):
                raise sheet.fault(form.row, "the grid does not say which word it inflects. Put the lemma above it.")
            # A column of tenses stands under its title's mood, but an infinitive stands under none.
            stated = set(map(dimension, form.tags))
            kept = _overruled(above, form.tags) if "verb form" in stated else above
            tags = (*(tag for tag in kept if dimension(tag) not in stated), *form.tags)
            if homes.setdefault((form.lemma or lemma, frozenset(tags)), block) is not block:
                raise sheet.fault(
                    form.row,
                    f"an earlier grid has the same cell of “{form.lemma or lemma}”. Title each grid with its lemma, "
                    "or with what sets it apart, such as “past”. Write a tag of your own in capitals.",
                )
            yield form._replace(lemma=form.lemma or lemma, tags=tags)


def _keyed_forms(sheet: Sheet) -> Iterator[_Form]:
    for row in sheet.rows:
        for column, text in enumerate(row.fields):
            if text.startswith(_KEY):
                try:
                    written_in, lemma, *cells = json.loads(text.removeprefix(_KEY))
                except ValueError:
                    raise sheet.fault(row, "the hidden column that names this row's cells is damaged.") from None
                if written_in != column:
                    raise sheet.fault(row, "a column was added or removed, so the forms no longer match their cells.")
                for place, cell in enumerate(cells, 1):
                    if cell:
                        yield _Form(row, str(lemma), row.field(place), (make_cell(str(cell)),))


def _lines(sheet: Sheet, forms: Sequence[_Form]) -> list[Line]:
    tags_of: dict[str, set[str]] = {}
    for form in forms:
        tags_of.setdefault(form.lemma, set()).update(form.tags)
    pos = {lemma: likely_part_of_speech(list(tags)) for lemma, tags in tags_of.items()}
    lines = []
    for row, lemma, text, tags in forms:
        try:
            if not tags:
                raise UserError("the row has no heading, such as “genitive” or “1st person”.")
            cell = name_cell(tags, pos[lemma])
            check_intact(text)
            for spelling in _split_forms(text.removesuffix(GUESS_MARK)):
                lines.append(make_line(lemma, spelling, cell, text.endswith(GUESS_MARK)))
        except UserError as error:
            raise sheet.fault(row, error) from None
    return lines


def read_keyed(sheet: Sheet) -> list[Line] | None:
    """None unless this is a sheet of tables that we wrote."""
    if not any(field.startswith(_KEY) for row in sheet.rows[:_SAMPLE] for field in row.fields):
        return None
    return _lines(sheet, list(_keyed_forms(sheet)))


def read(sheet: Sheet, default_lemma: str = "") -> list[Line] | None:
    """None where the sheet has no grid. `default_lemma` is for a grid that does not name its own."""
    forms: list[_Form] = []
    for rows in _side_by_side(sheet.rows):
        blocks = _blocks(rows)
        while blocks and not blocks[0].headings and not _holds_labels(blocks[0].body, 0):
            titles = blocks.pop(0).titles  # remarks above the first grid
            if blocks:
                blocks[0].titles[:0] = titles
        if blocks:
            forms += _with_titles(sheet, blocks, default_lemma or (forms[0].lemma if forms else ""))
    return _lines(sheet, forms) if forms else None
