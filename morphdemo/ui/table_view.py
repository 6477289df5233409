"""A paradigm as the page draws it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from annotate.paradigms import Tables
from morphdemo.core.cell_labels import describe
from morphdemo.core.cells import PARTS_OF_SPEECH, Entry
from morphdemo.inflection.elicitation import next_questions
from morphdemo.inflection.grids import Box
from morphdemo.inflection.layout import arrange, in_order
from morphdemo.inflection.word_in_table import Placed
from morphdemo.models.tasks import INFLECTOR

_FEWEST_TESTED = 20  # forms; a share of fewer says nothing


class Source(StrEnum):
    """Where a cell's form comes from."""

    GUESS = "guess"
    MINE = "mine"  # typed, accepted or settled
    OTHERS = "others"
    TEXTS = "texts"
    MODEL = "model"  # among the forms that a fine-tuned model learnt from
    CLICKED = "clicked"


@dataclass(frozen=True)
class CellView:
    name: str
    forms: list[str]
    source: Source
    people: list[str]  # the others who gave it
    stored_as: str  # the cell's name in the record that holds the form
    confidence: float | None  # None where it would mean nothing
    alternatives: list[tuple[str, float]]
    warning: str


@dataclass(frozen=True)
class BlockView:
    section: str
    title: str
    heading_rows: int
    boxes: list[dict[str, object]]


@dataclass(frozen=True)
class TableView:
    lemma: str
    pos: str
    parts_of_speech: list[tuple[str, str]]  # each with its name, the likeliest first
    blocks: list[BlockView]
    cells: dict[str, CellView]  # in the order of recitation
    origin: str
    language: str
    project: str | None
    question: str | None  # the cell to ask a speaker for
    marked: str | None
    remark: str
    missing_cell: str | None


def block_views(cells: Iterable[str], lang: str) -> list[BlockView]:
    return [
        BlockView(block.section, block.title, block.heading_rows, list(map(Box._asdict, block.boxes())))
        for block in arrange(cells, lang)
    ]


def _origin(tables: Tables) -> str:
    """Which model guesses, and how well."""
    engine = tables.engine
    if not engine:
        return "Fill some tables, then fine-tune to get suggestions."
    if tables.is_borrowed:
        return f"Guessed by {engine.description}, which has not seen {tables.language}. Correct cells, then fine-tune."
    scores = engine.model.config[INFLECTOR].scores.get(engine.lang, {})
    tested = scores.get("forms", 0)
    if tested < _FEWEST_TESTED or "accuracy" not in scores:
        return f"Guessed by {engine.description}, which has been checked on too few forms to give its accuracy."
    return f"Guessed by {engine.description}, which got {scores['accuracy']:.0%} of {tested:,} test forms right."


def _source(tables: Tables, entry: Entry, others: list[str] | None) -> Source:
    if others is not None:
        return Source.OTHERS if others else Source.MINE
    if entry in tables.given:
        return Source.MINE
    return Source.TEXTS if tables.project else Source.MODEL


def table_view(tables: Tables, placed: Placed, viewer: str) -> TableView:
    table = placed.table
    known = tables.known.of(table.lemma)
    lemma = table.lemma
    cells = {}
    for cell in in_order(table.cells, table.lang):
        filled = table.cells[cell]
        source = Source.CLICKED if placed.is_used and cell == placed.cell else Source.GUESS
        others = None
        stored_as = cell
        if filled.given:
            entry = known[cell][0]
            others = tables.others_who_gave(entry, viewer)
            source = _source(tables, entry, others)
            stored_as = entry.cell
            lemma = entry.lemma  # so that what is typed for `Besuro` joins the forms of `besuro`
        confidence = filled.confidence if source == Source.GUESS and filled.form and not tables.is_borrowed else None
        warning = "" if tables.is_borrowed else filled.warning
        name = describe(cell, table.lang) or PARTS_OF_SPEECH.get(table.pos, cell)
        cells[cell] = CellView(
            name, filled.forms, source, others or [], stored_as, confidence, filled.alternatives, warning
        )
    questions = next_questions([table], tables.collection.known, 1) if tables.project else []
    return TableView(
        lemma=lemma,
        pos=table.pos,
        parts_of_speech=[(pos, PARTS_OF_SPEECH.get(pos, "other")) for pos in table.parts_of_speech],
        blocks=block_views(table.cells, table.lang),
        cells=cells,
        origin=_origin(tables),
        language=tables.language,
        project=tables.project.id if tables.project else None,
        question=questions[0][1] if questions else None,
        marked=placed.cell,
        remark=placed.remark,
        missing_cell=placed.missing_cell,
    )
