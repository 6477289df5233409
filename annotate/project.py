"""Projects, and the folder that holds a user's projects."""

import re
import shutil
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from annotate import store, texts
from annotate.settings import Settings
from annotate.store import NotSaved, Store
from annotate.typed import checked_name
from morphdemo.core import languages
from morphdemo.core.sentences import Sentence
from morphdemo.core.texts import Text
from morphdemo.errors import UserError

OWNER = "owner"  # the author's name where nobody logs in
_FILE = "project.sqlite"
_UNFINISHED = ".new-"  # begins the name of a folder in which a project is being built


class Missing(UserError):
    """No such project in this workspace."""


def default_folder() -> Path:
    return user_data_path("morphdemo", appauthor=False)


def new_key() -> str:
    return uuid.uuid4().hex[:16]


@contextmanager
def _scratch(folder: Path, wait: bool = True) -> Iterator[None]:
    """Claim a folder against other processes, and remove it afterwards."""
    lock = FileLock(folder.with_name(f"{folder.name}.lock"))
    lock.acquire(blocking=wait)
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


@dataclass(frozen=True)
class Project:
    """A folder with a project's file and its models."""

    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def changed(self) -> float:
        return (self.folder / _FILE).stat().st_mtime

    def reading(self) -> AbstractContextManager[Store]:
        return store.transaction(self.folder / _FILE)

    def writing(self) -> AbstractContextManager[Store]:
        return store.transaction(self.folder / _FILE, write=True)

    def settings(self) -> Settings:
        with self.reading() as db:
            return db.settings()

    def configure(self, **values: object) -> None:
        with self.writing() as db:
            db.configure(**values)


@dataclass(frozen=True)
class Workspace:
    """A data folder, or in a Space one visitor's part of it."""

    folder: Path

    @property
    def _projects(self) -> Path:
        return self.folder / "projects"

    def get(self, id_: object) -> Project:
        folder = self._projects / str(id_)
        if not re.fullmatch("[0-9a-f]{16}", str(id_)) or not (folder / _FILE).exists():
            raise Missing("Choose a project first, or start one in the Annotate tab.")
        return Project(folder)

    def projects(self) -> dict[Project, Settings]:
        """Each project with its settings. One that cannot be read is listed with the reason as its name."""
        self._clear_abandoned()
        projects = {}
        for path in self._projects.glob(f"[0-9a-f]*/{_FILE}"):
            project = Project(path.parent)
            try:
                projects[project] = project.settings()
            except UserError as error:
                projects[project] = Settings(name=f"{project.id}: {error}")
        return dict(sorted(projects.items(), key=lambda item: item[1].name.casefold()))

    def _clear_abandoned(self) -> None:
        """Remove what a killed import has left. One that is still running holds its lock."""
        for folder in self._projects.glob(f"{_UNFINISHED}*/"):
            with suppress(Timeout, OSError), _scratch(folder, wait=False):
                pass

    @contextmanager
    def building(self, id_: str | None = None) -> Iterator[Project]:
        """A project that appears in the workspace, under the same id, only once the block has succeeded."""
        unfinished = self._projects / f"{_UNFINISHED}{new_key()}"
        project = Project(unfinished / (id_ or new_key()))
        try:
            self._projects.mkdir(parents=True, exist_ok=True)
            with _scratch(unfinished):
                project.folder.mkdir(parents=True)
                store.create(project.folder / _FILE)
                yield project
                project.folder.rename(self._projects / project.id)
        except (OSError, sqlite3.OperationalError) as error:
            raise NotSaved(f"The project could not be saved: {getattr(error, 'strerror', None) or error}.") from error

    def take_projects(self, other: "Workspace") -> None:
        """Move another workspace's projects here."""
        self._projects.mkdir(parents=True, exist_ok=True)
        for project in other.projects():
            if not (self._projects / project.id).exists():
                project.folder.rename(self._projects / project.id)

    def unused_name(self, name: str) -> str:
        taken = {settings.name for settings in self.projects().values()}
        names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 3)))
        return next(candidate for candidate in names if candidate not in taken)

    @contextmanager
    def starting(self, language: str, name: str = "", relative: str | None = None) -> Iterator[Project]:
        """A new project, which the block can give its first texts. Afterwards it is `get(project.id)`."""
        lang, language = languages.identify(language)
        with self.building() as project:
            name = self.unused_name(checked_name(name.strip() or language))
            project.configure(name=name, lang=lang, language=language, relative=relative or None)
            yield project

    def create(
        self,
        language: str,
        name: str = "",
        relative: str | None = None,
        sentences: Iterable[Sentence] = (),
        keep_labels: bool = True,
    ) -> Project:
        with self.starting(language, name, relative) as project:
            if sentences := list(sentences):
                with project.writing() as db:
                    texts.add(db, Text("", sentences), keep_labels=keep_labels)
        return self.get(project.id)

    def rename(self, project: Project, name: str) -> None:
        name = checked_name(name)
        if name != project.settings().name and self.unused_name(name) != name:
            raise UserError(f"There is already a project named {name}.")
        project.configure(name=name)
