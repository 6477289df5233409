"""Adapting a pretrained tagger to a new language."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import torch

from morphdemo.formats.spelling import fold
from morphdemo.formats.tags import Tag, format_feats
from morphdemo.learning.trainer import Progress, Schedule, silent, train
from morphdemo.tagging.augmentation import NonceWords
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.network import TaggerNetwork
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import Example, Portion, batch_loss, count_edits, count_tags, draw
from morphdemo.tagging.vocabulary import Scheme, build_vocabulary, parts_of

_PROBE_WORDS = 500
_WINDOW = 16
_MOST_TAGS = 600  # beyond the project's own


@dataclass(frozen=True)
class Settings:
    steps: int = 200
    words: int = 200
    rate: float = 1.5e-3
    optimiser: str = "adam"
    embedding_rate: float = 4
    dropout: float = 0.3
    affix_dropout: float = 0.4
    word_dropout: float = 0.1
    nonce: float = 0.3
    unseen: float = 0.1
    weight_decay: float = 0.0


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


def _scheme(lang: str, examples: Sequence[Example], source: Scheme, unseen: float) -> Scheme:
    """The project's own tags, and tags it has not met yet that use only its features."""
    own = count_tags(examples)
    whole = bool(own)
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
                guessed[Tag(tag.upos, format_feats({**features, name: value}))] += count**0.5 * times / seen.total() / len(features)
    names, sizes = {name for _, name in values}, Counter(tag.upos for tag in own.elements())
    shapes = {(tag.upos, *tag.features) for tag in own}
    total = sum(source.tags.values())
    for tag, frequency in source.tags.items():
        # A feature is missing from the scheme once a part of speech has often been seen without it.
        kept = {
            name: value
            for name, value in tag.features.items()
            if not whole or (tag.upos, name) in values or name in names and sizes[tag.upos] < 10
        }
        familiar = (tag.upos, *kept) in shapes or sizes[tag.upos] < 30
        guessed[Tag(tag.upos, format_feats(kept))] += (500 if familiar else 50) * frequency / total
    likeliest = sorted(guessed, key=lambda tag: -guessed[tag])[:_MOST_TAGS]
    tags = {tag: own[tag] + unseen * min(guessed.get(tag, 0), 3) for tag in [*own, *likeliest]}
    tags |= {tag: 1.0 for e in examples for i in e.partial if (tag := e.tags[i]) and tag.upos not in {t.upos for t in tags}}
    edits, source_total = count_edits(examples), sum(source.edits.values())
    letters = set(fold("".join(form for example in examples for form in example.forms)))
    borrowed = {edit: 0.1 + 300 * n / source_total for edit, n in source.edits.items() if letters.issuperset(edit[1:])}
    return Scheme(lang, tags, {edit: edits[edit] + borrowed.get(edit, 0) for edit in [*edits, *borrowed]}, 1.4, 1.5)


def prepare(base: Tagger, source: str, lang: str, examples: Sequence[Example], unseen: float = 0.1) -> Tagger:
    """The base with inventories for the project's letters and labels, standing in the source's place."""
    scheme = _scheme(lang, examples, base.schemes[source], unseen)
    old = base.network.vocabulary
    letters = {*old.letters, *fold("".join(form for example in examples for form in example.forms))}
    vocabulary = build_vocabulary({lang: scheme}, letters, rare=1)
    vocabulary = replace(vocabulary, parts=sorted({*old.parts, *vocabulary.parts}))
    return Tagger(base.network.with_vocabulary(vocabulary, {lang: source}), {lang: scheme})


def adapt(
    base: Tagger,
    source: str,
    lang: str,
    examples: Sequence[Example],
    settings: Settings,
    seed: int = 0,
    stage: str = "Training the tagger",
    progress: Progress = silent,
) -> Tagger:
    tagger = prepare(base, source, lang, examples, settings.unseen)
    network = tagger.network
    network.dropout, network.affix_dropout = settings.dropout, settings.affix_dropout
    network.word_dropout = settings.word_dropout
    candidates, nonce = Candidates(tagger.schemes[lang], network.vocabulary), NonceWords(examples)

    weights = [max(len(example.forms), _WINDOW) for example in examples]
    mean = sum(w * min(len(e.forms), _WINDOW) for w, e in zip(weights, examples, strict=True)) / sum(weights)
    count = 4 * math.ceil(settings.words / mean / 4)

    def loss(rng: random.Random) -> torch.Tensor:
        # Even lengths waste no time on padding.
        drawn = [example.window(_WINDOW, rng) for example in rng.choices(examples, weights, k=count)]
        drawn = [nonce.disguise(example, settings.nonce, rng) for example in drawn]
        return batch_loss(network, [Portion(drawn, 0, candidates)])

    schedule = Schedule(settings.steps, settings.rate, settings.optimiser, settings.weight_decay, 0.1, seed, settings.embedding_rate)
    train(network, loss, schedule, stage, progress)
    return Tagger(network, tagger.schemes, memory=WordMemory.of(examples))
