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

from morphdemo.formats.spelling import fold
from morphdemo.formats.tags import Tag, format_feats
from morphdemo.learning.layers import blend
from morphdemo.learning.trainer import Progress, Schedule, silent, train
from morphdemo.tagging.affix_model import MOST_WORDS, learn_affixes
from morphdemo.tagging.augmentation import NonceWords
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.network import TaggerNetwork
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import Example, Portion, batch_loss, count_edits, count_tags, draw
from morphdemo.tagging.vocabulary import Scheme, build_vocabulary, parts_of

_PROBE_WORDS = 500
_WINDOW = 16
_USUAL_TEMPERATURES = (2.0, 3.8)  # of tags and lemmas, where nothing is held out
_CHECKED = 2_000  # sentences
_USUAL_WORDS = 3_500
_RARELY = 10
_MOST_TAGS = 600  # beyond the project's own


@dataclass(frozen=True)
class Settings:
    steps: int  # for about 100 sentences
    words: int = 200
    rate: float = 8e-4
    embedding_rate: float = 10
    dropout: float = 0.3
    nonce: float = 0.15
    anchor: float = 0.1  # how far the weights are drawn back to the base's


TRIAL, FINAL, QUICK = Settings(160), Settings(220), Settings(70, rate=1.3e-3)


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


def _scheme(lang: str, examples: Sequence[Example], source: Scheme) -> Scheme:
    """The project's own tags, and tags it has not met yet that use only its features."""
    own = count_tags(examples)
    values: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for tag in own:
        for name, value in tag.features.items():
            values[tag.upos, name][value] += 1
    guessed: dict[Tag, float] = defaultdict(float)
    for tag, count in own.items():
        features = tag.features
        for name in features:
            seen = values[tag.upos, name]
            for value, times in seen.items():
                guessed[Tag(tag.upos, format_feats({**features, name: value}))] += (
                    count**0.5 * times / seen.total() / len(features)
                )
    names, sizes = {name for _, name in values}, Counter(tag.upos for tag in own.elements())
    shapes = {(tag.upos, *tag.features) for tag in own}
    total = sum(source.tags.values())
    rarely = _RARELY * (5 if source.lang == lang else 1)
    for tag, frequency in source.tags.items():
        # A feature is missing from the scheme once a part of speech has often been seen without it.
        kept = {
            name: value
            for name, value in tag.features.items()
            if (tag.upos, name) in values or sizes[tag.upos] < rarely and (name in names or source.lang == lang)
        }
        familiar = (tag.upos, *kept) in shapes or sizes[tag.upos] < 30
        guessed[Tag(tag.upos, format_feats(kept))] += (500 if familiar else 50) * frequency / total
    likeliest = sorted(guessed, key=lambda tag: -guessed[tag])[: None if source.lang == lang else _MOST_TAGS]
    tags = {tag: own[tag] + 0.15 * min(guessed.get(tag, 0), 3) for tag in [*own, *likeliest]}
    # A part of speech that is only ever given without its features needs some tag to stand for it.
    bare = {Tag(t.upos) for example in examples for t in example.tags if t and t.upos not in sizes}
    tags |= dict.fromkeys(sorted(bare.difference(tags)), 0.5)
    edits, source_total = count_edits(examples), sum(source.edits.values())
    letters = set(fold("".join(form for example in examples for form in example.forms)))
    borrowed = {edit: 0.1 + 300 * n / source_total for edit, n in source.edits.items() if letters.issuperset(edit[1:])}
    if source.lang == lang:  # the model knows far more of this language than the project shows yet
        borrowed = source.edits
    temperatures = (source.temperature, 2.0) if source.lang == lang else _USUAL_TEMPERATURES
    return Scheme(
        lang, tags, {edit: edits[edit] + borrowed.get(edit, 0) for edit in [*edits, *borrowed]}, *temperatures
    )


def _prepare(base: Tagger, source: str, lang: str, examples: Sequence[Example]) -> tuple[TaggerNetwork, Scheme]:
    """The base with inventories for the project's letters and labels, standing in the source's place."""
    scheme, old = _scheme(lang, examples, base.schemes[source]), base.network.vocabulary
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

    def loss(rng: random.Random) -> torch.Tensor:
        # Even lengths waste no time on padding.
        drawn = [example.window(_WINDOW, rng) for example in rng.choices(examples, cum_weights=cumulative, k=count)]
        return batch_loss(network, [Portion([nonce.disguise(e, settings.nonce, rng) for e in drawn], 0, candidates)])

    known = source == lang  # then most of what it needs is there already, and must not be lost
    rate, steps = settings.rate * (0.25 if known else max(growth, 1)), max(round(settings.steps * growth), 50)
    train(
        network,
        loss,
        Schedule(steps, rate, "adam", 0, 0.1, seed + bool(trial), settings.embedding_rate),
        stage,
        progress,
    )
    if trial:
        blend(network, trial.network.with_vocabulary(network.vocabulary), 0.35)
        scheme.temperature, scheme.lemma_temperature = (
            trial.schemes[lang].temperature,
            trial.schemes[lang].lemma_temperature,
        )
    blend(network, start, 0.3 if known else settings.anchor / max(growth, 1) ** 2)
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
