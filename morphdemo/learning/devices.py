"""Where training runs, and keeping a GPU fed."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from typing import Any, TypeVar

import torch
from torch.utils.data import DataLoader, Dataset

from morphdemo.learning.layers import fast_dtype

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_WORKERS = 8
_CORES_FOR_WORKERS = 4  # with fewer, the training itself needs them all


@cache
def training_device() -> str:
    """CUDA where a kernel really runs: PyTorch also reports cards that are too old for its build."""
    if not torch.cuda.is_available():
        return "cpu"
    try:
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError:
        return "cpu"
    return "cuda"


def mixed_precision() -> torch.autocast:
    """bfloat16 on a processor that has it. A GPU's LSTMs gain nothing from it at these sizes."""
    return torch.autocast("cpu", torch.bfloat16, enabled=training_device() == "cpu" and fast_dtype() == torch.bfloat16)


def _workers() -> int:
    """Workers are forked, so that they share the training data; only Linux does that safely."""
    if sys.platform != "linux":
        return 0
    cores = len(os.sched_getaffinity(0))
    return min(cores - 1, _MOST_WORKERS) if cores >= _CORES_FOR_WORKERS else 0


def on_all_cores(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`function` must not use PyTorch, whose threads do not survive a fork."""
    if not _workers() or len(items) < 2:
        return list(map(function, items))
    gc.disable()  # millions of words arrive, and each full collection would walk them all
    try:
        with ProcessPoolExecutor(_workers(), get_context("fork")) as pool:
            return list(pool.map(function, items))
    finally:
        gc.enable()


class _Steps(Dataset[Any]):
    def __init__(self, prepare: Callable[[int], Any]) -> None:
        self.prepare = prepare

    def __getitem__(self, step: int) -> Any:
        return self.prepare(step)


def prepared_ahead(prepare: Callable[[int], Result], steps: range) -> Iterator[Result]:
    """Each step's batch, in order. A GPU takes batches faster than one core makes them, so several then do."""
    if training_device() == "cpu" or not _workers():
        return map(prepare, steps)
    gc.freeze()  # or a collection in each worker would copy the shared data
    loader = DataLoader(_Steps(prepare), None, sampler=steps, num_workers=_workers(), collate_fn=lambda batch: batch)
    return iter(loader)
