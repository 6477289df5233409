"""How the glosser compares spellings."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from anyascii import anyascii
from rapidfuzz.distance import Postfix, Prefix

# Many orthographies write a consonant with an apostrophe, so it is never taken for punctuation.
_EDGES = regex.compile(r"^([^\w'’‘`´]*+)(.*[\w'’‘`´]|)(.*)$", regex.DOTALL)
_FINE_POINTS = regex.compile(r"[\p{Mn}\p{Lm}'’‘`´]")
_DOUBLED = regex.compile(r"(.)\1+")
_CACHED = 2**16


class Written(NamedTuple):
    """A word apart from the punctuation that is written onto it."""

    opening: str
    word: str
    closing: str
    key: str  # the word in lower case


@lru_cache(_CACHED)
def written(token: str) -> Written:
    """A token of punctuation alone has no word.

    >>> written("“Yižo,")
    Written(opening='“', word='Yižo', closing=',', key='yižo')
    >>> written("?!").word
    ''
    """
    token = unicodedata.normalize("NFC", token)
    if not any(map(str.isalnum, token)):
        return Written("", "", token, "")
    opening, word, closing = ("", token, "") if token.isalpha() else _EDGES.findall(token)[0]
    return Written(opening, word, closing, folded(word))


def spoken(tokens: Sequence[str]) -> dict[int, Written]:
    """A sentence's words by their places. Punctuation joins the word before it, however the file sets it off.

    >>> spoken(["«", "Go", "!", "»"])
    {1: Written(opening='«', word='Go', closing='!»', key='go')}
    """
    words: dict[int, Written] = {}
    opening = ""
    last = None
    for place, token in enumerate(tokens):
        spelling = written(token)
        if spelling.word:
            words[place] = spelling._replace(opening=opening + spelling.opening) if opening else spelling
            opening = ""
            last = place
        elif last is None:
            opening += spelling.closing
        else:
            words[last] = words[last]._replace(closing=words[last].closing + spelling.closing)
    return words


def folded(text: str) -> str:
    """Lower case, letter for letter, so that places in the result are places in the text.

    >>> folded("İki")
    'iki'
    """
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(letter.lower()[0] for letter in text)


def unaccented(text: str) -> str:
    """The text with each letter's accents left off.

    >>> unaccented("kidbä")
    'kidba'
    """
    return text if text.isascii() else "".join(unicodedata.normalize("NFD", letter)[0] for letter in text)


@lru_cache(_CACHED)
def in_ascii(text: str) -> str:
    """A rough spelling, to compare names and loanwords across scripts.

    >>> in_ascii("Баку")
    'baku'
    """
    return anyascii(text).lower()


@lru_cache(_CACHED)
def skeleton(text: str) -> str:
    """What is left without accents, apostrophes and length, which transcribers mark unevenly.

    >>> skeleton("ixóqiil"), skeleton("cha'")
    ('ixoqil', 'cha')
    """
    return _DOUBLED.sub(r"\1", _FINE_POINTS.sub("", unicodedata.normalize("NFD", text))) or text


class Change(NamedTuple):
    """The one stretch in which two spellings differ."""

    old: str
    new: str
    at_start: bool
    at_end: bool


@lru_cache(_CACHED)
def change(old: str, new: str) -> Change:
    """The sound change that turns one spelling into another.

    >>> change("esyu", "esna")
    Change(old='yu', new='na', at_start=False, at_end=True)
    """
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    return Change(old[start : len(old) - end], new[start : len(new) - end], start == 0, end == 0)
