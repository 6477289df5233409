"""Paradigms as the page asks for them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from annotate import forms
from annotate.engines import Engine
from annotate.project import Project
from morphdemo.core.cells import PARTS_OF_SPEECH, Entry, describe, part_of_speech
from morphdemo.core.mapping import matching_cells
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import Tag
from morphdemo.errors import UserError
from morphdemo.formats import paradigms
from morphdemo.formats.files import Json
from morphdemo.inflection import printing
from morphdemo.inflection.inflector import Filled, Paradigm
from morphdemo.inflection.layout import arrange, in_order
from morphdemo.models.checkpoint import INFLECTOR
from morphdemo.ui.access import Visitor
from morphdemo.ui.site import Site


@dataclass
class Inflecting:
    """A language or project chosen in the page."""

    engine: Engine | None
    project: Project | None
    collected: list[Entry]
    defined: list[str]

    @staticmethod
    def of(site: Site, visitor: Visitor, choice: str) -> "Inflecting":
        engine, project = site.engine(visitor, choice, INFLECTOR)
        if not project:
            return Inflecting(engine, None, [], [])
        with project.reading() as db:
            return Inflecting(engine, project, forms.collected(db, visitor.author), forms.defined_cells(db))

    def paradigms(self, lemmas: Sequence[str], pos: str | None, known: Sequence[Entry]) -> list[Paradigm]:
        if not self.engine:
            return [self._unfilled(paradigms.clean(lemma), pos, [*known, *self.collected]) for lemma in lemmas]
        # The project's forms as they stand now replace those that its model remembers.
        inflector = self.engine.model.inflector
        inflector = replace(inflector, known=[], defined=self.defined) if self.project else inflector
        return inflector.paradigms(self.engine.lang, lemmas, pos, [*known, *self.collected])

    def _unfilled(self, lemma: str, pos: str | None, known: Sequence[Entry]) -> Paradigm:
        """With no model yet, a table of the collected forms and empty cells."""
        cells = [*self.defined, *(entry.cell for entry in known)]
        own = [entry for entry in known if entry.lemma == lemma and entry.form]
        chances = dict.fromkeys(map(part_of_speech, [*(entry.cell for entry in own), *cells]), 0.0)
        pos = pos or next(iter(chances), "")
        if pos not in chances:
            raise UserError("This project has no such table yet. Define its cells under “Define the project's tables”.")
        given = {
            cell: [e.form for e in own if e.cell == cell]
            for cell in in_order({c for c in cells if part_of_speech(c) == pos})
        }
        return Paradigm(
            lemma,
            pos,
            chances,
            {cell: Filled(some or [""], float(bool(some)), bool(some)) for cell, some in given.items()},
        )


def _asked(site: Site, visitor: Visitor, data: Json) -> tuple[Inflecting, Paradigm]:
    inflecting = Inflecting.of(site, visitor, data["language"])
    known = [paradigms.make_entry(*row) for row in data["known"]]
    return inflecting, inflecting.paradigms([data["lemma"]], data["pos"], known)[0]


def table(site: Site, visitor: Visitor, data: Json) -> Json:
    inflecting, paradigm = _asked(site, visitor, data)
    engine, project, marked = inflecting.engine, inflecting.project, None
    if word := data.get("word"):
        fitting = matching_cells(Tag(word["upos"], word["feats"]), paradigm.cells)
        spelt = [cell for cell in fitting if word_key(word["form"]) in map(word_key, paradigm.cells[cell].forms)]
        marked = next(iter(spelt + fitting), None)
    borrowed = bool(project and engine and engine.lang != project.settings().lang)
    return {
        "lemma": paradigm.lemma,
        "pos": paradigm.pos,
        "parts_of_speech": [
            (name, PARTS_OF_SPEECH.get(name, name), chance) for name, chance in paradigm.parts_of_speech.items()
        ],
        "blocks": [asdict(block) for block in arrange(paradigm.cells)],
        "cells": {cell: vars(filled) | {"description": describe(cell)} for cell, filled in paradigm.cells.items()},
        "model": engine and engine.description,
        "borrowed": borrowed,
        "project": project and project.id,
        "question": project and forms.next_question(paradigm, inflecting.collected),
        "marked": marked,
        "latex": printing.as_latex(paradigm),
    }


def write_tables(path: Path, some: Sequence[Paradigm]) -> None:
    paradigms.write(path, [row for paradigm in some for row in paradigm.rows()])


def table_file(site: Site, visitor: Visitor, data: Json) -> Json:
    _, paradigm = _asked(site, visitor, data)
    return {
        "address": site.offer(
            visitor, f"{paradigm.lemma}.{data['format']}", lambda path: write_tables(path, [paradigm])
        )
    }
