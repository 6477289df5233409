"""Which cells a lemma has: its part of speech, and gaps such as a missing plural or present."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from morphdemo.core.cells import part_of_speech
from morphdemo.core.spelling import checksum, compose, decompose, fold, is_vowel
from morphdemo.learning.layers import Integers
from morphdemo.learning.spellings import spell

Shape = frozenset[str]  # the cells of one kind of table
HASHES = 2**30
_CLASH = -8.0  # nats for each known form that a shape has no place for


def pos_of(shape: Shape) -> str:
    return part_of_speech(min(shape))


def _patterns(lemma: str) -> list[str]:
    """Clues beyond one affix: aspect goes with prefix and suffix together, an Arabic plural with a vowel pattern."""
    word = f"^{fold(lemma[:60])}$"
    skeleton = "".join("C" if c.isalpha() and not is_vowel(c) else c for c in decompose(word))
    return [
        *(word[i : i + n] for n in (3, 4) for i in range(len(word) - n + 1)),
        *(word[:i] + word[-j:] for i in (2, 3) for j in (4, 6)),
        *(word[:5], word[-7:], skeleton, skeleton[:6], skeleton[-6:]),
    ]


def clues(lang: str, lemmas: Sequence[str], modulus: int = HASHES) -> list[Integers]:
    """Hashes of what each lemma looks like. Stored weights depend on them."""
    lemmas = list(map(compose, lemmas))
    others = [
        (f"{lemma[:1].isupper()}{' ' in lemma}", lemma[:1] + "-", lemma[:2] + "--", str(min(len(lemma), 12)))
        for lemma in lemmas
    ]
    edges = np.column_stack([spell(lemmas, {}).affixes[:, :8], [list(map(checksum, some)) for some in others]])
    return [
        np.concatenate([some, [HASHES + checksum(pattern) % HASHES for pattern in dict.fromkeys(_patterns(lemma))]])
        for some, lemma in zip((edges + checksum(lang)) % modulus, lemmas, strict=True)
    ]


@dataclass(frozen=True)
class Shapes:
    """A language's kinds of table, commonest first, and a linear classifier from a lemma's spelling to one of them."""

    lang: str
    kinds: Sequence[Shape]
    keys: Integers  # the clues that have weights, sorted
    weights: Tensor  # a row for each key
    outputs: Tensor  # a row for each kind: its bias, then its vector
    modulus: int = HASHES

    def __post_init__(self) -> None:
        if not all(self.kinds) or self.outputs.shape != (len(self.kinds), 1 + self.weights.shape[1]):
            raise ValueError(f"the tables of {self.lang} do not fit their weights")
        if not 0 < len(self.keys) == len(self.weights) or not 0 < self.modulus <= HASHES:
            raise ValueError(f"the clues of {self.lang} do not fit their weights")

    @cached_property
    def parts_of_speech(self) -> list[str]:
        return list(dict.fromkeys(map(pos_of, self.kinds)))

    @cached_property
    def cells(self) -> list[str]:
        return sorted(frozenset().union(*self.kinds))

    @cached_property
    def _f1(self) -> Tensor:
        return torch.tensor([[2 * len(a & b) / (len(a) + len(b)) for b in self.kinds] for a in self.kinds])

    def extended(self, cells: Collection[str]) -> "Shapes":
        """With the cells that it lacked added to their part of speech's tables."""
        new = set(cells).difference(self.cells)
        lacking = sorted(set(map(part_of_speech, new)).difference(self.parts_of_speech))
        kinds = [(pos_of(shape), shape) for shape in self.kinds] + [(pos, frozenset[str]()) for pos in lacking]
        return replace(
            self,
            kinds=[shape | {cell for cell in new if part_of_speech(cell) == pos} for pos, shape in kinds],
            outputs=F.pad(self.outputs, (0, 0, 0, len(lacking))),
        )

    def commonest(self, pos: str) -> Shape:
        return next((shape for shape in self.kinds if pos_of(shape) == pos), frozenset())

    def scores(self, lemmas: Sequence[str]) -> Tensor:
        """[lemmas, kinds], from their spelling alone."""
        vectors = []
        for its_clues in clues(self.lang, lemmas, self.modulus):
            rows = np.searchsorted(self.keys, its_clues).clip(max=len(self.keys) - 1)
            vectors.append(self.weights[rows[self.keys[rows] == its_clues]].sum(0))
        return self.outputs[:, 0] + torch.stack(vectors) @ self.outputs[:, 1:].T

    def guess(
        self, lemma: str, pos: str | None = None, present: Collection[str] = (), absent: Collection[str] = ()
    ) -> tuple[dict[str, float], Shape]:
        """Each part of speech's probability, and the cells under `pos` or else the likeliest."""
        clashes = torch.tensor([len(set(present) - shape) + len(shape.intersection(absent)) for shape in self.kinds])
        scores = self.scores([lemma])[0] + _CLASH * clashes
        chances = Counter[str]()
        for shape, chance in zip(self.kinds, scores.softmax(0).tolist(), strict=True):
            chances[pos_of(shape)] += chance
        ranked = {name: float(chance) for name, chance in chances.most_common()}
        among = [i for i, shape in enumerate(self.kinds) if pos_of(shape) == (pos or next(iter(ranked)))]
        # The shape with the best expected F1, which hedges where the likeliest would not.
        return ranked, self.kinds[among[int((self._f1[among][:, among] @ scores[among].softmax(0)).argmax())]]
