"""Putting a browser's copy of a project back, after a Space's disk was wiped or lost its last writes."""

import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from annotate import archive, versions
from annotate.examples import FEEDS
from annotate.jobs import Jobs
from annotate.project import Missing, Project, Workspace, new_key
from morphdemo.errors import UserError


@dataclass(frozen=True)
class Copy:
    """What a browser has of a project."""

    id: str
    revision: int
    annotations: Path  # the project's archive
    models: Path  # an archive of the versions in use
    versions: Sequence[int]  # all that the project had
    training: Sequence[str]  # the tasks of a run that was under way


@dataclass
class _Start:
    """A project as it was when this server first had it."""

    revision: int  # a copy from an earlier server with a higher one holds work that the disk has lost
    untouched: int  # its revision for as long as nothing is written to it here


def _revision(project: Project) -> int:
    try:
        return project.settings().revision
    except UserError:  # it is damaged, and any copy is better
        return 0


def _adopt_models(project: Project, old: Path) -> None:
    """The browser has only the versions in use; the disk may still have the others."""
    versions.models_folder(project).mkdir(exist_ok=True)
    for folder in versions.models_folder(Project(old)).glob("[0-9]*"):
        if not (versions.models_folder(project) / folder.name).exists():
            shutil.copytree(folder, versions.models_folder(project) / folder.name)


@dataclass
class Recovery:
    """Knows which projects this server found on its disk, and in what state."""

    jobs: Jobs
    server: str = field(default_factory=new_key)  # tells this start of the server from earlier ones
    _starts: dict[Project, _Start] = field(default_factory=dict)
    _restoring: threading.Lock = field(default_factory=threading.Lock)

    def first_revision(self, project: Project) -> int:
        if project not in self._starts:
            revision = _revision(project)
            self._starts.setdefault(project, _Start(revision, untouched=revision))
        return self._starts[project].revision

    def restore(self, workspace: Workspace, copy: Copy) -> str:
        """Returns what to tell the visitor; nothing if the server had it all already."""
        with self._restoring:
            try:
                present = workspace.get(copy.id)
            except Missing:
                project = archive.restore(workspace, copy.annotations, copy.id, copy.models)
                other = ""
            else:
                if copy.revision <= self.first_revision(present):
                    return ""
                other = self._replace(workspace, present, copy)
                project = present
            self._starts[project] = _Start(copy.revision, untouched=_revision(project))
        name = project.settings().name
        restored = f"The Space restarted and lost work on {name}. Your browser has put its annotations back."
        return " ".join(filter(None, [restored, other, *self._make_up_for_losses(project, copy)]))

    def _replace(self, workspace: Workspace, project: Project, copy: Copy) -> str:
        """What was on the disk stays beside it, as a project of its own, if it has been worked on since."""
        worked_on = _revision(project) != self._starts[project].untouched
        self.jobs.cancel_all(project)
        with TemporaryDirectory(dir=workspace.folder) as scratch:
            restored = archive.restore(Workspace(Path(scratch)), copy.annotations, copy.id, copy.models)
            _adopt_models(restored, project.folder)
            other = Project(project.folder.rename(project.folder.with_name(new_key())))
            restored.folder.rename(project.folder)
        if not worked_on:
            shutil.rmtree(other.folder)
            return ""
        with suppress(UserError):
            other.configure(name=workspace.unused_name(other.settings().name))
            return f"What was done elsewhere in the meantime is kept as {other.settings().name}."
        return ""

    def _make_up_for_losses(self, project: Project, copy: Copy) -> list[str]:
        present = versions.numbers(project)
        sentences = []
        if lost := sorted(set(copy.versions) - set(present)):
            numbers = ", ".join(map(str, lost))
            sentences.append(f"Versions {numbers} are lost." if lost[1:] else f"Version {numbers} is lost.")
        if copy.training:
            sentences.append(
                "So is what the last fine-tuning made." if lost else "What the last fine-tuning made is lost."
            )
        in_use = project.settings().in_use
        tasks = [task for task in FEEDS if task in copy.training or task in in_use and in_use[task] not in present]
        if tasks:
            try:
                self.jobs.start(project, tasks)
                sentences.append(f"The {' and the '.join(tasks)} will be trained again now.")
            except UserError:
                sentences.append("The queue is full, so fine-tune again later.")
        return sentences
