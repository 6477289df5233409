"""Guessing the gloss of an unknown stem. Stored weights depend on these features, as on those in `features`."""

from collections.abc import Sequence
from functools import cache
from math import log1p
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance.Indel import normalized_similarity

from morphdemo.glossing.cues import hashed
from morphdemo.glossing.features import Questions
from morphdemo.glossing.lexicon import Lexicon, Parse
from morphdemo.glossing.ranker import Choices, Cues, table_places
from morphdemo.glossing.spelling import in_ascii, skeleton, unaccented
from morphdemo.glossing.translations import ROOT_LETTERS, Bilingual, Translation, gloss_words

_SHORTEST_BASE = 3  # letters that are left of a word without its ending
_FREQUENT = 10  # sentences; a word that is in so many translations and seldom among their glosses is not tried
_SELDOM = 0.05
_MOST_WORDS = 16  # of a long translation, the nearest are tried


class WordGuess(NamedTuple):
    """What speaks for a word of the translation, whichever stem is in question."""

    translated: float = 1.0
    frequency: float = 0.0
    glossed_share: float = 0.0
    length: float = 0.0
    name: bool = False
    known_gloss: float = 0.0  # the gloss is that of a known stem
    ending: float = 0.0  # how usual the change of ending is
    shortened: bool = False
    has_ending: float = 0.0  # for the word as it stands: how usual it is to change its ending
    base_attested: bool = False
    explained: bool = False  # another word of the sentence has this gloss
    associated: float = 0.0  # or a gloss that has come with this word before


class StemGuess(NamedTuple):
    """What speaks for a guess at this stem."""

    similarity: float = 0.0
    close: float = 0.0
    both_names: bool = False
    distance: float = 0.0
    distance_by_neighbours: float = 0.0
    length_difference: float = 0.0
    like_known_stem: float = 0.0  # how like this stem a known one with that gloss is


class CopyGuess(NamedTuple):
    """What speaks for glossing a stem as itself, as is done with names and numbers, or for no guess at all."""

    copy: bool = False
    copy_capital: bool = False
    copy_name: bool = False
    copy_not_letters: bool = False
    copy_in_translation: bool = False
    copy_bare: bool = False
    none: bool = False
    none_open_words: float = 0.0


NAMES = [*WordGuess._fields, *StemGuess._fields, *CopyGuess._fields]
_PRIOR = {
    "translated": -2.5,
    "frequency": -1.0,
    "glossed_share": 1.3,
    "length": 1.0,
    "name": -1.5,
    "known_gloss": 0.3,
    "shortened": -1.0,
    "ending": 0.2,
    "has_ending": -0.4,
    "base_attested": 0.5,
    "explained": -2.0,
    "associated": -2.0,
    "close": 5.0,
    "both_names": 1.5,
    "distance": -2.5,
    "distance_by_neighbours": -1.5,
    "length_difference": -0.4,
    "like_known_stem": 4.0,
    "copy": -4.5,
    "copy_name": 2.0,
    "copy_not_letters": 6.5,
    "copy_in_translation": 3.0,
}
PRIOR = [_PRIOR.get(name, 0.0) for name in NAMES]
_NOT_TRANSLATED = (*WordGuess(translated=0.0), *StemGuess())
_NOT_COPIED = CopyGuess()


class Gap(NamedTuple):
    word: int  # its number among the questions
    parse: Parse


class Guesses(NamedTuple):
    """For each gap, some glosses. The last is empty, and stands for none of them."""

    choices: Choices
    glosses: list[list[str]]


class _Option(NamedTuple):
    gloss: str
    plain: str  # in ASCII, to compare with loanwords and names in any script
    along: float  # from 0 at the translation's start to 1 at its end
    evidence: WordGuess
    hashes: tuple[int, int, int]  # the word before it, its ending, and how its ending is changed


def as_written(word: str, parse: Parse) -> str:
    """The stem's letters, with their capitals."""
    start = sum(len(morph.surface) for morph in parse.prefixes)
    return word[start : start + len(parse.stem.surface)]


class Guesser:
    """Turns gaps into questions for a ranker. It must not outlive a change to the lexicon."""

    def __init__(self, lexicon: Lexicon, bilingual: Bilingual) -> None:
        self._lexicon = lexicon
        self._bilingual = bilingual
        self._spellings = cache(self._spellings_as_gloss)

    def _spellings_as_gloss(self, word: str, name: bool) -> list[tuple[str, str, tuple[float, ...], int]]:
        """The glosses that a word of the translation may stand for, with their evidence in any sentence."""
        bilingual = self._bilingual
        key = word.lower()
        endings = [] if name else [
            (key[: len(key) - len(old)] + new, count, f"{old} {new}")
            for (old, new), count in bilingual.endings.items()
            if key.endswith(old) and len(key) - len(old) >= _SHORTEST_BASE
        ]  # fmt: skip
        endings.sort(key=lambda ending: (not bilingual.words.get(ending[0]), -len(ending[2].split(" ")[0])))
        count = bilingual.words.get(key, 0)
        if count >= _FREQUENT and bilingual.glossed.get(key, 0) < _SELDOM * count:
            return []
        has_ending = max((log1p(times) for base, times, _ in endings if len(base) < len(key)), default=0.0)
        options = [(word if name else key, 0, ""), *endings[:2]]
        if word != key and not name:
            options.append((word, 0, "capital"))
        return [
            (
                gloss,
                in_ascii(gloss),
                WordGuess(
                    frequency=log1p(count),
                    glossed_share=(bilingual.glossed.get(key, 0) + 0.5) / (count + 1),
                    length=min(len(word), 7) / 4,
                    name=gloss != gloss.lower(),
                    known_gloss=min(log1p(self._lexicon.occurrences.totals.get(gloss, 0)), 2.0),
                    ending=log1p(times),
                    shortened=bool(rule),
                    has_ending=0.0 if rule else has_ending,
                    base_attested=bool(times and bilingual.words.get(gloss)),
                )[:-2],
                hashed(f"ending {rule}"),
            )
            for gloss, times, rule in options
        ]

    def _options(self, translation: Translation, glosses: Sequence[str]) -> list[_Option]:
        roots = {root for gloss in glosses for root in gloss_words(gloss).roots}
        bilingual = self._bilingual
        associated: dict[str, float] = {}
        for gloss in set(glosses):
            if together := bilingual.together.get(gloss):
                for word in together.keys() & translation.distinct:
                    if together[word] > 1:
                        associated[word] = max(associated.get(word, 0.0), bilingual.dice(gloss, word))
        options = {}
        for place, (word, key) in enumerate(zip(translation.written, translation.words, strict=True)):
            before = hashed(translation.words[place - 1] if place else "")
            along = (place + 0.5) / len(translation.words)
            for gloss, plain, evidence, rule in self._spellings(word, place > 0 and word != key):
                if gloss not in options:
                    explained = unaccented(key[:ROOT_LETTERS]) in roots or gloss in roots
                    in_sentence = WordGuess._make((*evidence, explained, associated.get(key, 0.0)))
                    options[gloss] = _Option(gloss, plain, along, in_sentence, (before, hashed(key[-2:]), rule))
        return list(options.values())

    def _like_known(self, gloss: str, letters: str) -> float:
        likeness = max(
            normalized_similarity(skeleton(surface), skeleton(letters))
            for stem in self._lexicon.occurrences.row(gloss)
            for surface in self._lexicon.allomorphs.row(stem)
        )
        return 2 * max(likeness - 0.3, 0.0)

    def guesses(self, questions: Questions, chosen: Sequence[Parse], gaps: Sequence[Gap]) -> Guesses:
        """`chosen` has the likeliest parse of every word."""
        sentence_of = questions.sentences
        options_in = cache(self._options)
        values: list[float] = []
        option_hashes: list[tuple[int, int, int]] = []
        gap_hashes = []
        glosses = []
        for word, parse in gaps:
            number = sentence_of[word]
            first, end = np.searchsorted(sentence_of, [number, number + 1]).tolist()
            translation = questions.translations[number]
            stems = tuple(other.stem.gloss for other in chosen[first:end])
            along = (word - first + 0.5) / (end - first)
            options = options_in(translation, stems)
            if len(options) > _MOST_WORDS:
                options = sorted(options, key=lambda option: _remoteness(option, along))[:_MOST_WORDS]
            anchors = _anchors(translation, stems, word - first) or [along]
            stem = as_written(questions.spellings[word].word, parse)
            plain = in_ascii(stem)
            capital = stem[:1].isupper()
            for option in options:
                similarity = normalized_similarity(plain, option.plain)
                values += (
                    *option.evidence,
                    # The fields of StemGuess.
                    similarity,
                    max(2 * similarity - 1, 0.0),
                    capital and option.evidence.name,
                    abs(along - option.along),
                    min(abs(anchors[0] - option.along), abs(anchors[-1] - option.along)),
                    min(abs(len(plain) - len(option.plain)), 8) / 4,
                    self._like_known(option.gloss, parse.stem.surface) if option.evidence.known_gloss else 0.0,
                    *_NOT_COPIED,
                )
                option_hashes.append(option.hashes)
            copy = CopyGuess(
                copy=True,
                copy_capital=capital,
                copy_name=capital and word > first,
                copy_not_letters=not any(map(str.isalpha, stem)),
                copy_in_translation=parse.stem.surface in translation.distinct,
                copy_bare=not parse.prefixes and not parse.suffixes,
            )
            open_words = log1p(sum(not option.evidence.explained for option in options)) / 2
            values += (*_NOT_TRANSLATED, *copy, *_NOT_TRANSLATED, *CopyGuess(none=True, none_open_words=open_words))
            option_hashes += [(hashed("copy"), 0, 0), (hashed("none"), 0, 0)]
            sides = (parse.prefixes, parse.suffixes)
            gap_hashes.append([hashed(""), *(hashed(f"side {side[0].gloss if side else ''}") for side in sides)])
            glosses.append([*(option.gloss for option in options), stem, ""])
        sizes = np.array([len(options) for options in glosses], np.intp)
        gap_of = np.repeat(np.arange(len(gaps)), sizes)
        places = table_places(
            np.array(option_hashes, np.uint32)[:, :, None], np.array(gap_hashes, np.uint32)[gap_of, None, :]
        )
        rows = np.arange(len(gap_of))
        evidence = np.array(values, np.float32).reshape(-1, len(NAMES))
        cues = Cues(places.reshape(len(rows), -1), rows, rows)
        return Guesses(Choices(evidence, np.cumsum(sizes) - sizes, gap_of, [cues]), glosses)


def _remoteness(option: _Option, along: float) -> float:
    return abs(option.along - along) + option.evidence.explained + option.evidence.frequency / 4


def _anchors(translation: Translation, stems: Sequence[str], place: int) -> list[float]:
    """How far along the translation the nearest translated word on each side of a word is."""
    anchors = []
    for neighbours in (stems[max(place - 2, 0) : place][::-1], stems[place + 1 : place + 3]):
        for gloss in neighbours:
            roots = gloss_words(gloss).roots
            if not roots.isdisjoint(translation.roots):
                at = next(at for at, word in enumerate(translation.words) if unaccented(word[:ROOT_LETTERS]) in roots)
                anchors.append((at + 0.5) / len(translation.words))
                break
    return anchors
