"""The actions on a project's sentences, words and texts."""

import logging
from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from annotate import agreement, bulk, editing, exporting, forms, importing, inventory, search, texts, views
from annotate.desk import Desk
from annotate.edits import Edit, Hint
from annotate.store import LEXEME, Conflict, NotSaved
from annotate.store.records import Step
from annotate.tiers import Tier, Values
from morphdemo.core import languages
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.ui.access import Visitor
from morphdemo.ui.actions import Empty, action
from morphdemo.ui.site import Site

_log = logging.getLogger(__name__)
_EDIT: TypeAdapter[Edit] = TypeAdapter(Edit)
_OUR_FAULT = "morphdemo itself failed on this edit. The server’s log has the details."


@dataclass(frozen=True)
class InProject:
    """A request about a project, by its id."""

    project: str

    def desk(self, site: Site, visitor: Visitor) -> Desk:
        return site.desk(visitor, visitor.workspace.get(self.project))


def _progress(desk: Desk) -> texts.Progress:
    with desk.project.reading() as db:
        return texts.progress(db, desk.author)


@dataclass(frozen=True)
class Save(InProject):
    edits: list[Json]  # checked one by one, so that a bad one does not hold up the browser's queue


@dataclass(frozen=True)
class Saved:
    results: list[dict[str, str | bool]]
    progress: texts.Progress | None = None
    failure: str | None = None  # why the edits after the results were not tried


def _carry_out(desk: Desk, sent: Json) -> dict[str, str | bool]:
    if sent.get("type") == "forms":
        with desk.project.writing() as db:
            forms.apply(db, desk.author, sent)
        return {}
    try:
        edit = _EDIT.validate_python(sent)
    except ValidationError:
        raise UserError("It was made by another version of the page. Reload, and make it again.") from None
    with desk.project.writing() as db:
        notice = editing.apply(db, desk.author, edit)
    return {"notice": notice} if notice else {}


@action("save")
def save(site: Site, visitor: Visitor, request: Save) -> Saved:
    """Edits in order, each on disk before it is answered. One that the disk refuses holds back the rest."""
    desk = request.desk(site, visitor)
    results = []
    for sent in request.edits:
        try:
            results.append(_carry_out(desk, sent))
        except NotSaved as error:
            return Saved(results, failure=str(error))
        except Hint as hint:
            results.append({"hint": str(hint)})
        except UserError as error:
            results.append({"refused": str(error), "conflict": isinstance(error, Conflict)})
        except Exception:
            _log.exception("An edit of type %r failed", sent.get("type"))
            results.append({"refused": _OUR_FAULT, "conflict": False})
    return Saved(results, _progress(desk))


@dataclass(frozen=True)
class WhichSentence(InProject):
    """A sentence by `key` or `number`, or the `next` after `key` in some `order`."""

    key: str | None = None
    number: int | None = None
    next: bool = False
    order: Literal["useful", "text", "flagged", "skipped"] = "text"


@dataclass(frozen=True)
class Opened:
    sentence: views.SentenceView | None
    progress: texts.Progress


@action("sentence")
def sentence(site: Site, visitor: Visitor, request: WhichSentence) -> Opened:
    desk = request.desk(site, visitor)
    key = request.key
    with desk.project.reading() as db:
        exists = db.sentences.position(key) is not None
    progress = _progress(desk)
    if request.number is not None:
        key = desk.numbered(request.number) if 0 < request.number <= progress.total else None
    elif request.next or not exists:
        key = desk.following(key, request.order)
    site.jobs.refresh_if_due(desk.project)
    return Opened(views.sentence_view(desk, key) if key else None, progress)


@dataclass(frozen=True)
class History(InProject):
    redo: bool = False


@action("history")
def history(site: Site, visitor: Visitor, request: History) -> Step | Empty:
    with request.desk(site, visitor).project.writing() as db:
        return db.step_history(visitor.author, request.redo) or Empty()


@action("inventory")
def take_inventory(site: Site, visitor: Visitor, request: InProject) -> inventory.Inventory:
    return inventory.take(request.desk(site, visitor))


@dataclass(frozen=True)
class Search(InProject):
    """The concordance; with `change` or `rename`, a preview; with the preview's `fingerprint`, the change itself."""

    text: str
    by: search.By = search.By.ANY
    change: str | None = None
    rename: str | None = None
    fingerprint: int | None = None
    id: str | None = None  # makes a change that is sent twice count once


@dataclass(frozen=True)
class Changed:
    changed: int | None  # None if this very request had been carried out already


@action("search")
def search_or_change(site: Site, visitor: Visitor, request: Search) -> search.Concordance | Changed:
    desk = request.desk(site, visitor)
    if request.rename is not None:
        plan = bulk.plan_renaming(desk, request.by, request.text, request.rename)
    elif request.change is not None:
        plan = bulk.plan_change(desk, request.by, request.text, request.change)
    else:
        return search.concordance(desk, request.by, request.text)
    if request.fingerprint is None:
        return bulk.preview(desk, plan)
    changed = bulk.carry_out(desk, plan, request.fingerprint, request.id)
    site.jobs.refresh_if_due(desk.project, changed=True)
    return Changed(changed)


@action("inconsistent")
def inconsistent(site: Site, visitor: Visitor, request: InProject) -> dict[str, list[search.MixedForm]]:
    return {"forms": search.inconsistent_forms(request.desk(site, visitor))}


@dataclass(frozen=True)
class Agreement(agreement.Report):
    cells: list[Json]  # of paradigms, on which people differ


@action("agreement")
def report_agreement(site: Site, visitor: Visitor, request: InProject) -> Agreement:
    with request.desk(site, visitor).project.reading() as db:
        sentences = agreement.shared_sentences(db, visitor.author)
        cells = forms.differences(db)
    report = agreement.report(sentences)
    return Agreement(report.features, report.disputes, report.divisions, cells)


@dataclass(frozen=True)
class Settle(InProject):
    """A word of a sentence with its values, or a lemma's cell with its forms."""

    sentence: str = ""
    word: int = 0
    values: Values = field(default_factory=Values)
    lemma: str = ""
    cell: str = ""
    forms: list[str] = field(default_factory=list)


@action("settle")
def settle(site: Site, visitor: Visitor, request: Settle) -> Agreement:
    with request.desk(site, visitor).project.writing() as db:
        if request.cell:
            forms.settle(db, visitor.author, request.lemma, request.cell, request.forms)
        else:
            agreement.settle(db, visitor.author, request.sentence, request.word, request.values)
    return report_agreement(site, visitor, request)


@dataclass(frozen=True)
class Home:
    """What a project's first page shows."""

    name: str
    lang: str
    language: str
    relative: str | None
    tiers: tuple[Tier, ...]
    progress: texts.Progress
    texts: list[texts.Summary]
    files: list[exporting.OwnFile]
    lemmas: list[str]  # whose forms have been collected
    entries: int  # in the dictionary
    people: list[str]


@action("home")
def home(site: Site, visitor: Visitor, request: InProject) -> Home:
    desk = request.desk(site, visitor)
    settings = desk.settings
    files = exporting.own_files(desk)
    with desk.project.reading() as db:
        return Home(
            name=settings.name,
            lang=settings.lang,
            language=settings.language,
            relative=settings.relative,
            tiers=settings.tiers,
            progress=texts.progress(db, desk.author),
            texts=texts.summaries(db, desk.author),
            files=files,
            lemmas=sorted({entry.lemma for entry in forms.collected(db, desk.author)}, key=str.casefold),
            entries=db.count(LEXEME),
            people=db.sentences.people(),
        )


@dataclass(frozen=True)
class Configure(InProject):
    """What is not given stays as it is."""

    name: str | None = None
    language: str | None = None
    relative: str | None = None  # a code or a name; empty for none
    tiers: list[Tier] | None = None
    archived: bool | None = None


@action("configure")
def configure(site: Site, visitor: Visitor, request: Configure) -> Home:
    desk = request.desk(site, visitor)
    changes: dict[str, object] = {}
    if request.language is not None and request.language != desk.settings.language:
        changes["lang"], changes["language"] = languages.identify(request.language)
    if request.relative is not None:
        changes["relative"] = importing.relative_code(site.library, request.relative)
    if request.tiers is not None:
        if not request.tiers:
            raise UserError("Choose at least one tier.")
        changes["tiers"] = [tier for tier in Tier if tier in request.tiers]
    if request.archived is not None:
        changes["archived"] = request.archived
    if any(changes[name] != getattr(desk.settings, name) for name in changes.keys() & {"lang", "relative"}):
        changes |= {"drafts": {}, "learnt": {}}  # the background models began from another language
    if request.name is not None:
        visitor.workspace.rename(desk.project, request.name)
    desk.project.configure(**changes)
    site.jobs.refresh_if_due(desk.project)
    return home(site, visitor, request)


@dataclass(frozen=True)
class WhichText(InProject):
    text: int
    start: int = 0


@action("text")
def read_text(site: Site, visitor: Visitor, request: WhichText) -> views.TextView:
    return views.text_view(request.desk(site, visitor), request.text, request.start)


@dataclass(frozen=True)
class ChangeText(InProject):
    text: int
    title: str | None = None
    removed: bool | None = None


@action("change-text")
def change_text(site: Site, visitor: Visitor, request: ChangeText) -> Home:
    project = request.desk(site, visitor).project
    with project.writing() as db:
        if request.title is not None:
            texts.rename(db, visitor.author, request.text, request.title)
        if request.removed is not None:
            texts.set_removed(db, visitor.author, request.text, request.removed)
    site.jobs.refresh_if_due(project, changed=request.removed is not None)
    return home(site, visitor, request)
