"""Beam search."""

from collections.abc import Sequence

import numpy as np
import torch

from morphdemo.inflection.actions import DELETE_ID, END_ID, MOVES, perform
from morphdemo.inflection.encoding import Request, encode
from morphdemo.inflection.network import Hypotheses, InflectorNetwork

_BATCH = 512
_LONGEST_GROWTH = 60  # actions beyond the lemma's length


@torch.inference_mode()
def search(
    network: InflectorNetwork, requests: Sequence[Request], alphabet: str, width: int, margin: float
) -> list[dict[str, float]]:
    """For each request, its likeliest forms with their log-probabilities.

    Only letters of `alphabet` are written; any may be copied. Forms `margin` nats behind the best are given up.
    """
    found = []
    for start in range(0, len(requests), _BATCH):
        found += _search(network, requests[start : start + _BATCH], alphabet, width, margin)
    return found


def _search(
    network: InflectorNetwork, requests: Sequence[Request], alphabet: str, width: int, margin: float
) -> list[dict[str, float]]:
    vocabulary, count = network.vocabulary, len(requests)
    allowed = np.array([i for i, action in enumerate(vocabulary.actions) if action in MOVES or action in alphabet])
    batch = encode(requests, vocabulary)
    read, state = network.start(batch)
    zeros = np.zeros(count, np.int64)
    live, totals, written = Hypotheses(np.arange(count), zeros, zeros, zeros + END_ID), np.zeros(count), [""] * count
    best_finished = np.full(count, -np.inf)
    found: list[dict[str, float]] = [{} for _ in requests]
    for _ in range(int(batch.lemmas.lengths.max()) + _LONGEST_GROWTH):
        scores, state = network.step(batch, read, live, state)
        top = scores[:, allowed].log_softmax(1).topk(min(width, len(allowed)))
        parents = np.repeat(np.arange(len(totals)), top.indices.shape[1])
        actions, totals = allowed[top.indices.numpy().ravel()], totals[parents] + top.values.numpy().ravel()
        order = np.lexsort((-totals, live.owners[parents]))
        owners = live.owners[parents[order]]
        first = np.searchsorted(owners, owners)
        best = np.maximum(totals[order][first], best_finished[owners])
        order = order[(np.arange(len(order)) - first < width) & (totals[order] > best - margin)]
        parents, actions, totals = parents[order], actions[order], totals[order]
        written = [written[p] + vocabulary.actions[a] for p, a in zip(parents.tolist(), actions.tolist(), strict=True)]
        for i in np.flatnonzero(actions == END_ID):
            owner = live.owners[parents[i]]
            if form := perform(requests[owner].lemma, written[i]).strip():
                found[owner][form] = float(np.logaddexp(found[owner].get(form, -np.inf), totals[i]))
                best_finished[owner] = max(best_finished[owner], totals[i])
        going = np.flatnonzero(actions != END_ID)
        if not len(going):
            break
        parents, actions, totals, written = parents[going], actions[going], totals[going], [written[i] for i in going]
        moved = actions <= DELETE_ID
        live = Hypotheses(
            live.owners[parents], live.pointers[parents] + moved, (live.runs[parents] + 1) * ~moved, actions
        )
        state = tuple(part[parents] for part in state)
    return found
