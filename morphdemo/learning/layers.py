"""Layers and tensor helpers for sequences of unequal length."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

Integers = NDArray[np.int64]


@cache
def fast_dtype() -> torch.dtype:
    """bfloat16 where the processor has it; elsewhere it is emulated, and slower than float32."""
    found = torch.cpu.get_capabilities()
    has_it = found.get("avx512_bf16") or found.get("amx_bf16")
    # ATEN_CPU_CAPABILITY can hold PyTorch to older instructions.
    return torch.bfloat16 if has_it and torch.backends.cpu.get_cpu_capability() == "AVX512" else torch.float32


def device_of(module: nn.Module) -> torch.device:
    return next(module.parameters()).device


def on_device(array: Integers, module: nn.Module) -> Tensor:
    return torch.from_numpy(array).to(device_of(module), non_blocking=True)


def starts_of(lengths: Integers) -> Integers:
    return np.cumsum(lengths) - lengths


def spread(starts: Integers, lengths: Integers) -> Integers:
    """All the indices of the stretches that begin at `starts`."""
    return np.repeat(starts - starts_of(lengths), lengths) + np.arange(lengths.sum())


def round_up(size: int, steps: int) -> int:
    """To one of few sizes, because a kernel is compiled for each new shape, which costs more than running it."""
    unit = 1 << (size // steps).bit_length() >> 1 or 1
    return size + -size % unit


class Ragged:
    """Where sequences laid end to end go in a few padded blocks of similar length.

    PyTorch's packed sequences do the same, but miss the processor's fast LSTM kernel. `snug` blocks have less
    padding and more shapes, which pays where they are large.
    """

    def __init__(self, lengths: Integers, device: torch.device, snug: bool = False) -> None:
        starts = starts_of(lengths)
        order = np.argsort(-lengths, kind="stable")
        self.shapes: list[tuple[int, int]] = []
        blocks: tuple[list[Integers], list[Integers]] = ([], [])
        places = np.empty((2, lengths.sum()), np.int64)
        filled, sizes = 0, 32 if snug else 4
        while len(order):
            longest = round_up(int(lengths[order[0]]), sizes)
            waste = np.cumsum(lengths[order[0]] - lengths[order])
            # A further call costs about as much as this many padded positions.
            call_cost = 1_500 * longest if device.type == "cuda" else 200 + 10 * longest
            fitting = int(np.searchsorted(waste, call_cost, side="right"))
            width = round_up(fitting + -fitting % 4, sizes)
            rows, order = np.resize(order[:width], width), order[width:]  # short blocks repeat some rows
            step = np.arange(longest)[:, None]
            real = step < lengths[rows]
            for direction, offset in enumerate((step, lengths[rows] - 1 - step)):
                index = np.where(real, starts[rows] + offset, 0)
                blocks[direction].append(index.ravel())
                places[direction, index[real]] = filled + np.flatnonzero(real)
            self.shapes.append((longest, len(rows)))
            filled += longest * len(rows)
        self.gather = [torch.from_numpy(np.concatenate(block)).to(device, non_blocking=True) for block in blocks]
        self.restore = torch.from_numpy(places).to(device, non_blocking=True)

    def run(self, lstm: nn.Module, flat: Tensor, direction: int = 0) -> Tensor:
        blocks = flat.index_select(0, self.gather[direction]).split([steps * rows for steps, rows in self.shapes])
        states = [
            lstm(block.view(*shape, -1))[0].flatten(0, 1) for block, shape in zip(blocks, self.shapes, strict=True)
        ]
        return (torch.cat(states) if len(states) > 1 else states[0]).index_select(0, self.restore[direction])


class BiLSTM(nn.Module):
    """Reads flat sequences both ways. Padding always trails, so a result never depends on its batch."""

    def __init__(self, inputs: int, outputs: int, layers: int = 1) -> None:
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(inputs, outputs // 2, layers) for _ in range(2))

    @property
    def ways(self) -> list[nn.LSTM]:
        """Forwards, then backwards."""
        return cast(list[nn.LSTM], list(self.directions))

    def forward(self, flat: Tensor, ragged: Ragged) -> Tensor:
        return torch.cat([ragged.run(lstm, flat, way) for way, lstm in enumerate(self.ways)], 1)


def embedding(rows: int, width: int, scale: float) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=scale)
    return table


def carry_over(
    old: nn.Module, new: nn.Module, symbols: dict[str, tuple[Sequence[Hashable], Sequence[Hashable]]]
) -> None:
    """Copy weights into a network with other inventories.

    `symbols` gives, for each layer indexed by an inventory, the old and the new one. New symbols start at zero.
    """
    weights = new.state_dict()
    for name, value in old.state_dict().items():
        if inventories := symbols.get(name.rpartition(".")[0]):
            row = {symbol: i for i, symbol in enumerate(inventories[0])}
            padded = torch.cat([value, torch.zeros_like(value[:1])])
            value = padded[[row.get(symbol, -1) for symbol in inventories[1]]]
        weights[name].copy_(value)


@torch.no_grad()
def blend(network: nn.Module, other: nn.Module, share: float) -> None:
    """Move weights some way towards another network's. It works between networks trained from one start."""
    for ours, theirs in zip(network.parameters(), other.parameters(), strict=True):
        ours.lerp_(theirs, share)
