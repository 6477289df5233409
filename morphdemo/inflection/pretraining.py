"""Training one inflector on several languages' forms."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import torch

from morphdemo.core.cells import Entry
from morphdemo.inflection.attention import AttentionNetwork
from morphdemo.inflection.augmentation import respell
from morphdemo.inflection.encoding import Request
from morphdemo.inflection.network import InflectorNetwork, Sizes
from morphdemo.inflection.training import Example, Lexicon, batch_loss, build_vocabulary
from morphdemo.inflection.transducer import Transducer
from morphdemo.learning.layers import fast_dtype
from morphdemo.learning.trainer import Progress, Schedule, silent, train

ARCHITECTURES: dict[str, type[InflectorNetwork]] = {"transducer": Transducer, "gru": AttentionNetwork}


@dataclass(frozen=True)
class Recipe:
    sizes: Sizes
    schedule: Schedule
    batch: int = 256


PRESETS = {
    "default": Recipe(Sizes(), Schedule(15_000, 3e-3, weight_decay=0.03, warm_up=0.02, embedding_rate=2)),
    "paper": Recipe(Sizes("gru", letter=300, hidden=100), Schedule(20_000, 1.0, "adadelta"), batch=20),
}


@torch.no_grad()
def _emphasis(network: InflectorNetwork, lexicon: Lexicon) -> list[float]:
    """More for irregular forms: those that the network gets wrong, or would in a lemma that it had not memorised."""
    doubts: list[float] = []
    rng, fast = random.Random(0), torch.autocast("cpu", torch.bfloat16, enabled=fast_dtype() == torch.bfloat16)
    for start in range(0, len(lexicon.entries), 512):
        real = [(Request(lexicon.lang, e.lemma, e.cell), e.form) for e in lexicon.entries[start : start + 512]]
        requests, forms = zip(*real, *(respell(e, rng.choice(lexicon.entries).lemma, rng) for e in real), strict=True)
        with fast:
            doubts += (1 - network.eval().log_likelihoods(requests, forms).exp()).view(2, -1).mean(0).tolist()
    return [1 + 30 * doubt for doubt in doubts]


def pretrain_network(
    entries: Mapping[str, Sequence[Entry]],
    marks: Mapping[str, str],
    recipe: Recipe,
    base: InflectorNetwork | None = None,
    progress: Progress = silent,
    state_file: Path | None = None,
) -> InflectorNetwork:
    """`marks` gives each language's dictionary marks, which a typed lemma may lack."""
    lexicons = [Lexicon(lang, some) for lang, some in entries.items()]
    vocabulary = build_vocabulary(
        {lexicon.lang: lexicon.entries for lexicon in lexicons},
        {lang: {entry.cell for entry in some} for lang, some in entries.items()},
    )
    torch.manual_seed(recipe.schedule.seed)
    sizes = recipe.sizes
    network = base.with_vocabulary(vocabulary) if base else ARCHITECTURES[sizes.architecture](sizes, vocabulary)
    unmarked = {lang: str.maketrans("", "", some) for lang, some in marks.items() if some}
    pool = [(lexicon, entry) for lexicon in lexicons for entry in lexicon.entries]
    # With a trained base, time goes to the irregular forms.
    emphasis = [value for lexicon in lexicons for value in _emphasis(network, lexicon)] if base else [1.0] * len(pool)
    cumulative = list(
        accumulate(value * len(lexicon.entries) ** -0.3 for value, (lexicon, _) in zip(emphasis, pool, strict=True))
    )

    def example(lexicon: Lexicon, entry: Entry, rng: random.Random) -> Example:
        request, form = lexicon.pose(entry, rng, hinted=0.6)
        if lexicon.lang in unmarked and rng.random() < 0.3:
            request = request._replace(lemma=request.lemma.translate(unmarked[lexicon.lang]) or request.lemma)
        if request.hints and rng.random() < 0.75:
            return respell((request, form), rng.choice(lexicon.entries).lemma, rng)
        return request, form

    def loss(rng: random.Random) -> torch.Tensor:
        drawn = rng.choices(range(len(pool)), cum_weights=cumulative, k=recipe.batch)
        examples = [example(*pool[i], rng) for i in drawn]
        # Weighted back down, or it would come to expect irregularity of every new lemma; less so where hints tell.
        weights = [emphasis[i] ** (-0.4 if e[0].hints else -0.7) for i, e in zip(drawn, examples, strict=True)]
        return batch_loss(network, examples, weights)

    train(network, loss, recipe.schedule, "Pretraining the inflector", progress, state_file)
    return network
