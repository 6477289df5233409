"""Training one inflector's network on several languages' forms."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

import torch

from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.inflection.actions import COPY, derive
from morphdemo.inflection.attention import AttentionNetwork
from morphdemo.inflection.augmentation import respell
from morphdemo.inflection.encoding import Request, nearest_hints
from morphdemo.inflection.network import Answered, InflectorNetwork, Sizes
from morphdemo.inflection.training import Example, Lexicon, batch_loss, build_vocabulary, decomposed, make_batch
from morphdemo.inflection.transducer import Transducer
from morphdemo.learning import pretrainer
from morphdemo.learning.devices import mixed_precision, prepared_ahead, training_device
from morphdemo.learning.trainer import Progress, Schedule, silent, train

ARCHITECTURES: dict[str, type[InflectorNetwork]] = {"transducer": Transducer, "gru": AttentionNetwork}
_COPIES = re.compile(f"{COPY}+")
_SIZE_EXPONENT = 0.7  # a language is drawn by this power of its size
_COMMON_WEIGHT = 0.3  # among the plain draws: common words are more irregular than a new lemma is likely to be
_UNMARKED = 0.3  # how often a lemma comes without its dictionary marks
_FIRST = 10  # the rank at which a lemma has half the first one's boost
_CHECKED_AT_ONCE = 512


@dataclass(frozen=True, kw_only=True)
class Recipe(pretrainer.Recipe):
    """How batches are made. What is left after the two shares is drawn plainly from all forms."""

    sizes: Sizes
    batch: int = 256
    common_share: float = 0.3  # forms of the commonest lemmas, the more often the more they are in doubt
    first_lemmas: float = 0  # how much more often the very commonest lemmas' doubtful forms are drawn
    correction_share: float = 0.2  # forms to be made after a surprising one was typed


PRESETS = {
    "default": Recipe(
        sizes=Sizes(letter=128, hidden=320, affix_rows=32_768),
        schedule=Schedule(steps=15_000, rate=3e-3, weight_decay=0.03, warm_up=0.02, embedding_rate=2),
    ),
    "paper": Recipe(
        sizes=Sizes("gru", letter=300, hidden=100),
        schedule=Schedule(steps=20_000, rate=1.0, optimiser="adadelta"),
        batch=20,
        common_share=0,
        correction_share=0,
    ),
}


class Language(Lexicon):
    """A source language's forms, with how surprising each is. The first `common` are of its commonest lemmas."""

    def __init__(self, lang: str, entries: Sequence[Entry], common: Sequence[Entry] = (), marks: str = "") -> None:
        super().__init__(lang, [*common, *entries])
        self.common = len(decomposed(common))
        self.unmark = str.maketrans("", "", marks)
        contexts = [(cell, lemma[-2:]) for lemma, _, cell in self.entries]
        changes = [_COPIES.sub(COPY, derive(lemma, form)) for lemma, form, _ in self.entries]
        pairs = list(zip(contexts, changes, strict=True))
        context_counts = Counter(contexts)
        pair_counts = Counter(pairs)
        # The share of like-ending lemmas that do something else in this cell.
        self.surprises = [1 - pair_counts[pair] / context_counts[pair[0]] for pair in pairs]

    def ranks(self) -> list[int]:
        """For each common form, its lemma's place among those of its part of speech, from 0."""
        places: dict[str, dict[str, int]] = defaultdict(dict)
        tables = [(places[part_of_speech(cell)], lemma) for lemma, _, cell in self.entries[: self.common]]
        return [lemmas.setdefault(lemma, len(lemmas)) for lemmas, lemma in tables]

    def _as_typed(self, example: Example, rng: random.Random) -> Example:
        request, form = example
        if self.unmark and rng.random() < _UNMARKED:
            return request._replace(lemma=request.lemma.translate(self.unmark) or request.lemma), form
        return example

    def _unrecognisable(self, example: Example, rng: random.Random) -> Example:
        return respell(example, rng.choice(self.entries).lemma, rng)

    def plain(self, entry: Entry, rng: random.Random) -> Example:
        example = self._as_typed(self.pose(entry, rng, hinted=0.45), rng)
        return self._unrecognisable(example, rng) if example[0].hints and rng.random() < 0.75 else example

    def by_heart(self, entry: Entry, rng: random.Random) -> Example:
        return self._as_typed(self.pose(entry, rng, hinted=0.15), rng)

    def after_correction(self, typed: Entry, rng: random.Random) -> Example:
        """Any other cell of a lemma that the network cannot know, so it learns which cells follow and which stay."""
        table = self.by_lemma[typed.lemma]
        pos = part_of_speech(typed.cell)
        wanted = next((entry for entry in rng.choices(table, k=4) if part_of_speech(entry.cell) == pos), typed)
        known = [typed, *rng.choices(table, k=rng.choice((0, 0, 0, 1, 2)))]
        request = Request(self.lang, typed.lemma, wanted.cell, nearest_hints(wanted.cell, dict.fromkeys(known)))
        return self._unrecognisable((request, wanted.form), rng) if request.hints else (request, wanted.form)


class _Urn:
    """Forms of several languages, to draw by their weights."""

    def __init__(self, forms: Sequence[tuple[Language, Entry]], weights: Iterable[float]) -> None:
        self.forms = forms
        self.cumulative = list(accumulate(weights))

    def draw(self, count: int, rng: random.Random) -> list[tuple[Language, Entry]]:
        return rng.choices(self.forms, cum_weights=self.cumulative, k=count) if self.forms else []


@torch.no_grad()
def _doubts(network: InflectorNetwork, forms: Sequence[tuple[Language, Entry]]) -> list[float]:
    """The probability that the network leaves to other forms, from the lemma alone."""

    def prepare(start: int) -> Answered:
        part = forms[start : start + _CHECKED_AT_ONCE]
        return make_batch(network, [(Request(language.lang, e.lemma, e.cell), e.form) for language, e in part])

    network.to(training_device()).eval()
    batches = prepared_ahead(prepare, range(0, len(forms), _CHECKED_AT_ONCE))
    with mixed_precision():
        return [doubt for batch in batches for doubt in (1 - network.score(batch).exp()).tolist()]


def pretrain_network(
    languages: Sequence[Language],
    recipe: Recipe,
    base: InflectorNetwork | None = None,
    progress: Progress = silent,
    state: Path | None = None,
) -> InflectorNetwork:
    """`state` is a folder from which an interrupted run goes on."""
    vocabulary = build_vocabulary(
        {language.lang: language.entries for language in languages},
        {language.lang: {entry.cell for entry in language.entries} for language in languages},
    )
    torch.manual_seed(recipe.schedule.seed)
    sizes = recipe.sizes
    network = base.with_vocabulary(vocabulary) if base else ARCHITECTURES[sizes.architecture](sizes, vocabulary)
    forms = [(language, entry) for language in languages for entry in language.entries]
    plain_weights: list[float] = []
    correction_weights: list[float] = []
    for language in languages:
        weights = [_COMMON_WEIGHT] * language.common + [1.0] * (len(language.entries) - language.common)
        balance = sum(weights) ** (_SIZE_EXPONENT - 1)
        plain_weights += [balance * weight for weight in weights]
        correction_weights += [balance * (0.03 + surprise**2) for surprise in language.surprises]
    plain = _Urn(forms, plain_weights)
    corrections = _Urn(forms, correction_weights)
    common = [(language, entry) for language in languages for entry in language.entries[: language.common]]
    surprises = [surprise for language in languages for surprise in language.surprises[: language.common]]
    boosts = [1 + recipe.first_lemmas / (1 + rank / _FIRST) for language in languages for rank in language.ranks()]

    def draw(doubtful: _Urn, rng: random.Random) -> Answered:
        to_memorise = doubtful.draw(round(recipe.common_share * recipe.batch), rng)
        typed = corrections.draw(round(recipe.correction_share * recipe.batch), rng)
        others = plain.draw(recipe.batch - len(to_memorise) - len(typed), rng)
        examples = [language.by_heart(entry, rng) for language, entry in to_memorise]
        examples += [language.after_correction(entry, rng) for language, entry in typed]
        examples += [language.plain(entry, rng) for language, entry in others]
        return make_batch(network, examples)

    for number in range(recipe.rounds):
        doubts = _doubts(network, common) if base or number else [0.0] * len(common)
        emphasis = (
            0.01 + 0.1 * surprise + boost * doubt
            for surprise, boost, doubt in zip(surprises, boosts, doubts, strict=True)
        )
        stage = recipe.stage("inflector", number)
        state_file = state and state / f"inflector-{number + 1}.safetensors"
        draw_batch = partial(draw, _Urn(common, emphasis))
        train(network, draw_batch, partial(batch_loss, network), recipe.round(number), stage, progress, state_file)
    return network
