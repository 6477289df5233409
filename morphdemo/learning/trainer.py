"""One resumable training loop for pretraining and fine-tuning."""

import json
import os
import random
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import load, save_file
from torch import Tensor, nn

from morphdemo.errors import UserError
from morphdemo.learning.devices import mixed_precision, prepared_ahead, training_device
from morphdemo.learning.muon import Muon

Batch = TypeVar("Batch")
SAVE_EVERY_SECONDS = 120
_DECAY_SHARE = 0.7  # of a run
_LONGEST_GRADIENT = 2.0


@dataclass(frozen=True)
class Update:
    stage: str
    step: int
    steps: int
    loss: float


Progress = Callable[[Update], None]


def silent(update: Update) -> None:
    """The progress callback that shows nothing."""


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How long and how fast a network learns."""

    steps: int
    rate: float
    optimiser: str = "muon"  # or adam, rmsprop, adadelta
    weight_decay: float = 0.0
    warm_up: float = 0.05
    seed: int = 0
    embedding_rate: float = 1.0  # relative to `rate`


def _optimisers(network: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    rate = schedule.rate
    decay = schedule.weight_decay
    learnt = [p for p in network.parameters() if p.requires_grad]
    if schedule.optimiser == "rmsprop":
        return [torch.optim.RMSprop(learnt, rate)]
    if schedule.optimiser == "adadelta":
        return [torch.optim.Adadelta(learnt, rate)]
    table_ids = {id(m.weight) for m in network.modules() if isinstance(m, nn.Embedding | nn.EmbeddingBag)}
    tables = [p for p in learnt if id(p) in table_ids]
    matrices = [p for p in learnt if id(p) not in table_ids and p.ndim == 2]
    groups = [
        {"params": tables, "lr": rate * schedule.embedding_rate, "weight_decay": decay / schedule.embedding_rate},
        {"params": [p for p in learnt if p.ndim != 2], "weight_decay": 0.0},
    ]
    others: list[torch.optim.Optimizer] = []
    if schedule.optimiser == "muon":
        others.append(Muon(matrices, rate, decay))
    else:
        groups.append({"params": matrices})
    return [torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), weight_decay=decay, fused=True), *others]


def _save(path: Path, network: nn.Module, optimisers: list[torch.optim.Optimizer], about: dict[str, str]) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for i, optimiser in enumerate(optimisers):
        for index, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{i}/{index}/{name}": value for name, value in state.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    save_file({name: value.cpu().clone() for name, value in tensors.items()}, partial, about)
    os.replace(partial, path)


def _resume(path: Path, network: nn.Module, optimisers: list[torch.optim.Optimizer], run: str) -> int:
    with safe_open(path, "pt") as file:
        about = file.metadata()
    if about["run"] != run:
        raise UserError(f"{path} belongs to a run with other settings. Repeat them, or delete it to start again.")
    tensors = load(path.read_bytes())  # not mapped, for Windows could not then replace the file
    network.load_state_dict({name: tensors.pop(f"network/{name}") for name in network.state_dict()})
    states = [optimiser.state_dict() for optimiser in optimisers]
    for key, value in tensors.items():
        i, index, name = key.split("/")
        states[int(i)]["state"].setdefault(int(index), {})[name] = value
    for optimiser, state in zip(optimisers, states, strict=True):
        optimiser.load_state_dict(state)
    return int(about["step"])


def _rate_factor(step: int, schedule: Schedule) -> float:
    """Up from nothing, level, then down to nothing."""
    done = (step + 0.5) / schedule.steps
    return min(done / schedule.warm_up, 1.0, (1 - done) / _DECAY_SHARE)


def train(
    network: nn.Module,
    draw: Callable[[random.Random], Batch],
    batch_loss: Callable[[Batch], Tensor],
    schedule: Schedule,
    stage: str,
    progress: Progress = silent,
    state_file: Path | None = None,
) -> None:
    """Each step draws its randomness from the seed and its number, so a resumed run equals an unbroken one.

    `draw` makes a batch without the network's weights, and may run in another process.
    """
    device = training_device()
    torch.set_float32_matmul_precision("high" if device == "cuda" else "highest")
    network.to(device).train()
    optimisers = _optimisers(network, schedule)
    peaks = [group["lr"] for optimiser in optimisers for group in optimiser.param_groups]
    run = json.dumps([asdict(schedule), sum(p.numel() for p in network.parameters())])
    first = _resume(state_file, network, optimisers, run) if state_file and state_file.exists() else 0

    def prepare(step: int) -> tuple[int, Batch]:
        rng = random.Random(f"{schedule.seed}/{step}")
        return rng.getrandbits(32), draw(rng)

    saved = time.monotonic()
    for step, (dropout_seed, batch) in enumerate(prepared_ahead(prepare, range(first, schedule.steps)), first):
        # Resuming replaces an optimiser's groups, so they are looked up afresh.
        groups = [group for optimiser in optimisers for group in optimiser.param_groups]
        for group, peak in zip(groups, peaks, strict=True):
            group["lr"] = peak * _rate_factor(step, schedule)
        torch.manual_seed(dropout_seed)
        with mixed_precision():
            loss = batch_loss(batch)
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), _LONGEST_GRADIENT, foreach=True)
        for optimiser in optimisers:
            optimiser.step()
        if state_file and (time.monotonic() - saved > SAVE_EVERY_SECONDS or step + 1 == schedule.steps):
            _save(state_file, network, optimisers, {"run": run, "step": str(step + 1)})
            saved = time.monotonic()
        progress(Update(stage, step + 1, schedule.steps, loss.item()))
    network.zero_grad()
    network.cpu().eval()
