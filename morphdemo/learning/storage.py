"""What a part of a model is stored as: JSON and tensors only, so that loading one never runs code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from morphdemo.formats.files import Json

Tensors = dict[str, Tensor]

_MOST_ROWS = 2**19
_MOST_LAYERS = 6
_MOST_WIDTH = 1024


@dataclass(frozen=True)
class Stored:
    """The contents of a part's files."""

    data: Json
    tensors: Tensors = field(default_factory=dict)
    features: int = 1  # the version of the task's features that the weights were trained on
    private: Any = None  # JSON that holds the user's own data, and is never published


def pack(weights: Mapping[str, Tensor], prefix: str) -> Tensors:
    """Matrices are stored as bytes with a scale for each row."""
    packed = {}
    for name, value in weights.items():
        if value.ndim == 2:
            scale = (value.abs().amax(1, keepdim=True) / 127).clamp(min=1e-6).half()
            packed[f"{prefix}{name}/scale"] = scale
            value = (value / scale).round().clamp(-127, 127).to(torch.int8)
        packed[prefix + name] = value.contiguous()
    return packed


def unpack(tensors: Tensors, name: str) -> Tensor:
    weight = tensors[name].float() * tensors.get(f"{name}/scale", 1)
    if not weight.sum().isfinite():
        raise ValueError("some weights are not numbers")
    return weight


def unpack_into(module: nn.Module, tensors: Tensors, prefix: str) -> None:
    module.load_state_dict({name: unpack(tensors, prefix + name) for name in module.state_dict()})
    module.eval()


def checked_sizes(sizes: Json) -> Json:
    """Sizes that no real model has could exhaust memory before the weights are found not to fit."""
    for name, size in sizes.items():
        most = _MOST_ROWS if "rows" in name else _MOST_LAYERS if "layers" in name else _MOST_WIDTH
        if isinstance(size, int) and size > most:
            raise ValueError(f"{name} is {size}")
    return sizes
