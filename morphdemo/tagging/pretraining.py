"""Training one tagger's network on several languages' treebanks."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import torch

from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import fold
from morphdemo.core.tags import Tag
from morphdemo.learning import pretrainer
from morphdemo.learning.trainer import Progress, Schedule, silent, train
from morphdemo.tagging.augmentation import NonceWords, casual, shift_sounds, shouted
from morphdemo.tagging.batches import Batch, Portion, batch_loss, make_batch
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.everyday import Everyday, is_everyday
from morphdemo.tagging.lemma_edits import BASIC_EDITS, find_edits
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.network import Sizes, TaggerNetwork
from morphdemo.tagging.table_words import TableWord, as_example, find_table_words
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import Example, count_edits, count_tags, to_example
from morphdemo.tagging.vocabulary import Scheme, build_vocabulary

_LONGEST_STRETCH = 48  # words of a sentence at once
_EVERYDAY_WEIGHT = 2.5  # of questions and sentences with I or you, against others
_RETYPED = 0.03  # the share of sentences in capitals, and again in casual spelling
_WORDS_TO_AN_ADDRESS = 90
_SIZE_EXPONENT = 0.65  # a treebank is drawn by this power of its size
_RARE_LETTER = 5
_RARE_PART = 20


@dataclass(frozen=True, kw_only=True)
class Recipe(pretrainer.Recipe):
    """How a tagger's batches are made."""

    sizes: Sizes
    portions: int = 8  # treebanks in a batch
    portion_words: int = 300
    imagined: float = 0.2  # the share of portions that get sound changes
    nonce: float = 0.08  # the share of content words that get a made-up stem
    most_alone: float = 0.5  # the largest share of a portion that goes to tables' words standing alone
    evenness: float = 0  # from 0 to 1, at which small treebanks are drawn as often as large ones
    everyday: bool = True  # whether to learn from inflection tables and retyped sentences


PRESETS = {
    "default": Recipe(
        sizes=Sizes(affix_rows=65_536),
        schedule=Schedule(steps=8_500, rate=3.5e-3, weight_decay=0.05, warm_up=0.02, embedding_rate=2),
    ),
    "paper": Recipe(
        sizes=Sizes(letter=128, letter_layers=2, word=512, affix_rows=0, dropout=0.2),
        schedule=Schedule(steps=12_000, rate=1e-3, optimiser="rmsprop"),
        portions=16,
        portion_words=1,  # one sentence each, for the paper's batch of 16
        imagined=0,
        nonce=0,
        everyday=False,
    ),
}


class Treebank:
    """One treebank's sentences and labels, and the making of its portions."""

    def __init__(self, name: str, examples: list[Example], scheme: Scheme, weight: float) -> None:
        self.name = name
        self.examples = examples
        self.scheme = scheme
        self.weight = weight
        self.letters = Counter(fold("".join(form for example in examples for form in example.forms)))
        self.nonce = NonceWords(examples)
        self.everyday: Everyday | None = None
        self.lone_share = 0.0  # of a portion's words, those from tables that stand alone
        self._cumulative = list(accumulate(_EVERYDAY_WEIGHT if is_everyday(example) else 1 for example in examples))

    def add_tables(self, sentences: Sequence[Sentence], common: Sequence[Entry], others: Sequence[Entry]) -> None:
        tables = find_table_words(self.examples, common, others)
        if not tables.words:
            return
        self.everyday = Everyday(sentences, self.examples, tables.words)
        self.scheme.tags |= dict.fromkeys(tables.new_tags, 1.0)
        self.scheme.edits = _table_edits(tables.words) | self.scheme.edits
        self.letters.update(fold("".join(word.form for word in tables.words)))
        size = sum(1 if word.common else 0.15 for word in tables.words)
        running = sum(len(example.forms) for example in self.examples)
        self.lone_share = size / (size + running)
        self.weight *= ((size + running) / running) ** _SIZE_EXPONENT

    def _sentence(self, recipe: Recipe, rng: random.Random) -> Example:
        (example,) = rng.choices(self.examples, cum_weights=self._cumulative)
        if len(example.forms) > _LONGEST_STRETCH:
            example = example.window(_LONGEST_STRETCH, rng)
        example = self.nonce.disguise(example, recipe.nonce, rng)
        return self.everyday.substitute(example, rng) if self.everyday else example

    def draw(self, recipe: Recipe, rng: random.Random) -> list[Example]:
        lone = int(recipe.portion_words * min(self.lone_share, recipe.most_alone))
        words = lone
        examples = []
        while words < recipe.portion_words:
            examples.append(self._sentence(recipe, rng))
            words += len(examples[-1].forms)
        if self.everyday and self.everyday.can_address:
            examples += [self.everyday.address(rng) for _ in range(recipe.portion_words // _WORDS_TO_AN_ADDRESS)]
        for place, example in enumerate(examples if recipe.everyday else ()):
            if rng.random() < 2 * _RETYPED:
                examples[place] = rng.choice([shouted, casual])(example)
        return examples + [self.everyday.alone(rng) for _ in range(lone) if self.everyday]


def _table_edits(words: Sequence[TableWord]) -> dict[str, float]:
    """The edits that tables' lemmas need: all those of common words, and the others' that recur."""
    counts = Counter[str]()
    for word in words:
        for edit in find_edits(word.form, word.lemma) if word.lemma else ():
            counts[edit] += 10 if word.common else 1
    return {edit: round(count / 30, 1) for edit, count in counts.items() if count >= 10}


def find_treebanks(
    lang: str, sentences: Sequence[Sentence], common: Sequence[Entry] = (), tables: Sequence[Entry] = ()
) -> list[Treebank]:
    """A language's treebanks. The first is named after the language: its conventions are the ones put out."""
    grouped = defaultdict(list)
    for sentence in sentences:
        grouped[sentence.comment("treebank") or lang].append(sentence)
    examples = {name: list(map(to_example, its_sentences)) for name, its_sentences in grouped.items()}
    pooled = [example for its_examples in examples.values() for example in its_examples]
    words = sum(len(example.forms) for example in pooled)
    edits = {edit: round(n, 1) for edit, n in count_edits(pooled).items() if n > 1.7 or edit in BASIC_EDITS}
    treebanks: list[Treebank] = []
    for name, its_examples in examples.items():
        tags = {tag: float(count) for tag, count in count_tags(its_examples).items()}
        first = not treebanks
        if first:  # a small first treebank lacks tags that the language has
            tags = {tag: 0.1 for tag, count in count_tags(pooled).items() if count > 1} | tags
        if not tags:
            continue
        share = sum(len(example.forms) for example in its_examples) / words
        weight = words**_SIZE_EXPONENT * (0.7 * share + 0.3 * first)
        treebanks.append(Treebank(lang if first else name, its_examples, Scheme(lang, tags, edits), weight))
        if first and (common or tables):
            treebanks[0].add_tables(grouped[name], common, tables)
    return treebanks


def _lemma_doubts(tagger: Tagger, lang: str, words: Sequence[TableWord]) -> dict[TableWord, float]:
    """The probability that a tagger leaves to wrong lemmas, for each word alone with its part of speech given."""
    tagger.memory = WordMemory().taught(lang, [as_example(words)], words=False)
    analyses = tagger.analyse([[word.form] for word in words], lang, [Tag(word.upos) for word in words])
    lemmas = defaultdict(set)
    for word in words:
        lemmas[word.form].add(word.lemma)
    return {
        word: 1 - analysis.lemma_confidence * (analysis.lemma in lemmas[word.form])
        for word, (analysis,) in zip(words, analyses, strict=True)
    }


def pretrain_network(
    treebanks: Sequence[Treebank],
    recipe: Recipe,
    base: TaggerNetwork | None = None,
    progress: Progress = silent,
    state: Path | None = None,
) -> Tagger:
    """`state` is a folder from which an interrupted run goes on."""
    if recipe.sizes.architecture == "universal":  # one softmax over every language's tags
        everything = Counter(tag for treebank in treebanks for tag in treebank.scheme.tags)
        everything.update(count_tags(example for treebank in treebanks for example in treebank.examples))
        for treebank in treebanks:
            treebank.scheme.tags = {tag: float(count) for tag, count in everything.items()}
    letters = sum((treebank.letters for treebank in treebanks), Counter[str]())
    schemes = {treebank.name: treebank.scheme for treebank in treebanks}
    alphabet = [letter for letter, count in letters.items() if count >= _RARE_LETTER]
    vocabulary = build_vocabulary(schemes, alphabet, rare=_RARE_PART)
    torch.manual_seed(recipe.schedule.seed)
    network = base.with_vocabulary(vocabulary) if base else TaggerNetwork(recipe.sizes, vocabulary)
    network.dropout = recipe.sizes.dropout
    candidates = [Candidates(treebank.scheme, vocabulary) for treebank in treebanks]
    weights = [treebank.weight ** (1 - recipe.evenness) for treebank in treebanks]

    def portion(index: int, rng: random.Random) -> Portion:
        examples = treebanks[index].draw(recipe, rng)
        if rng.random() < recipe.imagined:
            return Portion(shift_sounds(examples, rng), index)
        return Portion(examples, index, vocabulary.languages.index(treebanks[index].scheme.lang))

    def draw(rng: random.Random) -> Batch:
        chosen = rng.choices(range(len(treebanks)), weights, k=recipe.portions)
        return make_batch(network, [portion(index, rng) for index in chosen], candidates)

    def loss(batch: Batch) -> torch.Tensor:
        return batch_loss(network, batch, candidates)

    for number in range(recipe.rounds):
        so_far = Tagger(network, schemes)
        for treebank in treebanks if recipe.rounds > 1 and (base or number) else ():
            if treebank.everyday and (common := treebank.everyday.common):
                treebank.everyday.dwell_on(_lemma_doubts(so_far, treebank.name, common))
        state_file = state and state / f"tagger-{number + 1}.safetensors"
        train(network, draw, loss, recipe.round(number), recipe.stage("tagger", number), progress, state_file)
    return Tagger(network, {lang: schemes[lang] for lang in vocabulary.languages})
