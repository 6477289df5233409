"""The actions with which static/keeper.js keeps a copy of a Space's projects in the browser, and puts it back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from zipfile import ZipFile

from pydantic import Field

from annotate import archive, versions
from annotate.project import Project
from annotate.recovery import Copy
from annotate.settings import Settings
from morphdemo.ui.access import Mode, Visitor
from morphdemo.ui.actions import Empty, action
from morphdemo.ui.site import Site


@dataclass(frozen=True)
class Stamp:
    """What tells whether a copy of a project is current."""

    revision: int
    first_revision: int  # when this server first had it
    in_use: list[int]
    versions: list[int]
    training: list[str]


@dataclass(frozen=True)
class Stamps:
    visitor: str
    server: str
    keep_copies: bool
    temporary_disk: bool
    own_tab: str  # an address that opens the visitor's workspace outside the Hub's frame
    projects: dict[str, Stamp]


@dataclass(frozen=True)
class Backup:
    project: str
    models: bool  # the versions in use, in place of the annotations


@dataclass(frozen=True)
class Restoration:
    project: Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
    revision: int
    annotations: str  # the path of an upload
    models: str  # likewise
    versions: list[int]
    training: list[str]


def _stamp(site: Site, project: Project, settings: Settings) -> Stamp:
    job = site.jobs.latest(project)
    return Stamp(
        settings.revision,
        site.recovery.first_revision(project),
        in_use=sorted(set(settings.in_use.values())),
        versions=versions.numbers(project),
        training=list(job.tasks) if job and job.active and not job.version else [],
    )


@action("stamps")
def stamps(site: Site, visitor: Visitor, request: Empty) -> Stamps:
    in_space = site.access.mode == Mode.SPACE  # even a bucket can lose its last half minute
    projects = visitor.workspace.projects()
    return Stamps(
        visitor.key,
        site.recovery.server,
        keep_copies=in_space,
        temporary_disk=not site.access.durable,
        own_tab=site.access.own_tab_address(visitor) if in_space else "",
        projects={project.id: _stamp(site, project, settings) for project, settings in projects.items()},
    )


@action("backup")
def backup(site: Site, visitor: Visitor, request: Backup) -> str:
    project = visitor.workspace.get(request.project)

    def write(path: Path) -> None:
        if not request.models:
            return archive.export(project, path, models=[])
        with ZipFile(path, "w") as file:
            versions.write_models(file, project, set(project.settings().in_use.values()))

    return site.offer(visitor, "backup.zip", write)


@action("restore")
def restore(site: Site, visitor: Visitor, request: Restoration) -> str:
    annotations = site.access.own_upload(visitor, request.annotations)
    models = site.access.own_upload(visitor, request.models)
    copy = Copy(request.project, request.revision, annotations, models, request.versions, request.training)
    return site.recovery.restore(visitor.workspace, copy)
