"""Made-up training sentences: words and languages that do not exist, and other ways of typing."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from morphdemo.core.spelling import fold, is_vowel, shared_stretches
from morphdemo.tagging.encoding import LONGEST_WORD
from morphdemo.tagging.training import Example

CONTENT_WORDS = ("NOUN", "VERB", "ADJ", "PROPN", "ADV")
SHORTEST_STEM = 3  # that is worth replacing
_CHANGES = (2, 8)  # the fewest and the most in one imagined language
_REGULARITY = 0.8  # a change that misses some words keeps the old letter in the language, as real ones do


def _sound_change(letter: str, letters: Sequence[str], rng: random.Random) -> str:
    """What a letter becomes: mostly another of its kind, sometimes two letters or none."""
    other = rng.choice(letters)
    while is_vowel(other) != is_vowel(letter):
        other = rng.choice(letters)
    return rng.choices([other, letter + other, other + letter, ""], [8, 1, 1, 0.5])[0]


def shift_sounds(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    """The sentences as an imagined relative would spell them, with a few vowels and consonants changed."""
    forms = dict.fromkeys(form for example in examples for form in example.forms)
    letters = list(filter(str.isalpha, fold("".join(forms))))
    changes: dict[int, str] = {}
    for letter in rng.sample(letters, min(len(letters), rng.randint(*_CHANGES))):
        outcome = _sound_change(letter, letters, rng)
        changes |= {ord(letter.upper()[0]): outcome.capitalize(), ord(letter): outcome}
    shifted = {form: form.translate(changes)[:LONGEST_WORD] if rng.random() < _REGULARITY else "" for form in forms}
    return [
        replace(example, forms=[shifted[form] or form for form in example.forms], lemmas=[None] * len(example.forms))
        for example in examples
    ]


def shouted(example: Example) -> Example:
    """The sentence in capitals, but for words that would not come back from them, such as `Straße`."""
    forms = [form.upper() if form.upper().lower() == form.lower() else form for form in example.forms]
    return replace(example, forms=forms)


def casual(example: Example) -> Example:
    """The sentence as people type one to try a tagger: with no first capital and no full stop."""
    last = example.tags[-1]
    length = len(example.forms) - (len(example.forms) > 1 and last is not None and last.upos == "PUNCT")
    first = example.forms[0] if (example.lemmas[0] or "")[:1].isupper() else fold(example.forms[0])
    return replace(
        example, forms=[first, *example.forms[1:length]], tags=example.tags[:length], lemmas=example.lemmas[:length]
    )


class NonceWords:
    """Gives content words other stems. Most are new even after 100 sentences, and show only their affixes."""

    def __init__(self, examples: Sequence[Example]) -> None:
        words = dict.fromkeys(word for e in examples for word in zip(e.forms, e.tags, e.lemmas, strict=True))
        self.stems: dict[tuple[str, str | None], tuple[int, int]] = {}
        self.donors: dict[bool, list[str]] = defaultdict(list)
        for form, tag, lemma in words:
            if tag and tag.upos in CONTENT_WORDS and form.isalpha():
                stretches = shared_stretches(fold(form), fold(lemma)) if lemma else [(0, 0, len(form) - 2)]
                start, _, length = max(stretches, key=lambda stretch: stretch[2], default=(0, 0, 0))
                if length >= SHORTEST_STEM:
                    self.stems[form, lemma] = start, length
                    self.donors[tag.upos == "PROPN"].append(fold(form)[start : start + length])

    def _stem(self, old: str, name: bool, rng: random.Random) -> str:
        # The stem's end chooses among endings, and often shows the part of speech.
        end = old[-rng.randint(1, min(4, len(old) - 1)) :]
        donor = rng.choice(self.donors[name])
        cuts = [i for i in range(1, min(len(donor), 9)) if is_vowel(donor[i]) == is_vowel(end[0])]
        return donor[: rng.choice(cuts or [len(donor)])] + end

    def disguise(self, example: Example, share: float, rng: random.Random) -> Example:
        forms, lemmas = list(example.forms), list(example.lemmas)
        for i, (form, tag, lemma) in enumerate(zip(example.forms, example.tags, example.lemmas, strict=True)):
            if tag and (form, lemma) in self.stems and rng.random() < share and self.donors[tag.upos == "PROPN"]:
                start, length = self.stems[form, lemma]
                old = fold(form)[start : start + length]
                new = self._stem(old, tag.upos == "PROPN", rng)
                if len(form) + len(new) < LONGEST_WORD:
                    forms[i], lemmas[i] = _swap(form, old, new), lemma and _swap(lemma, old, new)
        return replace(example, forms=forms, lemmas=lemmas)


def _swap(word: str, old: str, new: str) -> str:
    at = fold(word).find(old)
    new = new.upper() if word.isupper() else new.capitalize() if word[at].isupper() else new
    return word[:at] + new + word[at + len(old) :]
