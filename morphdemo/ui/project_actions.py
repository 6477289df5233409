"""The actions on whole projects: starting one, adding texts to it, and exporting it."""

from dataclasses import dataclass, field
from pathlib import Path

from annotate import archive, engines, exporting, importing, sample, texts
from annotate.desk import Desk
from annotate.tiers import Tier
from morphdemo.errors import UserError
from morphdemo.formats import corpora
from morphdemo.formats.corpora import ReadOptions, Source
from morphdemo.formats.text import Layout
from morphdemo.models.tasks import PRETRAINED, TASKS
from morphdemo.ui import fieldwork_actions  # noqa: F401 (importing it adds its actions)
from morphdemo.ui.access import Visitor
from morphdemo.ui.actions import Empty, action
from morphdemo.ui.annotate_actions import InProject
from morphdemo.ui.site import Site

_WORD_SHEETS = ("words.xlsx", "words.csv")


@dataclass(frozen=True)
class Attached:
    path: str
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Material:
    """What was pasted and attached in a form."""

    text: str = ""
    files: list[Attached] = field(default_factory=list)
    layout: Layout = Layout.PROSE
    keep_labels: bool = True

    def uploads(self, site: Site, visitor: Visitor) -> list[importing.Upload]:
        attached = [
            importing.Upload(Source.open(site.access.own_upload(visitor, file.path)), file.options)
            for file in self.files
        ]
        return [*importing.pasted(self.text), *attached]


@dataclass(frozen=True)
class Opened:
    project: str
    notice: str = ""


def _relatives(site: Site) -> dict[str, str]:
    return {code: name for task in PRETRAINED for code, name in site.library.languages(task).items()}


@action("relatives")
def relatives(site: Site, visitor: Visitor, request: Empty) -> list[tuple[str, str]]:
    return sorted(_relatives(site).items(), key=lambda relative: relative[1])


@dataclass(frozen=True)
class Start:
    language: str
    relative: str = ""
    tiers: tuple[Tier, ...] = ()  # without any, those that the files have
    material: Material = field(default_factory=Material)


@action("start-project")
def start_project(site: Site, visitor: Visitor, request: Start) -> Opened:
    material = request.material
    project, added = importing.start(
        visitor.workspace,
        site.library,
        request.language,
        relative=request.relative,
        uploads=material.uploads(site, visitor),
        layout=material.layout,
        keep_labels=material.keep_labels,
    )
    if request.tiers:
        project.configure(tiers=request.tiers)
    return Opened(project.id, str(added or ""))


@action("sample-project")
def sample_project(site: Site, visitor: Visitor, request: Empty) -> Opened:
    return Opened(sample.open_sample(visitor.workspace, visitor.author).id)


@action("import-project")
def import_project(site: Site, visitor: Visitor, request: Attached) -> Opened:
    project = archive.restore(visitor.workspace, site.access.own_upload(visitor, request.path))
    project.configure(archived=False)
    return Opened(project.id)


@dataclass(frozen=True)
class AddTexts(InProject):
    material: Material


@action("add-texts")
def add_texts(site: Site, visitor: Visitor, request: AddTexts) -> Opened:
    material = request.material
    desk = request.desk(site, visitor)
    added = importing.add(desk, material.uploads(site, visitor), material.layout, material.keep_labels)
    return Opened(request.project, str(added))


@dataclass(frozen=True)
class Standing:
    relative: str | None  # its name
    trained_on: int  # the most sentences that a version in use has learnt


@action("standing")
def standing(site: Site, visitor: Visitor, request: InProject) -> Standing:
    desk = request.desk(site, visitor)
    sizes = [
        version.config[name].size
        for name, task in TASKS.items()
        if task.unit == "sentences" and (version := engines.own_models(desk.project, desk.settings, name).version)
    ]
    return Standing(_relatives(site).get(desk.settings.relative or ""), max(sizes, default=0))


@dataclass(frozen=True)
class Export(InProject):
    """One of the user's own files by its id, or else a new file in some format."""

    choices: exporting.Choices = field(default_factory=exporting.Choices)
    file: int | None = None
    format: str = "conllu"
    text: int | None = None  # a new file may hold one text only


def _file_name(desk: Desk, request: Export) -> str:
    name = desk.settings.name
    if request.file is not None:
        return next((file.name for file in exporting.own_files(desk) if file.id == request.file), name)
    if request.text is not None:
        with desk.project.reading() as db:
            name = texts.get(db, request.text).title
    if request.format in corpora.FORMATS:
        return name + corpora.FORMATS[request.format].suffix
    if request.format not in ("zip", *_WORD_SHEETS):
        raise UserError("Choose one of the formats.")
    return f"{name}.{request.format}"


@action("export")
def export(site: Site, visitor: Visitor, request: Export) -> dict[str, str]:
    desk = request.desk(site, visitor)

    def write(path: Path) -> None:
        if request.file is not None:
            path.write_bytes(exporting.own_file(desk, request.file, request.choices))
        elif request.format == "zip":
            archive.export(desk.project, path)
        elif request.format in _WORD_SHEETS:
            exporting.word_sheet(desk, path, request.choices, request.text)
        else:
            path.write_bytes(exporting.new_file(desk, request.format, request.choices, request.text))

    return {"address": site.offer(visitor, _file_name(desk, request), write)}
