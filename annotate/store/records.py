"""Records, settings and history."""

import json
import sqlite3
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from annotate.draft import Draft
from annotate.settings import Settings
from annotate.store.errors import Conflict
from annotate.store.indexing import Indexer
from annotate.store.kinds import EVERYONE, KINDS, SENTENCE, TEXT, Kind, TextRecord
from annotate.store.sentence_index import SentenceIndex
from annotate.store.word_index import WordIndex
from annotate.tiers import Tier

T = TypeVar("T")
Versions = dict[str, Draft]  # of one sentence, by author
HISTORY_TABLES = ("records", "edits", "changes", "counter")


@dataclass(frozen=True)
class Step:
    """A step that was undone or redone, and a record that it touched."""

    title: str
    kind: str
    key: str


class SourceFile(NamedTuple):
    """A user's own file, kept so that it can go back to them with their corrections."""

    name: str
    format: str
    options: str  # how it was read, as JSON
    data: bytes


def _pack(before: str | None, after: str | None) -> bytes:
    """A record before and after a change. The two are nearly alike, so together they take less room than one."""
    return zlib.compress(f"{before or ''}\n{after or ''}".encode(), level=1)


def _unpack(states: bytes) -> tuple[str | None, str | None]:
    before, _, after = zlib.decompress(states).decode().partition("\n")
    return before or None, after or None


def archived_states(before: str | None, after: str | None) -> str:
    """As the last column of the changes in `Store.table_rows`."""
    return b64encode(_pack(before, after)).decode()


class Store:
    """One transaction on a project. `sentences` and `words` answer questions from the index."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._edit = 0  # the undoable step under way, if there is one
        self._indexer = Indexer(db)
        self._stamped: set[str] = set()
        self._removed: dict[int, bool] = {}  # by text
        self.sentences = SentenceIndex(db)
        self.words = WordIndex(db)

    def settings(self) -> Settings:
        stored = self._db.execute("SELECT name, value FROM settings")
        return Settings(**{name: json.loads(value) for name, value in stored if name in Settings.model_fields})

    def configure(self, **values: object) -> None:
        checked = Settings.model_validate(values).model_dump(mode="json", include=set(values))
        rows = [(name, json.dumps(value)) for name, value in checked.items()]
        self._db.executemany("REPLACE INTO settings VALUES (?, ?)", rows)

    def finished_sentences(self, tier: Tier | None = None) -> int:
        """How many sentences somebody has finished: on one tier, or on all of the project's."""
        return self.sentences.finished_by_anyone([tier] if tier else self.settings().tiers)

    def new_keys(self, count: int) -> range:
        """Numbers that nothing in the project has had, even something that was undone."""
        (last,) = self._db.execute("SELECT last FROM counter").fetchone()
        self._db.execute("UPDATE counter SET last = ?", (last + count,))
        return range(last + 1, last + count + 1)

    def new_key(self) -> int:
        return self.new_keys(1)[0]

    def get(self, kind: Kind[T], key: str, author: str = EVERYONE) -> T | None:
        stored = self._stored(kind.name, key, author)
        return None if stored is None else kind.load(stored)

    def _stored(self, kind: str, key: str, author: str) -> str | None:
        sql = "SELECT value FROM records WHERE kind = ? AND key = ? AND author = ?"
        row = self._db.execute(sql, (kind, key, author)).fetchone()
        return str(row[0]) if row else None

    def all(self, kind: Kind[T], key: str | None = None) -> dict[str, dict[str, T]]:
        """Records by key and author, in the order in which they were last written."""
        if key is None:
            rows = self._db.execute("SELECT key, author, value FROM records WHERE kind = ? ORDER BY rowid", [kind.name])
        else:
            sql = "SELECT key, author, value FROM records WHERE kind = ? AND key = ? ORDER BY +rowid"
            rows = self._db.execute(sql, (kind.name, key))
        records: dict[str, dict[str, T]] = {}
        for row_key, author, stored in rows:
            records.setdefault(row_key, {})[author] = kind.load(stored)
        return records

    def common(self, kind: Kind[T]) -> dict[str, T]:
        """By key, the records that are nobody's own."""
        return {key: records[EVERYONE] for key, records in self.all(kind).items() if EVERYONE in records}

    def count(self, kind: Kind[Any]) -> int:
        return int(
            self._db.execute("SELECT count(DISTINCT key) FROM records WHERE kind = ?", [kind.name]).fetchone()[0]
        )

    def stamp(self, kind: Kind[Any]) -> int:
        """A number that changes when a transaction changes records of the kind, to cache what is made of them by."""
        return int(self._db.execute("SELECT total(stamp) FROM stamps WHERE kind = ?", [kind.name]).fetchone()[0])

    def texts(self) -> dict[int, TextRecord]:
        """In the order in which they were added, removed ones too."""
        return dict(sorted((int(key), text) for key, text in self.common(TEXT).items()))

    def versions(self, keys: Iterable[str]) -> Iterator[tuple[str, Versions]]:
        """Everyone's versions of some sentences. They are fetched now, and can be read after the transaction."""
        sql = "SELECT author, value FROM records WHERE kind = ? AND key = ?"
        stored = [(key, self._db.execute(sql, (SENTENCE.name, key)).fetchall()) for key in keys]
        return ((key, {author: SENTENCE.load(value) for author, value in rows}) for key, rows in stored)

    def draft(self, key: str, author: str) -> Draft:
        """The version of a sentence that a person sees: their own, else the sentence as it was added."""
        draft = self.get(SENTENCE, key, author) or self.get(SENTENCE, key)
        if draft is None:
            raise Conflict("That sentence has been joined to another elsewhere.")
        if self._is_removed(draft):
            raise Conflict("That sentence's text has been removed.")
        return draft

    def _is_removed(self, draft: Draft) -> bool:
        if draft.text_id not in self._removed:
            text = self.get(TEXT, str(draft.text_id))
            self._removed[draft.text_id] = bool(text and text.removed)
        return self._removed[draft.text_id]

    def add_source(self, source: SourceFile) -> int:
        key = self.new_key()
        self.put_source(key, source)
        return key

    def put_source(self, key: int, source: SourceFile) -> None:
        self._db.execute("INSERT INTO sources VALUES (?, ?, ?, ?, ?)", (key, *source))

    def source(self, key: int) -> SourceFile:
        sql = "SELECT name, format, options, data FROM sources WHERE id = ?"
        return SourceFile(*self._db.execute(sql, [key]).fetchone())

    def source_names(self) -> dict[int, tuple[str, str]]:
        """Each kept file's name and format."""
        return {key: (name, kind) for key, name, kind in self._db.execute("SELECT id, name, format FROM sources")}

    def has_done(self, request: str | None) -> bool:
        """Whether this request has been carried out before, as when its answer was lost."""
        return bool(self._db.execute("SELECT 1 FROM edits WHERE request = ?", [request]).fetchone())

    def begin_edit(self, author: str, title: str, request: str | None = None) -> bool:
        """Start an undoable step, unless the request has been carried out before."""
        if self.has_done(request):
            return False
        self._db.execute("UPDATE edits SET state = 'final' WHERE author = ? AND state = 'undone'", [author])
        sql = "INSERT INTO edits (author, title, request, state) VALUES (?, ?, ?, 'done')"
        self._edit = self._db.execute(sql, (author, title, request)).lastrowid or 0
        return True

    def put(self, kind: Kind[T], key: str, author: str, record: T | None) -> None:
        """Set a record, or with None remove it."""
        before = self._stored(kind.name, key, author)
        after = None if record is None else kind.dump(record)
        if kind.name == SENTENCE.name and before is None and after == self._stored(kind.name, key, EVERYONE):
            return  # an edit that changed nothing gives nobody a version of their own, nor a step to undo
        if before != after:
            if self._edit:
                change = (self._edit, kind.name, key, author, _pack(before, after))
                self._db.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", change)
            self._write(kind.name, key, author, after, record)

    def add_sentences(self, drafts: Mapping[str, Draft]) -> None:
        """Store sentences under new keys, as they were added. It is no undoable step: a text is removed whole."""
        self._stamp(SENTENCE.name)
        rows = ((SENTENCE.name, key, EVERYONE, SENTENCE.dump(draft)) for key, draft in drafts.items())
        self._db.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", rows)
        for key, draft in drafts.items():
            self._indexer.add(key, EVERYONE, draft, 0)

    def _stamp(self, kind: str) -> None:
        if kind not in self._stamped:
            self._stamped.add(kind)
            self._db.execute("REPLACE INTO stamps VALUES (?, random() % 1000000000000)", [kind])

    def _write(self, kind: str, key: str, author: str, stored: str | None, record: object) -> None:
        self._stamp(kind)
        if stored is None:
            self._db.execute("DELETE FROM records WHERE kind = ? AND key = ? AND author = ?", (kind, key, author))
        else:
            self._db.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", (kind, key, author, stored))
        if kind == SENTENCE.name:
            shown = record if isinstance(record, Draft) and not self._is_removed(record) else None
            self._indexer.update(key, author, shown, self._edit)
        elif isinstance(record, TextRecord):
            self._removed[int(key)] = record.removed
            self._index_text(int(key), record)

    def _index_text(self, text_id: int, text: TextRecord) -> None:
        """Take a text out of the index, or put it back."""
        if text.removed:
            self._indexer.remove_text(text_id)
        elif self._edit and not self.sentences.keys(text_id, most=1):
            sql = "SELECT key, author, value FROM records WHERE kind = ? AND json_extract(value, '$.text_id') = ?"
            for key, author, stored in self._db.execute(sql, (SENTENCE.name, text_id)):
                self._indexer.add(key, author, SENTENCE.load(stored), 0)

    def step_history(self, author: str, forwards: bool) -> Step | None:
        """Undo or redo a person's last step. None if there is none."""
        direction = "ASC" if forwards else "DESC"
        sql = f"""SELECT id, title FROM edits WHERE author = ? AND state = ?
                  AND EXISTS (SELECT 1 FROM changes WHERE edit = id) ORDER BY id {direction} LIMIT 1"""
        step = self._db.execute(sql, (author, "undone" if forwards else "done")).fetchone()
        if not step:
            return None
        self._edit, title = step
        conflict = Conflict(f"{title} cannot be {'redone' if forwards else 'undone'}: someone has worked on it since.")
        touched = []
        sql = f"SELECT kind, key, author, states FROM changes WHERE edit = ? ORDER BY rowid {direction}"
        for kind, key, owner, states in self._db.execute(sql, [self._edit]):
            before, after = _unpack(states)
            if self._stored(kind, key, owner) != (before if forwards else after):
                raise conflict
            stored = after if forwards else before
            self._write(kind, key, owner, stored, stored and KINDS[kind].load(stored))
            touched.append((kind, key))
        if not all(self._is_cut_alike(key) for kind, key in set(touched) if kind == SENTENCE.name):
            raise conflict
        self._db.execute("UPDATE edits SET state = ? WHERE id = ?", ("done" if forwards else "undone", self._edit))
        return Step(title, *next((record for record in touched if self._stored(*record, EVERYONE)), touched[0]))

    def _is_cut_alike(self, key: str) -> bool:
        """Whether all versions of a sentence still cover the same stretch of the text."""
        sql = "SELECT author, json_extract(value, '$.cut') FROM records WHERE kind = ? AND key = ?"
        cuts = dict(self._db.execute(sql, (SENTENCE.name, key)))
        return not cuts or EVERYONE in cuts and len(set(cuts.values())) == 1

    def table_rows(self) -> dict[str, list[Any]]:
        """The records and their history as they are stored, for an archive."""
        rows = {table: self._db.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall() for table in HISTORY_TABLES}
        rows["changes"] = [(*change, b64encode(states).decode()) for *change, states in rows["changes"]]
        return rows

    def restore_rows(self, table: str, rows: Iterable[Any]) -> None:
        """Fill one of a new project's tables from `table_rows`. Every record is checked against its type."""
        if table == "records":
            self._restore_records(rows)
        elif table == "edits":
            self._db.executemany("INSERT INTO edits VALUES (?, ?, ?, ?, ?)", rows)
        elif table == "changes":
            changes = ((*change, b64decode(states)) for *change, states in rows)
            self._db.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", changes)
            self._indexer.restamp()
        else:
            self._db.executemany("UPDATE counter SET last = max(last, ?)", rows)

    def _restore_records(self, rows: Iterable[tuple[str, str, str, str]]) -> None:
        for kind, key, author, stored in rows:
            self._write(kind, key, author, stored, KINDS[kind].load(stored))
