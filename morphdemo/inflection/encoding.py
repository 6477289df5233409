"""Requests for forms, as arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from morphdemo.core.cells import Entry, meaning, part_of_speech
from morphdemo.inflection.actions import DELETE_ID, MOVES, NOTHING_ID, derive
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.learning.spellings import Spellings, alphabet_of, spell

HINTS = 5
_RUN = 256  # more letters than are ever written in a row
PLACES = _RUN * _RUN


class Request(NamedTuple):
    """Spellings here are decomposed, so that adding an accent is the same act on any vowel."""

    lang: str
    lemma: str
    cell: str
    hints: Sequence[Entry] = ()  # known forms of this lemma


@lru_cache(maxsize=50_000)
def feature_set(cell: str) -> frozenset[str]:
    return frozenset(meaning(cell))


def nearest_hints(cell: str, known: Iterable[Entry]) -> list[Entry]:
    features, pos = feature_set(cell), part_of_speech(cell)
    others = [entry for entry in known if entry.cell != cell and pos in feature_set(entry.cell) | {"X"}]
    return sorted(others, key=lambda entry: len(features ^ feature_set(entry.cell)))[:HINTS]


def symbols_of(lang: str, cell: str, as_spelt: Sequence[str] = ()) -> list[str]:
    """A cell's features as all languages share them, then as this one has them."""
    features = [*meaning(";".join(tag for tag in cell.split(";") if tag not in as_spelt)), *as_spelt]
    return [*features, f"{lang} ", *(f"{lang} {feature}" for feature in features), f"{lang} ={cell}"]


@dataclass
class Vocabulary:
    letters: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=lambda: list(MOVES))
    symbols: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._cells: dict[tuple[str, str], tuple[list[int], list[bool]]] = {}

    @cached_property
    def letter_ids(self) -> dict[str, int]:
        return {letter: i for i, letter in enumerate(self.letters)}

    @cached_property
    def action_ids(self) -> dict[str, int]:
        return {action: i for i, action in enumerate(self.actions)}

    @cached_property
    def symbol_ids(self) -> dict[str, int]:
        return {symbol: i for i, symbol in enumerate(self.symbols)}

    def cell_ids(self, lang: str, cell: str) -> tuple[list[int], list[bool]]:
        """A cell's known symbols, and which of them stands for the cell as a whole."""
        if (lang, cell) not in self._cells:
            # A stored model may have learnt a tag such as `PST+RMT` whole, where `meaning` takes it apart.
            as_spelt = [t for t in cell.split(";") if t not in meaning(cell) and f"{lang} {t}" in self.symbol_ids]
            known = [symbol for symbol in symbols_of(lang, cell, as_spelt) if symbol in self.symbol_ids]
            self._cells[lang, cell] = [self.symbol_ids[s] for s in known], [" =" in s for s in known]
        return self._cells[lang, cell]


@dataclass
class Cells:
    symbols: Integers
    whole: Integers
    lengths: Integers


def _encode_cells(cells: Iterable[tuple[str, str]], vocabulary: Vocabulary) -> Cells:
    found = [vocabulary.cell_ids(lang, cell) for lang, cell in cells]
    return Cells(
        np.array([symbol for symbols, _ in found for symbol in symbols], np.int64),
        np.array([flag for _, flags in found for flag in flags], np.int64),
        np.array([len(symbols) for symbols, _ in found], np.int64),
    )


@dataclass
class Derivations:
    """Action sequences laid end to end, with where each action was taken."""

    actions: Integers
    lengths: Integers
    owners: Integers
    pointers: Integers  # letters of the lemma already passed
    runs: Integers  # letters written since the pointer last moved


def place_of(pointers: Integers, runs: Integers) -> Integers:
    return pointers * _RUN + runs


def encode_derivations(derivations: Sequence[str], action_ids: Mapping[str, int]) -> Derivations:
    letters, where = alphabet_of("".join(derivations))
    actions = np.array([action_ids.get(letter, NOTHING_ID) for letter in letters], np.int64)[where]
    lengths = np.array([len(derivation) for derivation in derivations], np.int64)
    starts, steps = np.repeat(starts_of(lengths), lengths), np.arange(len(actions))
    moves = actions <= DELETE_ID
    passed: Integers = np.cumsum(moves) - moves
    last_stop = np.maximum(np.maximum.accumulate(np.roll(np.where(moves, steps + 1, 0), 1)), starts)
    return Derivations(
        actions, lengths, np.repeat(np.arange(len(lengths)), lengths), passed - passed[starts], steps - last_stop
    )


@dataclass
class Batch:
    lemmas: Spellings
    cells: Cells
    hint_cells: Cells
    hints: Derivations
    hint_slots: Integers  # request * HINTS + rank, for each hint

    @cached_property
    def _hint_places(self) -> Integers:
        return self.hint_slots[self.hints.owners] * PLACES + place_of(self.hints.pointers, self.hints.runs)

    def proposals(self, owners: Integers, pointers: Integers, runs: Integers) -> Integers:
        """What each known form did at this same place in the lemma; NOTHING where it never came there."""
        wanted = (owners[:, None] * HINTS + np.arange(HINTS)) * PLACES + place_of(pointers, runs)[:, None]
        if not len(self.hint_slots):
            return np.full_like(wanted, NOTHING_ID)
        at = np.searchsorted(self._hint_places, wanted).clip(max=len(self._hint_places) - 1)
        return np.where(self._hint_places[at] == wanted, self.hints.actions[at], NOTHING_ID)


def encode(requests: Sequence[Request], vocabulary: Vocabulary) -> Batch:
    hints = [(request, hint) for request in requests for hint in request.hints]
    return Batch(
        spell([request.lemma for request in requests], vocabulary.letter_ids),
        _encode_cells(((request.lang, request.cell) for request in requests), vocabulary),
        _encode_cells(((request.lang, hint.cell) for request, hint in hints), vocabulary),
        encode_derivations([derive(request.lemma, hint.form) for request, hint in hints], vocabulary.action_ids),
        np.array([i * HINTS + rank for i, r in enumerate(requests) for rank in range(len(r.hints))], np.int64),
    )
