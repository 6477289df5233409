"""Questions about sentences that the index answers. Sentences of removed texts are not in it."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from annotate.draft import text_start
from annotate.store.indexing import bits
from annotate.tiers import Tier
from morphdemo.core.spelling import word_key


class Queue(StrEnum):
    """Sentences that a person goes through in the text's order."""

    UNFINISHED = "text"
    FLAGGED = "flagged"
    SKIPPED = "skipped"


_QUEUES = {
    Queue.UNFINISHED: "open & :tiers AND NOT skipped AND NOT left_out",
    Queue.FLAGGED: "flagged",
    Queue.SKIPPED: "(skipped OR left_out)",
}


@dataclass(frozen=True)
class Counts:
    """How far a person has come with a text, or with all of them."""

    total: int = 0
    done: int = 0
    flagged: int = 0
    skipped: int = 0  # or left out


def seen_by(table: str) -> str:
    """SQL that picks each sentence's rows from the version that `:author` sees: their own, else the text as added."""
    return (
        f"{table}.author IN ('', :author) AND ({table}.author = :author OR NOT EXISTS "
        f"(SELECT 1 FROM sentences own WHERE own.key = {table}.key AND own.author = :author))"
    )


class SentenceIndex:
    """Finds sentences without reading their records."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _keys(self, sql: str, **values: object) -> list[str]:
        return [row[0] for row in self._db.execute(sql, values)]

    def keys(self, text_id: int | None = None, start: int = 0, most: int = -1) -> list[str]:
        """The sentences of a text, or of all texts, in order."""
        first, last = ("", "~") if text_id is None else (text_start(text_id), text_start(text_id + 1))
        sql = """SELECT key FROM sentences WHERE author = '' AND position BETWEEN :first AND :last
                 ORDER BY position LIMIT :most OFFSET :start"""
        return self._keys(sql, first=first, last=last, start=start, most=most)

    def position(self, key: str | None) -> str | None:
        return next(iter(self._keys("SELECT position FROM sentences WHERE key = :key AND author = ''", key=key)), None)

    def last_order(self, text_id: int) -> str | None:
        """The fractional index of a text's last sentence."""
        first = text_start(text_id)
        sql = "SELECT max(position) FROM sentences WHERE author = '' AND position BETWEEN ? AND ?"
        (position,) = self._db.execute(sql, (first, text_start(text_id + 1))).fetchone()
        return position.removeprefix(first) if position else None

    def numbers(self, position: str, text_id: int) -> tuple[int, int]:
        """A sentence's number in the project, and in its text."""
        sql = "SELECT count(*), total(text = ?) FROM sentences WHERE author = '' AND position <= ?"
        in_project, in_text = self._db.execute(sql, (text_id, position)).fetchone()
        return in_project, int(in_text)

    def neighbour(self, position: str, forwards: bool) -> str | None:
        side = "> :position ORDER BY position" if forwards else "< :position ORDER BY position DESC"
        sql = f"SELECT key FROM sentences WHERE author = '' AND position {side} LIMIT 1"
        return next(iter(self._keys(sql, position=position)), None)

    def counts(self, author: str, tiers: Iterable[Tier]) -> dict[int, Counts]:
        """By text."""
        sums = """text, count(*), sum(NOT open & :tiers AND NOT left_out), sum(flagged), sum(skipped OR left_out)"""
        rows = self._db.execute(
            f"SELECT {sums} FROM sentences WHERE {seen_by('sentences')} GROUP BY text",
            {"author": author, "tiers": bits(tiers)},
        )
        return {text_id: Counts(*counts) for text_id, *counts in rows}

    def finished_by_anyone(self, tiers: Iterable[Tier]) -> int:
        sql = "SELECT count(DISTINCT key) FROM sentences WHERE NOT open & ? AND NOT left_out"
        return int(self._db.execute(sql, [bits(tiers)]).fetchone()[0])

    def waiting(self, author: str, queue: Queue, tiers: Iterable[Tier], after: str, most: int) -> list[str]:
        """The first of a person's queue after a position, going round to the start."""
        values = {"author": author, "tiers": bits(tiers), "after": after, "most": most}
        keys: list[str] = []
        for side in (">", "<="):
            # Each author's rows are read apart, in the order of the index, so that nothing long is sorted.
            sql = f"""SELECT position, key FROM sentences WHERE author = :whose AND position {side} :after
                      AND {_QUEUES[queue]} AND {seen_by("sentences")} ORDER BY position LIMIT :most"""
            rows = [row for whose in {"", author} for row in self._db.execute(sql, values | {"whose": whose})]
            keys += [key for _, key in sorted(rows)]
            if len(keys) >= most:
                break
        return keys[:most]

    def begun_by_others(self, author: str, keys: Iterable[str]) -> set[str]:
        sql = "SELECT 1 FROM sentences WHERE key = ? AND author NOT IN ('', ?)"
        return {key for key in keys if self._db.execute(sql, (key, author)).fetchone()}

    def left_out_by(self, key: str) -> list[str]:
        return self._keys("SELECT author FROM sentences WHERE key = :key AND left_out ORDER BY author", key=key)

    def to_learn_from(self, tiers: Iterable[Tier], most: int) -> list[str]:
        """Sentences with a word reviewed on one of the tiers: those last worked on first, imported ones after them."""
        return self._keys(
            """SELECT key FROM sentences GROUP BY key HAVING max(reviewed & :tiers) AND NOT max(left_out)
               ORDER BY max(stamp) DESC, max(position) LIMIT :most""",
            tiers=bits(tiers),
            most=most,
        )

    def shared(self) -> list[str]:
        """Sentences of which two people or more have a version."""
        sql = "SELECT key FROM sentences WHERE author != '' GROUP BY key HAVING count(*) > 1 ORDER BY max(position)"
        return self._keys(sql)

    def people(self) -> list[str]:
        return self._keys("SELECT DISTINCT author FROM edits ORDER BY author")

    def speakers(self) -> dict[int, list[str]]:
        """By text."""
        speakers: dict[int, list[str]] = {}
        sql = "SELECT DISTINCT text, speaker FROM sentences WHERE author = '' AND speaker != '' ORDER BY speaker"
        for text_id, speaker in self._db.execute(sql):
            speakers.setdefault(text_id, []).append(speaker)
        return speakers

    def translated_with(self, author: str, text: str) -> list[tuple[str, str, bool]]:
        """The key and folded translations of each sentence where they hold the text, and whether it is left out."""
        sql = f"""SELECT key, translation, left_out FROM sentences
                  WHERE instr(translation, :text) AND {seen_by("sentences")} ORDER BY position"""
        return self._db.execute(sql, {"author": author, "text": word_key(text)}).fetchall()
