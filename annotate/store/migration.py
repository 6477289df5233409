"""From format 1, where a sentence was a CoNLL-U string with a number for its position, and a word a place in it.

Undo compares records as they are stored. So an old record always becomes the same new one, whether it is met among
the records or in the history.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import count
from typing import Any

from fractional_indexing import generate_n_keys_between

from annotate.draft import Draft
from annotate.store.errors import Damaged
from annotate.store.kinds import EVERYONE, SENTENCE, SETTLEMENT, TEXT, Settlement, TextRecord, settlement_key
from annotate.store.records import Store, archived_states
from annotate.store.schema import create_tables
from annotate.tiers import LABEL, NOTHING, Tier, Values, Word
from morphdemo.core.collector import paused_collector
from morphdemo.core.sentences import NOTE, Row
from morphdemo.core.spelling import compose
from morphdemo.core.tags import make_tag

_TEXT_ID = 1
_TITLE = "Text 1"
_REVIEW = "MorphdemoReview"  # the key in MISC that said how a word came by its label
_TASKS = ("tagger", "inflector")
_OLD_TABLES = ("settings", "records", "edits", "changes", "sentences", "words")

OldJson = dict[str, Any]


@dataclass
class OldProject:
    """Format 1's tables, as its file and its zip both hold them."""

    settings: OldJson
    records: Sequence[Any]  # kind, key, author, value
    edits: Sequence[Any]
    changes: Sequence[Any]  # edit, kind, key, author, before, after

    def values(self, wanted: str) -> Iterator[tuple[str, str, str]]:
        """The key, author and value of every record of a kind that there is or was, the present ones first."""
        yield from ((key, author, value) for kind, key, author, value in self.records if kind == wanted)
        for _, kind, key, author, *values in reversed(self.changes):
            yield from ((key, author, value) for value in values if value and kind == wanted)


def _settings(old: OldJson) -> OldJson:
    kept = {name: old[name] for name in ("name", "lang", "language", "relative", "archived", "revision") if name in old}
    return kept | {
        "in_use": {task: old[task] for task in _TASKS if old.get(task)},
        "drafts": {"tagger": old["draft"]} if old.get("draft") else {},
        "learnt": {"tagger": old.get("learnt", 0)},
        "curves": {name.removeprefix("curve "): curve for name, curve in old.items() if name.startswith("curve ")},
    }


def _orders(old: OldProject) -> dict[str, str]:
    present = {key for kind, key, _, _ in old.records if kind == SENTENCE.name}
    positions = {key: json.loads(value)["position"] for key, author, value in old.values(SENTENCE.name) if not author}
    # Text that was added after a join could take the position of the sentence that undo brings back.
    keys = sorted(positions, key=lambda key: (positions[key], key in present, key))
    return dict(zip(keys, generate_n_keys_between(None, None, len(keys)), strict=True))


def _parse(stored: str) -> Draft:
    """Read apart from today's CoNLL-U reader, which is free to become stricter."""
    record = json.loads(stored)
    lines = list(filter(None, record["conllu"].split("\n")))
    rows = [Word.of(Row(*line.split("\t"))) for line in lines if not line.startswith("#")]
    flags = record.get("flags", {})
    draft = Draft(rows, [line for line in lines if line.startswith("#")], _TEXT_ID)
    draft.skipped = bool(flags.get("skipped"))
    draft.flagged = bool(flags.get("flagged"))
    draft.left_out = bool(flags.get("left_out"))
    if comment := flags.get("comment"):
        draft.set_comment(NOTE, f"{draft.note} {comment}".strip())
    for word in draft.words:
        if review := word.note(_REVIEW):
            word.set_note(_REVIEW, None)
            word.annotate(word.values, LABEL, LABEL if review == "corrected" else ())
    return draft


def _keep_keys_of_respelt(draft: Draft, other: Draft) -> None:
    theirs = other.words
    for kind, start, stop, their_start, their_stop in SequenceMatcher(None, draft.forms, other.forms).get_opcodes():
        if kind == "replace" and stop - start == their_stop - their_start == 1:
            word = draft.words[start]
            if not word.key and draft.place_of(theirs[their_start].key) is None:
                word.key = theirs[their_start].key


@dataclass
class _Converter:
    """Turns old records into new ones, giving out the words' keys as it goes."""

    orders: dict[str, str]
    keys: Iterator[int] = field(default_factory=lambda: count(_TEXT_ID + 1))
    # By sentence: each way in which it has been worded, the glosses that came with the text, and people's versions.
    wordings: dict[str, dict[tuple[str, ...], Draft]] = field(default_factory=lambda: defaultdict(dict))
    imported: dict[str, set[tuple[int, str]]] = field(default_factory=lambda: defaultdict(set))
    versions: dict[str, list[Draft]] = field(default_factory=lambda: defaultdict(list))
    converted: dict[tuple[str, str, str], str] = field(default_factory=dict)

    def add_sentence(self, key: str, author: str, stored: str) -> None:
        if (key, author, stored) in self.converted:
            return
        draft = _parse(stored)
        draft.order = self.orders[key]
        self._give_keys(key, draft)
        for word in draft.words:
            if author == EVERYONE:
                self.imported[key].add((word.key, word.gloss))
            elif word.gloss and (word.key, word.gloss) not in self.imported[key]:
                word.annotate(word.values, [Tier.GLOSS])
        if author != EVERYONE:
            self.versions[key].append(draft)
        self.converted[key, author, stored] = SENTENCE.dump(draft)

    def _give_keys(self, key: str, draft: Draft) -> None:
        wordings = self.wordings[key]
        if same := wordings.get(tuple(draft.forms)):
            for word, earlier in zip(draft.words, same.words, strict=True):
                word.key = earlier.key
            return
        draft.give_keys(lambda: 0, wordings.values())
        for other in wordings.values():
            _keep_keys_of_respelt(draft, other)
        draft.give_keys(self.keys.__next__)
        wordings[tuple(draft.forms)] = draft

    def _settled_word(self, key: str, place: int, among: list[Values]) -> int | None:
        """The place was one in the version of whoever settled, and later splits did not move it."""
        holders: dict[int, set[Values]] = defaultdict(set)
        at_place = []
        for draft in self.versions[key]:
            for at, word in enumerate(draft.words):
                if word.own and (label := word.values.only(*LABEL)) in among:
                    holders[word.key].add(label)
                    if at == place:
                        at_place.append(word.key)
        disputed = [word for word, labels in holders.items() if len(labels) == len(among)]
        return next((word for word in at_place if word in disputed), disputed[0] if len(disputed) == 1 else None)

    def records(self, kind: str, key: str, author: str, stored: str | None) -> dict[str, str]:
        """By key, the new records that an old one becomes."""
        if stored is None:
            return {}
        if kind == SENTENCE.name:
            return {key: self.converted[key, author, stored]}
        if kind != SETTLEMENT.name:
            return {key: json.dumps(json.loads(stored), ensure_ascii=False, separators=(",", ":"))}
        records = {}
        for place, choice in json.loads(stored).items():
            among = list(dict.fromkeys(map(_label, choice["among"])))
            word = self._settled_word(key, int(place), among)
            for tier in LABEL:
                values = tuple(sorted({label.only(tier) for label in among} - {NOTHING}, key=str))
                if word and len(values) > 1:
                    settlement = Settlement(values, _label(choice["label"]).only(tier), choice["by"])
                    records[settlement_key(word, tier)] = SETTLEMENT.dump(settlement)
        return records


def _label(old: Sequence[str]) -> Values:
    lemma, upos, feats = old
    return Values(compose(lemma), make_tag(upos, feats))


def _changes(old: OldProject, converter: _Converter) -> Iterator[tuple[object, ...]]:
    for edit, kind, key, author, before, after in old.changes:
        befores = converter.records(kind, key, author, before)
        afters = converter.records(kind, key, author, after)
        for new_key in befores | afters:
            if befores.get(new_key) != afters.get(new_key):
                yield edit, kind, new_key, author, archived_states(befores.get(new_key), afters.get(new_key))


@paused_collector()
def migrate(old: OldProject, store: Store) -> None:
    """Fill a new, empty project."""
    converter = _Converter(_orders(old))
    # The text as it was added comes first, so that everyone's words take its keys.
    for key, author, stored in sorted(old.values(SENTENCE.name), key=lambda record: record[1] != EVERYONE):
        converter.add_sentence(key, author, stored)
    store.configure(**_settings(old.settings))
    if converter.orders:
        store.put(TEXT, str(_TEXT_ID), EVERYONE, TextRecord(_TITLE))
    records = (
        (kind, new_key, author, value)
        for kind, key, author, stored in old.records
        for new_key, value in converter.records(kind, key, author, stored).items()
    )
    store.restore_rows("records", records)
    store.restore_rows("edits", old.edits)
    store.restore_rows("changes", _changes(old, converter))
    store.restore_rows("counter", [(next(converter.keys),)])


def migrate_file(db: sqlite3.Connection) -> None:
    """Within one transaction, so that SQLite puts the old project back if the process is killed."""
    tables = [db.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall() for table in _OLD_TABLES[:4]]
    for table in _OLD_TABLES:
        db.execute(f"DROP TABLE {table}")
    create_tables(db)
    try:
        migrate(OldProject({name: json.loads(value) for name, value in tables[0]}, *tables[1:]), Store(db))
    except (LookupError, ValueError, TypeError) as error:
        raise Damaged("A record of this project is damaged, so it is left as it was. Import a backup.") from error
