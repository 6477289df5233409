"""Known forms, and drawing training examples from them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from torch import Tensor

from morphdemo.core.cells import NO_FORM, Entry
from morphdemo.core.spelling import decompose, fold
from morphdemo.inflection.actions import MOVES
from morphdemo.inflection.encoding import Request, Vocabulary, nearest_hints, symbols_of
from morphdemo.inflection.network import Answered, InflectorNetwork
from morphdemo.learning.spellings import CLOSE, OPEN

Example = tuple[Request, str]


def decomposed(entries: Iterable[Entry]) -> list[Entry]:
    """The entries that hold a form, spelt as the networks read them."""
    filled = (entry for entry in entries if entry.form and entry.form != NO_FORM)
    return list(dict.fromkeys(Entry(decompose(lemma), decompose(form), cell) for lemma, form, cell in filled))


class Lexicon:
    def __init__(self, lang: str, entries: Iterable[Entry]) -> None:
        self.lang, self.entries = lang, decomposed(entries)
        self.by_lemma: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            self.by_lemma[entry.lemma].append(entry)

    def pose(self, entry: Entry, rng: random.Random, hinted: float) -> Example:
        """A form to produce; for the share `hinted`, with some other forms of its lemma as known."""
        lemma, form, cell = entry
        others = self.by_lemma[lemma]
        known = rng.sample(others, min(len(others), rng.choice((1, 2, 3, 6, 16)))) if rng.random() < hinted else []
        return Request(self.lang, lemma, cell, nearest_hints(cell, known)), form


def alphabet(entries: Iterable[Entry]) -> str:
    return "".join(sorted(set("".join(entry.form for entry in entries)) - set(MOVES)))


def build_vocabulary(entries: Mapping[str, Sequence[Entry]], cells: Mapping[str, Iterable[str]]) -> Vocabulary:
    everything = [entry for some in entries.values() for entry in some]
    return Vocabulary(
        letters=["", *sorted({OPEN, CLOSE, *fold("".join(entry.lemma for entry in everything))})],
        actions=[*MOVES, *alphabet(everything)],
        symbols=sorted({symbol for lang, some in cells.items() for cell in some for symbol in symbols_of(lang, cell)}),
    )


def make_batch(network: InflectorNetwork, examples: Sequence[Example]) -> Answered:
    return network.answered([request for request, _ in examples], [form for _, form in examples])


def batch_loss(network: InflectorNetwork, batch: Answered) -> Tensor:
    return -network.score(batch).mean()
