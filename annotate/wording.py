"""Where two versions of a sentence are spelt or divided differently, and carrying such a change across."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from annotate.draft import Draft
from annotate.tiers import Word
from morphdemo.core import restructure

Cut = tuple[int, int]  # how many tokens lie before a boundary in one version, and in the other


class Token(NamedTuple):
    """A written token, with the keys and forms of its words."""

    form: str
    keys: tuple[int, ...]
    forms: tuple[str, ...]


@dataclass(frozen=True)
class Difference:
    """A stretch of the sentence as one version has it, and as another does. Neither is empty."""

    old: list[Token]
    new: list[Token]


def tokens_of(draft: Draft) -> list[Token]:
    keys = {word.id: word.key for word in draft.words}
    return [
        Token(token.form, tuple(keys[word.id] for word in words), tuple(word.form for word in words))
        for token, words in draft.tokens()
    ]


def keys_of(tokens: list[Token]) -> list[int]:
    return [key for token in tokens for key in token.keys]


def _between(old: list[Token], new: list[Token], cuts: Iterable[Cut]) -> list[Difference]:
    """Both lists in pieces. A cut that would leave a piece empty on one side is passed over."""
    kept = [(0, 0)]
    for cut in sorted(cuts):
        if kept[-1][0] < cut[0] < len(old) and kept[-1][1] < cut[1] < len(new):
            kept.append(cut)
    kept.append((len(old), len(new)))
    return [
        Difference(old[start:stop], new[new_start:new_stop]) for (start, new_start), (stop, new_stop) in pairwise(kept)
    ]


def _spelt_alike(old: list[Token], new: list[Token]) -> list[Cut]:
    """Each number of first tokens in one list that spells the same as some number in the other."""
    counts = {spelt: count for count, spelt in enumerate(accumulate(token.form for token in new), 1)}
    beginnings = enumerate(accumulate(token.form for token in old), 1)
    return [(count, counts[spelt]) for count, spelt in beginnings if spelt in counts]


def _independent(stretch: Difference) -> list[Difference]:
    """Neighbouring changes apart, where no letters have moved from one to the other."""
    old = stretch.old
    new = stretch.new
    if [token.keys for token in old] == [token.keys for token in new]:
        return _between(old, new, ((count, count) for count in range(len(old))))
    backwards = ([token._replace(form=token.form[::-1]) for token in reversed(tokens)] for tokens in (old, new))
    from_end = [(len(old) - count, len(new) - new_count) for count, new_count in _spelt_alike(*backwards)]
    return _between(old, new, [*_spelt_alike(old, new), *from_end])


def differences(old: Draft, new: Draft) -> list[Difference]:
    before = tokens_of(old)
    after = tokens_of(new)
    if before == after:
        return []
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    cuts = [(start + offset, new_start + offset) for start, new_start, size in blocks for offset in range(size + 1)]
    changed = [stretch for stretch in _between(before, after, cuts) if stretch.old != stretch.new]
    return [piece for stretch in changed for piece in _independent(stretch) if piece.old != piece.new]


def lost_words(draft: Draft, difference: Difference) -> list[Word]:
    """The draft's words that the change would do away with."""
    gone = set(keys_of(difference.old)) - set(keys_of(difference.new))
    return [word for word in draft.words if word.key in gone]


def carry(draft: Draft, difference: Difference, source: Draft) -> Draft | None:
    """The draft with a stretch as `source` words it, or None if it has changed that stretch in another way.

    Words that stay keep their values, and new ones have none.
    """
    tokens = tokens_of(draft)
    start = next((i for i, token in enumerate(tokens) if token == difference.old[0]), None)
    if start is None or tokens[start : start + len(difference.old)] != difference.old:
        return None
    keys = keys_of(difference.new)
    own = {word.key: word for word in draft.words}
    if (own.keys() - keys_of(difference.old)) & set(keys):
        return None
    spaces = dict(zip(tokens_of(source), (token.space_after for token, _ in source.tokens()), strict=True))
    written = [(token.form, token.forms, spaces[token]) for token in difference.new]
    place = len(keys_of(tokens[:start]))
    result = draft.reworded(restructure.respell(draft, place, written, len(difference.old)))
    rows = {word.id: key for word, key in zip(result.words[place:], keys, strict=False)}
    for at, word in enumerate(result.rows):
        if (key := rows.get(word.id, word.key)) != word.key:
            kept = own.get(key) or Word("", "", key=key)
            result.rows[at] = replace(
                kept, id=word.id, form=word.form, head=word.head, deprel=word.deprel, deps=word.deps
            )
            result.rows[at].set_note("SpaceAfter", word.note("SpaceAfter"))
    return result
