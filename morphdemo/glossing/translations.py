"""What a sentence's translation says about the glosses of its stems."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance.Indel import normalized_similarity
from rapidfuzz.process import extractOne

from morphdemo.glossing.lexicon import is_lexical
from morphdemo.glossing.spelling import change, folded, in_ascii, unaccented

_WORD = regex.compile(r"[\p{Han}]|[\p{L}\p{M}--\p{Han}]+(?:['’][\p{L}\p{M}]+)*", regex.V1)
ROOT_LETTERS = 4  # two words that start with so many letters in common may be forms of one word
LONGEST_TRANSLATION = 200  # words; the rest of a longer one is not read
_CLOSELY_ASSOCIATED = 0.3
_LEAST_TOGETHER = 2  # sentences in which a gloss and a word must meet to be associated


class Translation:
    """A translation's words, ready for look-up."""

    def __init__(self, text: str) -> None:
        self.written: list[str] = _WORD.findall(text)[:LONGEST_TRANSLATION]
        self.words = [folded(word) for word in self.written]
        self.distinct = set(self.words)
        self.plain = [in_ascii(word) for word in self.words]
        roots = [unaccented(word[:ROOT_LETTERS]) for word in self.words]
        self.roots = {root: place for place, root in reversed(list(enumerate(roots)))}  # with where each first comes
        self.short_roots = {root[:-1] if len(root) == ROOT_LETTERS else root for root in roots}

    def likeness(self, letters: str) -> float:
        """How like these letters the most similar word is, as a name or a loanword would be."""
        closest = extractOne(in_ascii(letters), self.plain, scorer=normalized_similarity, score_cutoff=0.5)
        return (2 * closest[1] - 1) * min(len(letters), 5) / 5 if closest else 0.0


class GlossWords(NamedTuple):
    """The words of the translation's language in a gloss such as `go.out.PST`."""

    words: frozenset[str]
    roots: frozenset[str]
    short_roots: frozenset[str]


@lru_cache(2**16)
def gloss_words(gloss: str) -> GlossWords:
    words = [folded(word) for word in _WORD.findall(gloss) if is_lexical(word)]
    plain = [unaccented(word) for word in words]
    roots = frozenset(word[:ROOT_LETTERS] for word in plain)
    return GlossWords(frozenset(words), roots, frozenset(word[: ROOT_LETTERS - 1] for word in plain))


class Support(NamedTuple):
    """How well a translation bears a gloss out."""

    exact: float = 0.0  # the share of the gloss's words that it has
    root: bool = False
    short_root: bool = False
    predicted: float = 0.0  # how surely one of its words has brought this gloss before
    associated: float = 0.0  # Dice's coefficient with the closest of its words
    missing: float = 0.0  # where it lacks the gloss: how surely translations have had it before
    absent: bool = False


Ending = tuple[str, str]  # of a word in a translation, and of the gloss that it stands for


@dataclass
class Bilingual:
    """Counts of the sentences in which stems' glosses and the translations' words occur, and occur together."""

    words: Counter[str] = field(default_factory=Counter)
    glosses: Counter[str] = field(default_factory=Counter)
    together: dict[str, Counter[str]] = field(default_factory=dict)  # by gloss
    echoed: Counter[str] = field(default_factory=Counter)  # glosses that were in their translation
    glossed: Counter[str] = field(default_factory=Counter)  # words that were among their sentence's glosses
    endings: Counter[Ending] = field(default_factory=Counter)

    def add(self, glosses: Iterable[str], translation: Translation, sign: int = 1) -> None:
        if not translation.words:
            return
        change_by = Counter.update if sign > 0 else Counter.subtract
        change_by(self.words, translation.distinct)
        for gloss in set(glosses):
            self.glosses[gloss] += sign
            change_by(self.together.setdefault(gloss, Counter()), translation.distinct)
            roots = gloss_words(gloss).roots
            if not translation.roots.keys().isdisjoint(roots):
                self.echoed[gloss] += sign
                for word in translation.distinct:
                    if unaccented(word[:ROOT_LETTERS]) in roots:
                        self.glossed[word] += sign

    def learn_endings(self, pairs: Iterable[tuple[str, Translation]]) -> None:
        """Learn how words of the translations turn into glosses, as `returned` does into `return`."""
        related = {
            (word, gloss)
            for gloss, translation in pairs
            if gloss.isalpha() and gloss.islower() and gloss not in translation.distinct
            for word in translation.distinct
            if word[: ROOT_LETTERS - 1] == gloss[: ROOT_LETTERS - 1]
        }
        changes = Counter(change(word + "$", gloss + "#") for word, gloss in sorted(related))
        self.endings = Counter(
            {
                (ending.old[:-1], ending.new[:-1]): count
                for ending, count in changes.most_common(40)
                if count > 1 and len(ending.old) <= 5 and len(ending.new) <= 3
            }
        )

    def prune(self) -> None:
        """Drop the pairs that are too rare to count."""
        self.together = {
            gloss: kept
            for gloss, words in self.together.items()
            if (kept := Counter({word: count for word, count in words.items() if count >= _LEAST_TOGETHER}))
        }

    def place(self, gloss: str, translation: Translation) -> int | None:
        """Which word of the translation a gloss stands for, if any."""
        places = [translation.roots[root] for root in gloss_words(gloss).roots if root in translation.roots]
        if places:
            return min(places)
        together = self.together.get(gloss)
        if not together:
            return None
        shared = [word for word in together.keys() & translation.distinct if together[word] >= _LEAST_TOGETHER]
        dice, word = max(((self.dice(gloss, word), word) for word in shared), default=(0.0, ""))
        return translation.words.index(word) if dice > _CLOSELY_ASSOCIATED else None

    def dice(self, gloss: str, word: str) -> float:
        return 2 * self.together[gloss][word] / (self.words[word] + self.glosses[gloss] + 2)

    def support(self, gloss: str, translation: Translation) -> Support:
        if not gloss or not translation.words:
            return _NO_SUPPORT
        words, roots, short_roots = gloss_words(gloss)
        sentences = self.glosses.get(gloss, 0)
        predicted = associated = 0.0
        if together := self.together.get(gloss):
            for word in together.keys() & translation.distinct:
                if (count := together[word]) >= _LEAST_TOGETHER:
                    total = self.words[word] + 2
                    if count > predicted * total:
                        predicted = count / total
                    if 2 * count > associated * (total + sentences):
                        associated = 2 * count / (total + sentences)
        root = not translation.roots.keys().isdisjoint(roots)
        return Support(
            len(words & translation.distinct) / len(words) if root else 0.0,
            root,
            root or not short_roots.isdisjoint(translation.short_roots),
            predicted,
            associated,
            0.0 if root or not words else math.log((sentences + 2) / (sentences - self.echoed.get(gloss, 0) + 1)),
            bool(words) and not root,
        )


_NO_SUPPORT = Support()
