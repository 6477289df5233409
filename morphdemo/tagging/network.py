"""Cotterell and Heigold's character tagger, with tags scored by their parts and a lemmatiser."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from morphdemo.learning.layers import (
    BiLSTM,
    Integers,
    Ragged,
    carry_over,
    embedding,
    on_device,
    spread,
    starts_of,
)
from morphdemo.learning.spellings import Spellings
from morphdemo.learning.tries import read_trie
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.vocabulary import Vocabulary

ARCHITECTURES = ("universal", "specific", "joint")
_TYPES = 1024  # at once, to stay in the processor's cache


@dataclass(frozen=True)
class Sizes:
    architecture: str = "joint"
    letter: int = 64
    letter_layers: int = 1
    word: int = 256
    sentence_layers: int = 2
    affix_rows: int = 32_768  # 0 for none
    affix: int = 64
    tag: int = 128
    dropout: float = 0.15


@dataclass
class Words:
    """What the network reads off word types, before any context."""

    states: Sequence[Tensor]  # of the speller, forwards and backwards
    nodes: Integers  # for each letter, its row in each of the two
    vectors: Tensor
    lengths: Integers

    @cached_property
    def starts(self) -> Integers:
        return starts_of(self.lengths)


class TaggerNetwork(nn.Module):
    def __init__(self, sizes: Sizes, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.sizes, self.vocabulary = sizes, vocabulary
        self.dropout, self.affix_dropout, self.word_dropout = sizes.dropout, 0.25, 0.03
        word, treebanks = sizes.word, len(vocabulary.treebanks)
        self.letters = embedding(len(vocabulary.letters), sizes.letter, 0.3)
        self.romans = embedding(256, sizes.letter, 0.7)
        self.speller = BiLSTM(sizes.letter, word, sizes.letter_layers)
        self.affixes = nn.EmbeddingBag(sizes.affix_rows or 1, sizes.affix, mode="sum")
        nn.init.zeros_(self.affixes.weight)
        self.word_in = nn.Linear(word + sizes.affix, word)
        self.word_mix = nn.Sequential(
            nn.LayerNorm(word), nn.Linear(word, 2 * word), nn.GELU(), nn.Linear(2 * word, word)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(word) for _ in range(sizes.sentence_layers + 1))
        self.readers = nn.ModuleList(BiLSTM(word, word) for _ in range(sizes.sentence_layers))
        self.hidden = nn.Linear(word, word + sizes.tag)
        self.output = nn.Linear(word + sizes.tag, sizes.tag)
        self.parts = nn.EmbeddingBag(len(vocabulary.parts), sizes.tag, mode="sum")
        nn.init.normal_(self.parts.weight, std=0.02)
        self.lemma_letter = nn.Linear(word, sizes.tag)
        self.lemma_word = nn.Linear(word + sizes.tag, sizes.tag)
        self.lemma_treebanks = embedding(treebanks, 3 * sizes.tag, 0.01)
        self.lemma_mix = nn.Sequential(nn.GELU(), nn.Linear(sizes.tag, sizes.tag), nn.GELU(), nn.Linear(sizes.tag, 48))
        self.edits = embedding(len(vocabulary.edits), 48, 0.02)
        if sizes.architecture == "universal":
            self.language_symbols = embedding(treebanks, sizes.letter, 0.5)
        else:
            self.treebanks = embedding(treebanks, word, 0.1)
            self.softmaxes = embedding(treebanks, word + sizes.tag, 0.01)
        if sizes.architecture == "joint":
            self.identifier = nn.Linear(word, len(vocabulary.languages))

    def _tensor(self, array: Integers) -> Tensor:
        return on_device(array, self)

    def _drop(self, values: Tensor, rate: float | None = None) -> Tensor:
        return F.dropout(values, self.dropout if rate is None else rate, self.training)

    def _spell(self, spellings: Spellings, treebanks: Integers) -> tuple[list[Tensor], Integers]:
        lengths, first = spellings.lengths, starts_of(spellings.lengths)
        marks = np.zeros_like(spellings.letters)  # in the universal architecture, a language symbol at both ends
        if self.sizes.architecture == "universal":
            marks[first] = marks[first + lengths - 1] = treebanks + 1
        # Few kinds of letter occur, so each one's vector is made once.
        alphabet = len(self.vocabulary.letters)
        codes = (marks * alphabet + spellings.letters) * 256 + spellings.romans
        kinds, symbols = np.unique(codes, return_inverse=True)
        table = self.letters(self._tensor(kinds // 256 % alphabet)) + self.romans(self._tensor(kinds % 256))
        if self.sizes.architecture == "universal":
            table = table + F.pad(self.language_symbols.weight, (0, 0, 1, 0))[self._tensor(kinds // 256 // alphabet)]

        def embed(places: Integers) -> Tensor:
            return table.index_select(0, self._tensor(symbols[places]))

        if self.training:
            places = np.arange(len(symbols))
            letters, ragged = embed(places), Ragged(lengths, table.device)
            states = [ragged.run(lstm, letters, way) for way, lstm in enumerate(self.speller.ways)]
            return states, np.column_stack([places, places])
        read = [read_trie(lstm, symbols, lengths, way == 1, embed) for way, lstm in enumerate(self.speller.ways)]
        return [states for states, _ in read], np.column_stack([nodes for _, nodes in read])

    def read_words(self, spellings: Spellings, treebanks: Integers) -> Words:
        """`treebanks` has one for each word type. Only the universal architecture looks at it here."""
        lengths, first = spellings.lengths, starts_of(spellings.lengths)
        states, nodes = self._spell(spellings, treebanks)
        last_nodes, vectors = np.stack([nodes[first + lengths - 1, 0], nodes[first, 1]]), []
        at_once = len(lengths) if self.training else _TYPES
        for part in (slice(start, start + at_once) for start in range(0, len(lengths), at_once)):
            ends = [way.index_select(0, self._tensor(at[part])) for way, at in zip(states, last_nodes, strict=True)]
            rows = self._tensor(spellings.affixes[part] % self.affixes.num_embeddings)
            kept = self.affixes.weight.new_full(rows.shape, float(self.sizes.affix_rows > 0))
            affixes = self.affixes(rows, per_sample_weights=self._drop(kept, self.affix_dropout)).to(ends[0].dtype)
            some = self.word_in(self._drop(torch.cat([*ends, affixes], 1)))
            vectors.append(some + self.word_mix(some))
        return Words(states, nodes, torch.cat(vectors), lengths)

    def read_sentences(self, vectors: Tensor, lengths: Integers, treebanks: Integers) -> Tensor:
        """A vector for each word in its context. `treebanks` has one for each sentence, or one for all."""
        if self.training:
            vectors = vectors * (torch.rand(len(vectors), 1, device=vectors.device) > self.word_dropout)
        specific = self.sizes.architecture != "universal"
        which = self._tensor(treebanks if len(treebanks) == 1 else np.repeat(treebanks, lengths))
        if specific:
            vectors = vectors + self.treebanks.weight.to(vectors.dtype).index_select(0, which)
        ragged = Ragged(lengths, vectors.device, snug=not self.training and len(vectors) > _TYPES)
        for norm, reader in zip(self.norms, self.readers, strict=False):
            vectors = vectors.add(reader(self._drop(norm(vectors)), ragged), alpha=2)
        hidden = F.gelu(self.hidden(self._drop(self.norms[-1](vectors))))
        if specific:  # each treebank's softmax is its own rescaling of the shared one
            hidden = hidden * (1 + self.softmaxes.weight).to(hidden.dtype).index_select(0, which)
        result: Tensor = self.output(hidden)
        return result

    def language_scores(self, vectors: Tensor) -> Tensor:
        result: Tensor = self.identifier(vectors)
        return result

    def tag_vectors(self, *schemes: Candidates) -> Tensor:
        """[tags, width]: a row for each tag of each scheme in turn."""
        parts = np.concatenate([candidates.parts for candidates in schemes])
        starts = starts_of(np.concatenate([candidates.part_counts for candidates in schemes]))
        result: Tensor = self.parts(self._tensor(parts), self._tensor(starts))
        return result

    def read_lemmas(self, words: Words, types: Integers, tags: Tensor, treebanks: Integers) -> Tensor:
        """A vector for each letter of the given types, each read as having the given tag in the given treebank.

        One treebank may stand for all.
        """
        lengths = words.lengths[types]
        nodes = words.nodes[spread(words.starts[types], lengths)].T
        ahead, behind = (way.index_select(0, self._tensor(at)) for way, at in zip(words.states, nodes, strict=True))
        letters = self.lemma_letter(torch.cat([ahead, behind], 1))
        whole = torch.cat([words.vectors.index_select(0, self._tensor(types)), tags.to(letters.dtype)], 1)
        # `la` has one lemma in French and another in Italian, with the same tag.
        shift, scale, gain = self.lemma_treebanks(self._tensor(treebanks)).to(letters.dtype).chunk(3, 1)
        owner = self._tensor(np.repeat(np.arange(len(types)), lengths))
        context = (self.lemma_word(whole) * (1 + scale) + 3 * shift).index_select(0, owner)
        gain = 1 + (gain if len(gain) == 1 else gain.index_select(0, owner))
        result: Tensor = self.lemma_mix(context.addcmul_(letters, gain))
        return result

    def edit_scores(self, letters: Tensor, lengths: Integers, candidates: Candidates) -> Tensor:
        """[letters, edits], for words of the given lengths laid end to end."""
        edits = self.edits.weight.index_select(0, self._tensor(candidates.edit_rows))
        closing = self._tensor(np.cumsum(lengths) - 1)
        for_letters, for_closing = candidates.edit_prior.to(letters.device, letters.dtype, non_blocking=True)
        scores = F.linear(letters, edits, for_letters)
        return scores.index_copy_(0, closing, F.linear(letters.index_select(0, closing), edits, for_closing)).float()

    def with_vocabulary(self, new: Vocabulary, stand_ins: dict[str, str] | None = None) -> "TaggerNetwork":
        """A copy with other inventories. `stand_ins` names the treebank that a new one starts from."""
        old, network = self.vocabulary, TaggerNetwork(self.sizes, new)
        treebanks = (old.treebanks, [(stand_ins or {}).get(name, name) for name in new.treebanks])
        symbols = dict.fromkeys(("treebanks", "softmaxes", "lemma_treebanks", "language_symbols"), treebanks)
        symbols |= {name: (getattr(old, name), getattr(new, name)) for name in ("letters", "parts", "edits")}
        carry_over(self, network, {**symbols, "identifier": (old.languages, new.languages)})
        return network
