"""Running an LSTM once over each distinct beginning of many words. Inflected forms share over half their letters."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from morphdemo.learning.layers import Integers, round_up, starts_of

_ROWS = 1024  # at once, to stay in the processor's cache


def read_trie(
    lstm: nn.LSTM, symbols: Integers, lengths: Integers, backwards: bool, embed: Callable[[Integers], Tensor]
) -> tuple[Tensor, Integers]:
    """The state at each node, and the node at each place of the sequences, which are laid end to end.

    Equal symbols must have equal vectors; `embed` gives the vectors at some places.
    """
    words, parents, kinds = np.arange(len(lengths)), np.zeros(len(lengths), np.int64), int(symbols.max()) + 1
    places = starts_of(lengths) + backwards * (lengths - 1)
    nodes, levels, count = np.empty_like(symbols), [], 0
    while len(words):
        keys, parents = np.unique(parents * kinds + symbols[places], return_inverse=True)
        examples = np.empty_like(keys)
        examples[parents], nodes[places] = places, count + parents
        levels.append((keys // kinds, examples))
        count += len(keys)
        longer = lengths[words] > len(levels)
        words, parents, places = words[longer], parents[longer], places[longer] + (-1 if backwards else 1)
    # [layers, nodes, width]. Row 0 is the root; a level's cells are needed only by the next.
    cells = next(lstm.parameters()).new_zeros(lstm.num_layers, 1, lstm.hidden_size)
    states = cells.new_empty(lstm.num_layers, 1 + count, lstm.hidden_size)
    hidden = states[:, :1].zero_()
    done = 1
    for above, examples in levels:
        next_hidden = states[:, done : done + len(above)]
        next_cells = torch.empty_like(next_hidden)
        for start in range(0, len(above), _ROWS):
            size = min(_ROWS, len(above) - start)
            rows = np.arange(start, start + round_up(max(size, 16), 2)).clip(max=len(above) - 1)
            mothers = torch.from_numpy(above[rows])
            before = (hidden.index_select(1, mothers), cells.index_select(1, mothers))
            after = lstm(embed(examples[rows])[None], before)[1]
            next_hidden[:, start : start + size] = after[0][:, :size]
            next_cells[:, start : start + size] = after[1][:, :size]
        hidden = next_hidden
        cells = next_cells
        done += len(above)
    return states[-1, 1:], nodes
