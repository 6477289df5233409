"""Opening a project's file.

It has a rollback journal, because a write-ahead log does not work on a network drive. So a commit waits for readers,
and readers for a commit: keep a reading transaction short, and decode or compute after it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from annotate.store import migration
from annotate.store.errors import Damaged, NotSaved, TooNew
from annotate.store.kinds import FORMAT
from annotate.store.records import Store
from annotate.store.schema import create_tables

_WAIT_SECONDS = 120  # for another writer, which may be importing a corpus
_PRAGMAS = (
    "synchronous = EXTRA",  # less does not survive a power cut
    "fullfsync = ON",  # nor, on macOS, does a plain fsync
    "cache_spill = OFF",  # spilling a large change would lock readers out until it is committed
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_PRIMARY_CODE = 0xFF


def address(path: PurePath) -> str:
    r"""The address that opens a file without creating it. SQLite wants no host in it.

    >>> from pathlib import PureWindowsPath
    >>> address(PureWindowsPath(r"\\server\share\a b"))
    'file:////server/share/a%20b?mode=rw'
    """
    location = path.as_uri().removeprefix("file://")
    return f"file://{location if location.startswith('/') else '//' + location}?mode=rw"


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _begin(db: sqlite3.Connection, write: bool) -> int:
    """Start a transaction, after bringing an older file up to date in one of its own. Returns the file's format."""
    for pragma in _PRAGMAS:
        db.execute(f"PRAGMA {pragma}")
    if _format_of(db) == 1:
        db.execute("BEGIN IMMEDIATE")
        if _format_of(db) == 1:  # another process may have been first
            migration.migrate_file(db)
        db.execute("COMMIT")
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    return _format_of(db)


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[Store]:
    """All of it is on disk when the block ends, or none of it."""
    damaged = Damaged(f"The project's file {path.parent.name}/{path.name} is damaged. Import a backup of the project.")
    try:
        with closing(sqlite3.connect(address(path.resolve()), _WAIT_SECONDS, isolation_level=None, uri=True)) as db:
            stored_format = _begin(db, write)
            if stored_format != FORMAT:
                raise TooNew if stored_format > FORMAT else damaged
            store = Store(db)
            yield store
            if write:
                store.configure(revision=store.settings().revision + 1)
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & _PRIMARY_CODE
        if code in _DAMAGE:
            raise damaged from error
        if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
            raise NotSaved(f"The project could not be {'saved' if write else 'read'}: {error}.") from error
        raise  # a fault in our own SQL


def create(path: Path) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("BEGIN")
        create_tables(db)
        db.execute("COMMIT")
