"""Where two versions of a sentence are spelt or divided differently, and carrying such a change across."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import NamedTuple

from annotate.draft import Draft
from annotate.tiers import Word
from morphdemo.core import restructure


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


def differences(old: Draft, new: Draft) -> list[Difference]:
    before = tokens_of(old)
    after = tokens_of(new)
    if before == after:
        return []
    stretches: list[tuple[int, int, int, int]] = []
    for kind, start, stop, new_start, new_stop in SequenceMatcher(None, before, after, False).get_opcodes():
        if kind == "equal":
            continue
        if kind != "replace":  # words that only one side has go with their neighbour
            if start:
                start -= 1
                new_start -= 1
            else:
                stop += 1
                new_stop += 1
        if stretches and start < stretches[-1][1]:
            start, _, new_start, _ = stretches.pop()
        if keys_of(before[start:stop]) == keys_of(after[new_start:new_stop]) and stop - start == new_stop - new_start:
            # Mere respellings are independent of each other.
            stretches += [(start + i, start + i + 1, new_start + i, new_start + i + 1) for i in range(stop - start)]
        else:
            stretches.append((start, stop, new_start, new_stop))
    return [Difference(before[start:stop], after[new_start:new_stop]) for start, stop, new_start, new_stop in stretches]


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
