"""A project's SQLite file: records, the history of their changes, and indexes derived from them."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from annotate.draft import GLOSS, Draft, review_of
from annotate.settings import Settings
from morphdemo.core.spelling import word_key
from morphdemo.errors import UserError

FORMAT = 1
# Kinds of record. A sentence's record with no author is the text as it was added.
SENTENCE, SETTLEMENT, FORM, CELLS = KINDS = ("sentence", "settlement", "form", "cells")
EVERYONE = ""

_SCHEMA = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE records (kind TEXT, key TEXT, author TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key, author));
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, author TEXT NOT NULL, title TEXT NOT NULL, request TEXT UNIQUE,
    state TEXT NOT NULL CHECK (state IN ('done', 'undone', 'final')));
CREATE TABLE changes (edit INTEGER, kind TEXT, key TEXT, author TEXT, before TEXT, after TEXT);
CREATE INDEX changes_by_edit ON changes (edit);
CREATE INDEX edits_by_author ON edits (author, state, id);

CREATE TABLE sentences (
    key TEXT, author TEXT, position REAL, words INTEGER, reviewed INTEGER,
    skipped INTEGER, flagged INTEGER, left_out INTEGER, PRIMARY KEY (key, author)) WITHOUT ROWID;
CREATE INDEX sentences_in_order ON sentences (author, position);
CREATE TABLE words (
    key TEXT, author TEXT, place INTEGER, form TEXT, lemma TEXT, upos TEXT, feats TEXT, gloss TEXT, review TEXT,
    stamp INTEGER, PRIMARY KEY (key, author, place)) WITHOUT ROWID;
CREATE INDEX words_by_form ON words (form, stamp);
CREATE INDEX glosses ON words (lemma, stamp) WHERE gloss IS NOT NULL;
PRAGMA user_version = {FORMAT};
"""


class Conflict(UserError):
    """Someone, or another tab, has changed what an edit was based on."""


class NotSaved(UserError):
    """The disk failed. The same edit can be tried again."""


def seen_by(table: str) -> str:
    """SQL that picks each sentence's rows from the version that `:author` sees: their own, else the text as added."""
    return (
        f"({table}.author = :author OR {table}.author = '' AND NOT EXISTS "
        f"(SELECT 1 FROM sentences own WHERE own.key = {table}.key AND own.author = :author))"
    )


def _dump(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, sort_keys=True)


class Store:
    """One transaction on a project."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.edit: int | None = None

    def query(self, sql: str, **values: object) -> list[Any]:
        return self.db.execute(sql, values).fetchall()

    def settings(self) -> Settings:
        stored = {name: json.loads(value) for name, value in self.query("SELECT * FROM settings")}
        stored.setdefault("in_use", {task: stored[task] for task in ("tagger", "inflector") if stored.get(task)})
        if not isinstance(stored.get("learnt", {}), dict):
            stored["learnt"] = {"tagger": stored["learnt"]}
        return Settings(**{name: value for name, value in stored.items() if name in Settings.model_fields})

    def finished_sentences(self) -> int:
        """How many sentences somebody has finished."""
        return int(
            self.query("SELECT count(DISTINCT key) FROM sentences WHERE reviewed = words AND NOT left_out")[0][0]
        )

    def configure(self, **values: object) -> None:
        self.db.executemany("REPLACE INTO settings VALUES (?, ?)", [(k, json.dumps(v)) for k, v in values.items()])

    def get(self, kind: str, key: str, author: str = EVERYONE) -> Any:
        raw = self._raw(kind, key, author)
        return None if raw is None else json.loads(raw)

    def _raw(self, kind: str, key: str, author: str) -> str | None:
        row = self.db.execute("SELECT value FROM records WHERE (kind, key, author) = (?, ?, ?)", (kind, key, author))
        return next((str(value) for (value,) in row), None)

    def all(self, kind: str, key: str | None = None) -> dict[str, dict[str, Any]]:
        """Values by key and author."""
        found: dict[str, dict[str, Any]] = {}
        only = "" if key is None else "AND key = :key"
        for name, author, value in self.query(
            f"SELECT key, author, value FROM records WHERE kind = :kind {only} ORDER BY rowid", kind=kind, key=key
        ):
            found.setdefault(name, {})[author] = json.loads(value)
        return found

    def begin_edit(self, author: str, title: str, request: str | None = None) -> bool:
        """Start an undoable step. False if this request has been carried out before, as when an answer was lost."""
        if request and self.query("SELECT 1 FROM edits WHERE request = :request", request=request):
            return False
        self.db.execute("UPDATE edits SET state = 'final' WHERE author = ? AND state = 'undone'", (author,))
        sql = "INSERT INTO edits (author, title, request, state) VALUES (?, ?, ?, 'done')"
        self.edit = self.db.execute(sql, (author, title, request)).lastrowid
        return True

    def put(self, kind: str, key: str, author: str, value: object) -> None:
        """Set a record, or with None remove it."""
        before, after = self._raw(kind, key, author), _dump(value)
        if before != after:
            if self.edit:
                self.db.execute(
                    "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", (self.edit, kind, key, author, before, after)
                )
            self._write(kind, key, author, after)

    def _write(self, kind: str, key: str, author: str, raw: str | None) -> None:
        if raw is None:
            self.db.execute("DELETE FROM records WHERE (kind, key, author) = (?, ?, ?)", (kind, key, author))
        else:
            self.db.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", (kind, key, author, raw))
        if kind == SENTENCE:
            self._index(key, author, raw and json.loads(raw))

    def _index(self, key: str, author: str, value: Any) -> None:
        where = "WHERE key = :key AND author = :author"
        old = self.query(f"SELECT place, lemma, upos, feats, gloss, stamp FROM words {where}", key=key, author=author)
        stamps = {row[:-1]: row[-1] for row in old}  # a word keeps its stamp until it changes
        for table in ("words", "sentences"):
            self.query(f"DELETE FROM {table} {where}", key=key, author=author)
        if value:
            draft = Draft.from_json(value)
            words, flags = draft.sentence.words, draft.flags
            summary = (value.get("position"), len(words), draft.reviewed, flags.skipped, flags.flagged, flags.left_out)
            self.db.execute("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (key, author, *summary))
            rows = []
            for place, word in enumerate(words):
                label = (word.lemma, word.upos, word.feats, word.note(GLOSS))
                rows.append(
                    (
                        key,
                        author,
                        place,
                        word_key(word.form),
                        *label,
                        review_of(word),
                        stamps.get((place, *label), self.edit or 0),
                    )
                )
            self.db.executemany("INSERT INTO words VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def step_history(self, author: str, forwards: bool) -> tuple[str, str, str] | None:
        """Undo or redo a person's last step. Returns its title and a record that it touched; None if there is none."""
        state, order = ("undone", "ASC") if forwards else ("done", "DESC")
        sql = f"""SELECT id, title FROM edits WHERE author = :author AND state = :state
                  AND EXISTS (SELECT 1 FROM changes WHERE edit = id) ORDER BY id {order} LIMIT 1"""
        for edit, title in self.query(sql, author=author, state=state):
            self.edit = edit
            changes = self.query(
                f"SELECT kind, key, author, before, after FROM changes WHERE edit = :edit ORDER BY rowid {order}",
                edit=self.edit,
            )
            for kind, key, owner, before, after in changes:
                if self._raw(kind, key, owner) != (before if forwards else after):
                    raise Conflict(f"“{title}” cannot be taken back or repeated: someone else has changed that since.")
                self._write(kind, key, owner, after if forwards else before)
            touched = [(kind, key) for kind, key, *_ in changes]
            for kind, key in touched:
                if kind == SENTENCE and self._raw(kind, key, EVERYONE) is None and self.all(kind, key):
                    raise Conflict(
                        f"“{title}” cannot be taken back or repeated: someone has annotated that sentence since."
                    )
            self.db.execute("UPDATE edits SET state = ? WHERE id = ?", ("done" if forwards else "undone", self.edit))
            kind, key = next((record for record in touched if self._raw(*record, EVERYONE)), touched[0])
            return title, kind, key
        return None


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[Store]:
    """All of it is on disk when the block ends, or none of it."""
    try:
        with closing(
            sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", timeout=60, isolation_level=None, uri=True)
        ) as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise UserError("This project was saved by a newer morphdemo. Upgrade to open it.")
            store = Store(db)
            yield store
            if write:
                store.configure(revision=store.settings().revision + 1)
            db.execute("COMMIT")
    except sqlite3.OperationalError as error:
        raise NotSaved(f"The project could not be {'saved' if write else 'read'}: {error}.") from error


def create(path: Path) -> None:
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
