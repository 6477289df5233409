"""Hashes of what surrounds a word. Stored weights depend on them, as on those in `features`."""

from functools import lru_cache

import numpy as np

from morphdemo.core.spelling import checksum
from morphdemo.glossing.lexicon import Parse
from morphdemo.glossing.ranker import Hashes, Places
from morphdemo.glossing.spelling import Written
from morphdemo.glossing.translations import Bilingual, Translation

_TRANSLATION_CUES = 20  # words
_COUNTERPART_CUES = 7
_REACH = 4  # words to each side whose glosses are cues


@lru_cache(2**17)
def hashed(text: str) -> int:
    """An odd 32-bit number."""
    return checksum(text) * 0x9E3779B1 & 0xFFFFFFFF | 1


def mixed(first: Hashes, second: Hashes | int) -> Hashes:
    """One odd hash for each ordered pair."""
    product = first * np.uint32(0x85EBCA6B) + second
    return ((product ^ (product >> np.uint32(15))) * np.uint32(0xC2B2AE35)) | np.uint32(1)


def _neighbours(spellings: list[Written], likeliest: list[Parse], sentence_of: Places) -> Hashes:
    """Hashes of each word's surroundings: [words, cues]."""
    described = [
        (
            hashed(spelling.key),
            hashed(stem.gloss),
            hashed(suffixes[-1].gloss if suffixes else stem.gloss),
            hashed(prefixes[-1].surface if prefixes else ""),
            hashed(suffixes[0].gloss if suffixes else ""),
            hashed(spelling.closing),
            hashed(f"{spelling.opening} {spelling.word != spelling.key}"),
        )
        for spelling, (prefixes, stem, suffixes) in zip(spellings, likeliest, strict=True)
    ]
    words, stems, last_glosses, first_morphs, first_suffixes, closings, openings = np.array(described, np.uint32).T
    places = np.arange(len(words))

    def at(values: Hashes, offset: int) -> Hashes:
        others = (places + offset).clip(0, len(places) - 1)
        inside = (sentence_of[others] == sentence_of) & (others == places + offset)
        return np.where(inside, values[others], np.uint32(1))

    columns = {
        "word": words,
        "stem": stems,
        "last": last_glosses,
        "closing": closings,
        "closing and end": mixed(closings, (at(words, 1) == 1).astype(np.uint32)),
        "opening": mixed(openings, at(closings, -1)),
        "word and previous": mixed(words, at(words, -1)),
        "word and next": mixed(words, at(words, 1)),
        "word and previous gloss": mixed(words, at(last_glosses, -1)),
        "word and next gloss": mixed(words, at(last_glosses, 1)),
    }
    for offset in (-1, 1):
        columns[f"word {offset}"] = at(words, offset)
        columns[f"first {offset}"] = at(first_morphs, offset)
        columns[f"suffix {offset}"] = at(first_suffixes, offset)
    for offset in (-2, -1, 1, 2):
        columns[f"stem {offset}"] = at(stems, offset)
        columns[f"last {offset}"] = at(last_glosses, offset)
    cues = [mixed(values, hashed(name)) for name, values in columns.items()]
    for offset in range(1, _REACH + 1):
        cues += [mixed(at(words, -offset), hashed("before")), mixed(at(stems, offset), hashed("after"))]
    return np.column_stack(cues)


def _nearby_translation(sentence_of: Places, translations: list[Translation]) -> Hashes:
    """For each word, the stretch of the translation that is about as far along as it is, padded with 0."""
    hashes = np.array([0, *(hashed(f"translation {word}") for text in translations for word in text.words)], np.uint32)
    lengths = np.array([len(translation.words) for translation in translations])
    sizes = np.bincount(sentence_of, minlength=len(translations))
    along = (np.arange(len(sentence_of)) - (np.cumsum(sizes) - sizes)[sentence_of] + 0.5) / sizes[sentence_of]
    length = lengths[sentence_of]
    first = (along * length - _TRANSLATION_CUES / 2).astype(np.intp).clip(0, np.maximum(length - _TRANSLATION_CUES, 0))
    window = first[:, None] + np.arange(_TRANSLATION_CUES)
    offsets = (np.cumsum(lengths) - lengths)[sentence_of, None] + 1
    return hashes[np.where(window < length[:, None], window + offsets, 0)]


def _counterparts(
    bilingual: Bilingual, likeliest: list[Parse], sentence_of: list[int], translations: list[Translation]
) -> Hashes:
    """Hashes of what stands around each stem's counterpart in the translation, such as a preposition."""
    cues = []
    for parse, number in zip(likeliest, sentence_of, strict=True):
        words = translations[number].words
        place = bilingual.place(parse.stem.gloss, translations[number])
        if place is None:
            cues.append((0,) * _COUNTERPART_CUES)
            continue
        third, second, first = ["", "", "", *words[max(place - 3, 0) : place]][-3:]
        following = words[place + 1] if place + 1 < len(words) else ""
        cues.append(
            (
                hashed(f"counterpart {words[place][-1:]}"),
                hashed(f"counterpart's ending {words[place][-3:]}"),
                hashed(f"just before {first}"),
                hashed(f"shortly before {first}"),
                hashed(f"shortly before {second}"),
                hashed(f"shortly before {third}"),
                hashed(f"just after {following}"),
            )
        )
    return np.array(cues, np.uint32)


def surroundings(
    bilingual: Bilingual,
    spellings: list[Written],
    likeliest: list[Parse],
    sentence_of: Places,
    translations: list[Translation],
) -> Hashes:
    """[words, cues]. A neighbour counts with the parse that is likeliest out of context."""
    return np.hstack(
        [
            _neighbours(spellings, likeliest, sentence_of),
            _nearby_translation(sentence_of, translations),
            _counterparts(bilingual, likeliest, sentence_of.tolist(), translations),
        ]
    )
