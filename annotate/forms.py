"""The paradigm cells that a project has defined, and the forms collected for them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from annotate.store import CELLS, EVERYONE, FORM, Conflict, Store
from morphdemo import limits
from morphdemo.core.cells import DIMENSIONS, NO_FORM, Entry, make_cell, part_of_speech
from morphdemo.core.sentences import Sentence
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.formats.paradigms import make_entry
from morphdemo.inflection.inflector import Paradigm
from morphdemo.inflection.treebank_forms import entries_from_words

_BY_LABEL = {
    label.replace(" ", "-"): value for values in DIMENSIONS.values() for value, label in reversed(values.items())
}


def _key(lemma: str, cell: str) -> str:
    return f"{lemma}\t{cell}"


def _seen(versions: dict[str, list[str]], viewer: str) -> list[str]:
    """The settled forms for a cell; failing those one's own; failing those, everyone else's."""
    return (
        versions.get(EVERYONE)
        or versions.get(viewer)
        or list(dict.fromkeys(form for forms in versions.values() for form in forms))
    )


def collected(db: Store, viewer: str = EVERYONE) -> list[Entry]:
    cells = ((key.split("\t"), _seen(versions, viewer)) for key, versions in db.all(FORM).items())
    return [Entry(lemma, form, cell) for (lemma, cell), forms in cells for form in forms]


def differences(db: Store) -> list[Json]:
    return [
        {"lemma": key.split("\t")[0], "cell": key.split("\t")[1], "opinions": versions}
        for key, versions in db.all(FORM).items()
        if EVERYONE not in versions and len({frozenset(forms) for forms in versions.values()}) > 1
    ]


def apply(db: Store, author: str, edit: Json) -> None:
    """Store cells typed or accepted in a table. No forms withdraws one's entry."""
    if not db.begin_edit(author, "Form", edit["id"]):
        return
    for change in edit["cells"]:
        lemma, _, cell = make_entry(edit["lemma"], "", change["cell"])
        forms = list(dict.fromkeys(filter(None, (make_entry(lemma, form, cell).form for form in change["forms"]))))
        stored = db.get(FORM, _key(lemma, cell), author)
        if (
            stored
            and stored not in (change["before"], forms)
            and not db.get(FORM, _key(lemma, cell))
            and not edit.get("force")
        ):
            raise Conflict(f"That cell of {lemma} was changed in another tab, to “{', '.join(stored)}”.")
        _put(db, _key(lemma, cell), author, forms)


def _put(db: Store, key: str, author: str, forms: list[str]) -> None:
    db.put(FORM, key, author, forms or None)
    db.put(FORM, key, EVERYONE, None)  # a new opinion reopens a settled cell


def add(db: Store, author: str, entries: Iterable[Entry], title: str = "") -> int:
    """Import forms as one undoable step. A cell that has another form keeps both."""
    cells = defaultdict(list)
    for entry in entries:
        if entry.form:
            cells[_key(entry.lemma, entry.cell)].append(entry.form)
    db.begin_edit(author, title or f"Import of {len(cells):,} forms")
    for key, forms in cells.items():
        both = dict.fromkeys([*(db.get(FORM, key, author) or []), *forms])
        _put(db, key, author, [form for form in both if form != NO_FORM] or [NO_FORM])
    return len(cells)


def defined_cells(db: Store) -> list[str]:
    return [cell for versions in db.all(CELLS).values() for cell in versions[EVERYONE]]


def define_cells(db: Store, author: str, cells: Sequence[str]) -> None:
    """Set the table of each part of speech among `cells`. Collected forms are kept, whatever their cell."""
    db.begin_edit(author, "Definition of a table")
    for pos in dict.fromkeys(map(part_of_speech, cells)):
        db.put(CELLS, pos, EVERYONE, [cell for cell in cells if part_of_speech(cell) == pos])


def expand(pattern: str) -> list[str]:
    """Cells from lines such as `N; NOM GEN; SG PL`: every combination of one value from each group."""
    cells: dict[str, None] = {}
    for line in filter(str.strip, pattern.splitlines()):
        groups = [
            [_BY_LABEL.get(word.lower(), word) for word in group.replace(",", " ").split()] for group in line.split(";")
        ]
        groups = list(filter(None, groups))
        limits.check(len(cells) + math.prod(map(len, groups)), limits.TABLE_CELLS, "The table", "cells")
        cells |= dict.fromkeys(make_cell(";".join(features)) for features in product(*groups))
    if not cells or "X" in map(part_of_speech, cells):
        raise UserError("Begin each line with a part of speech, as in: N; NOM GEN; SG PL")
    return list(cells)


def examples(db: Store, sentences: Sequence[Sentence]) -> list[Entry]:
    """What an inflector learns from: collected forms, and reviewed words where no form was collected."""
    own = collected(db)
    cells, taken = [*defined_cells(db), *dict.fromkeys(entry.cell for entry in own)], {(e.lemma, e.cell) for e in own}
    words = entries_from_words(sentences, cells)
    return own + [entry for entry in words if (entry.lemma, entry.cell) not in taken]


def next_question(paradigm: Paradigm, entries: Iterable[Entry]) -> str | None:
    """The cell to ask a speaker for: a doubtful one, of a kind that the project has seldom seen."""
    seen = Counter(entry.cell for entry in entries)
    open_cells = {cell: filled for cell, filled in paradigm.cells.items() if not filled.given}
    return max(open_cells, key=lambda cell: (1.05 - open_cells[cell].confidence) / (1 + seen[cell]), default=None)


def settle(db: Store, author: str, lemma: str, cell: str, chosen: Sequence[str]) -> None:
    """Record which of several people's forms count. Their own entries stay as they made them."""
    key = _key(lemma, cell)
    versions = db.all(FORM, key)[key]
    if list(chosen) not in versions.values():
        raise Conflict("That cell has changed since.")
    db.begin_edit(author, "Settlement")
    db.put(FORM, key, EVERYONE, list(chosen))
