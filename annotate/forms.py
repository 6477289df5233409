"""The paradigm cells that a project has defined, and the forms collected for them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from annotate.store import CELLS, EVERYONE, FORM, Conflict, Store
from morphdemo.core.cell_labels import describe
from morphdemo.core.cell_names import CellNames
from morphdemo.core.cells import NO_FORM, Entry, make_cell, part_of_speech
from morphdemo.core.sentences import Sentence
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.formats.form_lines import clean_form, clean_lemma
from morphdemo.inflection.treebank_forms import entries_from_words

Opinions = dict[str, list[str]]  # a cell's forms, by person


@dataclass(frozen=True)
class CellChange:
    cell: str
    forms: list[str]  # none withdraws one's entry
    before: list[str]


@dataclass(frozen=True)
class FormEdit:
    """Cells typed or accepted in one table."""

    id: str
    lemma: str
    cells: list[CellChange]
    force: bool = False


_EDIT = TypeAdapter(FormEdit)


def _key(lemma: str, cell: str) -> str:
    return f"{lemma}\t{cell}"


def opinions(db: Store) -> dict[tuple[str, str], Opinions]:
    """By lemma and cell."""
    return {(key.partition("\t")[0], key.partition("\t")[2]): people for key, people in db.all(FORM).items()}


def _forms_seen(people: Opinions, viewer: str) -> list[str]:
    """The settled forms for a cell; failing those one's own; failing those, everyone else's."""
    everyones = dict.fromkeys(form for forms in people.values() for form in forms)
    return people.get(EVERYONE) or people.get(viewer) or list(everyones)


def entries_seen(cells: dict[tuple[str, str], Opinions], viewer: str) -> list[Entry]:
    return [Entry(lemma, form, cell) for (lemma, cell), people in cells.items() for form in _forms_seen(people, viewer)]


def collected(db: Store, viewer: str = EVERYONE) -> list[Entry]:
    return entries_seen(opinions(db), viewer)


def differences(db: Store) -> list[Json]:
    return [
        {"lemma": lemma, "cell": cell, "name": describe(cell), "opinions": people}
        for (lemma, cell), people in opinions(db).items()
        if EVERYONE not in people and len({frozenset(forms) for forms in people.values()}) > 1
    ]


def _title(lemma: str, changes: Sequence[CellChange]) -> str:
    """What undo will say that it took back."""
    if len(changes) != 1:
        return f"{len(changes)} forms of {lemma}"
    (change,) = changes
    if not change.forms:
        return f"Removal of “{', '.join(change.before)}” from {lemma}"
    return f"Form “{', '.join(change.forms)}” of {lemma}"


def apply(db: Store, author: str, sent: Json) -> None:
    try:
        edit = _EDIT.validate_python(sent)
    except ValidationError:
        raise UserError("It was made by another version of the page. Reload, and make it again.") from None
    lemma = clean_lemma(edit.lemma)
    changes = [
        CellChange(
            make_cell(change.cell), list(dict.fromkeys(filter(None, map(clean_form, change.forms)))), change.before
        )
        for change in edit.cells
    ]
    if not db.begin_edit(author, _title(lemma, changes), edit.id):
        return
    for change in changes:
        key = _key(lemma, change.cell)
        stored = db.get(FORM, key, author)
        is_settled = db.get(FORM, key) is not None
        if stored and stored not in (change.before, change.forms) and not is_settled and not edit.force:
            raise Conflict(f"That cell of {lemma} was changed in another tab, to “{', '.join(stored)}”.")
        _put(db, key, author, change.forms)


def _put(db: Store, key: str, author: str, forms: list[str]) -> None:
    db.put(FORM, key, author, forms or None)
    db.put(FORM, key, EVERYONE, None)  # a new opinion reopens a settled cell


def add(db: Store, author: str, entries: Iterable[Entry], title: str = "") -> int:
    """Import forms as one undoable step, and count their cells. A cell that has another form keeps both."""
    cells = defaultdict(list)
    for entry in entries:
        if entry.form:
            cells[_key(entry.lemma, entry.cell)].append(entry.form)
    db.begin_edit(author, title or f"Import of {len(cells):,} form{'s' * (len(cells) != 1)}")
    for key, forms in cells.items():
        stored = db.get(FORM, key, author) or []
        both = [form for form in dict.fromkeys([*stored, *forms]) if form != NO_FORM] or [NO_FORM]
        if both != stored:
            _put(db, key, author, both)
    return len(cells)


def defined_cells(db: Store) -> list[str]:
    return [cell for cells in db.common(CELLS).values() for cell in cells]


def define_cells(db: Store, author: str, cells: Sequence[str]) -> None:
    """Make these the project's tables, in place of all that it had. Collected forms are kept, whatever their cell."""
    db.begin_edit(author, "Definition of the tables")
    tables = db.common(CELLS)
    for pos in dict.fromkeys([*tables, *map(part_of_speech, cells)]):
        table = [cell for cell in cells if part_of_speech(cell) == pos]
        if set(table) != set(tables.get(pos, ())):
            db.put(CELLS, pos, EVERYONE, table or None)


def examples(db: Store, sentences: Sequence[Sentence]) -> list[Entry]:
    """What an inflector learns from: collected forms, and reviewed words where no form was collected."""
    entries = collected(db)
    cells = list(dict.fromkeys([*defined_cells(db), *(entry.cell for entry in entries)]))
    return entries + unless_collected(entries_from_words(sentences, cells), entries, CellNames(cells))


def unless_collected(words: Iterable[Entry], entries: Iterable[Entry], names: CellNames) -> list[Entry]:
    taken = {(entry.lemma, names.find(entry.cell)) for entry in entries}
    return [word for word in words if (word.lemma, word.cell) not in taken]


def settle(db: Store, author: str, lemma: str, cell: str, chosen: Sequence[str]) -> None:
    """Record which of several people's forms count. Their own entries stay as they made them."""
    key = _key(lemma, cell)
    if list(chosen) not in db.all(FORM, key).get(key, {}).values():
        raise Conflict("That cell has changed since.")
    db.begin_edit(author, f"Settlement on “{', '.join(chosen)}” for {lemma}")
    db.put(FORM, key, EVERYONE, list(chosen))
