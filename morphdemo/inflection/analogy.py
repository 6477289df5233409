"""Reranking by analogy with a project's own forms. After 100 of them the network still blurs neighbouring cells."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Postfix

from morphdemo.formats.cells import Entry
from morphdemo.formats.spelling import shared_stretches
from morphdemo.inflection.encoding import Request
from morphdemo.inflection.network import InflectorNetwork

# In nats, fitted on the target languages' dev files together.
_ENDING, _PROPORTION, _SAME_AS_OTHER_CELL, _ODD_LETTERS = 7.0, 5.0, -2.5, -2.0
_EXEMPLARS = 12  # for a cell


class Affixes(NamedTuple):
    """What one spelling has around its stem, and what another has instead."""

    old_prefix: str
    prefix: str
    old_suffix: str
    suffix: str

    @staticmethod
    def between(one: str, other: str) -> "Affixes":
        i, j, length = max(shared_stretches(one, other), key=lambda stretch: stretch[2], default=(0, 0, 0))
        return Affixes(one[:i], other[:j], one[i + length :], other[j + length :])

    def apply(self, word: str) -> str | None:
        stem = word.removeprefix(self.old_prefix).removesuffix(self.old_suffix)
        return self.prefix + stem + self.suffix if stem and self.old_prefix + stem + self.old_suffix == word else None


def _trigrams(word: str) -> set[str]:
    return {f"^{word}$"[i : i + 3] for i in range(len(word))}


class Analogies:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.tables: dict[str, dict[str, str]] = defaultdict(dict)
        self.exemplars: dict[str, list[tuple[Entry, Affixes]]] = defaultdict(list)
        self.trigrams = {one for entry in entries for word in entry[:2] for one in _trigrams(word)}
        self.weight = min(1, 200 / max(len(entries), 1)) ** 0.5  # with more forms the network needs less help
        for entry in entries:
            self.tables[entry.lemma][entry.cell] = entry.form
            if len(self.exemplars[entry.cell]) < _EXEMPLARS:
                self.exemplars[entry.cell].append((entry, Affixes.between(entry.lemma, entry.form)))

    def _proportions(self, request: Request) -> list[str]:
        """Forms that stand to a known form of this lemma as another lemma's two forms stand to each other."""
        found = (
            Affixes.between(other, exemplar.form).apply(hint.form)
            for hint in request.hints
            for exemplar, _ in self.exemplars[request.cell]
            if (other := self.tables[exemplar.lemma].get(hint.cell))
        )
        return list(filter(None, found))

    def _bonus(self, request: Request, form: str, proportions: Sequence[str]) -> float:
        endings = (
            min(Postfix.similarity(form, exemplar.form) / (len(affixes.suffix) + 1), 1)
            for exemplar, affixes in self.exemplars[request.cell]
        )
        return self.weight * (
            _ENDING * max(endings, default=0)
            + _PROPORTION * (form in proportions)
            + _SAME_AS_OTHER_CELL * (form in self.tables.get(request.lemma, {}).values())
            + _ODD_LETTERS * len(_trigrams(form) - _trigrams(request.lemma) - self.trigrams)
        )

    @torch.inference_mode()
    def rerank(self, network: InflectorNetwork, requests: Sequence[Request], found: list[dict[str, float]]) -> None:
        """Add the forms that analogy suggests, and move probability among each request's forms."""
        proportions, new = list(map(self._proportions, requests)), []
        for i, request in enumerate(requests):
            copied = (affixes.apply(request.lemma) for _, affixes in self.exemplars[request.cell])
            new += [(i, form) for form in dict.fromkeys([*proportions[i], *copied]) if form and form not in found[i]]
        for start in range(0, len(new), 512):
            some = new[start : start + 512]
            scores = network.log_likelihoods([requests[i] for i, _ in some], [form for _, form in some]).tolist()
            for (i, form), score in zip(some, scores, strict=True):
                found[i][form] = score
        for request, forms, fitting in zip(requests, found, proportions, strict=True):
            if forms:
                before = np.array(list(forms.values()))
                after = before + [self._bonus(request, form, fitting) for form in forms]
                after += np.logaddexp.reduce(before) - np.logaddexp.reduce(after)
                forms.update(zip(list(forms), after.tolist(), strict=True))
