"""Training one tagger on several languages' treebanks."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import fold
from morphdemo.learning.trainer import Progress, Schedule, silent, train
from morphdemo.tagging.augmentation import TableWords, shift_sounds
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.lemma_edits import BASIC_EDITS
from morphdemo.tagging.network import Sizes, TaggerNetwork
from morphdemo.tagging.training import Example, Portion, batch_loss, count_edits, count_tags, draw, to_example
from morphdemo.tagging.vocabulary import Scheme, build_vocabulary


@dataclass(frozen=True)
class Recipe:
    sizes: Sizes
    schedule: Schedule
    portions: int = 8  # treebanks in a batch
    portion_words: int = 300
    imagined: float = 0.15  # the share of portions that get sound changes


PRESETS = {
    "default": Recipe(Sizes(), Schedule(8_500, 3.5e-3, weight_decay=0.05, warm_up=0.02, embedding_rate=2)),
    "paper": Recipe(
        Sizes(letter=128, letter_layers=2, word=512, affix_rows=0, dropout=0.2),
        Schedule(12_000, 1e-3, "rmsprop"),
        portions=16,
        portion_words=1,  # one sentence each, for the paper's batch of 16
        imagined=0,
    ),
}


@dataclass
class _Treebank:
    name: str
    examples: list[Example]
    scheme: Scheme
    weight: float
    tables: TableWords | None


def _treebanks(lang: str, sentences: Sequence[Sentence], entries: Sequence[Entry]) -> list[_Treebank]:
    """A language's treebanks. The first is named after the language: its conventions are the ones put out."""
    grouped = defaultdict(list)
    for sentence in sentences:
        grouped[sentence.comment("treebank") or lang].append(sentence)
    examples = {name: list(map(to_example, some)) for name, some in grouped.items()}
    pooled = [example for some in examples.values() for example in some]
    pooled_tags, words = count_tags(pooled), sum(len(example.forms) for example in pooled)
    edits = {edit: round(n, 1) for edit, n in count_edits(pooled).items() if n > 1.7 or edit in BASIC_EDITS}
    found: list[_Treebank] = []
    for name, own in examples.items():
        tags = {tag: float(count) for tag, count in count_tags(own).items()}
        tables = TableWords(grouped[name], own, entries) if entries and not found else None
        if not found:  # a small first treebank lacks tags that the language has
            others = [tag for tag, count in pooled_tags.items() if count > 1]
            tags = dict.fromkeys(others, 0.1) | dict.fromkeys(tables.tags if tables else [], 1.0) | tags
        share = sum(len(example.forms) for example in own) / words
        weight = words**0.6 * (0.7 * share + 0.3 * (not found))
        if tags:
            found.append(_Treebank(name if found else lang, own, Scheme(lang, tags, edits), weight, tables))
    return found


def pretrain_network(
    sentences: Mapping[str, Sequence[Sentence]],
    tables: Mapping[str, Sequence[Entry]],
    recipe: Recipe,
    base: TaggerNetwork | None = None,
    progress: Progress = silent,
    state_file: Path | None = None,
) -> tuple[TaggerNetwork, dict[str, Scheme]]:
    treebanks = [one for lang, some in sentences.items() for one in _treebanks(lang, some, tables.get(lang, []))]
    if recipe.sizes.architecture == "universal":  # one softmax over every language's tags
        everything = count_tags(example for treebank in treebanks for example in treebank.examples)
        for treebank in treebanks:
            treebank.scheme.tags = {tag: float(count) for tag, count in everything.items()}
    letters = Counter(fold("".join(form for t in treebanks for example in t.examples for form in example.forms)))
    schemes = {treebank.name: treebank.scheme for treebank in treebanks}
    vocabulary = build_vocabulary(schemes, (letter for letter, count in letters.items() if count >= 5), rare=20)
    torch.manual_seed(recipe.schedule.seed)
    network = base.with_vocabulary(vocabulary) if base else TaggerNetwork(recipe.sizes, vocabulary)
    network.dropout = recipe.sizes.dropout
    candidates = [Candidates(treebank.scheme, vocabulary) for treebank in treebanks]

    def portion(index: int, rng: random.Random) -> Portion:
        treebank = treebanks[index]
        examples = draw(treebank.examples, recipe.portion_words, rng)
        if words := treebank.tables:
            examples = [words.substitute(example, rng) for example in examples]
            if words.personal and words.predicates:
                examples += [words.address(rng) for _ in range(recipe.portion_words // 60)]
        if rng.random() < recipe.imagined:
            return Portion(shift_sounds(examples, rng), index, candidates[index])
        return Portion(examples, index, candidates[index], vocabulary.languages.index(treebank.scheme.lang))

    def loss(rng: random.Random) -> torch.Tensor:
        chosen = rng.choices(range(len(treebanks)), [treebank.weight for treebank in treebanks], k=recipe.portions)
        return batch_loss(network, [portion(index, rng) for index in chosen])

    train(network, loss, recipe.schedule, "Pretraining the tagger", progress, state_file)
    return network, {lang: schemes[lang] for lang in vocabulary.languages}
