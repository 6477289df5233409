"""The tables that a person sees: a model's guesses around the forms that are known, in a project or outside one."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from annotate import dictionary, engines, forms
from annotate.agreement import training_drafts
from annotate.engines import Engine
from annotate.project import Project
from annotate.store import EVERYONE, SENTENCE, SETTLEMENT, TEXT
from morphdemo import limits
from morphdemo.core.casing import Casing
from morphdemo.core.cell_labels import has_own_terms
from morphdemo.core.cell_names import CellNames, without_twins
from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.core.dictionary import Lexeme
from morphdemo.errors import UserError
from morphdemo.formats.form_lines import clean_lemma
from morphdemo.inflection.headwords import Wanted, in_batches
from morphdemo.inflection.inflector import Filled, Inflector, Paradigm
from morphdemo.inflection.known_forms import KnownForms
from morphdemo.inflection.layout import in_order
from morphdemo.inflection.storage import private_data
from morphdemo.inflection.treebank_forms import entries_from_words
from morphdemo.models.checkpoint import Model
from morphdemo.models.library import Library
from morphdemo.models.tasks import INFLECTOR, TASKS

_TRUST_IN_A_RELATIVE = 0.5
_MOST_WORDS = 100_000  # different ones, that count as evidence for a form


class NoTable(UserError):
    """A project has neither a model nor cells for a part of speech."""


class _Texts(NamedTuple):
    """A project's texts in one state. It stands for them in a cache."""

    project: Project
    stamps: tuple[int, ...]


@lru_cache(maxsize=4)
def _words_in(texts: _Texts, cells: tuple[str, ...]) -> list[Entry]:
    with texts.project.reading() as db:
        sentences = training_drafts(db, limits.TRAINING_SENTENCES)
    return entries_from_words(sentences, cells)


@lru_cache(maxsize=4)
def _vocabulary(texts: _Texts) -> frozenset[str]:
    with texts.project.reading() as db:
        return frozenset(db.words.forms(_MOST_WORDS))


@dataclass(frozen=True)
class Collection:
    """What a project knows of its words' forms, as one person sees it."""

    opinions: dict[tuple[str, str], forms.Opinions] = field(default_factory=dict)
    collected: list[Entry] = field(default_factory=list)
    from_texts: list[Entry] = field(default_factory=list)
    defined: list[str] = field(default_factory=list)
    words: frozenset[str] = frozenset()  # of its texts, reviewed or not

    @staticmethod
    def of(project: Project, viewer: str, learnt_cells: Sequence[str]) -> "Collection":
        """Reviewed words go into the defined cells, or into `learnt_cells` for the other parts of speech."""
        with project.reading() as db:
            opinions = forms.opinions(db)
            defined = forms.defined_cells(db)
            texts = _Texts(project, (db.stamp(SENTENCE), db.stamp(SETTLEMENT), db.stamp(TEXT)))
        collected = forms.entries_seen(opinions, viewer)
        covered = set(map(part_of_speech, defined))
        others = {cell for cell in learnt_cells or [e.cell for e in collected] if part_of_speech(cell) not in covered}
        cells = (*defined, *sorted(others))
        from_texts = forms.unless_collected(_words_in(texts, cells), collected, CellNames(cells))
        return Collection(opinions, collected, from_texts, defined, _vocabulary(texts))

    @property
    def known(self) -> list[Entry]:
        return self.collected + self.from_texts


@dataclass(frozen=True)
class Tables:
    """A pretrained language or a project, with the forms that were given besides."""

    engine: Engine | None
    language: str
    terms: str  # the code of the language whose grammatical terms are printed
    project: Project | None = None
    collection: Collection = field(default_factory=Collection)
    is_borrowed: bool = False  # whether the model is a relative's
    given: Sequence[Entry] = ()

    @staticmethod
    def of_language(library: Library, language: str) -> "Tables":
        model, lang = library.find(INFLECTOR, language)
        name = model.languages(INFLECTOR)[lang]
        return Tables(Engine(model, lang, f"the pretrained {name} model"), name, lang)

    @staticmethod
    def of_project(library: Library, project: Project, viewer: str) -> "Tables":
        settings = project.settings()
        engine = engines.engine(project, settings, library, INFLECTOR)
        learnt = engine.model.inflector.shapes[engine.lang].cells if engine else []
        terms = settings.lang if has_own_terms(settings.lang) else settings.relative or settings.lang
        is_borrowed = engine is not None and not engine.adapted and engine.lang != settings.lang
        return Tables(engine, settings.language, terms, project, Collection.of(project, viewer, learnt), is_borrowed)

    @cached_property
    def inflector(self) -> Inflector | None:
        """A project's forms as they stand now replace those that its model remembers."""
        if not self.engine:
            return None
        if not self.project:
            return self.engine.model.inflector
        own = self.collection
        return replace(self.engine.model.inflector, known=own.known, defined=own.defined, words=own.words)

    @cached_property
    def lexemes(self) -> Sequence[Lexeme]:
        if not self.project:
            return ()
        with self.project.reading() as db:
            return dictionary.lexemes(db)

    @cached_property
    def known(self) -> KnownForms:
        if self.engine and self.inflector:
            return self.inflector.known_forms(self.engine.lang, self.given)
        return KnownForms(Casing(""), "", CellNames(self.collection.defined), self.collection.known, self.given)

    @cached_property
    def usual_cells(self) -> list[str]:
        """The table that each part of speech has, unless a lemma shows otherwise."""
        if self.engine and self.inflector:
            shapes = self.inflector.shapes[self.engine.lang]
            learnt = without_twins(cell for pos in shapes.parts_of_speech for cell in sorted(shapes.commonest(pos)))
        else:
            learnt = [entry.cell for entry in self.collection.known]
        covered = set(map(part_of_speech, self.collection.defined))
        others = (cell for cell in dict.fromkeys(learnt) if part_of_speech(cell) not in covered)
        return [*self.collection.defined, *others]

    @property
    def all_cells(self) -> list[str]:
        learnt = self.inflector.shapes[self.engine.lang].cells if self.engine and self.inflector else []
        return without_twins(dict.fromkeys([*self.usual_cells, *learnt]))

    def _without_model(self, lemma: str, pos: str | None) -> Paradigm:
        """The known forms, and empty cells."""
        known = self.known.of(lemma)
        wanted = [entry.cell for entry in self.given if entry.lemma == lemma]
        cells = [*known, *wanted, *self.usual_cells]
        chances = dict.fromkeys(map(part_of_speech, cells), 0.0)
        pos = pos or next(iter(chances), "")
        if pos not in chances:
            raise NoTable("This project has no such table yet. Say which cells it has, under “Define the tables”.")
        filled = {
            cell: Filled([entry.form for entry in known[cell]], 1.0, given=True) if cell in known else Filled([""], 0.0)
            for cell in in_order({cell for cell in cells if part_of_speech(cell) == pos}, self.terms)
        }
        return Paradigm(lemma, pos, chances, filled)

    def paradigms(self, lemmas: Sequence[str], pos: str | None = None) -> list[Paradigm]:
        if self.engine and self.inflector:
            tables = self.inflector.paradigms(self.engine.lang, lemmas, pos, self.given)
        else:
            tables = [self._without_model(clean_lemma(lemma), pos) for lemma in lemmas]
        return [self.as_shown(table) if pos else self._among_defined(table) for table in tables]

    def _among_defined(self, table: Paradigm) -> Paradigm:
        """A relative's model guesses a part of speech less well than the tables that the project has defined do."""
        defined = dict.fromkeys(map(part_of_speech, self.collection.defined))
        if not self.is_borrowed or not defined or table.pos in defined or self.known.of(table.lemma):
            return self.as_shown(table)
        return self.paradigms([table.lemma], max(defined, key=lambda pos: table.parts_of_speech[pos]))[0]

    def as_shown(self, table: Paradigm) -> Paradigm:
        """In the project's terms. A relative's model is never sure, though its doubts still rank the cells."""
        for filled in table.cells.values():
            if self.is_borrowed and not filled.given:
                filled.confidence *= _TRUST_IN_A_RELATIVE
        return replace(table, lang=self.terms)

    def many(self, wanted: Sequence[Wanted]) -> Iterator[Paradigm]:
        """A table for each, in order, but for those of a part of speech that has none."""
        have = {None, *map(part_of_speech, self.usual_cells)}
        return in_batches([item for item in wanted if item.pos in have], self.paradigms)

    def with_table_names(self, entries: Sequence[Entry]) -> list[Entry]:
        """Forms from a file, under the names that their cells have in these tables."""
        cells = {(entry.lemma, entry.cell) for entry in entries}
        renamed = (entry._replace(cell=self.known.names.find(entry.cell)) for entry in entries)
        return [old if (new.lemma, new.cell) in cells else new for old, new in zip(entries, renamed, strict=True)]

    def others_who_gave(self, entry: Entry, viewer: str) -> list[str] | None:
        """Empty where the form is one's own or settled, and None where nobody collected it."""
        people = self.collection.opinions.get((entry.lemma, entry.cell))
        if people is None:
            return None
        return [] if viewer in people or EVERYONE in people else list(people)


def files_as_in_project(project: Project, viewer: str, model: Model) -> dict[str, bytes]:
    """The files to replace in a version's download, so that it gives the tables that the page gives with it."""
    task = TASKS[INFLECTOR]
    if INFLECTOR not in model.config or not task.private_file:
        return {}
    (shapes,) = model.inflector.shapes.values()
    collection = Collection.of(project, viewer, shapes.cells)
    settings_file = f"{INFLECTOR}.json"
    settings = json.loads(Path(model.folder, settings_file).read_bytes()) | {"defined": collection.defined}
    contents = {settings_file: settings, task.private_file: private_data(collection.known, collection.words)}
    return {name: json.dumps(content, ensure_ascii=False).encode() for name, content in contents.items()}
