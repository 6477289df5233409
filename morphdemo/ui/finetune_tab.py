"""The Fine-tune tab: its actions, and the charts between the two views that static/finetune/ draws."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import gradio as gr

from annotate import dictionary, overview, versions
from annotate.examples import FEEDS
from annotate.overview import Overview, PartDetails
from annotate.paradigms import files_as_in_project
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.models.checkpoint import DICTIONARY
from morphdemo.models.saving import dictionary_file
from morphdemo.models.tasks import TASKS
from morphdemo.ui import charts
from morphdemo.ui.access import Mode, Visitor
from morphdemo.ui.actions import action
from morphdemo.ui.site import Site, on, view


@dataclass(frozen=True)
class OfProject:
    project: str


@dataclass(frozen=True)
class OfVersion(OfProject):
    version: int


@dataclass(frozen=True)
class Training(OfProject):
    tasks: list[str]


@dataclass(frozen=True)
class Choice(OfProject):
    version: int | None  # None for the pretrained models
    tasks: list[str]


@dataclass(frozen=True)
class Publication(OfVersion):
    repository: str
    token: str
    public: bool
    with_words: bool = False  # a glosser's


@dataclass(frozen=True)
class Models:
    overview: Overview
    saved_login: bool  # whether the visitor may publish with this computer's login to the Hub
    warning: str


def _known_tasks(names: list[str]) -> list[str]:
    tasks = [task for task in FEEDS if task in names]
    if not tasks:
        raise UserError("Tick at least one model to train.")
    return tasks


def _warning(site: Site) -> str:
    if site.access.mode != Mode.SPACE or site.access.durable:
        return ""
    return (
        "This Space’s disk is temporary. While this page is open, your browser copies the versions in use. "
        "Any other version is lost when the Space restarts, so download what you want to keep."
    )


@action("models")
def models(site: Site, visitor: Visitor, request: OfProject) -> Models:
    project = visitor.workspace.get(request.project)
    return Models(overview.overview(project, site.jobs), site.access.mode == Mode.LOCAL, _warning(site))


@action("train")
def train(site: Site, visitor: Visitor, request: Training) -> None:
    project = visitor.workspace.get(request.project)
    site.jobs.start(project, _known_tasks(request.tasks), each_workspace_once=site.access.mode == Mode.SPACE)


@action("cancel-training")
def cancel(site: Site, visitor: Visitor, request: OfProject) -> None:
    if job := site.jobs.latest(visitor.workspace.get(request.project)):
        site.jobs.cancel(job)


@action("use-version")
def use(site: Site, visitor: Visitor, request: Choice) -> None:
    site.jobs.choose(visitor.workspace.get(request.project), request.version, _known_tasks(request.tasks))


@action("delete-version")
def delete(site: Site, visitor: Visitor, request: OfVersion) -> None:
    versions.delete(visitor.workspace.get(request.project), request.version)


@action("version-details")
def details(site: Site, visitor: Visitor, request: OfVersion) -> list[PartDetails]:
    return overview.details(visitor.workspace.get(request.project), request.version)


@action("download-version")
def download(site: Site, visitor: Visitor, request: OfVersion) -> str:
    project = visitor.workspace.get(request.project)
    model = versions.version(project, request.version)
    model.check()
    # The project's forms and dictionary as they are now, so that the download answers as the page does.
    current = dict(files_as_in_project(project, visitor.author, model))
    with project.reading() as db:
        lexemes = dictionary.lexemes(db)
    if lexemes:
        current[DICTIONARY] = dictionary_file(lexemes)

    def write(path: Path) -> None:
        with ZipFile(path, "w") as archive:
            versions.write_model(archive, model.folder, replaced=current)

    return site.offer(visitor, f"{project.settings().name}-model-{request.version}.zip", write)


@action("publish-version")
def publish(site: Site, visitor: Visitor, request: Publication) -> str:
    from morphdemo.models import hub  # slow to import, and seldom needed

    token = request.token.strip()
    if not token and site.access.mode != Mode.LOCAL:  # the host's login is not the visitor's to use
        raise UserError("Paste a token of your own, from huggingface.co/settings/tokens.")
    model = versions.version(visitor.workspace.get(request.project), request.version)
    return str(hub.publish(model, request.repository.strip(), request.public, token or None, request.with_words))


def _plots(site: Site, visitor: Visitor, shown: Json) -> list[Any]:
    """The loss of the last run and the learning curves of a version, as far as they are known."""
    updates = []
    curves = {}
    if shown.get("project"):
        project = visitor.workspace.get(shown["project"])
        if shown.get("losses") and (job := site.jobs.latest(project)):
            updates = list(job.updates)
        if shown.get("version") in versions.numbers(project):
            curves = overview.learning_curves(project, shown["version"])
    named = {f"{task} ({TASKS[task].unit})": curve for task, curve in curves.items()}
    return [
        gr.Plot(charts.learning_curves(named, shown["version"]), visible=True) if named else gr.Plot(visible=False),
        gr.Plot(charts.losses(updates), visible=True) if updates else gr.Plot(visible=False),
    ]


def finetune_tab(site: Site) -> None:
    training = view("finetune/training", "plot", name="training")
    with gr.Row():
        curve = gr.Plot(show_label=False, visible=False, elem_id="curve-chart")
        loss = gr.Plot(show_label=False, visible=False, elem_id="loss-chart")
    view("finetune/versions", name="versions")
    on(training.plot, partial(_plots, site), [curve, loss])
