"""Changes to many words at once. Each is previewed, and is one undoable step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from zlib import crc32

import regex

from annotate import inventory, search
from annotate.desk import Desk
from annotate.search import By, Concordance, Hit
from annotate.shorthand import Shorthand
from annotate.store import EVERYONE, SENTENCE, SETTLEMENT, Conflict, Store
from annotate.store.indexing import gloss_parts
from annotate.suggestions import shown, suggest
from annotate.tiers import Tier, Values, put_values
from annotate.typed import checked_values, one_line
from morphdemo.core.collector import paused_collector
from morphdemo.core.morphemes import Morpheme, gloss_line, morpheme_line, parse_morphemes
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import POS, Tag, format_feats
from morphdemo.errors import UserError

Change = Callable[[Values], Values]
_ITEM = regex.compile(r'[^\s|=]+="[^"]*"|[^\s|]+')
_FIELDS = {
    "lemma": Tier.LEMMA,
    "gloss": Tier.GLOSS,
    "morpheme": Tier.MORPHEMES,
    "morphemes": Tier.MORPHEMES,
    "glosses": Tier.MORPHEMES,
}


@dataclass(frozen=True)
class Step:
    """What is to become of one word."""

    hit: Hit
    after: Values
    tiers: Sequence[Tier] = ()  # those that the change reviews
    corrected: Sequence[Tier] = ()


@dataclass(frozen=True)
class Plan:
    """A change, worked out. A renaming is made in everyone's versions, and reviews nothing."""

    steps: list[Step]
    title: str
    renaming: Change | None = None

    @cached_property
    def fingerprint(self) -> int:
        described = cache(lambda values: crc32(repr(values).encode()))
        return crc32(repr([(*step.hit.where, described(step.after)) for step in self.steps]).encode())

    @property
    def distinct_words(self) -> list[Step]:
        return list({step.hit.where.word: step for step in self.steps}.values())


def _is_hit(morpheme: Morpheme, by: By, text: str) -> bool:
    key = word_key(search.bare(text))
    in_form = by != By.GLOSS and word_key(morpheme.form) == key
    return in_form or by != By.MORPHEME and key in gloss_parts(morpheme.gloss)


def _set_fields(values: Values, fields: dict[str, str], by: By, text: str) -> Values:
    """`gloss=` and `morpheme=` go to the morphemes that the search found, if it found any."""
    targets = by in (By.ANY, By.MORPHEME, By.GLOSS)
    is_hit = [targets and _is_hit(morpheme, by, text) for morpheme in values.morphemes]
    if any(is_hit):
        values = replace(
            values,
            morphemes=tuple(
                Morpheme(fields.get("morpheme", old.form), fields.get("gloss", old.gloss), old.boundary) if hit else old
                for old, hit in zip(values.morphemes, is_hit, strict=True)
            ),
        )
    elif "gloss" in fields:
        values = replace(values, gloss=fields["gloss"])
    if "morphemes" in fields or "glosses" in fields:
        segmented = fields.get("morphemes", morpheme_line(values.morphemes))
        morphemes = parse_morphemes(segmented, fields.get("glosses", gloss_line(values.morphemes)))
        values = replace(values, morphemes=tuple(morphemes))
    return replace(values, lemma=fields.get("lemma", values.lemma))


def _as_shown(desk: Desk, hits: Sequence[Hit], tiers: set[Tier]) -> Iterator[Values]:
    """Each hit's values, with the suggestions that the grid would show on the unreviewed ones of the tiers."""
    open_keys = list(dict.fromkeys(hit.where.sentence for hit in hits if not tiers.issubset(hit.reading.reviewed)))
    with desk.project.reading() as db:
        fetched = db.versions(open_keys)
    drafts = [versions.get(desk.author) or versions[EVERYONE] for _, versions in fetched if versions]
    wanted = {hit.where.word for hit in hits} if drafts else set()
    cards = {
        word.key: word.values.taking(shown(word, suggestion), tiers)
        for draft, suggestions in zip(drafts, suggest(desk, drafts), strict=True)
        for word, suggestion in zip(draft.words, suggestions, strict=True)
        if word.key in wanted
    }
    return (cards.get(hit.where.word, hit.reading.values) for hit in hits)


@paused_collector()
def plan_change(desk: Desk, by: By, text: str, typed: str) -> Plan:
    """The change is the grid's shorthand, with `lemma=`, `gloss=`, `morpheme=`, `morphemes=` and `glosses=`."""
    items = _ITEM.findall(one_line(typed))
    if not items:
        raise UserError("Type the change, such as: gen pl")
    if by == By.TRANSLATION:
        raise UserError("A search of translations finds sentences. To change words, search for those.")
    fields = {name: value.strip('"') for name, equals, value in (item.partition("=") for item in items) if equals}
    fields = {name: value for name, value in fields.items() if name in _FIELDS}
    tag_words = [item for item in items if item.partition("=")[0] not in fields]
    retag = Shorthand(inventory.features(desk)).change(tag_words)
    retag(Tag("X"))  # a word that means nothing is named even if nothing is found
    # A word that gains a tag takes its suggested lemma with it, as in the grid.
    tiers = {_FIELDS[name] for name in fields if name != "gloss"} | ({Tier.TAG, Tier.LEMMA} if tag_words else set())

    @cache
    def outcome(stored: Values, card: Values) -> tuple[Values, list[Tier], list[Tier]]:
        after = checked_values(replace(_set_fields(card, fields, by, text), tag=retag(card.tag)))
        if tag_words and Tier.TAG not in after.filled:  # half a tag must not pass for a reviewed one
            return stored, [], []
        return after, stored.differing(after), card.differing(after)

    with desk.project.reading() as db:
        hits = search.find(db, desk.author, by, text)
    steps = [
        Step(hit, *outcome(hit.reading.values, card))
        for hit, card in zip(hits, _as_shown(desk, hits, tiers), strict=True)
    ]
    steps = [step for step in steps if step.tiers]
    return Plan(steps, f"Change to {len(steps):,} word{'s' * (len(steps) != 1)}")


def _feature_renaming(shorthand: Shorthand, old: str, new: str) -> Change:
    """`Case` to `Kase` renames a feature; `Case=Gen` to `Case=Poss`, or to `Poss`, a value."""
    meanings = shorthand.meanings(old, whole_only=True)
    used = [meaning for meaning in meanings if meaning in shorthand.used]
    if len(used or meanings) != 1:
        raise UserError(f"Write “{old}” with its feature, as in Case=Gen.")
    (name, value) = (used or meanings)[0]
    new_name, equals, new_value = new.partition("=")
    if value and not equals:
        new_name = name
        new_value = new
    if not new_name or bool(value) != bool(new_value) or (name == POS) != (new_name == POS):
        raise UserError("Rename a feature to a feature (Case to Kase), or a value to a value (Case=Gen to Case=Poss).")

    def renamed(values: Values) -> Values:
        features = values.tag.features
        if name == POS:
            return replace(values, tag=values.tag._replace(upos=new_value)) if values.tag.upos == value else values
        had = features.pop(name, "").split(",")
        if had == [""] or value and value not in had:
            return values
        if rest := [other for other in had if value and other != value]:
            features[name] = ",".join(rest)
        features[new_name] = ",".join(filter(None, [features.get(new_name), *([new_value] if value else had)]))
        return replace(values, tag=Tag(values.tag.upos, format_feats(features)))

    return renamed


def _gloss_renaming(old: str, new: str) -> Change:
    """
    >>> print(_gloss_renaming("PST", "PRET")(Values(gloss="go.PST.PSTX")))
    ‘go.PRET.PSTX’
    """
    part = regex.compile(rf"(?<![\p{{L}}\p{{M}}]){regex.escape(old)}(?![\p{{L}}\p{{M}}\p{{N}}])")

    def renamed(values: Values) -> Values:
        morphemes = tuple(
            morpheme._replace(gloss=part.sub(lambda _: new, morpheme.gloss)) for morpheme in values.morphemes
        )
        return replace(values, gloss=part.sub(lambda _: new, values.gloss), morphemes=morphemes)

    return renamed


def plan_renaming(desk: Desk, by: By, old: str, new: str) -> Plan:
    """Give a part of speech, a feature, a value or a gloss another name, in everyone's work and in settlements."""
    old = one_line(old)
    new = one_line(new)
    if not new:
        raise UserError("Type the new name.")
    by = by if by == By.GLOSS else By.FEATURE
    with desk.project.reading() as db:
        hits = search.find(db, None, by, old)
        if not hits:
            return Plan([], "")
        change = (
            _gloss_renaming(old, new) if by == By.GLOSS else _feature_renaming(search.project_shorthand(db), old, new)
        )

    @cache
    def renamed(values: Values) -> Values:
        after = change(values)
        return values if after == values else checked_values(after)

    steps = [Step(hit, after) for hit in hits if (after := renamed(hit.reading.values)) != hit.reading.values]
    return Plan(steps, f"Renaming of {old} to {new}", renamed)


def preview(desk: Desk, plan: Plan) -> Concordance:
    steps = plan.distinct_words
    first = steps[: search.SHOWN]
    with desk.project.reading() as db:
        lines = search.lines(db, [step.hit for step in first], [step.after for step in first])
    hint = "" if steps else "No word would change."
    return Concordance(len(steps), sum(step.hit.where.left_out for step in steps), lines, hint, plan.fingerprint)


def _rename_in_settlements(db: Store, renaming: Change) -> None:
    for key, old in db.common(SETTLEMENT).items():
        db.put(
            SETTLEMENT, key, EVERYONE, replace(old, among=tuple(map(renaming, old.among)), chosen=renaming(old.chosen))
        )


@paused_collector()
def carry_out(desk: Desk, plan: Plan, fingerprint: int, request: str | None = None) -> int | None:
    """Make a previewed change. Returns how many words it altered, or None if the request was carried out before."""
    stale = Conflict("Some of these words have changed since the preview. Preview again.")
    previewed = plan.fingerprint == fingerprint
    steps = sorted(plan.steps, key=lambda step: step.hit.where[:2])
    with desk.project.writing() as db:
        if not db.begin_edit(desk.author, plan.title, request):
            return None
        if not previewed:
            raise stale
        for (key, version), in_sentence in groupby(steps, lambda step: step.hit.where[:2]):
            author = version if plan.renaming else desk.author
            draft = db.draft(key, author)
            words = {word.key: word for word in draft.words}
            for step in in_sentence:
                word = words.get(step.hit.where.word)
                if word is None or word.values != step.hit.reading.values:
                    raise stale
                if plan.renaming:
                    put_values(word, step.after, list(Tier))
                else:
                    word.annotate(step.after, step.tiers, step.corrected)
            db.put(SENTENCE, key, author, draft)
        if plan.renaming:
            _rename_in_settlements(db, plan.renaming)
    return len(plan.distinct_words)
