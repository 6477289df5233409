"""The Paradigms tab's actions. static/paradigms/ draws it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Literal

from annotate import forms
from annotate.paradigms import NoTable, Tables
from annotate.project import Project
from morphdemo import limits
from morphdemo.core import definitions
from morphdemo.core.cell_labels import describe
from morphdemo.core.cells import DIMENSIONS, PARTS_OF_SPEECH, Entry, part_of_speech
from morphdemo.core.terms import read_cell
from morphdemo.errors import UserError
from morphdemo.formats import paradigms
from morphdemo.formats.files import split_lines
from morphdemo.formats.form_lines import clean_lemma
from morphdemo.inflection import documents, printing
from morphdemo.inflection.documents import Question, TableFile
from morphdemo.inflection.elicitation import next_questions
from morphdemo.inflection.headwords import Wanted, inflected_headwords
from morphdemo.inflection.inflector import Paradigm
from morphdemo.inflection.word_in_table import Placed, Word, locate, table_with_word, without_compound_marks
from morphdemo.models.library import NoModel
from morphdemo.models.tasks import INFLECTOR
from morphdemo.ui.access import Visitor
from morphdemo.ui.actions import Empty, action
from morphdemo.ui.site import Site, view
from morphdemo.ui.table_view import BlockView, TableView, block_views, table_view

_PREVIEWED_FORMS = 8
_QUESTIONS = 40  # two printed pages
_QUESTIONED_LEMMAS = 30


def paradigms_tab() -> None:
    view("paradigms/tab", name="paradigms")


@dataclass(frozen=True, kw_only=True)
class Choice:
    """A project by its id, or a language with the forms that the browser keeps for it."""

    project: str | None = None
    language: str = ""
    known: list[tuple[str, str, str]] = field(default_factory=list)

    def tables(self, site: Site, visitor: Visitor) -> Tables:
        given = []
        for row in self.known:
            with suppress(UserError):  # one bad entry in the browser's storage must not shut the table for good
                given.append(paradigms.make_entry(*row))
        if self.project:
            project: Project | None = visitor.workspace.get(self.project)
        else:
            project = site.chosen_project(visitor, self.language, INFLECTOR)
        if project:
            return replace(Tables.of_project(site.library, project, visitor.author), given=given)
        return replace(Tables.of_language(site.library, self.language), given=given)


def _project_of(tables: Tables) -> Project:
    if not tables.project:
        raise UserError("Choose a project in the Language list first.")
    return tables.project


@action("paradigm-languages")
def languages(site: Site, visitor: Visitor, request: Empty) -> dict[str, str]:
    return site.library.languages(INFLECTOR)


@dataclass(frozen=True, kw_only=True)
class Lookup(Choice):
    lemma: str
    pos: str | None = None
    word: Word | None = None  # the one that was clicked in a text

    def placed(self, tables: Tables) -> Placed:
        word = self.word
        lemma = clean_lemma(without_compound_marks(self.lemma, word.form) if word else self.lemma)
        if word and tables.engine and tables.inflector:
            placed = table_with_word(tables.inflector, tables.engine.lang, lemma, word, tables.given)
            if self.pos in (None, placed.table.pos):
                return replace(placed, table=tables.as_shown(placed.table))
        (paradigm,) = tables.paradigms([lemma], self.pos or (word.pos if word else None))
        return replace(locate(paradigm, word), is_used=False) if word and not tables.engine else Placed(paradigm, None)


@dataclass(frozen=True)
class Nothing:
    """Why there is no table, where the page can offer a way on."""

    lacks: Literal["model", "table"]


@action("table")
def table(site: Site, visitor: Visitor, request: Lookup) -> TableView | Nothing:
    try:
        tables = request.tables(site, visitor)
        return table_view(tables, request.placed(tables), visitor.author)
    except NoModel:
        return Nothing("model")
    except NoTable:
        return Nothing("table")


@action("table-latex")
def latex(site: Site, visitor: Visitor, request: Lookup) -> str:
    return printing.as_latex(request.placed(request.tables(site, visitor)).table)


@dataclass(frozen=True, kw_only=True)
class OneFile(Lookup):
    format: TableFile


@action("table-file")
def table_file(site: Site, visitor: Visitor, request: OneFile) -> str:
    paradigm = request.placed(request.tables(site, visitor)).table
    write = partial(documents.write_tables, tables=[paradigm], kind=request.format)
    return site.offer(visitor, f"{paradigm.lemma}.{request.format}", write)


@dataclass(frozen=True, kw_only=True)
class NewCell(Choice):
    pos: str
    name: str


@action("name-cell")
def name_cell(site: Site, visitor: Visitor, request: NewCell) -> str:
    """The tags for a cell that someone adds to a table."""
    tables = request.tables(site, visitor)
    if not request.name.strip(" ;,"):
        raise UserError("Say which cell to add, as in “vocative singular”.")
    cell = tables.known.names.find(read_cell(request.name.strip(), request.pos))
    if part_of_speech(cell) != request.pos:
        raise UserError(f"“{request.name}” is a cell of another part of speech.")
    return cell


@action("other-cells")
def other_cells(site: Site, visitor: Visitor, request: Lookup) -> list[tuple[str, str]]:
    """The cells that any word of this part of speech has, each with its name."""
    tables = request.tables(site, visitor)
    return [(cell, describe(cell, tables.terms)) for cell in tables.all_cells if part_of_speech(cell) == request.pos]


@dataclass(frozen=True, kw_only=True)
class ManyFile(Choice):
    lemmas: Literal["listed", "known", "dictionary"]
    text: str = ""
    pos: str | None = None  # of the listed ones
    format: TableFile

    def wanted(self, tables: Tables) -> list[Wanted]:
        if self.lemmas == "known":
            return _known_lemmas(tables)
        if self.lemmas == "dictionary":
            return inflected_headwords(tables.lexemes)
        listed = dict.fromkeys(filter(None, map(paradigms.clean, split_lines(self.text))))
        limits.check(len(listed), limits.PAGE_LEMMAS, "The list", "lemmas")
        return [Wanted(lemma, self.pos) for lemma in listed]


def _known_lemmas(tables: Tables) -> list[Wanted]:
    entries = [*tables.collection.collected, *tables.given]
    return list(dict.fromkeys(Wanted(entry.lemma, part_of_speech(entry.cell)) for entry in entries))


def _within_limit(tables: Iterable[Paradigm]) -> Iterator[Paradigm]:
    cells = 0
    for paradigm in tables:
        cells += len(paradigm.cells)
        limits.check(cells, limits.DOWNLOAD_CELLS, "The download", "cells or more")
        yield paradigm
    if not cells:
        raise UserError("There are no such lemmas, or no tables for their parts of speech.")


@action("tables-file")
def tables_file(site: Site, visitor: Visitor, request: ManyFile) -> str:
    tables = request.tables(site, visitor)
    many = _within_limit(tables.many(request.wanted(tables)))
    write = partial(documents.write_tables, tables=many, kind=request.format)
    return site.offer(visitor, f"{tables.language}-tables.{request.format}", write)


@dataclass(frozen=True, kw_only=True)
class FormsFile(Choice):
    format: Literal["tsv", "csv", "xlsx"]


@action("forms-file")
def forms_file(site: Site, visitor: Visitor, request: FormsFile) -> str:
    """Only what people gave."""
    tables = request.tables(site, visitor)
    entries = [entry for entry in (*tables.collection.collected, *tables.given) if entry.form]
    if not entries:
        raise UserError("No forms have been typed or added yet.")
    return site.offer(visitor, f"{tables.language}-forms.{request.format}", partial(paradigms.write, rows=entries))


@dataclass(frozen=True, kw_only=True)
class QuestionsFile(Choice):
    lemma: str = ""
    pos: str | None = None


@action("questions-file")
def questions_file(site: Site, visitor: Visitor, request: QuestionsFile) -> str:
    """For the open table, the lemmas last worked on, and then the dictionary's."""
    tables = request.tables(site, visitor)
    first = [Wanted(clean_lemma(request.lemma), request.pos)] if request.lemma else []
    wanted = list(dict.fromkeys([*first, *reversed(_known_lemmas(tables)), *inflected_headwords(tables.lexemes)]))
    open_tables = (table for table in tables.many(wanted) if not all(cell.given for cell in table.cells.values()))
    chosen = next_questions(list(islice(open_tables, _QUESTIONED_LEMMAS)), tables.collection.known, _QUESTIONS)
    if not chosen:
        raise UserError("There are no empty cells to ask for. Open a lemma's table first.")
    glosses = {lexeme.headword: lexeme.gloss for lexeme in reversed(tables.lexemes)}
    questions = [Question(t.lemma, glosses.get(t.lemma, ""), describe(cell, t.lang)) for t, cell in chosen]
    write = partial(documents.write_questions, language=tables.language, questions=questions)
    return site.offer(visitor, f"{tables.language}-questions.docx", write)


@dataclass(frozen=True, kw_only=True)
class Import(Choice):
    text: str = ""
    files: list[str] = field(default_factory=list)
    encoding: str = ""
    lemma: str = ""  # for a grid that does not name its own
    accept_guesses: bool = False
    keep: bool = False  # else only a preview


@dataclass(frozen=True)
class Imported:
    forms: int
    lemmas: int
    guesses: int
    passed_over: list[str]
    new_cells: list[str]  # the names of those that the tables do not have
    preview: list[tuple[str, str, str]]  # lemma, form and the cell's name
    rows: list[Entry]  # for the browser to keep, outside a project


@action("import-forms")
def import_forms(site: Site, visitor: Visitor, request: Import) -> Imported:
    tables = request.tables(site, visitor)
    paths = [site.access.own_upload(visitor, file) for file in request.files]
    files = [paradigms.read_forms(path, request.encoding or None, request.lemma) for path in paths]
    files.append(paradigms.parse_forms(request.text, request.lemma))
    read = [entry for file in files for entry in file.entries(request.accept_guesses) if entry.form]
    limits.check(len(read), limits.TRAINING_FORMS, "The import", "forms")
    if not tables.project:
        limits.check(len(read), limits.BROWSER_FORMS, "Outside a project, the import", "forms")
    entries = tables.with_table_names(read)
    if request.keep and tables.project and entries:
        with tables.project.writing() as db:
            forms.add(db, visitor.author, entries)
    new_cells = {entry.cell for entry in entries}.difference(tables.all_cells) if tables.all_cells else ()
    return Imported(
        forms=len(entries),
        lemmas=len({entry.lemma for entry in entries}),
        guesses=sum(file.guesses for file in files),
        passed_over=[name for file in files for name in file.passed_over],
        new_cells=[describe(cell, tables.terms) or cell for cell in sorted(new_cells)],
        preview=[(lemma, form, describe(cell, tables.terms)) for lemma, form, cell in entries[:_PREVIEWED_FORMS]],
        rows=entries if request.keep and not tables.project else [],
    )


@dataclass(frozen=True)
class Definition:
    text: str
    words: dict[str, list[str]]  # by dimension, the terms to pick from


@dataclass(frozen=True, kw_only=True)
class DefinitionOf(Choice):
    relative: str = ""  # whose tables to give in place of the project's


@action("definition")
def definition(site: Site, visitor: Visitor, request: DefinitionOf) -> Definition:
    tables = request.tables(site, visitor)
    cells = Tables.of_language(site.library, request.relative).usual_cells if request.relative else tables.usual_cells
    words = {
        name: list(dict.fromkeys(word for tag in values if (word := definitions.word_for(tag, tables.terms)) != tag))
        for name, values in DIMENSIONS.items()
    }
    return Definition(definitions.in_words(cells, tables.terms), words)


@dataclass(frozen=True, kw_only=True)
class Define(Choice):
    text: str
    keep: bool = False  # else only a preview


@dataclass(frozen=True)
class DefinedTable:
    name: str
    cells: int
    own_tags: list[str]  # words that are no terms of ours, and may be slips
    blocks: list[BlockView]


@action("define")
def define(site: Site, visitor: Visitor, request: Define) -> list[DefinedTable]:
    tables = request.tables(site, visitor)
    cells = definitions.expand(request.text, tables.terms)
    by_pos = {pos: [c for c in cells if part_of_speech(c) == pos] for pos in dict.fromkeys(map(part_of_speech, cells))}
    if request.keep:
        # A model's table that was left as it was stays the model's, which knows that some lemmas lack cells.
        defined = set(map(part_of_speech, tables.collection.defined))
        usual = {pos: {c for c in tables.usual_cells if part_of_speech(c) == pos} for pos in by_pos}
        changed = [pos for pos in by_pos if pos in defined or not tables.engine or set(by_pos[pos]) != usual[pos]]
        with _project_of(tables).writing() as db:
            forms.define_cells(db, visitor.author, [cell for pos in changed for cell in by_pos[pos]])
    return [
        DefinedTable(PARTS_OF_SPEECH[pos], len(table), definitions.own_tags(table), block_views(table, tables.terms))
        for pos, table in by_pos.items()
    ]
