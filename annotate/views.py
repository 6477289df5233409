"""What the page is told of a sentence and of a text."""

from dataclasses import dataclass

from annotate import texts
from annotate.combining import combined
from annotate.desk import Desk
from annotate.draft import Draft
from annotate.store import Store
from annotate.suggestions import Suggestion, suggest
from annotate.tiers import Review, Tier, Values

_READING_PAGE = 200  # sentences


@dataclass(frozen=True)
class Contraction:
    """The written token that a word is one part of."""

    id: str
    form: str


@dataclass(frozen=True)
class WordView:
    """A tier shows its stored value if it is reviewed, and otherwise the suggestion, as a guess."""

    id: int
    form: str
    token: Contraction | None
    needs: list[Tier]  # to be finished
    values: Values
    reviews: dict[Tier, Review]
    suggestion: Suggestion


@dataclass(frozen=True)
class Flags:
    skipped: bool
    flagged: bool
    left_out: bool
    comment: str


@dataclass(frozen=True)
class Source:
    """Where a sentence is from."""

    id: int
    title: str
    number: int  # within the text
    reference: str
    speaker: str
    begin: int | None  # in the recording, in milliseconds
    end: int | None


@dataclass(frozen=True)
class Neighbour:
    key: str
    text: str


@dataclass(frozen=True)
class Overruled:
    """A word that is settled otherwise than this person has it. Exports and training take the settled values."""

    form: str
    settled: Values


@dataclass(frozen=True)
class SentenceView:
    """A sentence in the grid, as one person has it."""

    key: str
    number: int
    text: str
    translation: str
    flags: Flags
    left_out_by: list[str]  # other people
    overruled: list[Overruled]
    tiers: tuple[Tier, ...]
    source: Source
    previous: Neighbour | None
    following: Neighbour | None
    model: str | None
    words: list[WordView]


@dataclass(frozen=True)
class ReadingWord:
    id: int
    form: str
    values: Values


@dataclass(frozen=True)
class ReadingLine:
    """A sentence in the reading view, with its stored values and no guesses."""

    key: str
    number: int  # within the text
    text: str
    translation: str
    speaker: str
    times: tuple[int, int] | None
    finished: bool
    flags: Flags
    words: list[ReadingWord]


@dataclass(frozen=True)
class TextView:
    """One page of a text."""

    id: int
    title: str
    tiers: tuple[Tier, ...]
    sentences: list[ReadingLine]
    next_start: int | None  # of the next page


def _flags(draft: Draft) -> Flags:
    return Flags(draft.skipped, draft.flagged, draft.left_out, draft.note)


def _words(desk: Desk, draft: Draft) -> list[WordView]:
    (suggestions,) = suggest(desk, [draft])
    tokens = {number: Contraction(row.id, row.form) for row in draft.rows if "-" in row.id for number in row.span}
    return [
        WordView(
            id=word.key,
            form=word.form,
            token=tokens.get(int(word.id)),
            needs=[tier for tier in desk.settings.tiers if tier not in word.exempt],
            values=word.values,
            reviews={tier: word.review(tier) for tier in Tier},
            suggestion=suggestion,
        )
        for word, suggestion in zip(draft.words, suggestions, strict=True)
    ]


def _neighbour(db: Store, author: str, draft: Draft, forwards: bool) -> Neighbour | None:
    key = db.sentences.neighbour(draft.position, forwards)
    return Neighbour(key, db.draft(key, author).text) if key else None


def _overruled(db: Store, author: str, key: str, draft: Draft) -> list[Overruled]:
    if not db.sentences.begun_by_others(author, [key]):
        return []
    (sentence,) = combined(db, author, keys=[key])
    joint = {word.key: word.values for word in sentence.draft.words}
    return [
        Overruled(word.form, settled.only(*tiers))
        for word in draft.words
        if (settled := joint.get(word.key))
        and (tiers := [tier for tier in word.values.differing(settled) if tier in word.own])
    ]


def sentence_view(desk: Desk, key: str) -> SentenceView:
    with desk.project.reading() as db:
        draft = db.draft(key, desk.author)
        number, number_in_text = db.sentences.numbers(draft.position, draft.text_id)
        title = texts.get(db, draft.text_id).title
        left_out_by = [person for person in db.sentences.left_out_by(key) if person != desk.author]
        overruled = _overruled(db, desk.author, key, draft)
        previous = _neighbour(db, desk.author, draft, forwards=False)
        following = _neighbour(db, desk.author, draft, forwards=True)
    begin, end = draft.times or (None, None)
    return SentenceView(
        key=key,
        number=number,
        text=draft.text,
        translation=draft.translation,
        flags=_flags(draft),
        left_out_by=left_out_by,
        overruled=overruled,
        tiers=desk.settings.tiers,
        source=Source(draft.text_id, title, number_in_text, draft.reference, draft.speaker, begin, end),
        previous=previous,
        following=following,
        model=desk.engine.description if desk.labelling and desk.engine else None,
        words=_words(desk, draft),
    )


def text_view(desk: Desk, text_id: int, start: int = 0) -> TextView:
    """A page of a text's sentences, from the one at `start`, counting from 0."""
    with desk.project.reading() as db:
        title = texts.get(db, text_id).title
        keys = db.sentences.keys(text_id, start, _READING_PAGE + 1)
        drafts = {key: db.draft(key, desk.author) for key in keys[:_READING_PAGE]}
    lines = [
        ReadingLine(
            key=key,
            number=number,
            text=draft.text,
            translation=draft.translation,
            speaker=draft.speaker,
            times=draft.times,
            finished=draft.finished(desk.settings.tiers),
            flags=_flags(draft),
            words=[ReadingWord(word.key, word.form, word.values) for word in draft.words],
        )
        for number, (key, draft) in enumerate(drafts.items(), start + 1)
    ]
    next_start = start + _READING_PAGE if len(keys) > _READING_PAGE else None
    return TextView(text_id, title, desk.settings.tiers, lines, next_start)
