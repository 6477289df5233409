"""The tables of a project's file."""

import sqlite3

from annotate.store.kinds import FORMAT

_RECORDS = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE counter (last INTEGER NOT NULL);
INSERT INTO counter VALUES (0);
CREATE TABLE stamps (kind TEXT PRIMARY KEY, stamp INTEGER NOT NULL);
CREATE TABLE records (kind TEXT, key TEXT, author TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key, author));
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, author TEXT NOT NULL, title TEXT NOT NULL, request TEXT UNIQUE,
    state TEXT NOT NULL CHECK (state IN ('done', 'undone', 'final')));
CREATE INDEX edits_by_author ON edits (author, state, id);
CREATE TABLE changes (edit INTEGER, kind TEXT, key TEXT, author TEXT, states BLOB);
CREATE INDEX changes_by_edit ON changes (edit);
CREATE TABLE sources (id INTEGER PRIMARY KEY, name TEXT, format TEXT, options TEXT, data BLOB);
"""

# Derived from the records of texts that are not removed. `open` and `reviewed` are sets of tiers, a bit for each.
# A reading is a form with its values, and the contraction that it is part of, if any; words share them.
# A stamp is the edit that made a person's review.
_INDEX = """
CREATE TABLE sentences (
    key TEXT, author TEXT, text INTEGER, position TEXT, open INTEGER, reviewed INTEGER,
    skipped INTEGER, flagged INTEGER, left_out INTEGER, stamp INTEGER, speaker TEXT, translation TEXT,
    PRIMARY KEY (key, author));
CREATE INDEX sentences_in_order ON sentences (author, position, text, open, skipped, flagged, left_out, key);
CREATE TABLE readings (
    id INTEGER PRIMARY KEY, form TEXT, analysis TEXT, reviewed INTEGER, token TEXT, lemma TEXT, gloss TEXT, terms TEXT,
    UNIQUE (form, analysis, reviewed, token));
CREATE INDEX contractions ON readings (token) WHERE token != '';
CREATE INDEX glossed_lemmas ON readings (lemma) WHERE gloss != '';
CREATE TABLE words (
    key TEXT, author TEXT, place INTEGER, word INTEGER, reading INTEGER, corrected INTEGER, stamp INTEGER,
    PRIMARY KEY (key, author, place)) WITHOUT ROWID;
CREATE INDEX words_by_reading ON words (reading, stamp);
"""


def create_tables(db: sqlite3.Connection) -> None:
    """Within the caller's transaction, which `executescript` would end."""
    for statement in (_RECORDS + _INDEX).split(";"):
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT}")
