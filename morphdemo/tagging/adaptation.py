"""Adapting a pretrained tagger to a new language."""

import copy
import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from statistics import fmean

from morphdemo.core.spelling import fold
from morphdemo.learning.layers import blend
from morphdemo.learning.trainer import Progress, Schedule, silent, train
from morphdemo.tagging.augmentation import NonceWords
from morphdemo.tagging.batches import Batch, Portion, batch_loss, make_batch
from morphdemo.tagging.dictionary import count_changes
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.exceptions import Exceptions
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.marker_cues import Affixes
from morphdemo.tagging.marker_learning import learn_markers
from morphdemo.tagging.network import TaggerNetwork
from morphdemo.tagging.project_scheme import project_scheme
from morphdemo.tagging.recombination import Recombinations
from morphdemo.tagging.source_choice import reliance_on
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import Example
from morphdemo.tagging.vocabulary import Scheme, build_vocabulary, parts_of

_WINDOW = 16  # words of a sentence at once
_CHECKED = 2_000  # sentences whose analyses the model notes that it has learnt
_FEW_WORDS = 500
_USUAL_WORDS = 3_500  # up to 100 long sentences take the same time; beyond, steps and batches both grow
_MANY_WORDS = 6_000  # from here on the network needs no help
_FEWEST_STEPS = 50
_TRIAL_SHARE = 0.2  # of a final model's weights
_KNOWN_RATE = 0.25  # where the base has the language, most of what is needed is there and must not be lost
_KNOWN_ANCHOR = 0.3
_MOST_UNDONE = 0.9  # of what a handful of sentences changed


@dataclass(frozen=True, kw_only=True)
class Settings:
    """One fine-tuning run."""

    steps: int  # for about 100 sentences
    words: int = 200  # in a batch
    rate: float = 8e-4
    embedding_rate: float = 10
    dropout: float = 0.3
    affix_dropout: float = 0.4
    word_dropout: float = 0.1
    nonce: float = 0.15  # the share of content words that get a made-up stem
    recombined: float = 0.6  # and that get another of the project's lemmas
    anchor: float = 0.1  # how far the weights are drawn back to the base's


TRIAL = Settings(steps=120)
FINAL = Settings(steps=200, anchor=0.05)
QUICK = Settings(steps=130, rate=1.2e-3, anchor=0.05)


def prepare(
    base: Tagger, source: str, lang: str, examples: Sequence[Example], reliance: float = 0
) -> tuple[TaggerNetwork, Scheme]:
    """The base with inventories for the project's letters and labels, standing in the source's place."""
    scheme = project_scheme(lang, examples, base.schemes[source], reliance)
    old = base.network.vocabulary
    letters = {*old.letters, *fold("".join(form for example in examples for form in example.forms))}
    vocabulary = build_vocabulary({lang: scheme}, letters, rare=1)
    needed = {part for tag in scheme.tags for part in parts_of(tag)}
    vocabulary = replace(vocabulary, parts=sorted(needed.intersection(old.parts).union(vocabulary.parts)))
    return base.network.with_vocabulary(vocabulary, {lang: source}), scheme


def _growth(words: int) -> float:
    """By how much a run's steps and batches differ from those for about 100 sentences."""
    return min(words / 1_000, 1) ** 0.4 if words < _USUAL_WORDS else min((words / _USUAL_WORDS) ** 0.4, 4)


def _train(
    network: TaggerNetwork,
    candidates: Candidates,
    examples: Sequence[Example],
    settings: Settings,
    schedule: Schedule,
    stage: str,
    progress: Progress,
) -> None:
    network.dropout = settings.dropout
    network.affix_dropout = settings.affix_dropout
    network.word_dropout = settings.word_dropout
    nonce = NonceWords(examples)
    recombinations = Recombinations(examples if settings.recombined else ())
    lengths = [len(example.forms) for example in examples]
    weights = [max(length, _WINDOW) for length in lengths]
    mean_window = fmean([min(length, _WINDOW) for length in lengths], weights)
    windows = 4 * math.ceil(settings.words * _growth(sum(lengths)) / mean_window / 4)
    cumulative = list(accumulate(weights))

    def draw(rng: random.Random) -> Batch:
        # Even lengths waste no time on padding.
        drawn = [example.window(_WINDOW, rng) for example in rng.choices(examples, cum_weights=cumulative, k=windows)]
        varied = [recombinations.vary(example, settings.recombined, rng) for example in drawn]
        disguised = [nonce.disguise(example, settings.nonce, rng) for example in varied]
        return make_batch(network, [Portion(disguised, treebank=0)], [candidates])

    train(network, draw, lambda batch: batch_loss(network, batch, [candidates]), schedule, stage, progress)


def _lemmas(examples: Sequence[Example]) -> set[tuple[str, str]]:
    words = (word for example in examples for word in zip(example.lemmas, example.tags, strict=True))
    return {(lemma, tag.upos) for lemma, tag in words if lemma and tag}


def _exceptions(tagger: Tagger, lang: str, examples: Sequence[Example]) -> Exceptions:
    """All the readings of each form that the tagger gets wrong somewhere in the examples."""
    tag_ids = tagger.head(lang).candidates.tag_ids
    words = [
        (form, None if place in example.partial else tag, lemma)
        for example in examples
        for place, (form, tag, lemma) in enumerate(zip(example.forms, example.tags, example.lemmas, strict=True))
    ]
    labels = tagger.label([example.forms for example in examples], lang)
    missed = {
        fold(form)
        for (form, tag, lemma), (its_tag, its_lemma) in zip(words, labels, strict=True)
        if tag and (tag, lemma or its_lemma) != (its_tag, its_lemma)
    }
    return Exceptions.of((form, tag_ids[tag], lemma) for form, tag, lemma in words if tag and fold(form) in missed)


def _note_what_was_learnt(tagger: Tagger, lang: str, examples: Sequence[Example]) -> None:
    given = [word for example in examples for word in zip(example.forms, example.tags, strict=True)]
    labels = tagger.label([example.forms for example in examples], lang)
    learnt = ((form, tag, lemma) for (form, gold), (tag, lemma) in zip(given, labels, strict=True) if tag == gold)
    tagger.memory = tagger.memory.having_learnt(learnt)


def adapt(
    base: Tagger,
    source: str,
    lang: str,
    examples: Sequence[Example],
    settings: Settings,
    seed: int = 0,
    stage: str = "Training the tagger",
    progress: Progress = silent,
    trial: Tagger | None = None,
    affixes: Affixes | None = None,
) -> Tagger:
    """`trial` is a run on most of the examples: it lends its calibration, and its weights are averaged in."""
    known = source == lang
    reliance = reliance_on(base, source, examples)
    network, scheme = prepare(base, source, lang, examples, reliance)
    start = copy.deepcopy(network)
    candidates = Candidates(scheme, network.vocabulary)
    words = sum(len(example.forms) for example in examples)
    growth = _growth(words)
    # A handful of sentences would wreck the shared layers, so they then mostly teach the embeddings.
    caution = max(1, min(_FEW_WORDS / words, 5))
    schedule = Schedule(
        steps=max(round(settings.steps * growth), _FEWEST_STEPS),
        rate=settings.rate * (_KNOWN_RATE if known else max(growth, 1)) / caution,
        optimiser="adam",
        warm_up=0.1,
        seed=seed + bool(trial),
        embedding_rate=settings.embedding_rate * caution,
    )
    if known or words >= _MANY_WORDS:
        settings = replace(settings, recombined=0)
    _train(network, candidates, examples, settings, schedule, stage, progress)
    if trial:
        blend(network, trial.network.with_vocabulary(network.vocabulary), _TRIAL_SHARE * (1 - reliance))
        scheme.temperature = trial.schemes[lang].temperature
        scheme.lemma_temperature = trial.schemes[lang].lemma_temperature
    blend(network, start, _KNOWN_ANCHOR if known else settings.anchor * caution**0.5 / max(growth, 1) ** 2)
    blend(network, start, _MOST_UNDONE * reliance)
    memory = base.memory if known else base.memory.lent_by(source) if reliance else WordMemory()
    tagger = Tagger(network, {lang: scheme}, memory=memory.taught(lang, examples, words=True))
    tagger.changes = count_changes(examples) | Counter(base.changes if known else {})
    if known:
        tagger.affix_model = base.affix_model
        tagger.markers = base.markers
        tagger.learnt_lemmas = sorted(_lemmas(examples).union(base.learnt_lemmas)) if base.markers else ()
    elif words < _MANY_WORDS:
        tagger.markers = learn_markers(examples, affixes or {}, trust=(1 - reliance) ** 2)
        tagger.learnt_lemmas = sorted(_lemmas(examples))
    if known and source in base.stems:
        stems = base.stems[source].for_other_edits(list(base.schemes[source].edits), candidates.edits)
        tagger.stems = {lang: stems} if stems else {}
    if reliance:
        tagger.exceptions = _exceptions(tagger, lang, examples)
    _note_what_was_learnt(tagger, lang, examples[:_CHECKED])
    return tagger
