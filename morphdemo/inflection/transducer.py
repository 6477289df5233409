"""An inflector that walks along the lemma, and may follow what the lemma's known forms did at each place."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from morphdemo.core.spelling import romanise
from morphdemo.inflection.actions import COPY_ID, END_ID, MOVES, NOTHING_ID, derive
from morphdemo.inflection.encoding import HINTS, Batch, Cells, Vocabulary
from morphdemo.inflection.network import Answered, Hypotheses, InflectorNetwork, Sizes, State
from morphdemo.learning.layers import BiLSTM, Integers, Ragged, embedding, on_device, starts_of

_HINT = 48
_MISSES = 3  # a known form that has disagreed this often is as far off as any


class Transducer(InflectorNetwork):
    def __init__(self, sizes: Sizes, vocabulary: Vocabulary) -> None:
        super().__init__(sizes, vocabulary)
        letter, hidden, half = sizes.letter, sizes.hidden, sizes.hidden // 2
        self.letters = embedding(len(vocabulary.letters), letter, 0.3)
        self.romans = embedding(256, letter, 0.7)
        self.symbols = nn.EmbeddingBag(len(vocabulary.symbols), letter, mode="sum")
        self.affixes = nn.EmbeddingBag(sizes.affix_rows, 32, mode="sum")
        nn.init.normal_(self.symbols.weight, std=0.15)
        nn.init.zeros_(self.affixes.weight)
        self.hint = nn.Sequential(nn.Linear(3 * letter + half, half), nn.GELU(), nn.Linear(half, _HINT))
        self.plan = nn.Sequential(
            nn.Linear(letter + 32 + _HINT, 2 * hidden), nn.GELU(), nn.Linear(2 * hidden, letter + half)
        )
        self.encoder = BiLSTM(letter, hidden)
        self.at_pointer = nn.Linear(hidden, half)
        # Letters that sound alike share part of their vectors, whatever their script.
        self.actions, self.action_sounds = embedding(len(vocabulary.actions), half, 0.3), embedding(128, half, 0.4)
        self.outputs, self.output_sounds = embedding(len(vocabulary.actions), 64, 0.05), embedding(128, 64, 0.05)
        self.decoder = nn.LSTM(half, hidden)
        self.head = nn.Sequential(nn.Linear(hidden + half, hidden), nn.GELU(), nn.Linear(hidden, 64 + _HINT))
        self.standing = embedding(2 * (_MISSES + 1) * (len(MOVES) + 1), _HINT, 0.3)
        self.sounds = np.array([i if a in MOVES else romanise(a) for i, a in enumerate(vocabulary.actions)])

    def actions_for(self, lemma: str, form: str) -> str:
        return derive(lemma, form)

    def _drop(self, values: Tensor, rate: float | None = None) -> Tensor:
        return F.dropout(values, self.dropout if rate is None else rate, self.training)

    def _cells(self, cells: Cells) -> Tensor:
        weights = torch.ones(len(cells.symbols), device=self.symbols.weight.device)
        if self.training:  # a cell must also be understood from its features alone
            weights = weights - on_device(cells.whole, self) * (torch.rand_like(weights) < 0.4)
        starts = on_device(starts_of(cells.lengths), self)
        vectors: Tensor = self.symbols(on_device(cells.symbols, self), starts, weights)
        return vectors

    def _read(self, batch: Batch) -> tuple[Tensor, ...]:
        lemmas, count = batch.lemmas, len(batch.lemmas.lengths)
        sounds = on_device(self.sounds, self)
        actions = self.actions.weight + self.action_sounds(sounds)
        cells = self._cells(batch.cells)
        hints = cells.new_zeros(count * HINTS, _HINT)
        if len(batch.hint_slots):
            slots, done = on_device(batch.hint_slots, self), on_device(batch.hints.actions, self)
            starts = on_device(starts_of(batch.hints.lengths), self)
            changes = F.embedding_bag(done, actions, starts, mode="sum", padding_idx=COPY_ID)
            theirs, ours = self._cells(batch.hint_cells), cells[slots // HINTS]
            hints = hints.index_copy(
                0, slots, self.hint(torch.cat([theirs, ours, theirs * ours, changes / 2], 1)).float()
            )
        hints = hints.view(count, HINTS, _HINT)
        given = on_device(np.bincount(batch.hint_slots // HINTS, minlength=count).clip(1), self)
        rows = on_device(lemmas.affixes[:, [0, 3, 4, 5]] % self.sizes.affix_rows, self)
        affixes = self.affixes(rows, per_sample_weights=self._drop(torch.ones(rows.shape, device=rows.device), 0.4))
        plan = self.plan(torch.cat([cells, affixes, hints.sum(1) / given[:, None]], 1))
        owners = on_device(np.repeat(np.arange(count), lemmas.lengths), self)
        plan = plan.index_select(0, owners)
        ids = on_device(lemmas.letters, self)
        if self.training:  # teaches it to copy letters that it does not know
            ids = ids * (torch.rand(len(ids), device=ids.device) > 0.02)
        letters = self.letters(ids) + self.romans(on_device(lemmas.romans, self)) + plan[:, : self.sizes.letter]
        states = self.encoder(self._drop(letters), Ragged(lemmas.lengths, ids.device))
        places = self.at_pointer(states) * 2 + plan[:, self.sizes.letter :]
        return places, hints, actions, self.outputs.weight + self.output_sounds(sounds)

    def _inputs(self, batch: Batch, read: tuple[Tensor, ...], live: Hypotheses) -> Tensor:
        places, _, actions, _ = read
        at = starts_of(batch.lemmas.lengths)[live.owners] + 1 + live.pointers
        previous = actions.to(places.dtype).index_select(0, on_device(live.previous, self))
        return self._drop(places.index_select(0, on_device(at, self)) + previous)

    def _scores(
        self,
        batch: Batch,
        read: tuple[Tensor, ...],
        live: Hypotheses,
        states: Tensor,
        proposed: Integers,
        standing: Integers,
    ) -> Tensor:
        _, hints, _, outputs = read
        query, trust = self.head(states).split([64, _HINT], 1)
        scores = (query @ outputs.T).float()
        steps, ranks = np.nonzero(proposed != NOTHING_ID)
        if len(steps):
            action = proposed[steps, ranks]
            kind = standing[steps, ranks] * (len(MOVES) + 1) + action.clip(max=len(MOVES))
            hint = hints.flatten(0, 1).index_select(0, on_device(live.owners[steps] * HINTS + ranks, self))
            boost = (
                torch.tanh(hint + self.standing(on_device(kind, self))) * trust.index_select(0, on_device(steps, self))
            ).sum(1)
            where = on_device(steps * scores.shape[1] + action, self)
            scores = scores.flatten().index_add(0, where, boost / 2).view_as(scores)
        finished = live.pointers == batch.lemmas.lengths[live.owners] - 2
        barred = np.column_stack([finished, finished, ~finished, np.ones_like(finished)]).astype(np.int64)
        scores[:, : len(MOVES)] -= 1e4 * on_device(barred, self)
        return scores

    def score(self, answered: Answered) -> Tensor:
        batch = answered.batch
        gold = answered.gold
        proposed = answered.proposals
        live = Hypotheses(gold.owners, gold.pointers, gold.runs, np.roll(gold.actions, 1))
        missed = proposed != gold.actions[:, None]
        before = np.cumsum(missed, 0) - missed
        misses = before - before[starts_of(gold.lengths)[gold.owners]]
        standing = _standing(misses, np.roll(missed, 1, 0) & (live.previous != END_ID)[:, None])
        read = self._read(batch)
        inputs = self._inputs(batch, read, live)
        states = Ragged(gold.lengths, inputs.device).run(self.decoder, inputs)
        scores = self._scores(batch, read, live, torch.cat([states, inputs], 1), proposed, standing)
        losses = F.cross_entropy(scores, on_device(gold.actions, self), reduction="none", ignore_index=NOTHING_ID)
        return -losses.new_zeros(len(gold.lengths)).index_add(0, on_device(gold.owners, self), losses)

    def start(self, batch: Batch) -> tuple[tuple[Tensor, ...], State]:
        count = len(batch.lemmas.lengths)
        memory = torch.zeros(count, self.sizes.hidden)
        return self._read(batch), (memory, memory, torch.zeros(count, HINTS).long(), torch.full((count, HINTS), END_ID))

    def step(self, batch: Batch, read: tuple[Tensor, ...], live: Hypotheses, state: State) -> tuple[Tensor, State]:
        hidden, cell, misses, last_proposed = state
        missed = last_proposed.numpy() != live.previous[:, None]
        misses = misses + torch.from_numpy(missed)
        inputs, lstm = self._inputs(batch, read, live), self.decoder
        hidden, cell = torch.lstm_cell(inputs, (hidden, cell), *lstm.parameters())
        proposed = batch.proposals(live.owners, live.pointers, live.runs)
        scores = self._scores(
            batch, read, live, torch.cat([hidden, inputs], 1), proposed, _standing(misses.numpy(), missed)
        )
        return scores, (hidden, cell, misses, torch.from_numpy(proposed))


def _standing(misses: Integers, just_missed: np.ndarray) -> Integers:
    """How well each known form has matched the form being written."""
    return np.asarray(2 * misses.clip(max=_MISSES) + just_missed)
