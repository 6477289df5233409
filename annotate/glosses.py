"""Suggested glosses and morphemes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import regex

from annotate import dictionary
from annotate.desk import Desk
from annotate.draft import Draft
from annotate.store import Store
from annotate.store.word_index import Use
from morphdemo.core.morphemes import Morpheme
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import BLANK

_RUNNERS_UP = 6
_INFLECTED = regex.compile(r"[-=~<]|\d|\p{Lu}{2}|\.\p{Lu}\b")  # a boundary or a category label


@dataclass(frozen=True)
class MorphemeRunnerUp:
    morphemes: tuple[Morpheme, ...]
    confidence: float | None


@dataclass(frozen=True)
class MorphemeGuess:
    """The morphemes proposed for a word. A confidence is None where the guess is not a model's."""

    morphemes: tuple[Morpheme, ...] = ()
    confidences: list[float | None] = field(default_factory=list)
    runners_up: list[MorphemeRunnerUp] = field(default_factory=list)


def suggest_gloss(db: Store, lemma: str, uses: Sequence[Use]) -> str:
    """The latest gloss of the same form; else of the same lemma, unless it says how that other form is inflected.

    Failing those, it is the dictionary's.
    """
    for use in uses:
        if use.values.gloss and (BLANK in (lemma, use.values.lemma) or lemma == use.values.lemma):
            return use.values.gloss
    glosses = [] if lemma == BLANK else db.words.glosses_of(lemma)
    return next((gloss for gloss in glosses if not _INFLECTED.search(gloss)), "") or dictionary.gloss_of(db, lemma)


def suggest_morphemes(desk: Desk, drafts: Sequence[Draft], uses: Mapping[str, list[Use]]) -> Iterator[MorphemeGuess]:
    """A guess for each word of each sentence. `uses` has the person's earlier reviews of each form, by `word_key`."""
    for word in (word for draft in drafts for word in draft.words):
        earlier = [use.values.morphemes for use in uses[word_key(word.form)] if use.values.morphemes]
        if given := [morpheme.form for morpheme in word.morphemes]:  # a file's own cuts are kept
            earlier = [option for option in earlier if [morpheme.form for morpheme in option] == given]
            earlier.append(word.values.morphemes)
        first, *others = dict.fromkeys(earlier) or [()]
        yield MorphemeGuess(
            first, [None] * len(first), [MorphemeRunnerUp(other, None) for other in others[:_RUNNERS_UP]]
        )
