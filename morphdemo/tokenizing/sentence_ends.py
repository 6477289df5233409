"""Where sentences end in a paragraph.

A full stop is the hard case. What a language's sentences taught about it (abbreviations, ordinals, and the words
that have a capital only to open a sentence) is kept as weights, among the tokenizer's.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
import sentencex

from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import compose, fold, is_vowel
from morphdemo.formats.text import STOP
from morphdemo.tokenizing.perceptron import Weights, hash_of

_BREAK = regex.compile(
    rf"(?P<sign>(?:{STOP})++)"
    r"(?P<closing>(?:[\p{Pe}\p{Pf}\"']|\p{Pi}(?= )| »(?= ))*+)"
    r"(?:\[[\w ,–-]{1,20}\]|[⁰¹²³⁴-⁹*†‡]++|(?<=\p{Ll}{3}\W++)\d{1,3}(?= \p{Lu}))*+"  # footnote marks
    r"(?: |(?<=[。．！？︒።፧।॥։۔؟။។]\W*))"  # these signs need no space after them
)
_NEXT_WORD = regex.compile(r"(\w+)(\.?) ?(\w?)")
_OPENERS = "([{«»“”„‘\"'¿¡"
_ORDINAL = regex.compile(r"\d{1,3}|[IVX]{2,5}|(?:\d\d?[./–-]{1,2})+\d\d?")
_DOTTED = regex.compile(r"(?:\p{L}{1,4}\.)+\p{L}{1,2}|(?:\p{L}{1,2}\.)+\p{L}{1,4}")
_STOP_INSIDE = regex.compile(r"(?<![\p{L}\p{M}\d.])([\p{L}\p{M}\d.]*[\p{L}\p{M}\d])\.(?=[,;:]| [^\w ]?(\w))")
_LAST_WORD = regex.compile(r"(?r)(?<![\p{L}\p{M}\d.])([\p{L}\p{M}\d.]*[\p{L}\p{M}\d])\.\W*$")
_ELISION = regex.compile(r"^\p{L}+['’](?=\p{L}{3})")  # dell'art., but not don't.
_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Cyrillic}]+")
_REACH = 40  # letters either side of a stop
_SHORT = 5  # letters of a word that may be an abbreviation which no list has
_OPENING_WORDS = 400
# The features: each is followed by a folded word, but for the ordinals.
_ABBREVIATION = "stop abbreviates "
_NEVER_LAST = "stop never ends "
_OPENING = "stop opens "
_ORDINALS = "stop ordinal"


class _Break(NamedTuple):
    end: int
    word: str  # before the sign
    previous: str  # before that word
    sign: str
    quoted: bool
    following: str
    initial: bool  # whether a full stop comes after the following word
    beyond: str  # the first letter of the word after the following one


@lru_cache(maxsize=50_000)
def _on_list(lang: str, word: str) -> bool:
    # sentencex gets two words only: an unpaired quotation mark would hide every later end from it.
    return len(sentencex.segment(lang, f"xxx {word}. Xxx xxx")) == 1


@cache
def _has_list(lang: str) -> bool:
    """sentencex gives its English list to any language that it does not know."""
    return lang == "en" or not all(_on_list(lang, word) for word in ("calif", "blvd", "conn"))


def _listed(lang: str | None, word: str) -> bool:
    """Whether sentencex has the word as an abbreviation. Of another language's list, only titles will do."""
    return _on_list(lang or "en", word) and (word[0].isupper() or bool(lang and _has_list(lang)))


def _looks_abbreviated(word: str) -> bool:
    """Whether a word is one letter, has stops inside it, or is short and has no vowel.

    >>> [_looks_abbreviated(word) for word in ("t.ex", "Dl", "BBC", "go.com")]
    [True, True, False, False]
    """
    if len(word) == 1 or _DOTTED.fullmatch(word):
        return not word.endswith((".com", ".org", ".net"))
    short = len(word) < _SHORT and not word.isupper() and _ALPHABETIC.fullmatch(word)
    return bool(short) and not any(map(is_vowel, word))


def _breaks(paragraph: str) -> Iterator[_Break]:
    for match in _BREAK.finditer(paragraph):
        if after := _NEXT_WORD.search(paragraph[match.end() : match.end() + _REACH]):
            *_, previous, word = ["", *paragraph[max(0, match.start() - _REACH) : match.start()].split(" ")]
            sign = match["sign"]
            quoted = bool(match["closing"])
            yield _Break(match.end(), word.lstrip(_OPENERS), previous, sign, quoted, after[1], bool(after[2]), after[3])


class SentenceEnds:
    """Splits paragraphs, by what the weights say of a language and else by the look of the words."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def _weight(self, feature: str, word: str = "") -> float:
        return self._weights.get(hash_of(feature + fold(word)), 0)

    def _is_abbreviation(self, stop: _Break, lang: str | None) -> bool:
        word = _ELISION.sub("", stop.word)
        if not word[-1:].isalpha():
            return False
        if learnt := self._weight(_ABBREVIATION, word):
            return learnt > 0
        is_measure = stop.previous[-1:].isdigit() and "." not in word
        return _looks_abbreviated(word) and not is_measure or _listed(lang, word)

    def _opens(self, stop: _Break) -> bool:
        """Whether the following word has a capital that only the start of a sentence explains."""
        return stop.following[0].isupper() and not stop.initial and self._weight(_OPENING, stop.following) > 0

    def _stop_ends(self, stop: _Break, lang: str | None, first_word: bool) -> bool:
        word = stop.word
        if _ORDINAL.fullmatch(word):
            is_ordinal = first_word or stop.following[0].islower() or self._weight(_ORDINALS) > 0
            return not is_ordinal or self._opens(stop) and not first_word
        if len(word) == 1 and word.isupper():  # an initial
            return self._opens(stop) and not first_word
        if self._is_abbreviation(stop, lang):
            is_title = word.istitle() and "." not in word
            return self._opens(stop) and not is_title and not self._weight(_NEVER_LAST, word)
        # `no. 3` goes on, but a number may also open a verse or an item of a list.
        numbers_next = stop.beyond.isupper() and (not stop.initial or len(word) > 3)
        if stop.following[0].isdigit() and word.isalpha() and not numbers_next:
            return not _listed(lang, word) and (len(word) > _SHORT or self._weight(_OPENING, word) > 0)
        return True

    def _uses_capitals(self, paragraph: str, ends: Sequence[_Break]) -> bool:
        """Whether sentences here open with capitals, as transcriptions' often do not. One name is no evidence."""
        first = _NEXT_WORD.search(paragraph[:_REACH])
        openings = [end.following for end in ends if end.following[0].isalpha()]
        lead = sum(1 if word[0].isupper() else -1 for word in openings)
        if first and first[1][0].isupper():
            return lead >= 0 or lead == -1 and self._weight(_OPENING, first[1]) > 0
        return lead > 1

    def split(self, paragraph: str, lang: str | None) -> list[str]:
        """The sentences of a paragraph whose words are parted by single spaces.

        >>> SentenceEnds({}).split("Rain fell.[3] See vol. 2, e.g. page 9. Τι; Ναι.", "en")
        ['Rain fell.[3]', 'See vol. 2, e.g. page 9.', 'Τι;', 'Ναι.']
        """
        ends: list[_Break] = []
        capitals = paragraph[:1].isupper() or paragraph[:1] in _OPENERS and paragraph[1:2].isupper()
        for stop in _breaks(paragraph):
            if capitals and stop.following[0].islower() and (stop.quoted or stop.sign in ("…", "...")):
                continue
            first_word = stop.end - (ends[-1].end if ends else 0) <= len(stop.word) + 3
            if stop.sign != "." or stop.quoted or self._stop_ends(stop, lang, first_word):
                ends.append(stop)
        if any(end.following[0].islower() for end in ends) and self._uses_capitals(paragraph, ends):
            ends = [end for end in ends if not end.following[0].islower()]
        cuts = [0, *(end.end for end in ends), len(paragraph)]
        return [paragraph[start:end].strip() for start, end in pairwise(cuts)]


class _Counts:
    """How often each folded word stands in each place, in sentences whose ends are known."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        texts = [compose(sentence.text) for sentence in sentences]
        stops = [match for text in texts for match in _STOP_INSIDE.finditer(text)]
        self.ordinals = sum(bool(m.start() and (m[2] or "").isalpha() and _ORDINAL.fullmatch(m[1])) for m in stops)
        self.inner_stop = Counter(fold(match[1]) for match in stops)
        self.last = Counter(fold(match[1]) for text in texts if (match := _LAST_WORD.search(text[-_REACH:])))
        self.first = Counter(fold(match[1]) for text in texts if (match := _NEXT_WORD.search(text[:_REACH])))
        # As written, but never as a sentence's first word; a stop stays on its word.
        self.later = Counter(word.strip(',;:!?)»”"') for text in texts for word in text.split()[1:])
        self.no_stop = Counter[str]()
        for word, count in self.later.items():
            self.no_stop[fold(word)] += count

    def abbreviations(self, lang: str | None) -> Iterator[tuple[str, float]]:
        for word, count in self.inner_stop.items():
            if not word[-1].isdigit() and count > self.no_stop[word] and (count > 1 or len(word) <= _SHORT):
                yield _ABBREVIATION + word, 1.0
                if count >= 3 + 20 * self.last[word]:
                    yield _NEVER_LAST + word, 1.0
        for word, count in self.no_stop.items():  # a list's `mar.` or `no.` is a plain word where the text so uses it
            is_word = len(word) <= 2 * _SHORT and word.isalpha() and count > 2 * self.inner_stop[word]
            if is_word and count + self.last[word] > 1 and (_looks_abbreviated(word) or _listed(lang, word)):
                yield _ABBREVIATION + word, -1.0

    def opening_words(self) -> list[str]:
        """The commonest words that have no capital but at the start of a sentence."""
        uses = self.later + Counter({word: 3 * count for word, count in self.first.items()})
        small = (word for word, _ in uses.most_common(3 * _OPENING_WORDS) if word.islower() and word.isalpha())
        return [
            word for word in small if self.later[word] + self.first[word] / 2 > 4 * self.later[word.capitalize()] + 1
        ][:_OPENING_WORDS]


def learn_sentence_ends(sentences: Sequence[Sentence], lang: str | None) -> Weights:
    """Weights for `SentenceEnds`."""
    counts = _Counts(sentences)
    weights = dict(counts.abbreviations(lang)) | {_OPENING + word: 1.0 for word in counts.opening_words()}
    if counts.ordinals >= 3 + len(sentences) / 500:
        weights[_ORDINALS] = 1.0
    return {hash_of(feature): weight for feature, weight in weights.items()}
