"""Labelled sentences, and the loss on a batch of them."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import compose
from morphdemo.core.tags import BLANK, Tag
from morphdemo.learning.spellings import spell
from morphdemo.tagging.encoding import LONGEST_WORD, Candidates, readable
from morphdemo.tagging.lemma_edits import BASIC_EDITS, find_edits
from morphdemo.tagging.network import TaggerNetwork, Words

IGNORED = -100  # cross_entropy's default


@dataclass
class Example:
    """A sentence to learn from. None marks a missing label."""

    forms: list[str]
    tags: list[Tag | None]
    lemmas: list[str | None]
    partial: set[int] = field(default_factory=set)  # words whose tag may have further features

    def window(self, words: int, rng: random.Random) -> "Example":
        """Some stretch of a long sentence. Its ends are drawn as often as its middle."""
        start = max(0, min(rng.randint(-words // 2, len(self.forms) - words // 2), len(self.forms) - words))
        part = slice(start, start + words)
        return Example(self.forms[part], self.tags[part], self.lemmas[part], {i - start for i in self.partial})


def to_example(sentence: Sentence) -> Example:
    words = sentence.words
    return Example(
        [readable(word.form) for word in words],
        [word.tag for word in words],
        [
            compose(word.lemma)
            if word.lemma != BLANK
            and len(word.form + word.lemma) <= 1.5 * LONGEST_WORD
            and len(word.form) <= LONGEST_WORD
            else None
            for word in words
        ],
    )


def to_examples(sentences: Sequence[Sentence]) -> list[Example]:
    """Where a sentence has only parts of speech and the others have features, its features count as not given."""
    examples, bare = list(map(to_example, sentences)), [sentence.lacks_features for sentence in sentences]
    tags = count_tags(example for example, lacking in zip(examples, bare, strict=True) if not lacking)
    featured = Counter[str]()
    for tag, count in tags.items():
        featured[tag.upos] += count if tag.feats != BLANK else -9 * count  # positive where nine in ten have some
    for example in compress(examples, bare):
        if any(tag and featured[tag.upos] > 0 for tag in example.tags):
            example.partial = set(range(len(example.tags)))
    return examples


def count_tags(examples: Iterable[Example]) -> Counter[Tag]:
    return Counter(tag for e in examples for i, tag in enumerate(e.tags) if tag and i not in e.partial)


def count_edits(examples: Iterable[Example]) -> dict[str, float]:
    """A word counts by the root of its frequency: errors are mostly on rare words, but `est` must reach `être`."""
    counts: dict[str, float] = defaultdict(float, dict.fromkeys(BASIC_EDITS, 1.0))
    for (form, lemma), count in Counter(pair for e in examples for pair in zip(e.forms, e.lemmas, strict=True)).items():
        for edit in find_edits(form, lemma) if lemma else ():
            counts[edit] += count**0.5
    return counts


def draw(examples: Sequence[Example], words: int, rng: random.Random) -> list[Example]:
    drawn = []
    while words > 0:
        drawn.append(rng.choice(examples))
        words -= len(drawn[-1].forms)
    return drawn


@dataclass
class Portion:
    """The sentences that one treebank gives to a batch."""

    examples: list[Example]
    treebank: int
    candidates: Candidates
    language: int | None = None  # None where the words should not teach language identification


def batch_loss(network: TaggerNetwork, portions: Sequence[Portion]) -> Tensor:
    # The universal architecture spells a word differently for each language; the others share its vector.
    universal = network.sizes.architecture == "universal"
    ids: dict[tuple[str, int], int] = {}
    types = [
        [ids.setdefault((form, p.treebank * universal), len(ids)) for e in p.examples for form in e.forms]
        for p in portions
    ]
    words = network.read_words(
        spell([form for form, _ in ids], network.vocabulary.letter_ids), np.array([t for _, t in ids])
    )
    device = words.vectors.device
    vectors = words.vectors.index_select(0, torch.tensor([i for some in types for i in some], device=device))
    lengths = np.array([len(e.forms) for p in portions for e in p.examples])
    treebanks = np.array([p.treebank for p in portions for _ in p.examples])
    states = network.read_sentences(vectors, lengths, treebanks).split([len(some) for some in types])
    tag_vectors = [network.tag_vectors(p.candidates) for p in portions]
    loss = 0.5 * _lemma_loss(network, words, portions, types, tag_vectors)
    for portion, some, tags in zip(portions, states, tag_vectors, strict=True):
        loss = loss + _tag_loss(some @ tags.T + portion.candidates.tag_prior.to(device), portion)
    if network.sizes.architecture == "joint" and any(p.language is not None for p in portions):
        languages = [IGNORED if p.language is None else p.language for p in portions for _ in p.examples]
        each_word = torch.from_numpy(np.repeat(languages, lengths)).to(device)
        loss = loss + 0.1 * F.cross_entropy(network.language_scores(vectors), each_word, reduction="sum")
    return loss / len(vectors)


def _tag_loss(scores: Tensor, portion: Portion) -> Tensor:
    ids: list[int] = []
    partial = {}
    for example in portion.examples:
        for i, tag in enumerate(example.tags):
            if tag and i in example.partial and (allowed := portion.candidates.consistent_with(tag)).any():
                partial[len(ids)] = allowed
            ids.append(portion.candidates.tag_ids.get(tag, IGNORED) if tag and i not in example.partial else IGNORED)
    log_probs = scores.log_softmax(1)
    loss = F.nll_loss(log_probs, torch.tensor(ids, device=scores.device), reduction="sum")
    if partial:
        excluded = ~torch.stack(list(partial.values())).to(scores.device)
        loss = loss - log_probs[list(partial)].masked_fill(excluded, -1e4).logsumexp(1).sum()
    return loss


def _lemma_loss(
    network: TaggerNetwork, words: Words, portions: Sequence[Portion], types: list[list[int]], tags: list[Tensor]
) -> Tensor:
    taught = []  # for each portion, the edits of each distinct word and tag
    for portion, some in zip(portions, types, strict=True):
        labels = (label for e in portion.examples for label in zip(e.forms, e.tags, e.lemmas, strict=True))
        ids = portion.candidates.tag_ids
        taught.append(
            {
                (word, ids[tag]): find_edits(form, lemma)
                for word, (form, tag, lemma) in zip(some, labels, strict=True)
                if lemma and tag in ids
            }
        )
    loss = words.vectors.new_zeros((), dtype=torch.float32)
    if not any(taught):
        return loss
    chosen = torch.cat([table[[tag for _, tag in pairs]] for table, pairs in zip(tags, taught, strict=True)])
    treebanks = np.repeat([portion.treebank for portion in portions], list(map(len, taught)))
    asked = np.array([word for pairs in taught for word, _ in pairs])
    letters = network.read_lemmas(words, asked, chosen.detach(), treebanks)
    sizes = [sum(map(len, pairs.values())) for pairs in taught]
    for portion, pairs, some_letters in zip(portions, taught, letters.split(sizes), strict=True):
        if pairs:
            known = portion.candidates.edit_ids
            gold = torch.tensor([known.get(edit, IGNORED) for edits in pairs.values() for edit in edits])
            scores = network.edit_scores(some_letters, np.array(list(map(len, pairs.values()))), portion.candidates)
            loss = loss + F.cross_entropy(scores, gold.to(scores.device), reduction="sum")
    return loss
