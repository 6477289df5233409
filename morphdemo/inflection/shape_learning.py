"""Learning a language's kinds of table from a few complete paradigms and many scattered forms."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.inflection.shapes import Shape, Shapes, clues, pos_of
from morphdemo.inflection.treebank_forms import Use
from morphdemo.inflection.whole_tables import Grammar
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.learning.linear import minimise

_MOST_KINDS = 12  # of one part of speech
_WIDTH = 12
_CANDIDATES = 20_000  # clues
_MISSING = 20.0  # nats for each cell of a complete table that a kind lacks
_EXTRA = 4.0  # and for each that it adds
_SLIP = -6.0  # nats for an attested cell that a shape lacks
_RIDGE = 2.0
_COMMON = 3  # times the usual worth, for a common lemma's commonness
_FEW_LEMMAS = 100
_SURE = 0.97  # how well a common lemma must be fitted
_WHOLE = 15  # scattered lemmas that a complete table is worth


def _cells_by_lemma(entries: Sequence[Entry], pos: str) -> dict[str, Shape]:
    found = defaultdict(set)
    for entry in entries:
        if part_of_speech(entry.cell) == pos:
            found[entry.lemma].add(entry.cell)
    return {lemma: frozenset(cells) for lemma, cells in found.items()}


def _kinds(tables: Iterable[Shape]) -> list[Shape]:
    """The commonest kinds of table, and the whole of them if some table fits in none."""
    counts = Counter(tables)
    kinds = [shape for shape, _ in counts.most_common(_MOST_KINDS)]
    left_over = [table for table in counts if not any(table <= kind for kind in kinds)]
    return [*kinds, kinds[0].union(*left_over)] if left_over else kinds


def _table_fits(tables: Collection[Shape], kinds: Sequence[Shape], listed: Shape) -> Tensor:
    """[tables, kinds]: log-likelihoods, judged on the cells that the tables' lexicon lists."""

    @cache
    def fits(table: Shape) -> list[float]:
        seen = table & listed
        costs = [_MISSING * len(seen - kind) + _EXTRA * len(kind & listed - seen) for kind in kinds]
        return [min(costs) - cost for cost in costs]

    return torch.tensor([fits(table) for table in tables]).view(-1, len(kinds))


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
    """What shows which cells a language's lemmas have."""

    entries: Sequence[Entry]  # scattered forms
    tables: Sequence[Entry] = ()  # complete paradigms
    common: Sequence[Entry] = ()  # those of the commonest lemmas
    cells: Collection[str] = ()  # more cells for the table of a part of speech that has no complete paradigm
    uses: Mapping[tuple[str, str], Use] = field(default_factory=dict)  # by lemma and part of speech


@dataclass
class _Lessons:
    """What one part of speech's lemmas teach."""

    kinds: list[Shape]  # commonest first
    lemmas: list[str]
    fits: Tensor  # each lemma's likelihood under each kind
    worth: list[float]
    common: list[bool]


def _kinds_and_fits(
    common: Mapping[str, Shape], whole: Mapping[str, Shape], samples: Mapping[str, Shape], cells: Shape
) -> tuple[list[Shape], Tensor]:
    """The kinds of table, and the log-likelihood under each of the common, the whole and the sampled lemmas in turn."""
    if not common and not whole:
        return [cells], torch.zeros(len(samples), 1)
    grammar = Grammar(list(common.values()), [*whole.values(), *samples.values()])
    lexicons = [(grammar.complete_all(tables), frozenset[str]().union(*tables.values())) for tables in (common, whole)]
    kinds = _kinds(table for tables, _ in lexicons for table in tables.values())
    if not common:  # where there are scattered forms enough, they tell which lemmas have such cells
        kinds = list(dict.fromkeys([*kinds, *filter(None, grammar.narrower(kinds[0], lexicons[1][1]))]))
    fits = torch.cat([_table_fits(tables.values(), kinds, listed) for tables, listed in lexicons])
    if samples:
        attested = [sample & grammar.cells for sample in samples.values()]
        fits = torch.cat([fits, _sample_fits(attested, kinds, fits.softmax(1).sum(0))])
    return kinds, fits


def _lessons(evidence: Evidence, pos: str, cells: Shape) -> _Lessons:
    common = _cells_by_lemma(evidence.common, pos)
    whole = {lemma: table for lemma, table in _cells_by_lemma(evidence.tables, pos).items() if lemma not in common}
    scattered = _cells_by_lemma(evidence.entries, pos)
    samples = {lemma: sample for lemma, sample in scattered.items() if lemma not in whole and lemma not in common}
    kinds, fits = _kinds_and_fits(common, whole, samples, cells)
    order = fits.softmax(1).sum(0).argsort(descending=True, stable=True)
    # Users mostly type the common words of running text, exceptions among them.
    uses = {
        lemma: use
        for (lemma, its_pos), use in evidence.uses.items()
        if its_pos == pos and (use.tokens > 2 or use.lexical_class)
    }
    lemmas = list(common | whole | samples | uses)
    used = [uses.get(lemma, Use(0, "")) for lemma in lemmas]
    worth = [
        (_WHOLE if lemma in whole else _COMMON if lemma in common else 1) + min(use.tokens, 100) ** 0.5
        for lemma, use in zip(lemmas, used, strict=True)
    ]
    fits = F.pad(fits[:, order], (0, 0, 0, len(lemmas) - len(fits)))
    fits = _with_classes(fits, [use.lexical_class for use in used]).softmax(1) + 1e-9
    # How many lemmas a part of speech has says more about where they were collected than about the language.
    in_text = sum(its_pos == pos for _, its_pos in evidence.uses)
    share = in_text + _FEW_LEMMAS if evidence.uses else sum(worth) ** 0.5 * (2 if whole or common else 1)
    scale = share / max(sum(worth), 1)
    worth = [scale * value for value in worth]
    return _Lessons([kinds[i] for i in order], lemmas, fits, worth, [lemma in common for lemma in lemmas])


def _with_exceptions(shapes: Shapes, lemmas: Sequence[str], fits: Tensor, worth: Tensor) -> Shapes:
    """Give weight to the whole-word clues of the common lemmas that the other clues get wrong."""
    scores = shapes.scores(lemmas)
    whole_words = np.array([its_clues[0] for its_clues in clues(shapes.lang, lemmas)])
    likely = (fits - fits.amax(1, keepdim=True)).exp()
    exceptions = np.unique(whole_words[((scores.softmax(1) * likely).sum(1) < _SURE).numpy()])
    if not len(exceptions):
        return shapes
    chosen = np.flatnonzero(np.isin(whole_words, exceptions)).tolist()
    rows = torch.from_numpy(np.searchsorted(exceptions, whole_words[chosen]))
    weights = torch.zeros(len(exceptions), shapes.weights.shape[1], requires_grad=True)

    def loss() -> Tensor:
        mended = scores[chosen] + weights[rows] @ shapes.outputs[:, 1:].T
        likelihoods = (mended.log_softmax(1) + fits[chosen]).logsumexp(1)
        return _RIDGE / 1_000 * weights.square().sum() - likelihoods @ worth[chosen]

    minimise(loss, [weights], 60)
    keys, places = np.unique(np.concatenate([shapes.keys, exceptions]), return_inverse=True)
    merged = torch.zeros(len(keys), weights.shape[1])
    merged.index_add_(0, torch.from_numpy(places), torch.cat([shapes.weights, weights.detach()]))
    return replace(shapes, keys=keys, weights=merged)


def _best_clues(found: Sequence[Integers], sharing: Tensor, fits: Tensor, worth: Tensor, most: int) -> Integers:
    """A checkpoint has room only for the clues that matter most."""
    keys, where = np.unique(np.concatenate(found), return_inverse=True)
    if len(keys) <= most:
        return keys
    support = np.bincount(where, np.repeat(worth.numpy(), list(map(len, found))))
    often = np.sort(np.argsort(-support, kind="stable")[:_CANDIDATES])
    use = _classify(found, keys[often], sharing, fits, worth)[:-1].std(1, correction=0).numpy() * support[often] ** 0.5
    return np.sort(keys[often][np.argsort(-use, kind="stable")[:most]])


def learn_shapes(lang: str, evidence: Evidence, most_clues: int = 6_000) -> Shapes:
    cells = defaultdict(set)
    attested = (entry.cell for entry in (*evidence.entries, *evidence.tables, *evidence.common))
    for cell in sorted({*evidence.cells, *attested}):
        cells[part_of_speech(cell)].add(cell)
    lessons = [_lessons(evidence, pos, frozenset(its_cells)) for pos, its_cells in cells.items()]
    kinds = [kind for lesson in lessons for kind in lesson.kinds]
    lemmas = [lemma for lesson in lessons for lemma in lesson.lemmas]
    fits = (torch.block_diag(*(lesson.fits for lesson in lessons)) + 1e-20).log()
    worth = torch.tensor([value for lesson in lessons for value in lesson.worth])
    worth /= worth.log().mean().exp()
    found = clues(lang, lemmas)
    sharing = _sharing(kinds)
    keys = _best_clues(found, sharing, fits, worth, most_clues)
    learnt = _classify(found, keys, sharing, fits, worth)
    centred = learnt[:-1] - learnt[:-1].mean(1, keepdim=True)
    basis = torch.linalg.svd(centred, full_matrices=False).Vh[: max(1, min(_WIDTH, len(kinds) - 1))].T
    shapes = Shapes(lang, kinds, keys, centred @ basis, torch.cat([learnt[-1:].T, basis], 1))
    common = np.flatnonzero([flag for lesson in lessons for flag in lesson.common])
    if not len(common):
        return shapes
    return _with_exceptions(shapes, [lemmas[i] for i in common], fits[common], worth[common])
