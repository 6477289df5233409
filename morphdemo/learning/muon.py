"""Muon (Jordan et al. 2024): momentum, with each matrix's update made orthogonal.

PyTorch's own always computes in bfloat16, which is twenty times slower on a processor that lacks it.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from morphdemo.learning.layers import fast_dtype

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5
_MOMENTUM = 0.9
_ADAM_STEP = 0.2  # the usual root mean square of Adam's update, so that both take the same rate


def _orthogonalised(updates: Tensor) -> Tensor:
    """`updates` is [matrices, rows, columns]."""
    tall = updates.shape[1] > updates.shape[2]
    wide = (updates.mT if tall else updates).to(torch.bfloat16 if updates.is_cuda else fast_dtype())
    wide = wide / wide.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    linear, cubic, quintic = _NEWTON_SCHULZ
    for _ in range(_ITERATIONS):
        gram = wide @ wide.mT
        wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return wide.mT if tall else wide


class Muon(torch.optim.Optimizer):
    """Matrices of one shape are updated together."""

    def __init__(self, matrices: Sequence[Tensor], rate: float, weight_decay: float) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        super().__init__([{"params": alike} for alike in by_shape.values()], {"lr": rate})
        self.weight_decay = weight_decay

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([torch.zeros_like(m) if m.grad is None else m.grad for m in matrices])
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradients)
            state["momentum"].lerp_(gradients, 1 - _MOMENTUM)
            updates = _orthogonalised(gradients.lerp(state["momentum"], _MOMENTUM)).float().contiguous()
            size = _ADAM_STEP * max(matrices[0].shape) ** 0.5
            torch._foreach_mul_(matrices, 1 - group["lr"] * self.weight_decay)
            torch._foreach_add_(matrices, updates.unbind(), alpha=-group["lr"] * size)
