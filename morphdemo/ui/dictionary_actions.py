"""The actions on a project's dictionary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from annotate import dictionary, importing
from annotate.dictionary import Among, Completion, Line
from morphdemo.core.dictionary import Lexeme
from morphdemo.formats import dictionaries, spreadsheets
from morphdemo.formats.corpora import ReadOptions, Source
from morphdemo.ui.access import Visitor
from morphdemo.ui.actions import Empty, action
from morphdemo.ui.annotate_actions import InProject
from morphdemo.ui.site import Site

_PAGE_LINES = 50


@dataclass(frozen=True)
class Label:
    """One of a dictionary's own parts of speech."""

    label: str
    upos: str
    entries: int
    example: str


def labels_of(lexemes: Sequence[Lexeme]) -> list[Label]:
    """The commonest first."""
    counts = Counter(lexeme.category for lexeme in lexemes if lexeme.category)
    first = {lexeme.category: lexeme for lexeme in reversed(lexemes)}
    return [
        Label(label, first[label].upos, count, first[label].morph_type.marked(first[label].headword))
        for label, count in counts.most_common()
    ]


@dataclass(frozen=True)
class Query(InProject):
    among: Among = "all"
    text: str = ""
    start: int = 0

    def lines(self, site: Site, visitor: Visitor) -> list[Line]:
        with self.desk(site, visitor).project.reading() as db:
            lines = dictionary.lines(db, self.among)
        return dictionary.search(lines, self.text) if self.text.strip() else lines


@dataclass(frozen=True)
class Listing:
    total: int
    lines: list[Line]
    labels: list[Label]


@action("dictionary")
def look_up(site: Site, visitor: Visitor, request: Query) -> Listing:
    lines = request.lines(site, visitor)
    with request.desk(site, visitor).project.reading() as db:
        labels = labels_of(dictionary.of(db).lexemes)
    start = max(request.start, 0)
    return Listing(len(lines), lines[start : start + _PAGE_LINES], labels)


@dataclass(frozen=True)
class ChangeEntry(InProject):
    """Without a key an entry is added, and without `after` deleted."""

    key: str | None = None
    before: Lexeme | None = None
    after: Lexeme | None = None


@action("change-entry")
def change_entry(site: Site, visitor: Visitor, request: ChangeEntry) -> Empty:
    with request.desk(site, visitor).project.writing() as db:
        if request.key and request.before:
            dictionary.change(db, visitor.author, request.key, request.before, request.after)
        elif request.after:
            dictionary.add(db, visitor.author, [request.after])
    return Empty()


@action("add-lacking")
def add_lacking(site: Site, visitor: Visitor, request: Query) -> dict[str, int]:
    """Store all the implied entries that a query finds."""
    implied = [line.lexeme for line in request.lines(site, visitor) if line.key is None]
    with request.desk(site, visitor).project.writing() as db:
        return {"added": dictionary.add(db, visitor.author, implied).entries}


@dataclass(frozen=True)
class ImportDictionary(InProject):
    path: str
    options: ReadOptions = field(default_factory=ReadOptions)


@action("import-dictionary")
def import_dictionary(site: Site, visitor: Visitor, request: ImportDictionary) -> dict[str, str]:
    source = Source.open(site.access.own_upload(visitor, request.path))
    upload = importing.Upload(source, request.options, is_dictionary=True)
    return {"notice": str(importing.add(request.desk(site, visitor), [upload]))}


@dataclass(frozen=True)
class MapLabel(InProject):
    label: str
    upos: str


@action("map-label")
def map_label(site: Site, visitor: Visitor, request: MapLabel) -> Empty:
    with request.desk(site, visitor).project.writing() as db:
        dictionary.map_label(db, visitor.author, request.label, request.upos)
    return Empty()


@action("download-entries")
def download_entries(site: Site, visitor: Visitor, request: Query) -> str:
    rows = dictionaries.rows(line.lexeme for line in request.lines(site, visitor))
    kind = {"stems": "lacking stems", "affixes": "lacking affixes"}.get(request.among, "dictionary")
    name = f"{request.desk(site, visitor).settings.name} {kind}.xlsx"
    return site.offer(visitor, name, lambda path: spreadsheets.write(path, dictionaries.HEADING, rows))


@dataclass(frozen=True)
class Complete(InProject):
    tier: Literal["lemma", "gloss"]
    text: str


@action("complete")
def complete(site: Site, visitor: Visitor, request: Complete) -> dict[str, list[Completion]]:
    with request.desk(site, visitor).project.reading() as db:
        return {"options": dictionary.complete(db, request.tier, request.text)}
