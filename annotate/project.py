"""Projects, and the folder that holds a user's projects."""

import re
import shutil
import sqlite3
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from annotate import store
from annotate.draft import SUGGESTED, Draft, Flags, Label
from annotate.settings import Settings
from annotate.store import EVERYONE, SENTENCE, Conflict, NotSaved, Store, seen_by
from morphdemo import limits
from morphdemo.core import languages
from morphdemo.core.sentences import Sentence
from morphdemo.errors import UserError
from morphdemo.formats.files import Json

OWNER = "owner"  # the author's name where nobody logs in
GOAL = 100  # sentences
_FILE = "project.sqlite"


class Missing(UserError):
    """No such project in this workspace."""


def new_key() -> str:
    return uuid.uuid4().hex[:16]


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    limits.check(len(name), limits.NAME_LETTERS, "The name", "letters")
    if not name:
        raise UserError("Give a name.")
    return name


@dataclass(frozen=True)
class Project:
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

    def add_sentences(self, sentences: Iterable[Sentence], keep_labels: bool = True) -> int:
        """Add all of them, or on an error none."""
        drafts = [Draft(_reviewed_only(sentence, keep_labels), Flags()).to_json() for sentence in sentences]
        if not drafts:
            raise UserError("There are no sentences in that text.")
        with self.writing() as db:
            ((last,),) = db.query("SELECT coalesce(max(position), 0) FROM sentences WHERE author = ''")
            for number, draft in enumerate(drafts, 1):
                db.put(SENTENCE, new_key(), EVERYONE, {**draft, "position": int(last) + number})
        return len(drafts)


def _reviewed_only(sentence: Sentence, keep_labels: bool) -> Sentence:
    for word in sentence.words:
        if not keep_labels or SUGGESTED in word.misc and word.note(SUGGESTED):
            Label().put(word, None)
            word.set_note(SUGGESTED, None)
    return sentence


def draft_of(db: Store, key: str, author: str) -> Draft:
    value = db.get(SENTENCE, key, author) or db.get(SENTENCE, key)
    if value is None:
        raise Conflict("That sentence has been split or merged elsewhere.")
    return Draft.from_json(value)


def progress(db: Store, author: str) -> Json:
    ((total, done),) = db.query(
        f"SELECT count(*), total(reviewed = words AND NOT left_out) FROM sentences WHERE {seen_by('sentences')}",
        author=author,
    )
    return {"total": total, "done": int(done), "goal": GOAL}


@dataclass(frozen=True)
class Workspace:
    folder: Path

    def get(self, id_: object) -> Project:
        folder = self.folder / "projects" / str(id_)
        if not re.fullmatch("[0-9a-f]{16}", str(id_)) or not (folder / _FILE).exists():
            raise Missing("Choose a project first, or start one in the Annotate tab.")
        return Project(folder)

    def projects(self) -> dict[Project, Settings]:
        """Each project with its settings. One that cannot be read is listed with the reason as its name."""
        found = {}
        for path in self.folder.glob(f"projects/[0-9a-f]*/{_FILE}"):
            project = Project(path.parent)
            try:
                found[project] = project.settings()
            except (UserError, sqlite3.DatabaseError) as error:
                found[project] = Settings(name=f"{project.id}: {error}")
        return dict(sorted(found.items(), key=lambda item: item[1].name.casefold()))

    @contextmanager
    def building(self, id_: str | None = None) -> Iterator[Project]:
        """A project that appears in the workspace, under the same id, only once the block has succeeded."""
        id_ = id_ or new_key()
        try:
            (self.folder / "projects").mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder / "projects", prefix=".new-") as name:
                folder = Path(name, id_)
                folder.mkdir()
                store.create(folder / _FILE)
                yield Project(folder)
                shutil.move(folder, self.folder / "projects")
        except (OSError, sqlite3.OperationalError) as error:
            raise NotSaved(f"The project could not be saved: {getattr(error, 'strerror', None) or error}.") from error

    def unused_name(self, name: str) -> str:
        taken = {settings.name for settings in self.projects().values()}
        return next(one for one in (name, *(f"{name} {n}" for n in range(2, len(taken) + 3))) if one not in taken)

    def create(
        self,
        language: str,
        name: str = "",
        relative: str | None = None,
        sentences: Iterable[Sentence] = (),
        keep_labels: bool = True,
    ) -> Project:
        lang, language = languages.identify(language)
        with self.building() as project:
            name = self.unused_name(checked_name(name.strip() or language))
            project.configure(name=name, lang=lang, language=language, relative=relative or None)
            if sentences := list(sentences):
                project.add_sentences(sentences, keep_labels)
        return self.get(project.id)
