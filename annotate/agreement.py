"""How far several people agree, settling where they do not, and what models may learn from them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from annotate import wording
from annotate.combining import Combined, combined
from annotate.store import EVERYONE, SETTLEMENT, Conflict, Store
from annotate.store.kinds import Settlement, settlement_key
from annotate.tiers import NOTHING, Tier, Values
from annotate.typed import checked_values
from morphdemo.core.morphemes import gloss_line, morpheme_line
from morphdemo.core.sentences import Sentence
from morphdemo.core.tags import BLANK

Pair = tuple[str, str]  # two people's values for one feature of one word


@dataclass(frozen=True)
class FeatureAgreement:
    name: str
    words: int
    agreement: float
    kappa: float | None  # Cohen's; None where everyone always gave the same value


@dataclass(frozen=True)
class Dispute:
    """A word on some of whose tiers people differ."""

    sentence: str
    word: int
    place: int
    forms: list[str]
    tiers: list[Tier]
    opinions: dict[str, Values]  # by person


@dataclass(frozen=True)
class Division:
    """A stretch that someone has divided into other words and annotated so. Their work there cannot be compared."""

    sentence: str
    place: int
    forms: list[str]
    person: str
    theirs: list[str]


@dataclass(frozen=True)
class Report:
    features: list[FeatureAgreement]
    disputes: list[Dispute]
    divisions: list[Division]


def training_drafts(db: Store, most: int, tier: Tier = Tier.TAG) -> Iterator[Sentence]:
    """`training_sentences`, to be gone through after the transaction: a long one holds up everyone's saves."""
    sentences = combined(db, EVERYONE, keys=db.sentences.to_learn_from([tier], most))
    return (sentence.draft for sentence in sentences if any(tier in word.reviewed for word in sentence.draft.words))


def training_sentences(db: Store, most: int, tier: Tier = Tier.TAG) -> list[Sentence]:
    """Sentences with a word reviewed on the tier, those last worked on first. Disputed tiers are blank."""
    return list(training_drafts(db, most, tier))


def _features(values: Values, tier: Tier) -> dict[str, str]:
    if tier == Tier.TAG:
        return values.tag.values
    if tier == Tier.MORPHEMES:
        return {"morphemes": morpheme_line(values.morphemes), "morpheme glosses": gloss_line(values.morphemes)}
    return {tier.value: getattr(values, tier)}


def kappa(pairs: Sequence[Pair]) -> float | None:
    """
    >>> kappa([("a", "a"), ("a", "b"), ("b", "b"), ("b", "b")])
    0.5
    """
    firsts = Counter(first for first, _ in pairs)
    seconds = Counter(second for _, second in pairs)
    chance = sum(count * seconds[value] for value, count in firsts.items()) / len(pairs) ** 2
    return None if chance == 1 else (_share_alike(pairs) - chance) / (1 - chance)


def _share_alike(pairs: Sequence[Pair]) -> float:
    return sum(first == second for first, second in pairs) / len(pairs)


def _disputes(sentence: Combined) -> Iterator[Dispute]:
    for place, word in enumerate(sentence.draft.words):
        if tiers := sentence.disputes.get(word.key):
            agreed = word.values.taking(NOTHING, tiers)
            opinions: dict[str, Values] = {}
            for tier in tiers:
                for person, values in sentence.opinions[word.key, tier].items():
                    opinions[person] = opinions.get(person, agreed).taking(values, [tier])
            yield Dispute(sentence.key, word.key, place, sentence.draft.forms, tiers, dict(sorted(opinions.items())))


def _divisions(sentence: Combined) -> Iterator[Division]:
    draft = sentence.draft
    for person, version in sorted(sentence.versions.items()):
        for difference in wording.differences(version, draft):
            if any(word.own for word in wording.lost_words(version, difference)):
                place = draft.place_of(difference.new[0].keys[0]) or 0
                theirs = [form for token in difference.old for form in token.forms]
                yield Division(sentence.key, place, draft.forms, person, theirs)


def shared_sentences(db: Store, viewer: str) -> Iterator[Combined]:
    return combined(db, viewer, keys=db.sentences.shared())


def report(sentences: Iterable[Combined]) -> Report:
    """Agreement on each feature over all pairs of people, and the unsettled words."""
    pairs: dict[str, list[Pair]] = {}
    disputes: list[Dispute] = []
    divisions: list[Division] = []
    for sentence in sentences:
        disputes += _disputes(sentence)
        divisions += _divisions(sentence)
        for (_, tier), opinions in sentence.opinions.items():
            for first, second in combinations([_features(opinions[person], tier) for person in sorted(opinions)], 2):
                for name in first | second:
                    pairs.setdefault(name, []).append((first.get(name, BLANK), second.get(name, BLANK)))
    features = [FeatureAgreement(name, len(both), _share_alike(both), kappa(both)) for name, both in pairs.items()]
    return Report(features, disputes, divisions)


def settle(db: Store, author: str, key: str, word: int, chosen: Values) -> None:
    """Record which values count on a word's disputed tiers. Everyone's own version stays as they made it."""
    db.draft(key, author)  # it may have been joined to another
    (sentence,) = combined(db, author, keys=[key])
    place = sentence.draft.place_of(word)
    if place is None or word not in sentence.disputes:
        raise Conflict("That difference has been settled or changed since.")
    chosen = checked_values(chosen)
    db.begin_edit(author, f"Settlement of “{sentence.draft.forms[place]}”")
    for tier in sentence.disputes[word]:
        among = tuple(sorted(set(sentence.opinions[word, tier].values()), key=str))
        # Choosing one person's values leaves open a tier on which only others differ.
        if chosen.only(tier) != NOTHING or NOTHING in among:
            db.put(SETTLEMENT, settlement_key(word, tier), EVERYONE, Settlement(among, chosen.only(tier), author))
