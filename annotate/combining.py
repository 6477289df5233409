"""Everyone's versions of a sentence as the one that is exported and learnt from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from annotate import wording
from annotate.draft import Draft
from annotate.store import EVERYONE, SETTLEMENT, Store
from annotate.store.kinds import Settlement, settlement_key
from annotate.store.records import Versions
from annotate.tiers import NOTHING, Tier, Values, Word, put_values
from morphdemo.core.sentences import NOTE

Opinions = dict[str, Values]  # on one tier of a word, by person


@dataclass
class Combined:
    """A sentence with everyone's work. A disputed tier has the viewer's own value, or none."""

    key: str
    draft: Draft
    versions: Versions = field(default_factory=dict)  # only where two or more people have one
    opinions: dict[tuple[int, Tier], Opinions] = field(default_factory=dict)  # by word, where two or more have one
    disputes: dict[int, list[Tier]] = field(default_factory=dict)  # unsettled, by word

    def keep_imported(self) -> None:
        """Where a dispute has left a tier blank, put back what the text came with."""
        if self.disputes:
            added = {word.key: word.values for word in self.versions[EVERYONE].words}
            for word in self.draft.words:
                blank = [tier for tier in self.disputes.get(word.key, ()) if tier not in word.reviewed]
                put_values(word, added.get(word.key, NOTHING), blank)


def _opinions(tier: Tier, added: Word | None, words: Mapping[str, Word]) -> Opinions:
    """To clear an imported value is an opinion too. To leave it alone is not."""
    imported = added is not None and tier in added.reviewed
    return {
        person: word.values.only(tier)
        for person, word in words.items()
        if tier in word.own or imported and tier not in word.reviewed
    }


def _merge_wording(added: Draft, versions: Sequence[Draft]) -> Draft:
    """The first version, with the others' respellings and divisions wherever none of its own work is in the way."""
    draft = versions[0]
    for other in versions[1:]:
        for difference in wording.differences(added, other):
            if not any(word.own for word in wording.lost_words(draft, difference)):
                draft = wording.carry(draft, difference, other) or draft
    return draft


def _merge_comments(draft: Draft, added: Draft, versions: Sequence[Draft]) -> None:
    """The first change that anyone has made to the translation, and to the note."""
    translation = next((other.translation for other in versions if other.translation != added.translation), None)
    note = next((other.note for other in versions if other.note != added.note), None)
    if translation is not None:
        draft.set_translation(translation)
    if note is not None:
        draft.set_comment(NOTE, note)


def combine(key: str, versions: Versions, settlements: Mapping[str, Settlement], viewer: str) -> Combined:
    """Where one person at most has a version, the result is that very one."""
    added = versions[EVERYONE]
    people = {person: draft for person, draft in versions.items() if person != EVERYONE}
    if len(people) < 2:
        return Combined(key, next(iter(people.values()), added))
    ranking = sorted(
        people, key=lambda name: (name != viewer, -sum(len(word.own) for word in people[name].words), name)
    )
    ranked = [people[person] for person in ranking]
    result = Combined(key, _merge_wording(added, ranked).copy(), versions)
    _merge_comments(result.draft, added, ranked)
    result.draft.left_out = any(draft.left_out for draft in ranked)
    words_of = {person: {word.key: word for word in draft.words} for person, draft in versions.items()}
    for word in result.draft.words:
        theirs = {person: words_of[person][word.key] for person in ranking if word.key in words_of[person]}
        for tier in Tier:
            if opinions := _opinions(tier, words_of[EVERYONE].get(word.key), theirs):
                values = _counting(opinions, settlements.get(settlement_key(word.key, tier)))
                if len(opinions) > 1:
                    result.opinions[word.key, tier] = opinions
                if values is None:
                    result.disputes.setdefault(word.key, []).append(tier)
                    values = opinions.get(viewer, NOTHING)
                corrected = any(tier in their.corrected for their in theirs.values())
                word.annotate(values, [tier], [tier] if corrected else [])
    return result


def _counting(opinions: Opinions, settlement: Settlement | None) -> Values | None:
    """The value that all agree on or that has been settled on, if there is one."""
    values = set(opinions.values())
    if len(values) == 1:
        return values.pop()
    return settlement.chosen if settlement and values == set(settlement.among) else None


def combined(db: Store, viewer: str, only_mine: bool = False, keys: Sequence[str] | None = None) -> Iterator[Combined]:
    """Some sentences, or all in order. They are fetched now, and can be gone through after the transaction."""
    settlements = db.common(SETTLEMENT)
    fetched = db.versions(db.sentences.keys() if keys is None else keys)

    def chosen(versions: Versions) -> Versions:
        return {person: draft for person, draft in versions.items() if not only_mine or person in (viewer, EVERYONE)}

    return (combine(key, chosen(versions), settlements, viewer) for key, versions in fetched)
