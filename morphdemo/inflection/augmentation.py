"""Made-up stems, which teach that an ending does not depend on the few lemmas seen with it."""

import random
from collections.abc import Sequence

from morphdemo.core.cells import Entry
from morphdemo.core.spelling import is_vowel, letters_of, shared_stretches
from morphdemo.inflection.actions import derive, perform
from morphdemo.inflection.training import Example


class NonceStems:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.lemmas = [letters_of(lemma.lower()) for lemma in dict.fromkeys(entry.lemma for entry in entries)]

    def _start(self, first: str, before: str, rng: random.Random) -> str | None:
        """A stretch of some lemma that begins like `first` and can stand before `before`."""
        for _ in range(10):
            donor = rng.choice(self.lemmas)
            cuts = [i for i in range(1, min(len(donor), 7)) if is_vowel(donor[i][0]) == is_vowel(before[0])]
            if cuts and (not first or is_vowel(donor[0][0]) == is_vowel(first[0])):
                return "".join(donor[: rng.choice(cuts)])
        return None

    def disguise(self, example: Example, keep: int, rng: random.Random) -> Example:
        """Replace the start of what lemma and form share. The last letters stay: they choose the ending."""
        request, form = example
        letters = letters_of(request.lemma)
        i, j, length = max(shared_stretches(request.lemma, form), key=lambda s: s[2], default=(0, 0, 0))
        stem = letters_of(request.lemma[i : i + length])
        # Keep some of the stem, and never less than the lemma's own ending.
        tail = len(letters_of(request.lemma[i + length :]))
        kept = max(1, rng.randint(2, keep + 1) - tail)
        if len(stem) <= kept or not letters[0].islower():
            return example
        old = "".join(stem[:-kept])
        new = self._start(old if i or j else "", stem[-kept], rng)
        if new is None or not all(old in hint.form for hint in request.hints):
            return example
        lemma = request.lemma[:i] + new + request.lemma[i + len(old) :]
        hints = [Entry(lemma, hint.form.replace(old, new, 1), hint.cell) for hint in request.hints]
        return request._replace(lemma=lemma, hints=hints), form[:j] + new + form[j + len(old) :]


def respell(example: Example, donor: str, rng: random.Random) -> Example:
    """The example with some early consonants taken from another word, and the same changes from lemma to forms.

    The network cannot have memorised this lemma, so only its known forms can tell that it is irregular.
    """
    request, form = example
    consonants, letters = [letter for letter in donor if letter.islower() and not is_vowel(letter)], list(request.lemma)
    for i, letter in enumerate(letters[:-3]):
        if consonants and letter.islower() and not is_vowel(letter) and rng.random() < 0.7:
            letters[i] = rng.choice(consonants)
    lemma = "".join(letters)
    hints = [Entry(lemma, perform(lemma, derive(request.lemma, hint.form)), hint.cell) for hint in request.hints]
    return request._replace(lemma=lemma, hints=hints), perform(lemma, derive(request.lemma, form))
