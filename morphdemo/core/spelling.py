"""Letters, and how one spelling lines up with another."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from zlib import crc32

import regex
from anyascii import anyascii

# For a pattern's character class: controls, soft hyphens, direction marks and joiners of no width.
INVISIBLE = r"\x00-\x08\x0e-\x1b\x7f\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_LETTER = regex.compile(r"\X")


def compose(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def decompose(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def letters_of(text: str) -> list[str]:
    """Each letter together with its marks."""
    return _LETTER.findall(text)


def checksum(text: str) -> int:
    """The same on every machine and in every run, unlike `hash`. Stored weights depend on it."""
    return crc32(text.encode(errors="replace"))


def checksums(texts: Iterable[str]) -> Iterator[int]:
    """Each text's `checksum`, at half the cost."""
    return map(crc32, map(str.encode, texts, repeat("utf-8"), repeat("replace")))


def fold(text: str) -> str:
    """Lower case with one kind of apostrophe, letter for letter."""
    # İ is the one letter whose lower case is longer.
    return text.replace("İ", "i").lower().replace("’", "'").replace("ʼ", "'")


def word_key(word: str) -> str:
    """What two spellings of one word share."""
    return fold(compose(word))


def without_marks(text: str, marks: str) -> str:
    return compose("".join(letter for letter in decompose(text) if letter not in marks))


@lru_cache(maxsize=20_000)
def romanise(letter: str) -> int:
    """The code of one ASCII character near this letter, so that scripts share what they learn."""
    roman = anyascii(letter).lower()
    if not roman:
        return 1
    return ord("0" if roman.isdigit() else roman[-1] if roman[-1] in "aeiou" else roman[0])


def stretches(text: str, lengths: Iterable[int]) -> list[str]:
    """Every run of letters that has one of the lengths."""
    return [text[start : start + length] for length in lengths for start in range(len(text) - length + 1)]


def shared_stretches(source: str, target: str) -> list[tuple[int, int, int]]:
    """(start in source, start in target, length) of what both spell alike, longest stretch first matched.

    Unlike an edit-distance path, this keeps a stem in one piece.
    """
    start = 0
    length = 0
    for place in range(len(source)):
        while place + length < len(source) and source[place : place + length + 1] in target:
            start = place
            length += 1
    if not length:
        return []
    found = target.find(source[start : start + length])
    before = shared_stretches(source[:start], target[:found]) if start and found else []
    source_end = start + length
    target_end = found + length
    after = shared_stretches(source[source_end:], target[target_end:])
    return [*before, (start, found, length), *((source_end + i, target_end + j, n) for i, j, n in after)]


def is_vowel(letter: str) -> bool:
    return chr(romanise(letter)) in "aeiouy"
