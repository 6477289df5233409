"""A project's annotations out: as a new file in any format, or in the user's own file."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count, groupby
from pathlib import Path

from annotate.combining import combined
from annotate.desk import Desk
from annotate.draft import Draft
from annotate.importing import READ_OPTIONS
from annotate.suggestions import suggest
from annotate.tiers import Review, Tier, Word, put_values, values_of
from morphdemo.core import sentences as columns
from morphdemo.core.collector import paused_collector
from morphdemo.core.morphemes import gloss_line, morpheme_line
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK, parse_feats
from morphdemo.core.texts import Text
from morphdemo.errors import UserError
from morphdemo.formats import corpora, spreadsheets
from morphdemo.formats.corpora import Source

_COLUMNS = {
    Tier.LEMMA: {columns.Tier.LEMMA},
    Tier.TAG: {columns.Tier.TAG},
    Tier.GLOSS: {columns.Tier.WORD_GLOSS},
    Tier.MORPHEMES: {columns.Tier.MORPHEMES, columns.Tier.GLOSSES},
}


class Unreviewed(StrEnum):
    """What becomes of tiers that nobody has reviewed."""

    BLANK = "blank"
    DROP = "drop"  # their sentences are left out
    SUGGEST = "suggest"  # they get the suggestions, marked as guesses


@dataclass(frozen=True)
class Choices:
    unreviewed: Unreviewed = Unreviewed.BLANK
    only_mine: bool = False


@dataclass(frozen=True)
class OwnFile:
    """A file that texts were read from, and that can be had back."""

    id: int
    name: str
    format: str


_DEFAULTS = Choices()


def _fill_in(desk: Desk, drafts: Sequence[Draft]) -> None:
    """Put on each unreviewed tier what the grid shows there."""
    unfinished = [draft for draft in drafts if draft.open_tiers() & {*desk.settings.tiers, Tier.GLOSS}]
    for draft, suggestions in zip(unfinished, suggest(desk, unfinished), strict=True):
        for word, suggestion in zip(draft.words, suggestions, strict=True):
            stored = word.values
            tiers = [tier for tier in stored.differing(suggestion.values) if tier not in word.reviewed]
            tiers = [tier for tier in tiers if tier in suggestion.values.filled]
            guessed = {column for tier in tiers for column in _COLUMNS[tier]}
            if morpheme_line(stored.morphemes):  # only their glosses were missing
                guessed.discard(columns.Tier.MORPHEMES)
            if guessed:
                put_values(word, suggestion.values, tiers)
                word.set_guessed(word.guessed | guessed)


@paused_collector()
def drafts(desk: Desk, choices: Choices = _DEFAULTS, keys: Sequence[str] | None = None) -> list[Draft]:
    """The sentences that an export holds, with everyone's work."""
    with desk.project.reading() as db:
        sentences = combined(db, desk.author, choices.only_mine, keys)
    kept = [sentence.draft for sentence in sentences if not sentence.draft.left_out]
    if choices.unreviewed == Unreviewed.DROP:
        kept = [draft for draft in kept if draft.finished(desk.settings.tiers)]
    if not kept:
        raise UserError("There is nothing to export yet.")
    if choices.unreviewed == Unreviewed.SUGGEST:
        _fill_in(desk, kept)
    _make_ids_unique(kept)
    return kept


def _make_ids_unique(sentences: Sequence[Sentence]) -> None:
    """Two files may both have numbered their sentences from 1. The first to have an id keeps it."""
    names = [sentence.comment("sent_id") for sentence in sentences]
    taken = set(names)
    suffixes: dict[str, Iterator[int]] = {}
    for sentence, name in zip(sentences, names, strict=True):
        if name in suffixes:
            unique = next(new for number in suffixes[name] if (new := f"{name}-{number}") not in taken)
            sentence.set_comment("sent_id", unique)
            taken.add(unique)
        elif name:
            suffixes[name] = count(2)


def texts(desk: Desk, choices: Choices = _DEFAULTS, text_id: int | None = None) -> list[Text]:
    """All the texts, or one."""
    with desk.project.reading() as db:
        records = db.texts()
        keys = db.sentences.keys(text_id)
    return [
        Text(records[key].title, list(sentences), records[key].recording, records[key].writing_system)
        for key, sentences in groupby(drafts(desk, choices, keys), lambda draft: draft.text_id)
    ]


def new_file(desk: Desk, format_name: str, choices: Choices = _DEFAULTS, text_id: int | None = None) -> bytes:
    """In one of `corpora.FORMATS`."""
    return corpora.write(texts(desk, choices, text_id), format_name)


def own_files(desk: Desk) -> list[OwnFile]:
    with desk.project.reading() as db:
        used = {text.source for text in db.texts().values() if not text.removed}
        return [OwnFile(key, *described) for key, described in db.source_names().items() if key in used]


def _restore_guesses(word: Word) -> None:
    """Put back what its file had marked as guesses, on the tiers that nobody has touched."""
    if word.as_read is None:
        return
    row = replace(word.as_read)
    touched: Collection[Tier] = {*word.own, *values_of(row.without_guesses()).differing(word.values)}
    put_values(row, word.values, touched)
    row.set_guessed(row.guessed.difference(*(_COLUMNS[tier] for tier in touched)) | word.guessed)
    row.set_note("SpaceAfter", word.note("SpaceAfter"))
    word.lemma, word.upos, word.xpos, word.feats, word.misc = row.lemma, row.upos, row.xpos, row.feats, row.misc


@paused_collector()
def own_file(desk: Desk, file_id: int, choices: Choices = _DEFAULTS) -> bytes:
    """The user's file with the corrections, and all else untouched. No sentence is left out of it."""
    if file_id not in (file.id for file in own_files(desk)):
        raise UserError("The project has no such file.")
    with desk.project.reading() as db:
        kept = db.source(file_id)
        keys = [
            key for text_id, text in db.texts().items() if text.source == file_id for key in db.sentences.keys(text_id)
        ]
        sentences = combined(db, desk.author, choices.only_mine, keys)
    present = []
    for sentence in sentences:
        sentence.keep_imported()  # a dispute must not erase anything from the user's own file
        present.append(sentence.draft)
    if choices.unreviewed == Unreviewed.SUGGEST:
        _fill_in(desk, present)
    for draft in present:
        for word in draft.words:
            _restore_guesses(word)
    plain = [Sentence([word.row for word in draft.rows], draft.comments) for draft in present]
    return corpora.write_back(Source(kept.name, kept.data), plain, READ_OPTIONS.validate_json(kept.options))


def _status(word: Word, tiers: Collection[Tier]) -> str:
    reviews = {word.review(tier) for tier in tiers if tier not in word.exempt}
    if any(word.guessed & _COLUMNS[tier] for tier in tiers):
        return "suggested"
    order = (Review.UNREVIEWED, Review.CORRECTED, Review.ACCEPTED, Review.IMPORTED)
    return next((review or "unreviewed" for review in order if review in reviews), "")


def _cell(value: str) -> str:
    return "" if value == BLANK else value


def _further_cells(word: Row, draft: Draft, title: str) -> dict[str, str]:
    """Columns that the sheet has only if some word fills them."""
    return {
        "morphemes": morpheme_line(word.morphemes),
        "morpheme glosses": gloss_line(word.morphemes),
        "guessed": ", ".join(tier for tier in Tier if word.guessed & _COLUMNS[tier]),
        "text": title,
        "sent_id": draft.reference,
        "speaker": draft.speaker,
        **{name.upper(): _cell(getattr(word, name)) for name in ("xpos", "head", "deprel", "deps", "misc")},
    }


def word_sheet(desk: Desk, path: Path, choices: Choices = _DEFAULTS, text_id: int | None = None) -> None:
    """A spreadsheet with a row for each word and a column for each feature; xlsx or CSV by its suffix."""
    with desk.project.reading() as db:
        titles = {key: text.title for key, text in db.texts().items()}
        keys = db.sentences.keys(text_id)
    sentences = drafts(desk, choices, keys)
    words = [(number, draft, word) for number, draft in enumerate(sentences, 1) for word in draft.words]
    features = sorted({name for _, _, word in words for name in parse_feats(word.feats)}, key=str.lower)
    used = {name for _, draft, word in words for name, value in _further_cells(word, draft, "any").items() if value}
    further = [name for name in _further_cells(words[0][2], words[0][1], "") if name in used]

    def rows() -> Iterator[list[object]]:
        for number, draft, word in words:
            values = parse_feats(word.feats)
            cells = _further_cells(word, draft, titles[draft.text_id])
            yield [
                number,
                int(word.id),
                word.form,
                _status(word, desk.settings.tiers),
                _cell(word.lemma),
                _cell(word.upos),
                *(values.get(name, "") for name in features),
                word.gloss,
                *((draft.translation, draft.note) if word.id == "1" else ("", "")),
                *(cells[name] for name in further),
            ]

    heading = ["sentence", "word", "form", "status", "lemma", "UPOS", *features, "gloss", "translation", "note"]
    spreadsheets.write(path, [*heading, *further], rows())
