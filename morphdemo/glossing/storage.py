"""A glosser as JSON and tensors.

Its lexicon is a glossed word list of the user's texts, names and all, and its hashed weights tell which words stood
side by side. Both are therefore private. What may be published is the grammar: the affixes that many stems share, and
the weights that say how far each kind of evidence is to be trusted.
"""

import base64
import math
import zlib
from collections import Counter, defaultdict

import numpy as np
import torch
from pydantic import BaseModel, PositiveInt

from morphdemo.core.collector import paused_collector
from morphdemo.glossing import features, guessing
from morphdemo.glossing.confidence import Calibration
from morphdemo.glossing.glosser import Glosser
from morphdemo.glossing.lexicon import Chain, Lexicon, Morph, Parse
from morphdemo.glossing.ranker import TABLE_BITS, Floats, Ranker
from morphdemo.glossing.translations import Bilingual
from morphdemo.learning.storage import Stored, Tensors, unpack

FEATURES = (features.VERSION,)
WORDS_FILE = "glosser-words.json"
LEAST_STEMS = 3  # that must share a chain of affixes for it to be published
_NETWORK = ("linear", "inner", "bias", "outer")
_TABLE_BYTES = 2 * 2**TABLE_BITS


class _Grammar(BaseModel, defer_build=True):
    calibration: Calibration
    prefixes: list[tuple[Chain, PositiveInt]]  # with the number of different words that have each
    suffixes: list[tuple[Chain, PositiveInt]]


class _Words(BaseModel, defer_build=True):
    morphs: list[Morph]
    # The word; its prefixes, stem and suffixes as places in `morphs`; its count, and how often it had a capital.
    words: list[tuple[str, list[int], int, list[int], PositiveInt, int]]
    translation_words: dict[str, PositiveInt]
    glosses: dict[str, PositiveInt]
    together: dict[str, dict[str, PositiveInt]]
    echoed: dict[str, PositiveInt]
    glossed: dict[str, PositiveInt]
    endings: list[tuple[str, str, PositiveInt]]
    parse_table: str
    guess_table: str


def _shared_chains(lexicon: Lexicon, before_stem: bool) -> list[tuple[Chain, int]]:
    stems: dict[Chain, list[str]] = defaultdict(list)
    for parses in lexicon.words.rows.values():
        for parse in parses:
            stems[parse.prefixes if before_stem else parse.suffixes].append(parse.stem.gloss)
    return sorted((chain, len(glosses)) for chain, glosses in stems.items() if len(set(glosses)) >= LEAST_STEMS)


def _table_text(table: Floats) -> str:
    return base64.b64encode(zlib.compress(table.astype("<f2").tobytes())).decode()


def _table(text: str) -> Floats:
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(text), _TABLE_BYTES + 1)
    except zlib.error as error:
        raise ValueError(error) from None
    table = np.frombuffer(data, "<f2").astype(np.float32).reshape(2**TABLE_BITS)
    if not np.isfinite(table).all():
        raise ValueError("some weights are not numbers")
    return table


def _sorted(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted((+counts).items()))


def _words(glosser: Glosser) -> _Words:
    lexicon = glosser.lexicon
    bilingual = glosser.bilingual
    places: dict[Morph, int] = {}

    def place(morph: Morph) -> int:
        return places.setdefault(morph, len(places))

    words = [
        (
            word,
            list(map(place, parse.prefixes)),
            place(parse.stem),
            list(map(place, parse.suffixes)),
            count,
            lexicon.capitalised.count(word, parse),
        )
        for word in sorted(lexicon.words.rows)
        for parse, count in sorted(lexicon.words.row(word).items())
    ]
    return _Words(
        morphs=list(places),
        words=words,
        translation_words=_sorted(bilingual.words),
        glosses=_sorted(bilingual.glosses),
        together={gloss: _sorted(bilingual.together[gloss]) for gloss in sorted(bilingual.together)},
        echoed=_sorted(bilingual.echoed),
        glossed=_sorted(bilingual.glossed),
        endings=[(*ending, count) for ending, count in bilingual.endings.items()],
        parse_table=_table_text(glosser.parse_ranker.table),
        guess_table=_table_text(glosser.guess_ranker.table),
    )


def save(glosser: Glosser) -> Stored:
    grammar = _Grammar(
        calibration=glosser.calibration,
        prefixes=_shared_chains(glosser.lexicon, before_stem=True),
        suffixes=_shared_chains(glosser.lexicon, before_stem=False),
    )
    rankers = {"parses": glosser.parse_ranker, "guesses": glosser.guess_ranker}
    tensors = {
        f"{name}/{part}": torch.from_numpy(np.ascontiguousarray(getattr(ranker, part)))
        for name, ranker in rankers.items()
        for part in _NETWORK
    }
    return Stored(grammar.model_dump(mode="json"), tensors, features.VERSION, _words(glosser).model_dump(mode="json"))


def _ranker(tensors: Tensors, name: str, inputs: int, table: Floats) -> Ranker:
    linear, inner, bias, outer = (unpack(tensors, f"{name}/{part}").numpy() for part in _NETWORK)
    if (linear.shape, inner.shape, outer.shape) != ((inputs,), (inputs, len(bias)), (bias.size,)):
        raise ValueError(f"the weights for {name} have the wrong shape")
    return Ranker(linear, inner, bias, outer, table)


def _without_words(grammar: _Grammar) -> Glosser:
    """The learnt weights count on a word list and on translations, so the general ones serve better here."""
    lexicon = Lexicon()
    for affixes, chains in ((lexicon.prefixes, grammar.prefixes), (lexicon.suffixes, grammar.suffixes)):
        for chain, count in chains:
            affixes.add_chain(chain, count)
    return Glosser(lexicon)


@paused_collector()
def load(stored: Stored) -> Glosser:
    grammar = _Grammar.model_validate(stored.data)
    if not all(math.isfinite(number) for weights in grammar.calibration for number in weights):
        raise ValueError("its calibration is not numbers")
    if stored.private is None:
        return _without_words(grammar)
    words = _Words.model_validate(stored.private)
    lexicon = Lexicon()
    morph = words.morphs.__getitem__
    for word, prefixes, stem, suffixes, count, capitalised in words.words:
        parse = Parse(tuple(map(morph, prefixes)), morph(stem), tuple(map(morph, suffixes)))
        lexicon.count(word, parse, count, min(max(capitalised, 0), count))
    bilingual = Bilingual(
        Counter(words.translation_words),
        Counter(words.glosses),
        {gloss: Counter(counts) for gloss, counts in words.together.items()},
        Counter(words.echoed),
        Counter(words.glossed),
        Counter({(old, new): count for old, new, count in words.endings}),
    )
    return Glosser(
        lexicon,
        bilingual,
        _ranker(stored.tensors, "parses", len(features.NAMES), _table(words.parse_table)),
        _ranker(stored.tensors, "guesses", len(guessing.NAMES), _table(words.guess_table)),
        grammar.calibration,
    )
