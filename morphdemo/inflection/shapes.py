"""Which cells a lemma has: its part of speech, and gaps such as a missing plural or present."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from zlib import crc32

import numpy as np
import torch
from torch import Tensor, nn

from morphdemo.formats.cells import Entry, part_of_speech
from morphdemo.formats.spelling import compose
from morphdemo.learning.layers import embedding, on_device
from morphdemo.learning.spellings import spell
from morphdemo.learning.trainer import Progress, Schedule, silent, train

Shape = frozenset[str]  # the cells of one kind of table
_WIDTH, _MOST_SHAPES, _SLIP = 12, 12, -4.0


def _pos(shape: Shape) -> str:
    return part_of_speech(min(shape))


def _features(lang: str, lemmas: Sequence[str], rows: int) -> np.ndarray:
    lemmas = list(map(compose, lemmas))
    others = [
        (f"{lemma[:1].isupper()}{' ' in lemma}", lemma[:1] + "-", lemma[:2] + "--", min(len(lemma), 12))
        for lemma in lemmas
    ]
    hashes = np.array([[crc32(str(value).encode(errors="replace")) for value in some] for some in others])
    return (np.column_stack([spell(lemmas, {}).affixes[:, :8], hashes]) + crc32(lang.encode())) % rows


class ShapeModel(nn.Module):
    """A linear classifier from a lemma's beginning and end to one of its language's shapes."""

    def __init__(self, shapes: Mapping[str, Sequence[Shape]], rows: int) -> None:
        super().__init__()
        self.shapes, self.rows = shapes, rows
        starts = np.cumsum([0, *map(len, shapes.values())]).tolist()
        self._own = {lang: slice(start, start + len(shapes[lang])) for lang, start in zip(shapes, starts, strict=False)}
        self.features = nn.EmbeddingBag(rows, _WIDTH, mode="sum")
        nn.init.zeros_(self.features.weight)
        self.kinds = embedding(starts[-1], _WIDTH + 1, 0.3)

    def scores(self, lang: str, features: np.ndarray) -> Tensor:
        kinds, rows = self.kinds.weight[self._own[lang]], on_device(features, self)
        kept = nn.functional.dropout(torch.ones(rows.shape, device=rows.device), 0.5, self.training)
        result: Tensor = self.features(rows, per_sample_weights=kept) @ kinds[:, 1:].T + kinds[:, 0]
        return result.float()

    def parts_of_speech(self, lang: str) -> list[str]:
        return list(dict.fromkeys(map(_pos, self.shapes[lang])))

    def extended(self, lang: str, cells: Collection[str]) -> "ShapeModel":
        """One language's classifier alone, with cells that it lacked added to their part of speech's tables."""
        old = self.shapes[lang]
        new = set(cells).difference(*old)
        kinds = [*map(_pos, old), *sorted(set(map(part_of_speech, new)).difference(map(_pos, old)))]
        padded = [*old, *[frozenset[str]()] * (len(kinds) - len(old))]
        shapes = [
            shape | {cell for cell in new if part_of_speech(cell) == pos}
            for shape, pos in zip(padded, kinds, strict=True)
        ]
        model, own = ShapeModel({lang: shapes}, self.rows), self.kinds.weight[self._own[lang]].detach()
        weights = {
            "features.weight": self.features.weight,
            "kinds.weight": nn.functional.pad(own, (0, 0, 0, len(kinds) - len(old))),
        }
        model.load_state_dict(weights)
        return model.eval()

    def commonest(self, lang: str, pos: str) -> Shape:
        return next((shape for shape in self.shapes[lang] if _pos(shape) == pos), frozenset())

    @torch.inference_mode()
    def guess(
        self, lang: str, lemma: str, pos: str | None, present: Collection[str], absent: Collection[str]
    ) -> tuple[dict[str, float], Shape]:
        """Each part of speech's probability, and the cells under `pos` or else the likeliest."""
        shapes = self.shapes[lang]
        clashes = torch.tensor([len(set(present) - shape) + len(shape.intersection(absent)) for shape in shapes])
        scores = self.scores(lang, _features(lang, [lemma], self.rows))[0] + 2 * _SLIP * clashes
        chances = Counter[str]()
        for shape, chance in zip(shapes, scores.softmax(0).tolist(), strict=True):
            chances[_pos(shape)] += chance
        ranked = {name: float(chance) for name, chance in chances.most_common()}
        own = [i for i, shape in enumerate(shapes) if _pos(shape) == (pos or next(iter(ranked)))]
        # The shape with the best expected F1, which hedges where the likeliest would not.
        f1 = torch.tensor(
            [[2 * len(shapes[i] & shapes[j]) / (len(shapes[i]) + len(shapes[j])) for j in own] for i in own]
        )
        return ranked, shapes[own[int((f1 @ scores[own].softmax(0)).argmax())]]


@dataclass
class Evidence:
    entries: Sequence[Entry]  # scattered forms
    tables: Sequence[Entry]  # complete paradigms
    cells: Collection[str]  # the whole table of each part of speech that has no complete paradigm


def _cells_by_lemma(entries: Sequence[Entry]) -> dict[tuple[str, str], Shape]:
    found = defaultdict(set)
    for entry in entries:
        found[entry.lemma, part_of_speech(entry.cell)].add(entry.cell)
    return {key: frozenset(cells) for key, cells in found.items()}


def _shapes(evidence: Evidence) -> list[Shape]:
    counts = Counter(_cells_by_lemma(evidence.tables).values())
    shapes = []
    for pos in sorted({part_of_speech(cell) for cell in evidence.cells}):
        known = [shape for shape, _ in counts.most_common() if _pos(shape) == pos]
        shapes += known[:_MOST_SHAPES] or [frozenset(cell for cell in evidence.cells if part_of_speech(cell) == pos)]
    return shapes


def _fits(evidence: Evidence, shapes: Sequence[Shape]) -> tuple[list[str], Tensor, list[float]]:
    """Lemmas, the log-likelihood of each one's attested cells under each shape, and how often to draw each."""
    tables, scattered = _cells_by_lemma(evidence.tables), _cells_by_lemma(evidence.entries)
    kinds, lemmas, rows = list(map(_pos, shapes)), [], []
    for (lemma, pos), cells in (scattered | tables).items():
        whole = (lemma, pos) in tables
        rows.append(
            [
                -1e3 if kind != pos
                else -40 * len(cells ^ shape) / len(cells | shape) if whole
                else _SLIP * len(cells - shape) - np.log(len(shape))  # a sample of the table
                for shape, kind in zip(shapes, kinds, strict=True)
            ]
        )  # fmt: skip
        lemmas.append(lemma)
    fits = torch.tensor(rows, dtype=torch.float32)
    # How many lemmas a part of speech has says more about where they were collected than about the language.
    sizes, tabled = Counter(pos for _, pos in scattered | tables), {pos for _, pos in tables}
    weights = [
        sizes[pos] ** -0.5 * (2 if pos in tabled else 1) * min(len(cells), 9) ** 0.5
        for (_, pos), cells in (scattered | tables).items()
    ]
    return lemmas, fits - fits.amax(1, keepdim=True), list(accumulate(weights))


def learn_shapes(evidence: Mapping[str, Evidence], progress: Progress = silent) -> ShapeModel:
    shapes = {lang: _shapes(some) for lang, some in evidence.items()}
    fits = {lang: _fits(some, shapes[lang]) for lang, some in evidence.items()}
    torch.manual_seed(0)
    model = ShapeModel(shapes, min(32_749, 1_021 + 2 * sum(len(lemmas) for lemmas, _, _ in fits.values())))
    features = {lang: _features(lang, lemmas, model.rows) for lang, (lemmas, _, _) in fits.items()}

    def loss(rng: random.Random) -> Tensor:
        losses = []
        for lang, rows in features.items():
            drawn = rng.choices(range(len(rows)), cum_weights=fits[lang][2], k=min(4 * len(rows), 512))
            scores = model.scores(lang, rows[drawn]).log_softmax(1)
            losses.append(-(scores + fits[lang][1][drawn].to(scores.device)).logsumexp(1).mean())
        return torch.stack(losses).mean()

    train(
        model,
        loss,
        Schedule(min(100 + model.rows // 100, 400), 0.03, "adam", weight_decay=1.5),
        "Learning which cells lemmas have",
        progress,
    )
    return model
