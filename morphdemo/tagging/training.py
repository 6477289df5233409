"""Labelled sentences to learn from."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import compose
from morphdemo.core.tags import BLANK, Tag
from morphdemo.tagging.encoding import LONGEST_WORD, readable
from morphdemo.tagging.lemma_edits import BASIC_EDITS, find_edits


@dataclass
class Example:
    """A sentence to learn from. None marks a missing label."""

    forms: list[str]
    tags: list[Tag | None]
    lemmas: list[str | None]
    partial: set[int] = field(default_factory=set)  # words whose tag may have further features
    # For words from inflection tables, the tags of which any is right; `tags` has the one that the lemma goes with.
    readings: dict[int, Sequence[Tag]] = field(default_factory=dict)

    def window(self, words: int, rng: random.Random) -> "Example":
        """Some stretch of a long sentence. Its ends are drawn as often as its middle."""
        start = max(0, min(rng.randint(-words // 2, len(self.forms) - words // 2), len(self.forms) - words))
        part = slice(start, start + words)
        partial = {place - start for place in self.partial}
        readings = {place - start: tags for place, tags in self.readings.items()}
        return Example(self.forms[part], self.tags[part], self.lemmas[part], partial, readings)


def to_example(sentence: Sentence) -> Example:
    words = sentence.words
    return Example(
        [readable(word.form) for word in words],
        [word.tag for word in words],
        [
            compose(word.lemma)
            if word.lemma != BLANK
            and len(word.form + word.lemma) <= 1.5 * LONGEST_WORD
            and len(word.form) <= LONGEST_WORD
            else None
            for word in words
        ],
    )


def to_examples(sentences: Sequence[Sentence]) -> list[Example]:
    """Where a sentence has only parts of speech and the others have features, its features count as not given."""
    examples, bare = list(map(to_example, sentences)), [sentence.lacks_features for sentence in sentences]
    tags = count_tags(example for example, lacking in zip(examples, bare, strict=True) if not lacking)
    featured = Counter[str]()
    for tag, count in tags.items():
        featured[tag.upos] += count if tag.feats != BLANK else -9 * count  # positive where nine in ten have some
    for example in compress(examples, bare):
        if any(tag and featured[tag.upos] > 0 for tag in example.tags):
            example.partial = set(range(len(example.tags)))
    return examples


def count_tags(examples: Iterable[Example]) -> Counter[Tag]:
    return Counter(tag for e in examples for i, tag in enumerate(e.tags) if tag and i not in e.partial)


def count_edits(examples: Iterable[Example]) -> dict[str, float]:
    """A word counts by the root of its frequency: errors are mostly on rare words, but `est` must reach `être`."""
    counts: dict[str, float] = defaultdict(float, dict.fromkeys(BASIC_EDITS, 1.0))
    for (form, lemma), count in Counter(pair for e in examples for pair in zip(e.forms, e.lemmas, strict=True)).items():
        for edit in find_edits(form, lemma) if lemma else ():
            counts[edit] += count**0.5
    return counts


def draw(examples: Sequence[Example], words: int, rng: random.Random) -> list[Example]:
    drawn = []
    while words > 0:
        drawn.append(rng.choice(examples))
        words -= len(drawn[-1].forms)
    return drawn
