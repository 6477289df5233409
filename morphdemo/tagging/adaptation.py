"""Adapting a pretrained tagger to a new language."""

import copy
import math
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from statistics import fmean

import torch

from morphdemo.core.spelling import fold
from morphdemo.core.tags import Tag
from morphdemo.learning.layers import blend
from morphdemo.learning.trainer import Progress, Schedule, silent, train
from morphdemo.tagging.affix_model import MOST_WORDS, learn_affixes
from morphdemo.tagging.augmentation import NonceWords
from morphdemo.tagging.batches import Batch, Portion, batch_loss, make_batch
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.network import TaggerNetwork
from morphdemo.tagging.project_scheme import project_scheme
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import Example, count_tags, draw
from morphdemo.tagging.vocabulary import Scheme, build_vocabulary, parts_of

_PROBE_WORDS = 500
_WINDOW = 16
_CHECKED = 2_000  # sentences
_FEW_WORDS, _USUAL_WORDS = 500, 3_500
# How much of each layer's change a final model keeps, fitted on dev files. A few sentences teach a language's
# spelling well, and its syntax worse than the sources did.
_KEPT = {
    **{"speller": 1.5, "affixes": 1.18, "word_in": 0.8, "word_mix": 0.8, "parts": 0.85},
    **{"readers": 0.65, "norms": 0.65, "treebanks": 0.25, "softmaxes": 0.25},
}


@dataclass(frozen=True)
class Settings:
    steps: int  # for about 100 sentences
    words: int = 200
    rate: float = 8e-4
    embedding_rate: float = 10
    dropout: float = 0.3
    nonce: float = 0.15
    anchor: float = 0.1  # how far the weights are drawn back to the base's


TRIAL, FINAL, QUICK = Settings(160), Settings(220), Settings(80)


def source_fits(tagger: Tagger, examples: Sequence[Example], langs: Sequence[str]) -> dict[str, float]:
    """How near each source language is: how well it predicts the project's tags, and how like its own they are."""
    probe = draw([e for e in examples if any(e.tags)], _PROBE_WORDS, random.Random(0))
    gold = [tag for example in probe for tag in example.tags]
    counts = Counter(tag for tag in gold if tag)
    own = Candidates(Scheme("", dict(counts), {}), tagger.network.vocabulary)
    labelled, ids = [i for i, tag in enumerate(gold) if tag], [own.tag_ids[tag] for tag in gold if tag]
    forms, fits = [example.forms for example in probe], {}
    shared = None if tagger.network.sizes.architecture == "universal" else tagger.read(forms)
    with torch.no_grad():
        vectors = tagger.network.tag_vectors(own)
        for lang in langs:
            scores = tagger.states(shared or tagger.read(forms, lang), lang).float() @ vectors.T + own.tag_prior
            fits[lang] = float(scores.softmax(1)[labelled, ids].mean())
    ours = _profile(counts)
    for lang in langs:
        theirs = _profile(tagger.schemes[lang].tags)
        fits[lang] += 0.5 * sum((share * theirs[part]) ** 0.5 for part, share in ours.items())
    return fits


def _profile(tags: Mapping[Tag, float]) -> dict[str, float]:
    """The share that each part has in a scheme's running text."""
    shares: dict[str, float] = defaultdict(float)
    for tag, count in tags.items():
        for part in parts_of(tag):
            shares[part] += count
    total = sum(shares.values())
    return defaultdict(float, {part: count / total for part, count in shares.items()})


def _prepare(base: Tagger, source: str, lang: str, examples: Sequence[Example]) -> tuple[TaggerNetwork, Scheme]:
    """The base with inventories for the project's letters and labels, standing in the source's place."""
    scheme, old = project_scheme(lang, examples, base.schemes[source]), base.network.vocabulary
    letters = {*old.letters, *fold("".join(form for example in examples for form in example.forms))}
    vocabulary = build_vocabulary({lang: scheme}, letters, rare=1)
    needed = {part for tag in scheme.tags for part in parts_of(tag)}
    vocabulary = replace(vocabulary, parts=sorted(needed.intersection(old.parts).union(vocabulary.parts)))
    return base.network.with_vocabulary(vocabulary, {lang: source}), scheme


def _accuracy(tagger: Tagger, lang: str, examples: Sequence[Example]) -> float:
    gold = (tag for example in examples for tag in example.tags)
    labels = tagger.label([example.forms for example in examples], lang)
    return fmean(tag == guess for tag, (guess, _) in zip(gold, labels, strict=True) if tag)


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
) -> Tagger:
    """`trial` is a run on most of the examples: it lends its calibration, and its weights are averaged in."""
    network, scheme = _prepare(base, source, lang, examples)
    start, candidates, nonce = copy.deepcopy(network), Candidates(scheme, network.vocabulary), NonceWords(examples)
    network.dropout, network.affix_dropout, network.word_dropout = settings.dropout, 0.4, 0.1
    words = sum(len(example.forms) for example in examples)
    # Up to 100 long sentences take the same time; beyond, steps and batches both grow.
    growth = min(words / 1_000, 1) ** 0.4 if words < _USUAL_WORDS else min((words / _USUAL_WORDS) ** 0.4, 4)
    weights = [max(len(example.forms), _WINDOW) for example in examples]
    mean = sum(w * min(len(e.forms), _WINDOW) for w, e in zip(weights, examples, strict=True)) / sum(weights)
    count, cumulative = 4 * math.ceil(settings.words * growth / mean / 4), list(accumulate(weights))

    def draw_batch(rng: random.Random) -> Batch:
        # Even lengths waste no time on padding.
        drawn = [example.window(_WINDOW, rng) for example in rng.choices(examples, cum_weights=cumulative, k=count)]
        disguised = [nonce.disguise(example, settings.nonce, rng) for example in drawn]
        return make_batch(network, [Portion(disguised, treebank=0)], [candidates])

    known = source == lang  # then most of what it needs is there already, and must not be lost
    # A handful of sentences would wreck the shared layers, so they then mostly teach the embeddings.
    caution = max(1, min(_FEW_WORDS / words, 5))
    rate = settings.rate * (0.25 if known else max(growth, 1)) / caution
    steps, embedding_rate = max(round(settings.steps * growth), 50), settings.embedding_rate * caution
    schedule = Schedule(
        steps=steps, rate=rate, optimiser="adam", warm_up=0.1, seed=seed + bool(trial), embedding_rate=embedding_rate
    )
    train(network, draw_batch, lambda batch: batch_loss(network, batch, [candidates]), schedule, stage, progress)
    if trial:
        blend(network, trial.network.with_vocabulary(network.vocabulary), 0.35)
        scheme.temperature, scheme.lemma_temperature = (
            trial.schemes[lang].temperature,
            trial.schemes[lang].lemma_temperature,
        )
    blend(network, start, 0.3 if known else settings.anchor * caution**0.5 / max(growth, 1) ** 2)
    if trial and not known and words < MOST_WORDS:
        for layer, share in _KEPT.items():
            if hasattr(network, layer):
                blend(network.get_submodule(layer), start.get_submodule(layer), 1 - share)
    tagger = Tagger(
        network, {lang: scheme}, memory=(base.memory if known else WordMemory()).taught(lang, examples, words=True)
    )
    if known:
        tagger.affix_model = base.affix_model
    elif words < MOST_WORDS and count_tags(examples):
        # The nearer the source, the less a model that knows only these sentences has to add.
        weight = max(0.1, min(1.1, 1.5 - 1.8 * _accuracy(Tagger(start, tagger.schemes), lang, examples)))
        tagger.affix_model = learn_affixes(examples, candidates, network.tag_vectors(candidates).detach(), weight)
    given = [word for e in examples[:_CHECKED] for word in zip(e.forms, e.tags, strict=True)]
    labels = tagger.label([example.forms for example in examples[:_CHECKED]], lang)
    learnt = ((form, tag, lemma) for (form, gold), (tag, lemma) in zip(given, labels, strict=True) if tag == gold)
    tagger.memory = tagger.memory.having_learnt(learnt)
    return tagger
