"""Keeping the index in step with the sentences' records."""

import sqlite3
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from pydantic import TypeAdapter

from annotate.draft import Draft
from annotate.tiers import Tier, Values, Word
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import BLANK

_VALUES = TypeAdapter(Values)
_MOST_REMEMBERED = 150_000  # readings, of a transaction's
Stamps = Mapping[tuple[int, int, int], int]  # by a word's key, its reading and its corrected tiers
_BITS = {tier: 1 << place for place, tier in enumerate(Tier)}
_GLOSS_PART = regex.compile(r"[\p{L}\p{M}\p{N}'’]+")
_PERSON_AND_NUMBER = regex.compile(r"([1-4])(\p{L}+)")


def bits(tiers: Iterable[Tier]) -> int:
    return _bits(tuple(tiers))


@cache
def _bits(tiers: tuple[Tier, ...]) -> int:
    return sum(_BITS[tier] for tier in set(tiers))


def tiers_in(mask: int) -> list[Tier]:
    return [tier for tier, bit in _BITS.items() if mask & bit]


@lru_cache(maxsize=100_000)
def load_values(analysis: str) -> Values:
    return _VALUES.validate_json(analysis)


@lru_cache(maxsize=50_000)
def term(field: str, text: str) -> str:
    """One thing that a reading can be found by. Tabs set it off, so that only a whole one matches."""
    return f"\t{field}:{word_key(text)}\t"


@lru_cache(maxsize=50_000)
def gloss_parts(gloss: str) -> frozenset[str]:
    """What a search finds a gloss by.

    >>> sorted(gloss_parts("go.3SG"))
    ['3', '3sg', 'go', 'go.3sg', 'sg']
    """
    whole = word_key(gloss)
    parts = {whole, *_GLOSS_PART.findall(whole)} - {""}
    matches = filter(None, map(_PERSON_AND_NUMBER.fullmatch, parts))
    return frozenset(parts | {piece for match in matches for piece in match.groups()})


@lru_cache(maxsize=50_000)
def _gloss_terms(gloss: str) -> str:
    return "".join(f"\tgloss:{part}\t" for part in gloss_parts(gloss))


def _terms(values: Values) -> str:
    terms = [term("morpheme", morpheme.form) + _gloss_terms(morpheme.gloss) for morpheme in values.morphemes]
    terms.append(_gloss_terms(values.gloss))
    if values.lemma != BLANK:
        terms.append(term("lemma", values.lemma))
    return "".join(terms)


class Indexed(NamedTuple):
    """A word's reading, and two sets of tiers."""

    reading: int
    reviewed: int
    done: int  # reviewed, or needing no review


class Indexer:
    """Writes the index, within one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._readings: dict[tuple[object, ...], Indexed] = {}

    def _store_reading(self, word: Word, token: str) -> Indexed:
        values = word.values
        reviewed = bits(word.reviewed)
        analysis = _VALUES.dump_json(values, exclude_defaults=True).decode()
        identity = (word_key(word.form), analysis, reviewed, word_key(token))
        sql = "SELECT id FROM readings WHERE form = ? AND analysis = ? AND reviewed = ? AND token = ?"
        if row := self._db.execute(sql, identity).fetchone():
            reading = row[0]
        else:
            details = (values.lemma, values.gloss, _terms(values))
            sql = "INSERT INTO readings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
            reading = self._db.execute(sql, identity + details).lastrowid
        return Indexed(reading, reviewed, reviewed | bits(word.exempt))

    def _reading(self, word: Word, token: str) -> Indexed:
        written = (word.form, token, word.lemma, word.upos, word.feats, word.misc, word.accepted, word.corrected)
        indexed = self._readings.get(written)
        if indexed is None:
            if len(self._readings) >= _MOST_REMEMBERED:
                self._readings.clear()
            indexed = self._readings[written] = self._store_reading(word, token)
        return indexed

    def update(self, key: str, author: str, draft: Draft | None, stamp: int) -> None:
        sql = "SELECT word, reading, corrected, stamp FROM words WHERE key = ? AND author = ?"
        stamps = {row[:-1]: row[-1] for row in self._db.execute(sql, (key, author))}
        self._db.execute("DELETE FROM words WHERE key = ? AND author = ?", (key, author))
        self._db.execute("DELETE FROM sentences WHERE key = ? AND author = ?", (key, author))
        if draft is not None:
            self.add(key, author, draft, stamp, stamps)

    def add(self, key: str, author: str, draft: Draft, stamp: int, earlier: Stamps | None = None) -> None:
        """Index a version that is not in the index. A review that has not changed keeps its `earlier` stamp."""
        stamps = earlier or {}
        tokens = {number: row.form for row in draft.rows if "-" in row.id for number in row.span}
        rows = []
        any_reviewed = 0
        all_done = bits(Tier)
        for place, word in enumerate(draft.words):
            reading, reviewed, done = self._reading(word, tokens.get(place + 1, ""))
            any_reviewed |= reviewed
            all_done &= done
            review = (word.key, reading, bits(word.corrected) if word.corrected else 0)
            rows.append((key, author, place, *review, stamps.get(review, stamp) if word.own else 0))
        self._db.executemany("INSERT INTO words VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        state = (bits(Tier) & ~all_done, any_reviewed, draft.skipped, draft.flagged, draft.left_out, stamp)
        translations = word_key("\t".join(draft.translations.values()))
        self._db.execute(
            "INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (key, author, draft.text_id, draft.position, *state, draft.speaker, translations),
        )

    def remove_text(self, text_id: int) -> None:
        self._db.execute("DELETE FROM words WHERE key IN (SELECT key FROM sentences WHERE text = ?)", [text_id])
        self._db.execute("DELETE FROM sentences WHERE text = ?", [text_id])

    def restamp(self) -> None:
        """Date each person's versions from the history, after they have been restored without their stamps."""
        sql = "SELECT max(edit), key, author FROM changes WHERE kind = 'sentence' AND author != '' GROUP BY key, author"
        stamps = self._db.execute(sql).fetchall()
        for table in ("sentences", "words"):
            self._db.executemany(f"UPDATE {table} SET stamp = ? WHERE key = ? AND author = ?", stamps)
