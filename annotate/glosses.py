"""Suggested glosses and morphemes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import regex

from annotate import dictionary
from annotate.draft import Draft
from annotate.live_glosser import LiveGlosser
from annotate.store import Store
from annotate.store.word_index import Use
from annotate.tiers import Tier
from morphdemo.core.morphemes import Morpheme
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import BLANK
from morphdemo.glossing.records import GlossedWord, Utterance
from morphdemo.glossing.spelling import written

_INFLECTED = regex.compile(r"[-=~<]|\d|\p{Lu}{2}|\.\p{Lu}\b")  # a boundary or a category label


@dataclass(frozen=True)
class MorphemeRunnerUp:
    morphemes: tuple[Morpheme, ...]
    confidence: float | None


@dataclass(frozen=True)
class MorphemeAlternative:
    """Another reading of one morpheme."""

    form: str
    gloss: str
    confidence: float


@dataclass(frozen=True)
class MorphemeGuess:
    """The morphemes proposed for a word. A gap has no gloss, and no confidence."""

    morphemes: tuple[Morpheme, ...] = ()
    confidences: list[float | None] = field(default_factory=list)
    runners_up: list[MorphemeRunnerUp] = field(default_factory=list)
    alternatives: list[list[MorphemeAlternative]] = field(default_factory=list)  # for each morpheme
    unknown_stem: int | None = None  # its place; its alternatives are guesses from the translation


def suggest_gloss(db: Store, lemma: str, uses: Sequence[Use]) -> str:
    """The latest gloss of the same form; else of the same lemma, unless it says how that other form is inflected.

    Failing those, it is the dictionary's.
    """
    for use in uses:
        if use.values.gloss and (BLANK in (lemma, use.values.lemma) or lemma == use.values.lemma):
            return use.values.gloss
    glosses = [] if lemma == BLANK else db.words.glosses_of(lemma)
    return next((gloss for gloss in glosses if not _INFLECTED.search(gloss)), "") or dictionary.gloss_of(db, lemma)


def _correction(live: LiveGlosser, form: str, uses: Sequence[Use]) -> Sequence[Morpheme]:
    """The analysis that a person last gave a form, if they corrected it to that and no training has seen it since."""
    uses = [use for use in uses if use.values.morphemes]
    if not uses:
        return ()
    latest = uses[0].values.morphemes
    if Tier.MORPHEMES in uses[0].corrected:
        return latest
    was_corrected = any(use.values.morphemes == latest and Tier.MORPHEMES in use.corrected for use in uses)
    learnt = live.trained.lexicon.words.row(written(form).key) if live.trained else {}
    return latest if was_corrected and all(parse.morphemes != latest for parse in learnt) else ()


def _utterance(draft: Draft) -> Utterance:
    """Cuts that await their glosses are kept. A finished word is analysed afresh, so that it has runners-up."""
    analyses = [() if all(morpheme.gloss for morpheme in word.morphemes) else word.morphemes for word in draft.words]
    return Utterance(draft.forms, draft.translation, analyses)


def _guess(word: GlossedWord | None) -> MorphemeGuess:
    if not word:
        return MorphemeGuess()
    return MorphemeGuess(
        tuple(word.analysis),
        [morpheme.confidence if morpheme.gloss else None for morpheme in word.morphemes],
        [MorphemeRunnerUp(*reading) for reading in word.runners_up],
        [[MorphemeAlternative(*other) for other in morpheme.runners_up] for morpheme in word.morphemes],
        next((place for place, morpheme in enumerate(word.morphemes) if morpheme.unknown), None),
    )


def suggest_morphemes(live: LiveGlosser, drafts: Sequence[Draft], uses: Mapping[str, list[Use]]) -> list[MorphemeGuess]:
    """A guess for each word of each sentence. `uses` has the person's earlier reviews of each form, by `word_key`."""
    for form in {form for draft in drafts for form in draft.forms}:
        live.glosser.prefer(form, _correction(live, form, uses[word_key(form)]))
    sentences = live.glosser.gloss(map(_utterance, drafts))
    words = zip((word for draft in drafts for word in draft.words), chain.from_iterable(sentences), strict=True)
    return [_guess(None if Tier.MORPHEMES in word.exempt else glossed) for word, glossed in words]
