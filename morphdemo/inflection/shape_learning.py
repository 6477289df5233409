"""Learning a language's kinds of table from a few complete paradigms and many scattered forms."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.inflection.layout import frame_of
from morphdemo.inflection.shapes import Shape, Shapes, clues, pos_of
from morphdemo.inflection.treebank_forms import Use
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.learning.linear import minimise

_MOST_KINDS, _WIDTH, _CANDIDATES = 12, 8, 20_000
_SLIP = -6.0  # nats for an attested cell that a shape lacks
_RIDGE = 2.0
_WHOLE = 15  # scattered lemmas that a complete table is worth


def _cells_by_lemma(entries: Sequence[Entry], pos: str) -> dict[str, Shape]:
    found = defaultdict(set)
    for entry in entries:
        if part_of_speech(entry.cell) == pos:
            found[entry.lemma].add(entry.cell)
    return {lemma: frozenset(cells) for lemma, cells in found.items()}


def _kinds(whole: Sequence[Shape], samples: Sequence[Shape], cells: Shape) -> list[Shape]:
    """One part of speech's complete tables, and the larger ones that samples show though no complete table does."""
    kinds = [shape for shape, _ in Counter(whole).most_common(_MOST_KINDS)] or [cells]
    frames = defaultdict(set)
    for cell in cells:
        frames[frame_of(cell)].add(cell)
    while True:
        larger = Counter[Shape]()
        for sample in samples:
            nearest = min(kinds, key=lambda shape: len(sample - shape))
            if len(sample - nearest) > 1:
                larger[nearest.union(*(frames[frame_of(cell)] for cell in sample - nearest))] += 1
        if max(larger.values(), default=0) < max(5, len(samples) / 30):
            return kinds
        kinds.append(larger.most_common(1)[0][0])


def _sample_fits(samples: Sequence[Shape], kinds: Sequence[Shape], whole: Tensor) -> Tensor:
    """The log-likelihood of each lemma's attested cells under each kind of table.

    Common lemmas and common cells are attested more often, and a gap says less in a rare one. Both rates are fitted
    together with how common each kind is; `whole` counts the complete tables of each kind.
    """
    if len(kinds) == 1:
        return torch.zeros(len(samples), 1)
    distinct, cells = Counter(samples), sorted(frozenset().union(*kinds, *samples))
    attested, has = (torch.tensor([[float(c in one) for c in cells] for one in some]) for some in (distinct, kinds))
    counts, rarities = torch.tensor(list(distinct.values())).float(), torch.linspace(-2, 4, 5)
    rates = ((counts @ attested + 1) / (len(samples) + 2)).logit().requires_grad_()
    lemma_prior, kind_prior = (torch.zeros(len(some), requires_grad=True) for some in (rarities, kinds))

    def fits() -> Tensor:
        odds = (rates + rarities[:, None])[:, None, :] + _SLIP * (1 - has)  # by lemma's frequency, kind and cell
        nothing, shares = F.logsigmoid(-odds).sum(2), lemma_prior.log_softmax(0)[:, None]
        seen = (shares + (1e-9 - nothing.expm1()).log()).logsumexp(0)  # a lemma with no cell is not among the samples
        return (torch.einsum("sc,fkc->sfk", attested, odds) + nothing + shares).logsumexp(1) - seen

    def loss() -> Tensor:
        shares = kind_prior.log_softmax(0)
        known = (_WHOLE * whole + 0.5) @ shares - (rates - rates.mean()).square().sum()
        return -(known + (fits() + shares).logsumexp(1) @ counts) / len(samples)

    minimise(loss, [rates, lemma_prior, kind_prior], 30)
    rows = {sample: i for i, sample in enumerate(distinct)}
    return fits().detach()[[rows[sample] for sample in samples]]


def _classify(found: Sequence[Integers], keys: Integers, sharing: Tensor, fits: Tensor, worth: Tensor) -> Tensor:
    """Logistic regression on uncertain labels: each kind's weight for each key, and last its bias."""
    flat = np.concatenate(found)
    kept = np.flatnonzero(np.isin(flat, keys))
    starts = torch.from_numpy(np.searchsorted(kept, starts_of(np.array(list(map(len, found))))))
    rows = torch.from_numpy(np.searchsorted(keys, flat[kept]))
    weights, bias = (torch.zeros(n, len(sharing), requires_grad=True) for n in (len(keys), 1))

    def loss() -> Tensor:
        scores = (F.embedding_bag(rows, weights, starts, mode="sum") + 3 * bias) @ sharing
        penalty = _RIDGE / 2 * (weights.square().sum() + bias.square().sum())
        return (penalty - (scores.log_softmax(1) + fits).logsumexp(1) @ worth) / len(found)

    minimise(loss, [weights, bias], 40)
    return torch.cat([weights, 3 * bias]).detach() @ sharing


def _sharing(kinds: Sequence[Shape]) -> Tensor:
    """A basis in which kinds with the same part of speech, and more so with the same cells, share their weights."""
    alike = torch.tensor(
        [[(pos_of(a) == pos_of(b)) + 2 * len(a & b) / (len(a) * len(b)) ** 0.5 for b in kinds] for a in kinds]
    )
    return torch.linalg.cholesky(alike + 0.2 * torch.eye(len(kinds))).T


def _with_classes(fits: Tensor, classes: Sequence[str]) -> Tensor:
    """Add what a lemma's aspect or animacy says of its kind of table, as learnt from lemmas that show both."""
    names = sorted(set(classes) - {""})
    members = torch.tensor([[float(one == name) for name in names] for one in classes]).view(len(classes), len(names))
    chances, shares = torch.zeros(len(names), fits.shape[1]), torch.zeros(fits.shape[1])
    for _ in range(20):  # expectation maximisation
        likely = (fits + members @ chances + shares).softmax(1)
        counts = members.T @ likely + 0.3
        chances, shares = (counts / counts.sum(0)).log(), (likely.sum(0) + 0.3).log()
    return fits + members @ chances


@dataclass(frozen=True)
class Evidence:
    entries: Sequence[Entry]  # scattered forms
    tables: Sequence[Entry] = ()  # complete paradigms
    cells: Collection[str] = ()  # more cells for the table of a part of speech that has no complete paradigm
    uses: Mapping[tuple[str, str], Use] = field(default_factory=dict)  # by lemma and part of speech


@dataclass
class _Lessons:
    """What one part of speech's lemmas teach."""

    kinds: list[Shape]  # commonest first
    lemmas: list[str]
    fits: Tensor  # each lemma's likelihood under each kind
    worth: list[float]


def _lessons(evidence: Evidence, pos: str, cells: Shape) -> _Lessons:
    whole, scattered = _cells_by_lemma(evidence.tables, pos), _cells_by_lemma(evidence.entries, pos)
    samples = {lemma: some for lemma, some in scattered.items() if lemma not in whole}
    kinds = _kinds(list(whole.values()), list(samples.values()), cells)
    fits = torch.tensor([[-40 * len(s ^ k) / len(s | k) for k in kinds] for s in whole.values()]).view(-1, len(kinds))
    if samples:
        fits = torch.cat([fits, _sample_fits(list(samples.values()), kinds, fits.softmax(1).sum(0))])
    order = fits.softmax(1).sum(0).argsort(descending=True, stable=True)
    # Users mostly type the common words of running text, exceptions among them.
    uses = {
        lemma: use
        for (lemma, kind), use in evidence.uses.items()
        if kind == pos and (use.tokens > 2 or use.lexical_class)
    }
    lemmas = list(whole | samples | uses)
    used = [uses.get(lemma, Use(0, "")) for lemma in lemmas]
    worth = [
        (_WHOLE if lemma in whole else 1) + min(use.tokens, 100) ** 0.5 for lemma, use in zip(lemmas, used, strict=True)
    ]
    fits = F.pad(fits[:, order], (0, 0, 0, len(lemmas) - len(fits)))
    fits = _with_classes(fits, [use.lexical_class for use in used]).softmax(1) + 1e-9
    # How many lemmas a part of speech has says more about where they were collected than about the language.
    scale = max(sum(worth), 1) ** -0.5 * (2 if whole else 1)
    return _Lessons([kinds[i] for i in order], lemmas, fits, [scale * value for value in worth])


def learn_shapes(lang: str, evidence: Evidence, most_clues: int = 6_000) -> Shapes:
    cells = defaultdict(set)
    for cell in sorted({*evidence.cells, *(entry.cell for entry in (*evidence.entries, *evidence.tables))}):
        cells[part_of_speech(cell)].add(cell)
    lessons = [_lessons(evidence, pos, frozenset(own)) for pos, own in cells.items()]
    kinds, lemmas = [kind for one in lessons for kind in one.kinds], [lemma for one in lessons for lemma in one.lemmas]
    fits = (torch.block_diag(*(one.fits for one in lessons)) + 1e-20).log()
    worth = torch.tensor([value for one in lessons for value in one.worth])
    worth /= worth.median()
    found, sharing = clues(lang, lemmas), _sharing(kinds)
    keys, where = np.unique(np.concatenate(found), return_inverse=True)
    support = np.bincount(where, np.repeat(worth.numpy(), list(map(len, found))))
    if len(keys) > most_clues:  # a checkpoint has room only for the clues that matter most
        often = np.argsort(-support, kind="stable")[:_CANDIDATES]
        keys, support = (some[np.sort(often)] for some in (keys, support))
        use = _classify(found, keys, sharing, fits, worth)[:-1].std(1, correction=0).numpy() * support**0.5
        keys = np.sort(keys[np.argsort(-use, kind="stable")[:most_clues]])
    learnt = _classify(found, keys, sharing, fits, worth)
    centred = learnt[:-1] - learnt[:-1].mean(1, keepdim=True)
    basis = torch.linalg.svd(centred, full_matrices=False).Vh[: max(1, min(_WIDTH, len(kinds) - 1))].T
    return Shapes(lang, kinds, keys, centred @ basis, torch.cat([learnt[-1:].T, basis], 1))
