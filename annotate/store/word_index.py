"""Questions about words that the index answers."""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from annotate.store.indexing import bits, load_values, term, tiers_in
from annotate.store.sentence_index import seen_by
from annotate.tiers import Tier, Values
from morphdemo.core.spelling import word_key

_RECALLED = 40  # of a form's latest uses


class Reading(NamedTuple):
    """A form, in lower case, with one set of values. Many words may share it."""

    id: int
    form: str
    values: Values
    reviewed: list[Tier]


class StoredReading(NamedTuple):
    """A reading as the index has it, which is quick to fetch and to compare."""

    form: str
    analysis: str
    reviewed: int

    @property
    def values(self) -> Values:
        """Blank on the unreviewed tiers."""
        return load_values(self.analysis).only(*tiers_in(self.reviewed))


class Occurrence(NamedTuple):
    """A word in the text."""

    sentence: str
    author: str
    place: int
    word: int
    reading: int
    left_out: bool


class Use(NamedTuple):
    """How a form was reviewed on one occasion."""

    values: Values  # blank on the unreviewed tiers
    corrected: list[Tier]


class WordIndex:
    """Finds words without reading their sentences' records."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _readings(self, condition: str, **values: object) -> list[Reading]:
        rows = self._db.execute(f"SELECT id, form, analysis, reviewed FROM readings WHERE {condition}", values)
        return [Reading(id_, form, load_values(analysis), tiers_in(mask)) for id_, form, analysis, mask in rows]

    def readings_of(self, form: str) -> list[Reading]:
        """Those of a form or a contraction. Like the other lists, it may hold some that no word has any longer."""
        return self._readings("form = :form OR token = :form AND token != ''", form=word_key(form))

    def readings_with(self, field: str, text: str) -> list[Reading]:
        """Those that have a `lemma`, a `morpheme`, or a `gloss` or part of one, in any letter case."""
        return self._readings("instr(terms, :term)", term=term(field, text))

    def readings_tagged(self, tags: Collection[tuple[str, str]]) -> list[Reading]:
        wanted = json.dumps([json.dumps(tag, ensure_ascii=False, separators=(",", ":")) for tag in tags])
        return self._readings("json_extract(analysis, '$.tag') IN (SELECT value FROM json_each(:tags))", tags=wanted)

    def tags(self) -> list[tuple[str, str]]:
        """Every part of speech and features that anyone has used."""
        rows = self._db.execute("SELECT DISTINCT json_extract(analysis, '$.tag') FROM readings")
        return [tuple(json.loads(tag)) for (tag,) in rows if tag]

    def occurrences(self, author: str | None, readings: Iterable[Reading]) -> list[Occurrence]:
        """The words that have one of the readings, in order: as a person sees them, or for None in all versions."""
        rows = self._db.execute(
            f"""SELECT key, author, place, word, reading, left_out FROM words JOIN sentences USING (key, author)
                WHERE reading IN (SELECT value FROM json_each(:readings))
                AND (:author IS NULL OR {seen_by("words")}) ORDER BY position, place""",
            {"author": author, "readings": json.dumps([reading.id for reading in readings])},
        )
        return list(map(Occurrence._make, rows))

    def sentence_of(self, author: str, word: int) -> str | None:
        """Where a word now is. This reads the whole index, and is for when a split or a join has moved the word."""
        sql = f"SELECT key FROM words WHERE word = :word AND {seen_by('words')}"
        return next((key for (key,) in self._db.execute(sql, {"word": word, "author": author}).fetchall()), None)

    def frequencies(self, author: str | None, tiers: Iterable[Tier]) -> list[tuple[Reading, int]]:
        """Readings reviewed on one of the tiers, commonest first: as a person sees them, or in all versions."""
        rows = self._db.execute(
            f"""SELECT id, form, analysis, reviewed, (SELECT count(*) FROM words WHERE reading = id
                    AND (:author IS NULL OR {seen_by("words")})) AS uses
                FROM readings WHERE reviewed & :tiers ORDER BY uses DESC""",
            {"author": author, "tiers": bits(tiers)},
        ).fetchall()
        return [
            (Reading(id_, form, load_values(analysis), tiers_in(mask)), uses)
            for id_, form, analysis, mask, uses in rows
            if uses
        ]

    def counts_to_learn(self, tier: Tier, most: int) -> Counter[StoredReading]:
        """How often each reading that is reviewed on a tier occurs in everyone's work.

        A sentence counts as it was added only until someone has a version of it, and never if it is left out.
        Of more than `most` readings, those that people reviewed here are kept, and then the commonest.
        """
        # All words are counted from the index alone, and the few that do not count are then taken off.
        surplus = dict(
            self._db.execute(
                """SELECT reading, count(*) FROM (
                       SELECT key, '' AS author FROM sentences WHERE author > ''
                       UNION SELECT key, author FROM sentences WHERE key IN (SELECT key FROM sentences WHERE left_out)
                   ) CROSS JOIN words USING (key, author) GROUP BY reading"""
            )
        )
        sql = """SELECT id, form, analysis, reviewed, (SELECT count(*) FROM words WHERE reading = id) AS uses
                 FROM readings WHERE reviewed & ? AND uses
                 ORDER BY (SELECT max(stamp) FROM words WHERE reading = id) = 0, uses DESC, id LIMIT ?"""
        counts: Counter[StoredReading] = Counter()
        for id_, form, analysis, reviewed, count in sorted(self._db.execute(sql, (bits([tier]), most))):
            if uses := count - surplus.get(id_, 0):
                counts[StoredReading(form, analysis, reviewed)] += uses
        return counts

    def tag_counts(self, author: str) -> list[tuple[tuple[str, str], int]]:
        """The tags that a person sees, commonest first."""
        rows = self._db.execute(
            f"""SELECT json_extract(analysis, '$.tag') AS tag,
                    sum((SELECT count(*) FROM words WHERE reading = id AND {seen_by("words")})) AS uses
                FROM readings WHERE reviewed & :tag GROUP BY tag HAVING uses ORDER BY uses DESC""",
            {"author": author, "tag": bits([Tier.TAG])},
        )
        return [(tuple(json.loads(tag)), uses) for tag, uses in rows]

    def uses(self, author: str, form: str) -> list[Use]:
        """How a person has lately reviewed a form, or found it imported; the latest first."""
        sql = f"""SELECT stamp, corrected FROM words WHERE reading = :reading AND {seen_by("words")}
                  ORDER BY stamp DESC LIMIT {_RECALLED}"""
        dated = []
        for reading in self._readings("form = :form AND reviewed", form=word_key(form)):
            values = reading.values.only(*reading.reviewed)
            rows = self._db.execute(sql, {"reading": reading.id, "author": author}).fetchall()
            dated += [(stamp, len(rows), Use(values, tiers_in(corrected))) for stamp, corrected in rows]
        dated.sort(key=lambda use: use[:2], reverse=True)
        # A common reading must not crowd out a rarer one, so each keeps its latest use.
        latest = {use.values: place for place, (_, _, use) in reversed(list(enumerate(dated)))}
        return [use for place, (_, _, use) in enumerate(dated) if place < _RECALLED or latest[use.values] == place]

    def glosses_of(self, lemma: str) -> list[str]:
        """The word glosses that anyone has given forms of a lemma, the latest first."""
        sql = """SELECT gloss, (SELECT max(stamp) FROM words WHERE reading = id) AS latest FROM readings
                 WHERE lemma = ? AND gloss != '' ORDER BY latest DESC"""
        return [gloss for gloss, latest in self._db.execute(sql, [lemma]) if latest is not None]

    def beginning_with(self, column: Literal["lemma", "gloss"], text: str, most: int) -> list[str]:
        """Reviewed lemmas or word glosses that begin with some text, those of most forms first."""
        sql = f"""SELECT {column} FROM readings WHERE substr({column}, 1, :length) IN (:text, :lower, :capital)
                  AND {column} != '_' AND EXISTS (SELECT 1 FROM words WHERE reading = id)
                  GROUP BY {column} ORDER BY count(*) DESC LIMIT :most"""
        spellings = {"text": text, "lower": text.lower(), "capital": text.capitalize()}
        return [value for (value,) in self._db.execute(sql, {**spellings, "length": len(text), "most": most})]

    def known_forms(self, forms: Collection[str], tiers: Iterable[Tier]) -> set[str]:
        """Those of the lower-case forms that someone has reviewed on one of the tiers."""
        sql = """SELECT value FROM json_each(?) WHERE EXISTS (
                    SELECT 1 FROM readings JOIN words ON reading = readings.id WHERE form = value AND reviewed & ?)"""
        return {form for (form,) in self._db.execute(sql, (json.dumps(list(forms)), bits(tiers)))}

    def forms(self, most: int) -> list[str]:
        """The first forms to be met, in lower case, once for each of their readings."""
        sql = "SELECT form FROM readings WHERE EXISTS (SELECT 1 FROM words WHERE reading = id) ORDER BY id LIMIT ?"
        return [form for (form,) in self._db.execute(sql, [most])]
