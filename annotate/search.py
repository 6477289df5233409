"""The concordance, changes to many words at once, and forms labelled in more than one way."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from zlib import crc32

from annotate.draft import CORRECTED, Label
from annotate.editing import checked_label, one_line
from annotate.project import draft_of
from annotate.store import SENTENCE, Conflict, Store, seen_by
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import BLANK, POS, format_feats, parse_feats
from morphdemo.errors import UserError
from morphdemo.formats.files import Json

SHOWN = 200
Change = Callable[[Label], Label]


@dataclass(frozen=True)
class Hit:
    sentence: str
    place: int
    label: Label


def _has(label: Label, wanted: str) -> bool:
    name, _, value = wanted.partition("=")
    values = {POS: label.upos, **parse_feats(label.feats)}
    return name == label.upos or name in values and (not value or value in (values[name], *values[name].split(",")))


def find(db: Store, author: str, by: str, text: str) -> list[Hit]:
    """Words by `form`, `lemma` or `feature`. Features are written `NOUN Case=Gen Number`; all must hold."""
    text = one_line(text)
    if not text:
        raise UserError("Type what to search for.")
    wanted = text.replace("|", " ").split() if by == "feature" else []
    condition = {
        "form": "form = :key",
        "lemma": "lemma = :text",
        "feature": "(:name = 'POS' OR instr(upos || feats, :name))",
    }[by]
    rows = db.query(
        f"""SELECT words.key, place, lemma, upos, feats FROM words
            JOIN sentences text ON text.key = words.key AND text.author = ''
            WHERE {condition} AND {seen_by("words")} ORDER BY position, place""",
        key=word_key(text), text=text, name=wanted[0].partition("=")[0] if wanted else "", author=author,
    )  # fmt: skip
    hits = [Hit(key, place, Label(*label)) for key, place, *label in rows]
    fitting = {label for label in {hit.label for hit in hits} if all(_has(label, one) for one in wanted)}
    return [hit for hit in hits if hit.label in fitting]


def setting(text: str) -> Change:
    """The change written `VERB lemma=ser Mood=Sub Gender=`: a part of speech, a lemma, values, a removal."""
    items = [item.partition("=") for item in one_line(text).replace("|", " ").split()]
    if not items:
        raise UserError("Type the change, such as Case=Gen.")

    def change(label: Label) -> Label:
        values = {"lemma": label.lemma, POS: label.upos, **parse_feats(label.feats)}
        values |= {name if equals else POS: value if equals else name for name, equals, value in items}
        lemma, upos = values.pop("lemma"), values.pop(POS)
        # Half a label must not pass for a reviewed one.
        return (
            label
            if upos in (BLANK, "")
            else checked_label((lemma, upos, format_feats({k: v for k, v in values.items() if v})))
        )

    return change


def renaming(old: str, new: str) -> Change:
    """`Case` to `Kase` renames a feature; `Case=Gen` to `Case=Poss`, or to `Poss`, a value."""
    (name, _, value), (new_name, equals, new_value) = (one_line(text).partition("=") for text in (old, new))
    if value and not equals:
        new_name, new_value = name, new_name
    if not new_name or bool(value) != bool(new_value):
        raise UserError("Rename a feature to a feature (Case to Kase), or a value to a value (Case=Gen to Case=Poss).")

    def change(label: Label) -> Label:
        features = parse_feats(label.feats)
        if name not in features:
            return label._replace(upos=new_value or new_name) if label.upos == (value or name) else label
        values = features.pop(name).split(",")
        moved = [new_value] if value else values
        if rest := [one for one in values if value and one != value]:
            features[name] = ",".join(rest)
        features[new_name] = ",".join(filter(None, [features.get(new_name), *moved]))
        return checked_label((label.lemma, label.upos, format_feats(features)))

    return change


def _plan(hits: list[Hit], change: Change) -> tuple[list[tuple[Hit, Label]], int]:
    """The words that would change, and a fingerprint of them."""
    results = {label: change(label) for label in {hit.label for hit in hits}}
    plan = [(hit, results[hit.label]) for hit in hits if results[hit.label].canonical() != hit.label.canonical()]
    return plan, crc32(json.dumps([(hit.sentence, hit.place, hit.label, new) for hit, new in plan]).encode())


def concordance(db: Store, author: str, hits: list[Hit], change: Change | None = None) -> Json:
    """The first hits in their context; with a change, a preview of those that it would alter."""
    plan, fingerprint = _plan(hits, change) if change else ([(hit, hit.label) for hit in hits], 0)
    forms = {key: draft_of(db, key, author).sentence.forms for key in {hit.sentence for hit, _ in plan[:SHOWN]}}
    lines = [
        {"sentence": hit.sentence, "place": hit.place, "forms": forms[hit.sentence], "label": hit.label, "after": new}
        for hit, new in plan[:SHOWN]
    ]
    return {"total": len(plan), "lines": lines, "fingerprint": fingerprint}


def change_all(db: Store, author: str, hits: list[Hit], change: Change, fingerprint: int) -> int:
    """Make a previewed change, as one undoable step."""
    plan, now = _plan(hits, change)
    if now != fingerprint:
        raise Conflict("Some of these words have changed since the preview. Preview again.")
    db.begin_edit(author, f"Change to {len(plan):,} words")
    for key, some in groupby(plan, lambda step: step[0].sentence):
        draft = draft_of(db, key, author)
        words = draft.sentence.words
        for hit, label in some:
            label.put(words[hit.place], CORRECTED)
        db.put(SENTENCE, key, author, draft.to_json())
    return len(plan)


def inconsistent_forms(db: Store, author: str) -> list[Json]:
    """Forms with more than one label, those with the most lopsided counts first: a rare label is often a slip."""
    rows = db.query(
        f"""SELECT form, lemma, upos, feats, count(*) FROM words WHERE upos != '_' AND {seen_by("words")}
            GROUP BY 1, 2, 3, 4 ORDER BY 1, 5 DESC""",
        author=author,
    )
    groups = [(form, [(row[1:4], row[4]) for row in some]) for form, some in groupby(rows, lambda row: row[0])]
    mixed = sorted((group for group in groups if len(group[1]) > 1), key=lambda group: group[1][-1][1] / group[1][0][1])
    return [{"form": form, "labels": labels} for form, labels in mixed[:SHOWN]]
