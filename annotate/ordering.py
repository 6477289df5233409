"""Which sentence to annotate next."""

import json
import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from annotate.draft import Draft
from annotate.store import SENTENCE, Store, seen_by
from morphdemo.core.spelling import word_key
from morphdemo.tagging.tagger import Tagger

USEFUL, TEXT = "useful", "text"
POOL = 400  # sentences weighed at a time
_WAITING = {
    TEXT: "mine.reviewed < mine.words AND NOT mine.skipped AND NOT mine.left_out",
    "flagged": "mine.flagged",
    "skipped": "(mine.skipped OR mine.left_out)",
}


@dataclass
class Pool:
    """Open sentences, with the model's doubt about each distinct form."""

    doubts: dict[str, dict[str, float]]
    lengths: dict[str, int]
    frequencies: Counter[str]

    @staticmethod
    def of(sentences: Mapping[str, list[str]], tagger: Tagger | None, lang: str) -> "Pool":
        forms = list(sentences.values())
        sure = iter(tagger.tag_confidences(forms, lang) if tagger and forms else [0.0] * sum(map(len, forms)))
        doubts = {key: {word_key(form): 1 - next(sure) for form in some} for key, some in sentences.items()}
        frequencies = Counter(word_key(form) for some in forms for form in some)
        return Pool(doubts, {key: len(some) for key, some in sentences.items()}, frequencies)

    def most_useful(self, keys: Collection[str], known: Collection[str]) -> str:
        """The sentence that teaches most for each word read: doubtful forms that are new and common."""

        def gain(key: str) -> float:
            worth = (
                (0.1 + doubt) * (1 + math.log(self.frequencies[form])) * (0.2 if form in known else 1)
                for form, doubt in self.doubts[key].items()
            )
            return sum(worth) / (self.lengths[key] + 4)  # opening a sentence costs a little too

        return max(keys, key=gain)


def waiting(db: Store, author: str, kind: str, after: float = 0, most: int = POOL) -> list[str]:
    """A person's unfinished, flagged or skipped sentences, in text order from `after` and round again."""
    rows = db.query(
        f"""SELECT mine.key FROM sentences mine JOIN sentences text USING (key)
            WHERE text.author = '' AND {seen_by("mine")} AND {_WAITING[kind]}
            ORDER BY text.position <= :after, text.position LIMIT :most""",
        author=author, after=after, most=most,
    )  # fmt: skip
    return [key for (key,) in rows]


def stretch(db: Store, key: str) -> dict[str, tuple[str, ...]]:
    """The forms of about POOL sentences of the text as added, from a little before the given one."""
    start = db.get(SENTENCE, key)["position"] // 50 * 50
    rows = db.query(
        """SELECT key, value FROM (SELECT key, author FROM sentences WHERE author = '' AND position >= :start
           ORDER BY position LIMIT :most) JOIN records USING (key, author) WHERE kind = 'sentence'""",
        start=start, most=POOL + 50,
    )  # fmt: skip
    return {key: _forms(value) for key, value in rows}


@lru_cache(maxsize=4 * POOL)
def _forms(record: str) -> tuple[str, ...]:
    return tuple(Draft.from_json(json.loads(record)).sentence.forms)


def untouched(db: Store, author: str, keys: list[str]) -> list[str]:
    """Those of the sentences that no one else is working on, if there are any."""
    taken = {key for (key,) in db.query("SELECT key FROM sentences WHERE author NOT IN ('', :author)", author=author)}
    return [key for key in keys if key not in taken] or keys


def known_forms(db: Store, among: Collection[str]) -> set[str]:
    sql = "SELECT value FROM json_each(:forms) WHERE EXISTS (SELECT 1 FROM words WHERE form = value AND upos != '_')"
    return {form for (form,) in db.query(sql, forms=json.dumps(list(among)))}
