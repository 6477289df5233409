"""The parts of speech, features and letters that a project uses, for the grid to offer."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from annotate.desk import Desk
from morphdemo.core.tags import Tag

_RARE = 0.03  # of a part of speech's words; a model's rarer features would only crowd the controls
_SAMPLED_FORMS = 20_000
_MOST_LETTERS = 80

Features = dict[str, dict[str, list[str]]]  # by part of speech and feature, the values; each commonest first


@dataclass(frozen=True)
class Inventory:
    features: Features
    letters: list[str]  # those that a keyboard may lack


def _common_tags(counts: Mapping[Tag, float]) -> list[Tag]:
    totals = defaultdict[str, float](float)
    with_feature = defaultdict[tuple[str, str], float](float)
    for tag, count in counts.items():
        totals[tag.upos] += count
        for name in tag.features:
            with_feature[tag.upos, name] += count
    common = [tag for tag in counts if all(with_feature[tag.upos, n] > _RARE * totals[tag.upos] for n in tag.features)]
    return sorted(common, key=lambda tag: -counts[tag])


def features(desk: Desk) -> Features:
    """The person's own first, then the model's."""
    with desk.project.reading() as db:
        counts = {Tag(*tag): count for tag, count in db.words.tag_counts(desk.author)}
    totals = defaultdict[str, int](int)
    for tag, count in counts.items():
        totals[tag.upos] += count
    engine = desk.engine if desk.labelling else None
    modelled = _common_tags(engine.model.tagger.schemes[engine.lang].tags) if engine else []
    inventory: Features = {upos: {} for upos in sorted(totals, key=lambda upos: -totals[upos])}
    for tag in [*counts, *modelled]:
        names = inventory.setdefault(tag.upos, {})
        for name, value in tag.features.items():
            if value not in names.setdefault(name, []):
                names[name].append(value)
    return inventory


def take(desk: Desk) -> Inventory:
    with desk.project.reading() as db:
        letters = set("".join(db.words.forms(_SAMPLED_FORMS)))
    special = sorted(letter for letter in letters if letter.isalpha() and not letter.isascii())
    return Inventory(features(desk), special[:_MOST_LETTERS])
