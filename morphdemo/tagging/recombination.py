"""Made-up training words that put one of a project's lemmas into the affixes of another.

A hundred sentences show most lemmas in one form, from which the network cannot tell the stem's share of the tag from
the affixes'.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from morphdemo.core.spelling import fold
from morphdemo.core.tags import Tag
from morphdemo.tagging.augmentation import CONTENT_WORDS, SHORTEST_STEM
from morphdemo.tagging.dictionary import Alignment, align
from morphdemo.tagging.encoding import LONGEST_WORD
from morphdemo.tagging.training import Example

_RARELY_VARIES = 0.1  # the share of lemmas in which an inherent feature may differ between forms


class _Word(NamedTuple):
    form: str
    tag: Tag
    lemma: str


def inflectional_features(words: Iterable[_Word]) -> set[tuple[str, str]]:
    """By part of speech, the features that differ between a lemma's forms. A noun's gender does not."""
    tables: dict[tuple[str, str], dict[str, Tag]] = defaultdict(dict)
    for form, tag, lemma in words:
        tables[tag.upos, lemma][fold(form)] = tag
    lemmas = Counter[str]()
    varying = Counter[tuple[str, str]]()
    for (upos, _), table in tables.items():
        lemmas[upos] += len(table) > 1
        values = [tag.features for tag in table.values()]
        for name in {name for its in values for name in its}:
            varying[upos, name] += len({its.get(name) for its in values}) > 1
    return {(upos, name) for (upos, name), count in varying.items() if count > _RARELY_VARIES * lemmas[upos]}


def _has_plain_affixes(aligned: Alignment) -> bool:
    return aligned.stem >= SHORTEST_STEM and not aligned.changed_inside


class Recombinations:
    """A lemma stands in for another that has its part of speech, its inherent features and its ending."""

    def __init__(self, examples: Sequence[Example]) -> None:
        running = (word for e in examples for word in zip(e.forms, e.tags, e.lemmas, strict=True))
        words = [
            _Word(form, tag, lemma)
            for form, tag, lemma in dict.fromkeys(running)
            if tag and lemma and tag.upos in CONTENT_WORDS and form.isalpha()
        ]
        self._inflectional = inflectional_features(words)
        self._aligned = {
            word: aligned
            for word in words
            if (aligned := align(fold(word.form), fold(word.lemma))) and _has_plain_affixes(aligned)
        }
        self._lemmas: dict[tuple[object, str], list[str]] = defaultdict(list)
        for kind, lemma in dict.fromkeys((self._kind(word.tag), word.lemma) for word in words):
            for start in range(1, len(lemma)):
                self._lemmas[kind, fold(lemma[start:])].append(lemma)

    def _kind(self, tag: Tag) -> object:
        return tag.upos, *(item for item in tag.features.items() if (tag.upos, item[0]) not in self._inflectional)

    def _with_other_lemma(self, word: _Word, rng: random.Random) -> _Word:
        aligned = self._aligned[word]
        # The stem's last letter stays, for it chooses among endings.
        ending = fold(word.lemma[-len(aligned.lemma_suffix) - 1 :])
        lemma = rng.choice(self._lemmas[self._kind(word.tag), ending])
        stem = lemma[len(aligned.lemma_prefix) : len(lemma) - len(aligned.lemma_suffix)]
        form = aligned.form_prefix + stem + aligned.form_suffix
        if not fold(lemma).startswith(aligned.lemma_prefix) or len(stem) < 2 or len(form) > LONGEST_WORD:
            return word
        if word.form[0].isupper():
            form = form.upper() if word.form.isupper() else form.capitalize()
        return _Word(form, word.tag, lemma)

    def vary(self, example: Example, share: float, rng: random.Random) -> Example:
        forms = list(example.forms)
        lemmas = list(example.lemmas)
        for place, (form, tag, lemma) in enumerate(zip(example.forms, example.tags, example.lemmas, strict=True)):
            if tag and lemma and (form, tag, lemma) in self._aligned and rng.random() < share:
                forms[place], _, lemmas[place] = self._with_other_lemma(_Word(form, tag, lemma), rng)
        return replace(example, forms=forms, lemmas=lemmas)
