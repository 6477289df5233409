"""Tables for many lemmas, such as all the headwords of a dictionary."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from morphdemo import limits
from morphdemo.core.dictionary import Lexeme, MorphType
from morphdemo.core.mapping import PART_OF_SPEECH
from morphdemo.inflection.inflector import Paradigm

_BATCH = 200  # lemmas that are inflected at once


class Wanted(NamedTuple):
    lemma: str
    pos: str | None = None  # guessed without it


def inflected_headwords(lexemes: Iterable[Lexeme]) -> list[Wanted]:
    """Each once, without affixes and the words that do not inflect."""
    headwords = (
        Wanted(lexeme.headword, PART_OF_SPEECH.get(lexeme.upos))
        for lexeme in lexemes
        if lexeme.morph_type == MorphType.STEM
        and 0 < len(lexeme.headword.strip()) <= limits.LEMMA_LETTERS
        and (lexeme.upos in PART_OF_SPEECH or not lexeme.upos and not lexeme.category)
    )
    return list(dict.fromkeys(headwords))


def in_batches(
    wanted: Sequence[Wanted], inflect: Callable[[list[str], str | None], list[Paradigm]]
) -> Iterator[Paradigm]:
    """A table for each, in order. `inflect` gives those of some lemmas of one part of speech."""
    for start in range(0, len(wanted), _BATCH):
        batch = wanted[start : start + _BATCH]
        tables: dict[Wanted, Paradigm] = {}
        for pos in {item.pos for item in batch}:
            items = [item for item in batch if item.pos == pos]
            tables.update(zip(items, inflect([item.lemma for item in items], pos), strict=True))
        yield from map(tables.__getitem__, batch)
