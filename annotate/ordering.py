"""Which sentence teaches the models most."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import repeat

from annotate import live_glosser
from annotate.engines import Engine
from annotate.project import Project
from annotate.store import EVERYONE
from annotate.store.sentence_index import Queue
from annotate.tiers import Tier
from morphdemo.core.spelling import word_key
from morphdemo.glossing.glosser import Glosser
from morphdemo.glossing.sentences import to_utterance
from morphdemo.glossing.spelling import folded
from morphdemo.models.library import Library

USEFUL = "useful"
TEXT = Queue.UNFINISHED
_POOL = 400  # sentences weighed at a time
_POOL_STRIDE = 50  # the pool moves along the text in steps of this many, so that the model seldom reads it again
_LEAST_DOUBT = 0.1
_KNOWN_FORM_WORTH = 0.2
_OPENING_COST = 4  # in words


@dataclass(frozen=True)
class Pool:
    """A stretch of the text, with the model's doubt about each distinct form of each sentence."""

    doubts: dict[str, dict[str, float]]
    lengths: dict[str, int]
    frequencies: Counter[str]

    def gain(self, key: str, known: Collection[str]) -> float:
        """What a sentence teaches for each word read: most where its forms are doubtful, new and common."""
        worth = (
            (_LEAST_DOUBT + doubt)
            * (1 + math.log(self.frequencies[form]))
            * (_KNOWN_FORM_WORTH if form in known else 1)
            for form, doubt in self.doubts[key].items()
        )
        return sum(worth) / (self.lengths[key] + _OPENING_COST)


@lru_cache(maxsize=8)
def _pool(project: Project, engine: Engine | None, keys: tuple[str, ...]) -> Pool:
    with project.reading() as db:
        versions = db.versions(keys)
    sentences = {key: drafts[EVERYONE].forms for key, drafts in versions if drafts}
    all_forms = list(sentences.values())
    confidences = iter(engine.model.tagger.tag_confidences(all_forms, engine.lang) if engine else repeat(0.0))
    doubts = {key: {word_key(form): 1 - next(confidences) for form in forms} for key, forms in sentences.items()}
    frequencies = Counter(word_key(form) for forms in all_forms for form in forms)
    return Pool(doubts, {key: len(forms) for key, forms in sentences.items()}, frequencies)


@lru_cache(maxsize=8)
def _morpheme_pool(project: Project, trained: Glosser | None, keys: tuple[str, ...]) -> Pool:
    """The same with morphemes for forms: a new stem is worth as much as all the words that have it."""
    with project.reading() as db:
        versions = db.versions(keys)
    sentences = {key: to_utterance(drafts[EVERYONE], with_analyses=False) for key, drafts in versions if drafts}
    doubts = {}
    frequencies = Counter[str]()
    # A glosser keeps its parses between calls, so one that others use is not shared with this thread.
    glosser = replace(trained) if trained else Glosser()
    for key, words in zip(sentences, glosser.gloss(sentences.values()), strict=True):
        morphemes = [morpheme for word in words if word for morpheme in word.morphemes]
        surest_first = sorted(morphemes, key=lambda morpheme: -morpheme.confidence)
        doubts[key] = {folded(morpheme.form): 1 - morpheme.confidence for morpheme in surest_first}
        frequencies.update(folded(morpheme.form) for morpheme in morphemes)
    return Pool(doubts, {key: len(sentence.words) for key, sentence in sentences.items()}, frequencies)


def most_useful(
    project: Project, author: str, tiers: Collection[Tier], engine: Engine | None, current: str | None, library: Library
) -> str | None:
    """The best of a person's first unfinished sentences, avoiding those that someone else has begun."""
    with project.reading() as db:
        waiting = [key for key in db.sentences.waiting(author, Queue.UNFINISHED, tiers, "", _POOL) if key != current]
        if not waiting:
            return None
        first = db.draft(waiting[0], EVERYONE)
        number, _ = db.sentences.numbers(first.position, first.text_id)
        stretch = db.sentences.keys(start=(number - 1) // _POOL_STRIDE * _POOL_STRIDE, most=_POOL + _POOL_STRIDE)
    pool = _pool(project, engine, tuple(stretch))  # outside a transaction, so that saves never wait for the model
    waiting = [key for key in waiting if key in pool.doubts]
    with project.reading() as db:
        begun = db.sentences.begun_by_others(author, waiting)
        known = db.words.known_forms(pool.frequencies, tiers)
    gains: dict[str, float] = dict.fromkeys(waiting, 0.0)
    if set(tiers) != {Tier.MORPHEMES}:
        gains = {key: pool.gain(key, known) for key in waiting}
    if Tier.MORPHEMES in tiers:
        morphemes = _morpheme_pool(project, live_glosser.trained_glosser(project, library), tuple(stretch))
        with live_glosser.current(project, library) as live:
            met = {form for form in morphemes.frequencies if live.glosser.lexicon.has_morph(form)}
        gains = {key: gain + morphemes.gain(key, met) for key, gain in gains.items() if key in morphemes.doubts}
    return max(gains, key=lambda key: (key not in begun, gains[key]), default=None)
