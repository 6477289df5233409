"""Adapting a pretrained inflector to a new language."""

import random
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from morphdemo.formats.cells import Entry
from morphdemo.inflection.actions import MOVES
from morphdemo.inflection.augmentation import NonceStems
from morphdemo.inflection.encoding import Request, Vocabulary, symbols_of
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.layout import with_gaps_filled
from morphdemo.inflection.network import InflectorNetwork
from morphdemo.inflection.shapes import Evidence, ShapeModel, learn_shapes
from morphdemo.inflection.training import Lexicon, alphabet, batch_loss, build_vocabulary, decomposed
from morphdemo.learning.trainer import Progress, Schedule, silent, train

_PROBE_FORMS = 60


@dataclass(frozen=True)
class Settings:
    steps: int = 200
    batch: int = 48
    rate: float = 1e-3
    optimiser: str = "adam"
    embedding_rate: float = 10
    dropout: float = 0.2
    nonce: float = 0.6
    keep: int = 3
    hinted: float = 0.6
    weight_decay: float = 0.0


@torch.inference_mode()
def source_fits(inflector: Inflector, entries: Sequence[Entry], langs: Sequence[str]) -> dict[str, float]:
    """How well each source language explains the forms unadapted. Near misses count, and wild ones cost little."""
    probe = decomposed(entries)
    probe = random.Random(0).sample(probe, min(len(probe), _PROBE_FORMS))
    requests = [Request(lang, entry.lemma, entry.cell) for lang in langs for entry in probe]
    fits = inflector.network.log_likelihoods(requests, [entry.form for entry in probe] * len(langs))
    return dict(zip(langs, (fits / 6).exp().view(len(langs), -1).mean(1).tolist(), strict=True))


def prepare(base: Inflector, source: str, lang: str, entries: Sequence[Entry], shapes: ShapeModel) -> Inflector:
    """The base with inventories for the project's letters and features, standing in the source's place."""
    forms, old = decomposed(entries), base.network.vocabulary
    own = build_vocabulary({lang: forms}, {lang: {entry.cell for entry in entries}})
    # Features that the project has not met yet keep what the source knows of them.
    inherited = [lang + s.removeprefix(source) if " " in s else s for s in old.symbols if " " not in s or s.startswith(f"{source} ")]
    letters = set(alphabet(forms))
    if letters & set(base.orthographies[source].alphabet) and not forms or not forms:
        letters = set(base.orthographies[source].alphabet)
    letters |= set("".join(entry.lemma for entry in forms))
    vocabulary = Vocabulary(
        letters=sorted({*old.letters, *own.letters}),
        actions=[*MOVES, *sorted(letters)],
        symbols=sorted({*inherited, *own.symbols, *symbols_of(lang, "V")}),
    )
    in_lemmas = set("".join(entry.lemma for entry in forms))
    marks = "".join(sorted(c for c in letters - in_lemmas if unicodedata.combining(c)))
    orthography = Orthography("".join(sorted(letters)), marks, (0.5, -1.0))
    return Inflector(base.network.with_vocabulary(vocabulary, {lang: source}), {lang: orthography}, shapes, list(entries))


def project_shapes(lang: str, entries: Sequence[Entry], defined: Sequence[str] = ()) -> ShapeModel:
    cells = [entry.cell for entry in entries]
    return learn_shapes({lang: Evidence(entries, [], {*cells, *defined} if defined else with_gaps_filled(cells))})


def train_on(
    network: InflectorNetwork, lang: str, entries: Sequence[Entry], settings: Settings, seed: int, stage: str, progress: Progress = silent
) -> None:
    lexicon = Lexicon(lang, entries)
    nonce = NonceStems(lexicon.entries)
    network.dropout = settings.dropout

    def loss(rng: random.Random) -> torch.Tensor:
        drawn = [lexicon.draw(rng, settings.hinted) for _ in range(settings.batch)]
        return batch_loss(network, [nonce.disguise(e, settings.keep, rng) if rng.random() < settings.nonce else e for e in drawn])

    schedule = Schedule(settings.steps, settings.rate, settings.optimiser, settings.weight_decay, 0.1, seed, settings.embedding_rate)
    train(network, loss, schedule, stage, progress)
