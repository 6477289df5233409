"""Adapting a pretrained inflector to a new language."""

import copy
import random
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from morphdemo.formats.cells import Entry
from morphdemo.inflection.actions import MOVES
from morphdemo.inflection.augmentation import NonceStems
from morphdemo.inflection.encoding import Request, Vocabulary
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.layout import with_gaps_filled
from morphdemo.inflection.network import InflectorNetwork
from morphdemo.inflection.shapes import Evidence, ShapeModel, learn_shapes
from morphdemo.inflection.training import Lexicon, alphabet, batch_loss, build_vocabulary, decomposed
from morphdemo.learning.layers import blend
from morphdemo.learning.trainer import Progress, Schedule, silent, train

_PROBE_FORMS = 60
_USUAL_CALIBRATION = (0.42, -2.0)


@dataclass(frozen=True)
class Settings:
    steps: int  # for 100 forms; more forms get more
    batch: int = 48
    rate: float = 1e-3
    embedding_rate: float = 10
    dropout: float = 0.2
    nonce: float = 0.4
    keep: int = 4
    hinted: float = 0.6
    anchor: float = 0.12  # how far the weights are drawn back to the base's


TRIAL, FINAL, QUICK = Settings(160), Settings(200), Settings(80)


@torch.inference_mode()
def source_fits(inflector: Inflector, entries: Sequence[Entry], langs: Sequence[str]) -> dict[str, float]:
    """How well each source language explains the forms unadapted. Near misses count, and wild ones cost little."""
    probe = decomposed(entries)
    probe = random.Random(0).sample(probe, min(len(probe), _PROBE_FORMS))
    requests = [Request(lang, entry.lemma, entry.cell) for lang in langs for entry in probe]
    fits = inflector.network.log_likelihoods(requests, [entry.form for entry in probe] * len(langs))
    return dict(zip(langs, (fits / 6).exp().view(len(langs), -1).mean(1).tolist(), strict=True))


def _prepare(base: Inflector, source: str, lang: str, entries: Sequence[Entry]) -> tuple[InflectorNetwork, Orthography]:
    """The base with inventories for the project's letters and features, standing in the source's place."""
    forms, old = decomposed(entries), base.network.vocabulary
    own = build_vocabulary({lang: forms}, {lang: {entry.cell for entry in entries}})
    # Features that the project has not met yet keep what the source knows of them.
    inherited = [
        lang + s.removeprefix(source) if " " in s else s
        for s in old.symbols
        if " " not in s or s.startswith(f"{source} ")
    ]
    in_lemmas = set("".join(entry.lemma for entry in forms))
    letters = in_lemmas | set(alphabet(forms))
    marks = "".join(sorted(letter for letter in letters - in_lemmas if unicodedata.combining(letter)))
    orthography = Orthography("".join(sorted(letters)), marks, _USUAL_CALIBRATION, scarce=True)
    if source == lang:
        orthography = replace(
            base.orthographies[lang], alphabet="".join(sorted({*letters, *base.orthographies[lang].alphabet}))
        )
    vocabulary = Vocabulary(
        letters=sorted({*old.letters, *own.letters}),
        actions=[*MOVES, *orthography.alphabet],
        symbols=sorted({*inherited, *own.symbols}),
    )
    return base.network.with_vocabulary(vocabulary, {lang: source}), orthography


def _shapes(base: Inflector, lang: str, entries: Sequence[Entry]) -> ShapeModel:
    cells = [entry.cell for entry in entries]
    if lang not in base.orthographies:
        return learn_shapes({lang: Evidence(entries, [], with_gaps_filled(cells))})
    return base.shapes.extended(lang, cells)


def adapt(
    base: Inflector,
    source: str,
    lang: str,
    entries: Sequence[Entry],
    settings: Settings,
    seed: int = 0,
    stage: str = "Training the inflector",
    progress: Progress = silent,
    trial: Inflector | None = None,
) -> Inflector:
    network, orthography = _prepare(base, source, lang, entries)
    lexicon = Lexicon(lang, entries)
    nonce = NonceStems(lexicon.entries)
    network.dropout = settings.dropout
    start = copy.deepcopy(network)

    def loss(rng: random.Random) -> torch.Tensor:
        drawn = [lexicon.pose(entry, rng, settings.hinted) for entry in rng.choices(lexicon.entries, k=settings.batch)]
        return batch_loss(
            network, [nonce.disguise(e, settings.keep, rng) if rng.random() < settings.nonce else e for e in drawn]
        )

    steps = round(settings.steps * min(max(len(lexicon.entries) / 100, 0.1) ** 0.5, 8))
    schedule = Schedule(
        steps,
        settings.rate * (0.25 if source == lang else 1),
        "adam",
        0,
        0.1,
        seed + bool(trial),
        settings.embedding_rate,
    )
    train(network, loss, schedule, stage, progress)
    blend(network, start, 0.3 if source == lang else settings.anchor)
    if trial:
        blend(network, trial.network.with_vocabulary(network.vocabulary), 0.35)
        orthography.calibration = trial.orthographies[lang].calibration
    return Inflector(network, {lang: orthography}, _shapes(base, lang, entries), list(entries))
