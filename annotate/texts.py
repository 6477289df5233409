"""A project's texts: adding, naming and removing them, and how far each has come."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fractional_indexing import generate_n_keys_between

from annotate.draft import Draft
from annotate.store import EVERYONE, TEXT, Store
from annotate.store.kinds import TextRecord
from annotate.store.sentence_index import Counts
from annotate.tiers import LABEL, NOTHING, Tier, Word, put_values, values_of
from annotate.typed import checked_name
from morphdemo import limits
from morphdemo.core.sentences import Sentence
from morphdemo.core.texts import Text
from morphdemo.errors import UserError

GOAL = 100  # finished sentences, from which a first model is worth having
_SAMPLED_SENTENCES = 500


@dataclass(frozen=True)
class Progress(Counts):
    """A person's counts over the whole project."""

    goal: int = 0  # 0 once it has been reached


@dataclass(frozen=True)
class Summary:
    """A line in the list of texts."""

    id: int
    title: str
    total: int
    done: int
    speakers: list[str]
    recording: str
    removed: bool


def _tiers_for(sentences: Sequence[Sentence]) -> tuple[Tier, ...]:
    """What a project that begins with these sentences annotates: morphemes if they are glossed, labels otherwise."""
    sample = sentences[:: len(sentences) // _SAMPLED_SENTENCES + 1]
    filled = Counter(tier for sentence in sample for word in sentence.words for tier in values_of(word).filled)
    if filled[Tier.MORPHEMES] > 2 * filled[Tier.TAG]:
        return (Tier.MORPHEMES,)
    if filled[Tier.GLOSS] > 2 * filled[Tier.TAG]:
        return (Tier.GLOSS,)
    return LABEL


def _has_begun(db: Store) -> bool:
    return bool(db.sentences.to_learn_from(Tier, 1))


def add(db: Store, text: Text, source: int | None = None, keep_labels: bool = True) -> int:
    """Add a text after the others, and return its id. Its analyses count as reviewed, unless marked as guesses."""
    if not text.sentences:
        raise UserError("There are no sentences in that text.")
    text_id = db.new_key()
    title = checked_name(text.title.strip()[: limits.NAME_LETTERS] or f"Text {db.count(TEXT) + 1}")
    db.put(TEXT, str(text_id), EVERYONE, TextRecord(title, source, text.recording, text.writing_system))
    extend(db, text_id, text.sentences, keep_labels)
    return text_id


def extend(db: Store, text_id: int, sentences: Sequence[Sentence], keep_labels: bool) -> None:
    """Add sentences at a text's end."""
    if db.settings().tiers == LABEL and (tiers := _tiers_for(sentences)) != LABEL and not _has_begun(db):
        db.configure(tiers=tiers)
    keys = iter(db.new_keys(sum(1 + len(sentence.rows) for sentence in sentences)))
    orders = generate_n_keys_between(db.sentences.last_order(text_id), None, len(sentences))
    drafts = {}
    for sentence, order in zip(sentences, orders, strict=True):
        rows = [Word.of(row, next(keys) if row.id.isdigit() else 0) for row in sentence.rows]
        if not keep_labels:
            for row in rows:
                put_values(row, NOTHING, LABEL)
        drafts[sentence_key(next(keys))] = Draft(rows, list(sentence.comments), text_id, order)
    db.add_sentences(drafts)


def sentence_key(number: int) -> str:
    """Of one width, so that a text's sentences lie together in the file."""
    return f"s{number:08x}"


def get(db: Store, text_id: int) -> TextRecord:
    text = db.get(TEXT, str(text_id))
    if text is None:
        raise UserError("The project has no such text.")
    return text


def rename(db: Store, author: str, text_id: int, title: str) -> None:
    text = get(db, text_id)
    db.begin_edit(author, f"New title of “{text.title}”")
    db.put(TEXT, str(text_id), EVERYONE, replace(text, title=checked_name(title)))


def set_removed(db: Store, author: str, text_id: int, removed: bool) -> None:
    """A removed text is in no list, search, model or export, but keeps everyone's work for when it is put back."""
    text = get(db, text_id)
    db.begin_edit(author, f"{'Removal' if removed else 'Return'} of “{text.title}”")
    db.put(TEXT, str(text_id), EVERYONE, replace(text, removed=removed))


def progress(db: Store, author: str) -> Progress:
    counts = db.sentences.counts(author, db.settings().tiers).values()
    done = sum(text.done for text in counts)
    return Progress(
        total=sum(text.total for text in counts),
        done=done,
        flagged=sum(text.flagged for text in counts),
        skipped=sum(text.skipped for text in counts),
        goal=GOAL if done < GOAL else 0,
    )


def summaries(db: Store, author: str) -> list[Summary]:
    counts = db.sentences.counts(author, db.settings().tiers)
    speakers = db.sentences.speakers()
    lines = []
    for text_id, text in db.texts().items():
        count = counts.get(text_id, Counts())
        lines.append(
            Summary(
                text_id, text.title, count.total, count.done, speakers.get(text_id, []), text.recording, text.removed
            )
        )
    return lines
