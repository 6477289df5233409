"""Kann, Cotterell and Schütze's GRU encoder-decoder with soft attention. It writes every letter itself."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence

from morphdemo.inflection.actions import COPY_ID, DELETE_ID, END, END_ID, NOTHING_ID
from morphdemo.inflection.encoding import Batch, Vocabulary
from morphdemo.inflection.network import Answered, Hypotheses, InflectorNetwork, Sizes, State
from morphdemo.learning.layers import embedding, on_device


class AttentionNetwork(InflectorNetwork):
    def __init__(self, sizes: Sizes, vocabulary: Vocabulary) -> None:
        super().__init__(sizes, vocabulary)
        letter, hidden = sizes.letter, sizes.hidden
        self.letters = embedding(len(vocabulary.letters), letter, 0.3)
        self.symbols = embedding(len(vocabulary.symbols), letter, 0.3)
        self.actions = embedding(len(vocabulary.actions), letter, 0.3)
        self.encoder = nn.GRU(letter, hidden, bidirectional=True)
        self.keys, self.query = nn.Linear(2 * hidden, hidden), nn.Linear(hidden, hidden)
        self.energy = nn.Linear(hidden, 1)
        self.first = nn.Linear(hidden, hidden)
        self.decoder = nn.GRUCell(letter + 2 * hidden, hidden)
        self.head = nn.Linear(3 * hidden + letter, hidden)
        self.outputs = embedding(len(vocabulary.actions), hidden, 0.1)
        # The paper's input is the language, the subtags and the letters: no per-language subtags.
        self.in_paper = np.array([" " not in symbol[:-1] for symbol in vocabulary.symbols])

    def actions_for(self, lemma: str, form: str) -> str:
        return form + END

    def start(self, batch: Batch) -> tuple[tuple[Tensor, ...], State]:
        cells = np.split(batch.cells.symbols, np.cumsum(batch.cells.lengths)[:-1])
        cells = [cell[self.in_paper[cell]] for cell in cells]
        tags = self.symbols(on_device(np.concatenate(cells), self)).split([len(cell) for cell in cells])
        letters = self.letters(on_device(batch.lemmas.letters, self)).split(batch.lemmas.lengths.tolist())
        inputs = [torch.cat(pair) for pair in zip(tags, letters, strict=True)]
        packed, last = self.encoder(pack_sequence(inputs, enforce_sorted=False))
        states, lengths = pad_packed_sequence(packed, batch_first=True)
        padding = (torch.arange(states.shape[1]) >= lengths[:, None]).to(states.device)
        return (states, self.keys(states), padding), (torch.tanh(self.first(last[1])).float(),)

    def _write(self, read: Sequence[Tensor], previous: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        states, keys, padding = read
        energies = self.energy(torch.tanh(keys + self.query(hidden)[:, None]))[..., 0].masked_fill(padding, -1e4)
        inputs = torch.cat([self.actions(previous), (energies.softmax(1)[:, None] @ states)[:, 0]], 1)
        hidden = self.decoder(inputs, hidden)
        scores = torch.tanh(self.head(torch.cat([hidden, inputs], 1))) @ self.outputs.weight.T
        barred = torch.tensor([COPY_ID, DELETE_ID, NOTHING_ID], device=scores.device)
        return scores.float().index_fill(1, barred, -1e4), hidden

    def score(self, answered: Answered) -> Tensor:
        read, (hidden,) = self.start(answered.batch)
        gold = answered.gold
        steps = pad_sequence(list(on_device(gold.actions, self).split(gold.lengths.tolist())), padding_value=NOTHING_ID)
        total, previous = hidden.new_zeros(len(gold.lengths)), torch.full_like(steps[0], END_ID)
        for actions in steps:
            scores, hidden = self._write(read, previous, hidden)
            total, previous = (
                total - F.cross_entropy(scores, actions, reduction="none", ignore_index=NOTHING_ID),
                actions,
            )
        return total

    def step(self, batch: Batch, read: tuple[Tensor, ...], live: Hypotheses, state: State) -> tuple[Tensor, State]:
        scores, hidden = self._write([part[live.owners] for part in read], on_device(live.previous, self), state[0])
        return scores, (hidden,)
