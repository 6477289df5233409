"""Reading a dictionary in any format: LIFT, Toolbox MDF, or a sheet of headword, part of speech and gloss."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from morphdemo.core.categories import guess_upos
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.terms import are_tags, read_terms
from morphdemo.errors import UserError
from morphdemo.formats import corpora, editable_tables, mdf, spreadsheets
from morphdemo.formats.backslash import MARKER
from morphdemo.formats.dictionary_entries import Article, DictionaryFile, Sense, alternatives
from morphdemo.formats.glossed.records import ReadOptions, Source, one_line
from morphdemo.formats.glossed.roles import SAMPLE_RECORDS, has_categories, share
from morphdemo.formats.recognition import Structure, describe_structure
from morphdemo.formats.spreadsheets import Row

HEADING = ("lemma", "pos", "gloss", "upos", "homograph", "variants")
# For each column, the headings that name it, the surest first.
_HEADINGS = {
    "headword": (
        "lemma|lema|lemme|head ?word|citation( form)?|lx",
        "lexeme( form)?|entry|word|stem|root|mot|palabra",
        "form",
    ),
    "category": ("pos|ps|parts? of speech|word class|(lexical |grammatical )?category|class|grammatical info", "upos"),
    "upos": ("upos|ud",),
    "gloss": ("gloss(es)?|ge|glos[ae]", "meaning|english|translation|sense", "definition|description"),
    "homograph": ("homograph( number)?|hm",),
    "variants": ("variants?|allomorphs?|va",),
}
_SENTENCES = re.compile("text|sentence|primary.text|transcription", re.IGNORECASE)
_TITLE_ROWS = 10


def _named_columns(row: Row) -> dict[str, int]:
    names = [one_line(re.sub(r"\(.*\)|[\W_]", " ", field)).casefold() for field in row.fields]
    matches = (
        (column, place)
        for column, patterns in _HEADINGS.items()
        for pattern in reversed(patterns)
        for place, name in reversed(list(enumerate(names)))
        if re.fullmatch(pattern, name)
    )
    return dict(matches)


def _unnamed_columns(rows: Sequence[Row]) -> dict[str, int]:
    """The headword comes first; the part of speech is told by its labels, and the gloss is what is left."""
    columns = [[row.field(at) for row in rows[:SAMPLE_RECORDS]] for at in range(max(len(row.fields) for row in rows))]
    if any(share(";" in value and are_tags(value) for value in values) > 0.5 for values in columns):
        return {}  # inflected forms with their UniMorph tags
    places = [at for at, values in enumerate(columns) if any(any(map(str.isalpha, value)) for value in values)]
    categories = [at for at in places[1:] if has_categories(columns[at])][:1]
    glosses = [at for at in places[1:] if at not in categories]
    return {name: at[0] for name, at in (("headword", places), ("category", categories), ("gloss", glosses)) if at}


def _heading(sheet: spreadsheets.Sheet) -> tuple[int, dict[str, int]]:
    """The place of the row that names the columns, and the columns; -1 and none if no row does."""
    width = min(2, max(sum(map(bool, row.fields)) for row in sheet.rows))
    headings = ((at, _named_columns(row)) for at, row in enumerate(sheet.rows[:_TITLE_ROWS]))
    return next(((at, named) for at, named in headings if len(set(named.values())) >= width), (-1, {}))


def _has_sentences(sheet: spreadsheets.Sheet) -> bool:
    return any(_SENTENCES.fullmatch(field) for row in sheet.rows[:_TITLE_ROWS] for field in row.fields)


def _is_word_list(sheet: spreadsheets.Sheet) -> bool:
    """Single words, each with a part of speech or under the heading of a gloss."""
    if not sheet.rows or _has_sentences(sheet):
        return False
    at, columns = _heading(sheet)
    rows = sheet.rows[at + 1 : SAMPLE_RECORDS]
    if not rows or not {"category", "gloss"} & set(columns) and "category" not in _unnamed_columns(rows):
        return False
    return share(" " in row.field(columns.get("headword", 0)) for row in rows) < 0.5


def is_dictionary(source: Source, options: ReadOptions) -> bool:
    """Whether a file that could be a text or a dictionary is the latter. A column's role makes it a text."""
    lines = corpora.first_lines(source)
    structure = describe_structure(lines)
    if structure == Structure.XML:
        return corpora.xml_root(lines) == "lift"
    if structure == Structure.BACKSLASH:
        return any(match and match[1] in mdf.HEADWORDS for match in map(MARKER.match, lines))
    if source.is_workbook:
        sheets = editable_tables.open_table(source, None).sheets
    elif structure == Structure.TABLE and corpora.recognise(source) != corpora.CONLLU:
        sheets = [spreadsheets.parse("\n".join(lines), source.name)]
    else:
        return False
    headings = {field for sheet in sheets for row in sheet.rows[:_TITLE_ROWS] for field in row.fields}
    has_roles = any(name in headings or name.startswith("column ") for name in options.roles)
    return not has_roles and any(map(_is_word_list, sheets))


def _sheet_articles(sheet: spreadsheets.Sheet, upos: dict[str, str]) -> Iterator[Article]:
    """Columns headed with grammatical terms, such as `plural`, hold inflected forms."""
    at, columns = _heading(sheet)
    if "headword" not in columns and _has_sentences(sheet):
        return
    heading = sheet.rows[at].fields if columns else []
    if columns and "headword" not in columns:  # it is often headed with the language's name
        columns["headword"] = min(set(range(len(heading) + 1)) - set(columns.values()))
    columns = columns or _unnamed_columns(sheet.rows)
    cells = {place: name for place, name in enumerate(heading) if place not in columns.values() and read_terms(name)}
    for row in sheet.rows[at + 1 :]:
        values = {column: one_line(row.field(columns[column])) if column in columns else "" for column in _HEADINGS}
        try:
            for value in values.values():
                spreadsheets.check_intact(value)
        except UserError as error:
            raise sheet.fault(row, error) from None
        if values["headword"] and row.fields != heading:
            if values["upos"] and values["category"]:
                upos.setdefault(values["category"], guess_upos(values["upos"]))
            forms = [(name, one_line(row.field(place))) for place, name in cells.items() if row.field(place)]
            senses = [Sense(values["category"] or values["upos"], values["gloss"])]
            yield Article(
                values["headword"], values["homograph"], None, senses, alternatives(values["variants"]), forms
            )


def open_dictionary(source: Source, encoding: str | None = None) -> DictionaryFile:
    """A file's entries, or a `UserError` that names the place of its fault."""
    lines = corpora.first_lines(source)
    structure = describe_structure(lines)
    if structure == Structure.XML:
        from morphdemo.formats import lift  # lxml would slow every command's start

        if corpora.xml_root(lines) != "lift":
            raise UserError(f"{source.name} is XML, but not a LIFT dictionary.")
        dictionary = DictionaryFile("LIFT", lift.read(source))
    elif structure == Structure.BACKSLASH:
        dictionary = DictionaryFile("Toolbox MDF", mdf.read(source, encoding))
    elif corpora.recognise(source) == corpora.CONLLU:
        raise UserError(f"{source.name} is CoNLL-U, not a dictionary.")
    else:
        dictionary = DictionaryFile("Spreadsheet", [])
        for sheet in editable_tables.open_table(source, encoding).sheets:
            dictionary.articles += _sheet_articles(sheet, dictionary.upos) if sheet.rows else ()
        if share(article.headword.count(" ") > 2 for article in dictionary.articles) > 0.5:  # sentences, not words
            dictionary.articles.clear()
    if not dictionary.articles:
        raise UserError(
            f"No dictionary entries were found in {source.name}. It should be LIFT, Toolbox with \\lx, or a table "
            "with the columns lemma, pos and gloss."
        )
    return dictionary


def read(source: Source | Path, encoding: str | None = None) -> list[Lexeme]:
    """A file's senses, with UD parts of speech guessed from its labels."""
    return open_dictionary(Source.open(source) if isinstance(source, Path) else source, encoding).lexemes()


def rows(lexemes: Iterable[Lexeme]) -> Iterator[tuple[str, ...]]:
    """Under `HEADING`, a sheet that `read` takes back."""
    for lexeme in lexemes:
        headword = lexeme.morph_type.marked(lexeme.headword)
        yield headword, lexeme.category, lexeme.gloss, lexeme.upos, lexeme.homograph, ", ".join(lexeme.variants)
