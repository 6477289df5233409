"""Reranking by analogy with a project's own forms. After 100 of them the network still blurs neighbouring cells."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein, Postfix

from morphdemo.core.cells import Entry
from morphdemo.core.spelling import stretches
from morphdemo.inflection.actions import DELETE, derive
from morphdemo.inflection.encoding import Request, feature_set
from morphdemo.inflection.exponents import Affixes, Exponents
from morphdemo.inflection.network import InflectorNetwork


class Cues(NamedTuple):
    """What speaks for or against a form."""

    ending: float  # shared with another lemma's form in this cell
    proportion: float  # A is to B as C is to this form
    exponents: float  # its affixes go with the cell's features
    exponents_in_new_cell: float
    same_as_other_cell: float  # of this lemma
    affixes_of_near_cell: float
    used_affixes_in_new_cell: float
    odd_triples: float  # of letters, that no known word has
    odd_pairs: float
    lemma_letters: float  # that forms lack, such as the tone marks of a citation form
    deletions: float
    growth: float
    far_from_known_forms: float


# In nats. recipes/inflector_constants.py fits them.
WEIGHTS = Cues(
    ending=2.9,
    proportion=3.7,
    exponents=0.9,
    exponents_in_new_cell=0.6,
    same_as_other_cell=-4.1,
    affixes_of_near_cell=-4.2,
    used_affixes_in_new_cell=-1.3,
    odd_triples=-0.8,
    odd_pairs=-1.5,
    lemma_letters=-3.0,
    deletions=-2.1,
    growth=-1.0,
    far_from_known_forms=-1.1,
)
# A model records the weights that it was calibrated with. Those of formats 1 and 2 all had these.
UNRECORDED_WEIGHTS = Cues(7.0, 4.5, 0.5, 0.8, -2.8, -3.0, -2.2, -1.0, 0.0, 0.0, -1.3, -1.0, -0.4)
_EXEMPLARS = 12  # for a cell
_MOST_EXEMPLARS = 1_000  # for the regression


def _stretches(word: str, length: int) -> set[str]:
    return set(stretches(f"^{word}$", [length]))


def _lemma_letters(entries: Sequence[Entry]) -> dict[str, float]:
    """The letters that are much commoner in lemmas than in forms, with the log of that ratio."""
    in_lemmas = Counter("".join(entry.lemma for entry in entries))
    in_forms = Counter("".join(entry.form for entry in entries))
    return {
        letter: math.log((count + 1) / (in_forms[letter] + 1))
        for letter, count in in_lemmas.items()
        if count > 2 * in_forms[letter]
    }


def shift_chances(forms: dict[str, float], bonus: Callable[[str], float]) -> None:
    """Move probability among a request's forms, in place. Their total stays."""
    if forms:
        before = np.array(list(forms.values()))
        after = before + list(map(bonus, forms))
        after += np.logaddexp.reduce(before) - np.logaddexp.reduce(after)
        forms.update(zip(list(forms), after.tolist(), strict=True))


def _overlap(one: str, other: str) -> float:
    return len(feature_set(one) & feature_set(other)) / len(feature_set(one) | feature_set(other))


class Analogies:
    """A project's forms, arranged to judge a new one by."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.tables: dict[str, dict[str, str]] = defaultdict(dict)
        self.exemplars: dict[str, list[tuple[Entry, Affixes]]] = defaultdict(list)
        self.cells_with: dict[tuple[str, str], set[str]] = defaultdict(set)
        self.triples = {triple for entry in entries for word in entry[:2] for triple in _stretches(word, 3)}
        self.pairs = {pair for entry in entries for pair in _stretches(entry.form, 2)}
        self.lemma_letters = _lemma_letters(entries)
        self.weight = min(1, 200 / max(len(entries), 1)) ** 0.5  # with more forms the network needs less help
        cells, used = [], []
        for entry in entries:
            self.tables[entry.lemma][entry.cell] = entry.form
            if len(self.exemplars[entry.cell]) < _EXEMPLARS:
                affixes = Affixes.between(entry.lemma, entry.form)
                self.exemplars[entry.cell].append((entry, affixes))
                self.cells_with[affixes.added].add(entry.cell)
                cells.append(entry.cell)
                used.append(affixes)
        self.exponents = Exponents(cells[:_MOST_EXEMPLARS], used[:_MOST_EXEMPLARS])

    def _proportions(self, request: Request) -> list[str]:
        """Forms that stand to a known form of this lemma as another lemma's two forms stand to each other."""
        found = (
            Affixes.between(other, exemplar.form).apply(hint.form)
            for hint in request.hints
            for exemplar, _ in self.exemplars[request.cell]
            if (other := self.tables[exemplar.lemma].get(hint.cell))
        )
        return list(filter(None, found))

    def cues(self, request: Request, form: str, proportions: Sequence[str]) -> Cues:
        _, lemma, cell, hints = request
        exemplars, affixes = self.exemplars[cell], Affixes.between(lemma, form)
        endings = (min(Postfix.similarity(form, e.form) / (len(own.suffix) + 1), 1) for e, own in exemplars)
        fit, others = self.exponents.fit(cell, affixes), self.cells_with.get(affixes.added, set()) - {cell}
        return Cues(
            ending=max(endings, default=0),
            proportion=form in proportions,
            exponents=fit,
            exponents_in_new_cell=fit * (not exemplars),
            same_as_other_cell=form in self.tables.get(lemma, {}).values(),
            affixes_of_near_cell=max((_overlap(cell, other) for other in others), default=0),
            used_affixes_in_new_cell=bool(others) and not exemplars,
            odd_triples=len(_stretches(form, 3) - _stretches(lemma, 3) - self.triples),
            odd_pairs=len(_stretches(form, 2) - _stretches(lemma, 2) - self.pairs),
            lemma_letters=sum(self.lemma_letters.get(letter, 0.0) for letter in form),
            deletions=derive(lemma, form).count(DELETE),
            growth=len(form) - len(lemma),
            far_from_known_forms=min((Levenshtein.distance(form, hint.form) for hint in hints), default=0),
        )

    @torch.inference_mode()
    def weigh(
        self, network: InflectorNetwork, requests: Sequence[Request], found: list[dict[str, float]]
    ) -> list[list[Cues]]:
        """Add the forms that analogy suggests, with the network's scores, and give the cues of each request's forms."""
        proportions = list(map(self._proportions, requests))
        new = []
        for i, request in enumerate(requests):
            copied = (affixes.apply(request.lemma) for _, affixes in self.exemplars[request.cell])
            new += [(i, form) for form in dict.fromkeys([*proportions[i], *copied]) if form and form not in found[i]]
        for start in range(0, len(new), 512):
            some = new[start : start + 512]
            scores = network.log_likelihoods([requests[i] for i, _ in some], [form for _, form in some]).tolist()
            for (i, form), score in zip(some, scores, strict=True):
                found[i][form] = score
        return [
            [self.cues(request, form, fitting) for form in forms]
            for request, forms, fitting in zip(requests, found, proportions, strict=True)
        ]

    def rerank(
        self,
        network: InflectorNetwork,
        requests: Sequence[Request],
        found: list[dict[str, float]],
        weights: Sequence[float],
    ) -> None:
        """Move probability among each request's forms."""
        for forms, cues in zip(found, self.weigh(network, requests, found), strict=True):
            bonuses = self.weight * np.reshape(cues, (-1, len(weights))) @ weights
            shift_chances(forms, dict(zip(forms, bonuses.tolist(), strict=True)).__getitem__)
