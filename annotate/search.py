"""The concordance, and forms that are analysed in more than one way."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import regex

from annotate.desk import Desk
from annotate.inventory import Features
from annotate.shorthand import Shorthand
from annotate.store import Store
from annotate.store.word_index import Occurrence, Reading
from annotate.tiers import Values
from annotate.typed import one_line
from morphdemo.core.morphemes import BOUNDARIES
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import Tag
from morphdemo.errors import UserError

SHOWN = 200


class By(StrEnum):
    """Where a search looks."""

    ANY = "any"
    FORM = "form"
    LEMMA = "lemma"
    FEATURE = "feature"
    MORPHEME = "morpheme"
    GLOSS = "gloss"
    TRANSLATION = "translation"


_OF_WORDS = (By.FORM, By.LEMMA, By.FEATURE, By.MORPHEME, By.GLOSS)


@dataclass(frozen=True)
class Hit:
    """A word that was found. For a translation, the first word of its sentence."""

    where: Occurrence
    reading: Reading


@dataclass(frozen=True)
class Line:
    """A hit in its context, and what a change would make of it."""

    sentence: str
    word: int
    place: int
    forms: list[str]
    translation: str
    values: Values
    reviewed: bool
    left_out: bool
    after: Values


@dataclass(frozen=True)
class Concordance:
    total: int
    left_out: int  # how many of the total are in left-out sentences
    lines: list[Line]
    hint: str = ""  # why there is nothing
    fingerprint: int = 0  # of a previewed change


@dataclass(frozen=True)
class Counted:
    values: Values
    count: int


@dataclass(frozen=True)
class MixedForm:
    form: str
    analyses: list[Counted]


def project_shorthand(db: Store) -> Shorthand:
    """For the features that anyone has used."""
    features: Features = {}
    for upos, feats in db.words.tags():
        names = features.setdefault(upos, {})
        for name, value in Tag(upos, feats).features.items():
            names.setdefault(name, []).append(value)
    return Shorthand(features)


def _tagged(db: Store, text: str, whole_only: bool) -> list[Reading]:
    """Readings whose tag has all that is typed."""
    shorthand = project_shorthand(db)
    conditions = [shorthand.meanings(typed, whole_only) for typed in text.replace("|", " ").split()]
    if not all(conditions):
        return []
    tags = [Tag(*tag) for tag in db.words.tags()]
    return db.words.readings_tagged(
        [tag for tag in tags if all(any(value.holds_of(tag) for value in values) for values in conditions)]
    )


def bare(morpheme: str) -> str:
    """Without the marks that a dictionary writes on an affix."""
    return morpheme.strip(BOUNDARIES) or morpheme


def readings(db: Store, by: By, text: str, whole_only: bool = False) -> list[Reading]:
    match by:
        case By.FORM:
            return db.words.readings_of(text)
        case By.FEATURE:
            return _tagged(db, text, whole_only)
        case By.ANY:
            # `a`, `do` or `in` is far likelier to be a word than the abbreviation of a value.
            fields = [field for field in _OF_WORDS if field != By.FEATURE]
            spelt = [reading for field in fields for reading in readings(db, field, text)]
            return spelt or _tagged(db, text, whole_only=True)
        case _:
            return db.words.readings_with(by, text if by == By.LEMMA else bare(text))


def _translated(db: Store, author: str, text: str) -> list[Hit]:
    """Sentences whose translation has a word that begins so; failing those, that have the letters anywhere."""
    rows = db.sentences.translated_with(author, text)
    word_start = regex.compile(rf"\b{regex.escape(word_key(text))}")
    rows = [row for row in rows if word_start.search(row[1])] or rows
    unanalysed = Reading(0, "", Values(), [])
    return [Hit(Occurrence(key, author, 0, 0, 0, bool(left_out)), unanalysed) for key, _, left_out in rows]


def find(db: Store, author: str | None, by: By, text: str) -> list[Hit]:
    """Hits in the text's order: as a person sees the sentences, or for None in everyone's versions."""
    text = one_line(text)
    if not text:
        raise UserError("Type what to search for.")
    if by == By.TRANSLATION:
        return _translated(db, author or "", text)
    by_id = {reading.id: reading for reading in readings(db, by, text)}
    return [Hit(where, by_id[where.reading]) for where in db.words.occurrences(author, by_id.values())]


def _hint(db: Store, author: str, by: By, text: str) -> str:
    elsewhere = [field for field in (*_OF_WORDS, By.TRANSLATION) if field != by and find(db, author, field, text)]
    if elsewhere:
        return f"Searching by {' or by '.join(elsewhere)} finds “{text}”."
    if by in (By.FORM, By.TRANSLATION):
        return f"No {by} in the project matches “{text}”."
    return f"Nothing matches “{text}”. Lemmas, features and glosses are found only where they have been reviewed."


def lines(db: Store, hits: Sequence[Hit], afters: Sequence[Values] | None = None) -> list[Line]:
    """The first of the hits in their context."""
    result = []
    for number, hit in enumerate(hits[:SHOWN]):
        draft = db.draft(hit.where.sentence, hit.where.author)
        word = draft.words[min(hit.where.place, len(draft.words) - 1)]
        line = Line(
            sentence=hit.where.sentence,
            word=word.key,
            place=hit.where.place if hit.where.word else -1,
            forms=draft.forms,
            translation=draft.translation,
            values=hit.reading.values,
            reviewed=bool(hit.reading.reviewed),
            left_out=bool(hit.where.left_out),
            after=afters[number] if afters else hit.reading.values,
        )
        result.append(line)
    return result


def concordance(desk: Desk, by: By, text: str) -> Concordance:
    with desk.project.reading() as db:
        hits = find(db, desk.author, by, text)
        hint = "" if hits else _hint(db, desk.author, by, text)
        return Concordance(len(hits), sum(hit.where.left_out for hit in hits), lines(db, hits), hint)


def inconsistent_forms(desk: Desk) -> list[MixedForm]:
    """Forms with more than one analysis, those with the most lopsided counts first: a rare one is often a slip."""
    tiers = desk.settings.tiers
    with desk.project.reading() as db:
        frequencies = db.words.frequencies(desk.author, tiers)
    counts: dict[str, dict[Values, int]] = defaultdict(lambda: defaultdict(int))
    for reading, count in frequencies:
        counts[reading.form][reading.values.only(*(tier for tier in tiers if tier in reading.reviewed))] += count
    mixed = []
    for form, analyses in counts.items():
        # An analysis that is only less complete than another does not contradict it.
        whole = [
            Counted(values, count)
            for values, count in analyses.items()
            if not any(other != values and other.only(*values.filled) == values for other in analyses)
        ]
        if len(whole) > 1:
            mixed.append(MixedForm(form, sorted(whole, key=lambda counted: -counted.count)))
    mixed.sort(key=lambda entry: (entry.analyses[-1].count / entry.analyses[0].count, entry.form))
    return mixed[:SHOWN]
