"""The features by which parses are ranked. Stored weights depend on them: a change needs a new VERSION."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from math import log, log1p
from typing import NamedTuple

import numpy as np

from morphdemo.core.morphemes import Morpheme
from morphdemo.glossing.cues import hashed, mixed, surroundings
from morphdemo.glossing.lexicon import EDGE, Chain, Lexicon, Morph, Parse
from morphdemo.glossing.ranker import Choices, Cues, Floats, Hashes, Places, table_places
from morphdemo.glossing.search import ChainEvidence, LinkEvidence, Search, StemEvidence
from morphdemo.glossing.spelling import Written
from morphdemo.glossing.translations import Bilingual, Support, Translation

VERSION = 1
_NATS = 4.0  # log-probabilities are divided by this, to be about as large as the other features


class WordEvidence(NamedTuple):
    """What a word's own history says of a parse."""

    remembered: bool
    occurrences: float
    share: float
    other_than_remembered: float
    word_count: float
    word_length: float
    stem_length: float
    whole_word: bool
    frame_fit: float


class Standing(NamedTuple):
    """How a parse compares with the word's others."""

    behind_best: float
    behind_best_known: float
    none: bool  # the candidate that stands for a parse that the search missed


class InSentence(NamedTuple):
    """What the rest of the sentence says of a parse."""

    capitalised_share: float
    name_gap: bool  # an unknown stem with a capital inside a sentence
    name_changed: bool
    stem_taken: bool  # another word of the sentence seems to have this stem's gloss
    likeness: float  # of an unknown stem to a word of the translation
    likeness_lost: float  # how much more like one the whole word is
    untranslated: bool


def _named(prefix: str, record: type[tuple[object, ...]]) -> list[str]:
    return [f"{prefix}.{name}" for name in record._fields]  # type: ignore[attr-defined]


_OF_WORD = [
    *_named("word", WordEvidence),
    *_named("stem", StemEvidence),
    *_named("prefixes", ChainEvidence),
    *_named("suffixes", ChainEvidence),
    *_named("prefix", LinkEvidence),
    *_named("suffix", LinkEvidence),
]
NAMES = [*_OF_WORD, *_named("standing", Standing), *_named("sentence", InSentence), *_named("translation", Support)]
_COLUMN = {name: column for column, name in enumerate(NAMES)}
_CHANCES = ["stem.chance", "prefixes.chance", "suffixes.chance", "prefix.chance", "suffix.chance"]
_SCALES = np.array([1 / _NATS if name.endswith("chance") else 1 for name in _OF_WORD], np.float32)

# Where learning starts, and all that a project has until its first training.
_PRIOR = {
    "word.remembered": 2.0,
    "word.share": 1.0,
    "word.stem_length": -0.3,
    "word.whole_word": 0.3,
    "word.frame_fit": 0.3,
    "stem.gap": 0.5,
    "stem.words": 0.4,
    "stem.occurrences": 0.25,
    "stem.spelling_chance": 0.5,
    "stem.changed": -0.2,
    "prefixes.length": -0.3,
    "prefixes.silent": -0.8,
    "suffixes.length": -0.2,
    "suffixes.silent": -0.8,
    "suffix.by_class": 0.4,
    "suffix.gloss_count": -0.2,
    "standing.behind_best": 0.45 * _NATS,
    "standing.none": -1.8,
    "sentence.capitalised_share": 0.4,
    "sentence.name_gap": 1.0,
    "sentence.likeness": 2.5,
    "sentence.likeness_lost": -2.5,
    "translation.exact": 0.6,
    "translation.root": 0.5,
    "translation.short_root": 0.3,
    "translation.predicted": 0.8,
    "translation.associated": 0.7,
    "translation.missing": -0.6,
}
PRIOR = [_PRIOR.get(name, 0.0) for name in NAMES]
_PRIOR_OF_WORD = np.array(PRIOR[: len(_OF_WORD) + len(Standing._fields)], np.float32)


def ragged(starts: Places, sizes: Places) -> tuple[Places, Places]:
    """All places in some runs, and the run that each is in.

    >>> [part.tolist() for part in ragged(np.array([5, 0]), np.array([2, 1]))]
    [[5, 6, 0], [0, 0, 1]]
    """
    runs = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(runs)) + (starts - np.cumsum(sizes) + sizes)[runs], runs


class WordParses(NamedTuple):
    """A word's parses, with the features that hold in any sentence. They end with those of the candidate 'none'."""

    parses: list[Parse]
    evidence: list[tuple[float, ...]]
    slots: list[int]  # for each morph of each parse in turn, _SLOT_HASHES numbers
    sizes: list[int]  # the morphs in each parse


_SLOT_HASHES = 4  # the gloss, the morph, the morph's first letter and its last
_NO_EVIDENCE = (0.0,) * (len(_OF_WORD) - len(WordEvidence._fields))


@lru_cache(2**16)
def _slot(morph: Morph, place: str) -> tuple[int, int, int, int]:
    surface = morph.surface
    identity = f"{surface} {morph.gloss}" if morph.gloss else ""
    return hashed(place + morph.gloss), hashed(place + identity), hashed(surface[:1]), hashed(surface[-1:])


_EDGE_SLOT = _slot(EDGE, "")


class Asked(NamedTuple):
    """A sentence's words without its punctuation, and what each one's parse must agree with."""

    spellings: Sequence[Written]
    given: Sequence[tuple[Morpheme, ...]]
    translation: Translation


class Questions(NamedTuple):
    """Some sentences' words, each with its parses and one more candidate for none of them."""

    choices: Choices
    parses: list[list[Parse]]
    spellings: list[Written]
    new: list[bool]  # whether the lexicon lacks the word
    sentences: Places  # [words]: the number of each one's sentence
    translations: list[Translation]


class Describer:
    """Turns sentences into questions for the ranker. It must not outlive a change to the lexicon."""

    def __init__(self, lexicon: Lexicon, bilingual: Bilingual) -> None:
        self.lexicon = lexicon
        self.bilingual = bilingual
        self.revision = lexicon.revision
        self._search = Search(lexicon)
        self.word = cache(self._word)
        self._prefix_slots = cache(lambda affixes: self._slots(affixes[::-1], "<"))
        self._suffix_slots = cache(lambda affixes: self._slots(affixes, ">"))

    @staticmethod
    def _slots(affixes: Chain, place: str) -> tuple[int, ...]:
        return tuple(chain.from_iterable(_slot(morph, place) for morph in affixes))

    def _word(self, word: str, given: tuple[Morpheme, ...]) -> WordParses:
        search = self._search
        remembered = self.lexicon.words.row(word)
        total = self.lexicon.words.totals.get(word, 0)
        word_count = log1p(total)
        word_length = min(len(word), 20) / 8
        parses = search.completions(word, given) if given else search.parses(word)
        evidence = []
        slots: list[int] = []
        sizes = []
        for parse in parses:
            prefixes, stem, suffixes = parse
            prefix = prefixes[0] if prefixes else EDGE
            suffix = suffixes[0] if suffixes else EDGE
            count = remembered.get(parse, 0) if remembered else 0
            evidence.append(
                (
                    # The fields of WordEvidence. Building the record would take longer than all the rest.
                    count > 0,
                    log1p(count),
                    log(count / total) if count else 0.0,
                    0.0 if count else word_count,
                    word_count,
                    word_length,
                    min(len(stem.surface), 12) / 4,
                    not prefixes and not suffixes,
                    search.frame_fit(prefix.gloss, suffix.gloss),
                    *search.stem_evidence(stem),
                    *search.prefixes.evidence(prefixes),
                    *search.suffixes.evidence(suffixes),
                    *search.prefixes.link(stem, prefix),
                    *search.suffixes.link(stem, suffix),
                )
            )
            slots += (*self._prefix_slots(prefixes), *_slot(stem, ""), *self._suffix_slots(suffixes), *_EDGE_SLOT)
            sizes.append(len(prefixes) + len(suffixes) + 2)
        evidence.append((*WordEvidence(False, 0, 0, word_count, word_count, word_length, 0, False, 0), *_NO_EVIDENCE))
        return WordParses(parses, evidence, slots, [*sizes, 0])

    def questions(self, sentences: Sequence[Asked]) -> Questions:
        """The sentences must hold at least one word between them."""
        spellings = [spelling for sentence in sentences for spelling in sentence.spellings]
        given = [morphemes for sentence in sentences for morphemes in sentence.given]
        keys = [(spelling.key, morphemes) for spelling, morphemes in zip(spellings, given, strict=True)]
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        types = _Types([self.word(*key) for key in numbers])
        type_of = np.array([numbers[key] for key in keys])
        sentence_of = np.repeat(np.arange(len(sentences)), [len(sentence.spellings) for sentence in sentences])
        sizes = types.sizes[type_of]
        rows, questions = ragged(types.starts[type_of], sizes)
        parses = [types.words[number].parses for number in type_of.tolist()]
        likeliest = [types.likeliest[number] for number in type_of.tolist()]
        read = [sentence.translation for sentence in sentences]
        in_sentence = self._in_sentence(spellings, parses, likeliest, sentence_of.tolist(), read)
        evidence = np.hstack([types.evidence[rows], in_sentence])
        cues = types.cues(rows, questions, surroundings(self.bilingual, spellings, likeliest, sentence_of, read))
        choices = Choices(evidence, np.cumsum(sizes) - sizes, questions, cues)
        new = [spelling.key not in self.lexicon.words.rows for spelling in spellings]
        return Questions(choices, parses, spellings, new, sentence_of, read)

    def _in_sentence(
        self,
        spellings: list[Written],
        parses: list[list[Parse]],
        likeliest: list[Parse],
        sentence_of: list[int],
        translations: list[Translation],
    ) -> Floats:
        taken = Counter(zip(sentence_of, (parse.stem.gloss for parse in likeliest), strict=True))
        support = cache(lambda number, gloss: self.bilingual.support(gloss, translations[number]))
        none = (*InSentence(0, False, False, False, 0, 0, False), *Support())
        values: list[float] = []
        previous = -1
        for spelling, candidates, best, number in zip(spellings, parses, likeliest, sentence_of, strict=True):
            capital = spelling.word != spelling.key
            name = capital and number == previous
            previous = number
            capitalised = self.lexicon.capitalised.row(spelling.key)
            remembered = self.lexicon.words.row(spelling.key) if capitalised else None
            translation = translations[number]
            word_likeness = translation.likeness(spelling.key) if not candidates[-1].stem.gloss else 0.0
            for parse in candidates:
                gloss = parse.stem.gloss
                supported = support(number, gloss)
                likeness = 0.0 if gloss else translation.likeness(parse.stem.surface)
                share = 0.0
                if remembered:
                    count = capitalised.get(parse, 0)
                    share = log1p(count if capital else remembered.get(parse, 0) - count)
                values += (
                    share,
                    name and not gloss,
                    name and gloss.islower(),
                    bool(gloss) and taken.get((number, gloss), 0) > (gloss == best.stem.gloss),
                    likeness,
                    0.0 if supported.root else max(word_likeness - likeness, 0.0),
                    not translation.words,
                    *supported,
                )
            values += none
        return np.array(values, np.float32).reshape(-1, len(none))


class _Types:
    """The parses of some different words, as arrays with a row for each candidate."""

    def __init__(self, words: list[WordParses]) -> None:
        self.words = words
        self.sizes = np.array([len(word.sizes) for word in words])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.evidence = self._with_standing()
        scores = self.evidence @ _PRIOR_OF_WORD
        scores[self.starts + self.sizes - 1] = -np.inf
        order = np.lexsort((-scores, np.repeat(np.arange(len(words)), self.sizes)))
        best = (order[self.starts] - self.starts).tolist()
        self.likeliest = [word.parses[place] for word, place in zip(words, best, strict=True)]

    def _with_standing(self) -> Floats:
        flat = chain.from_iterable(chain.from_iterable(word.evidence for word in self.words))
        evidence = np.fromiter(flat, np.float32).reshape(-1, len(_OF_WORD)) * _SCALES
        none = np.zeros(len(evidence), bool)
        none[self.starts + self.sizes - 1] = True
        chance = np.where(none, -99, evidence[:, [_COLUMN[name] for name in _CHANCES]].sum(axis=1))
        known = np.where(evidence[:, _COLUMN["stem.gap"]] > 0, -99, chance)
        behind_best = chance - np.repeat(np.maximum.reduceat(chance, self.starts), self.sizes)
        behind_known = chance - np.repeat(np.maximum.reduceat(known, self.starts), self.sizes)
        standing = np.column_stack([behind_best.clip(-5, 5) * ~none, behind_known.clip(-3, 3) * ~none, none])
        return np.hstack([evidence.clip(-8, 8), standing], dtype=np.float32)

    def cues(self, rows: Places, questions: Places, contexts: Hashes) -> list[Cues]:
        """Each morph with its neighbours in the word, and each gloss with the word's surroundings."""
        flat = chain.from_iterable(word.slots for word in self.words)
        slots = np.fromiter(flat, np.uint32).reshape(-1, _SLOT_HASHES)
        sizes = np.fromiter(chain.from_iterable(word.sizes for word in self.words), np.intp)
        glosses, morphs, first_letters, _ = slots.T
        glosses_before, morphs_before, _, letters_before = np.roll(slots, 1, axis=0).T
        pairs: list[tuple[Hashes, Hashes | int]] = [
            (glosses, 1),
            (morphs, 1),
            (glosses, glosses_before),
            (glosses, morphs_before),
            (morphs, glosses_before),
            (morphs, letters_before),
            (morphs_before, first_letters),
        ]
        inside = [table_places(mixed(*pair), np.uint32(hashed(str(number)))) for number, pair in enumerate(pairs)]
        slot_rows, candidates = ragged((np.cumsum(sizes) - sizes)[rows], sizes[rows])
        # Candidates of one word share most glosses, so each gloss meets the word's surroundings only once.
        morpheme = glosses[slot_rows] != _EDGE_SLOT[0]
        keys = questions[candidates[morpheme]] << 32 | glosses[slot_rows[morpheme]]
        distinct, links = np.unique(keys, return_inverse=True)
        around = table_places(distinct.astype(np.uint32)[:, None], contexts[distinct >> 32])
        return [Cues(np.column_stack(inside), slot_rows, candidates), Cues(around, links, candidates[morpheme])]
