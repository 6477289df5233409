"""Fit the constants of a fine-tuned inflector, on the new languages' dev files together. Run it again to resume.

It prints WEIGHTS for inflection/analogy.py, NEW_CELL for inflection/inflector.py, and the usual calibration for
inflection/adaptation.py.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

import morphdemo
from benchmarks.common import Run, start
from morphdemo.core.spelling import decompose
from morphdemo.formats.sources import INFLECTION
from morphdemo.inflection.analogy import Analogies, Cues
from morphdemo.inflection.decoding import search
from morphdemo.inflection.encoding import Request, nearest_hints
from morphdemo.inflection.inflector import NEW_CELL, WIDE_SEARCH, Inflector
from morphdemo.inflection.scoring import answer
from morphdemo.inflection.stress import unstressed
from morphdemo.inflection.training import decomposed
from morphdemo.learning.calibration import Platt
from morphdemo.learning.linear import minimise
from morphdemo.models.checkpoint import CONFIG

_MOST_FORMS = 300  # of a language, so that the large dev files do not decide alone
_RIDGE = 0.3


@dataclass
class _Choice:
    """The candidates for one cell."""

    scores: Tensor  # the network's
    cues: Tensor  # [candidates, cues]
    right: int


def _fine_tuned(run: Run, lang: str) -> Inflector:
    folder = run.folder / lang
    if not (folder / CONFIG).exists():
        morphdemo.finetune(lang, folder, forms=run.sources.entries(lang, "train-100"))
    return morphdemo.load_model(folder).inflector


def _choices(run: Run, inflector: Inflector) -> list[_Choice]:
    """Those in which the right form is a candidate."""
    ((lang, orthography),) = inflector.orthographies.items()
    mark = orthography.stress.mark if orthography.stress else ""
    known = unstressed(decomposed(inflector.known), mark)
    gold = unstressed(decomposed(run.sources.entries(lang, run.split)[:_MOST_FORMS]), mark)
    requests = [
        Request(lang, lemma, cell, nearest_hints(cell, (entry for entry in known if entry.lemma == lemma)))
        for lemma, _, cell in gold
    ]
    found = search(inflector.network, requests, orthography.alphabet, *WIDE_SEARCH)
    weighed = Analogies(known).weigh(inflector.network, requests, found)
    return [
        _Choice(
            torch.tensor(list(forms.values())), torch.tensor(cues).float(), list(forms).index(decompose(entry.form))
        )
        for entry, forms, cues in zip(gold, found, weighed, strict=True)
        if entry.form in forms
    ]


def _fit_weights(choices: list[_Choice]) -> Cues:
    """Softmax regression, with the network's score as one more cue by which the others are then divided."""
    scores = pad_sequence([choice.scores.clamp(min=-40) for choice in choices], batch_first=True, padding_value=-1e4)
    cues = pad_sequence([choice.cues for choice in choices], batch_first=True)
    right = torch.tensor([choice.right for choice in choices])
    weights = torch.zeros(len(Cues._fields), requires_grad=True)
    trust = torch.zeros((), requires_grad=True)

    def loss() -> Tensor:
        fit = F.cross_entropy(trust.exp() * scores + cues @ weights, right, reduction="sum")
        return fit + _RIDGE * weights.square().sum()

    minimise(loss, [weights, trust], 100)
    return Cues(*(round(weight, 1) for weight in (weights / trust.exp()).tolist()))


def _fit_calibration(run: Run, inflectors: Mapping[str, Inflector]) -> tuple[float, Platt]:
    """Logistic regression on a form's log-odds, and on whether its cell is new."""
    rows = []
    right = []
    for lang, inflector in inflectors.items():
        gold = run.sources.entries(lang, run.split)[:_MOST_FORMS]
        cells = dict.fromkeys((entry.lemma, entry.cell) for entry in gold)
        for (_, cell), (_, forms, filled) in zip(cells, answer(inflector, lang, gold), strict=True):
            is_new = cell not in (inflector.orthographies[lang].shown or ())
            rows.append([filled.log_odds - NEW_CELL * is_new, is_new, 1.0])
            right.append(float(filled.form in forms))
    inputs = torch.tensor(rows)
    weights = torch.zeros(3, requires_grad=True)
    minimise(lambda: F.binary_cross_entropy_with_logits(inputs @ weights, torch.tensor(right)), [weights], 100)
    slope, new_cell, offset = weights.tolist()
    return round(new_cell / slope, 1), (round(slope, 2), round(offset, 2))


def main() -> None:
    run = start(__doc__, "inflector-constants", ["all"], split="dev")
    langs = [*run.sources.families(INFLECTION, "target"), *run.sources.families(INFLECTION, "fieldwork")]
    inflectors = {lang: _fine_tuned(run, lang) for lang in langs}
    weights = _fit_weights([choice for inflector in inflectors.values() for choice in _choices(run, inflector)])
    print(f"WEIGHTS = {weights}")
    for lang, inflector in inflectors.items():
        inflector.orthographies[lang].analogy_weights = list(weights)
    new_cell, calibration = _fit_calibration(run, inflectors)
    print(f"NEW_CELL = {new_cell}\n_USUAL_CALIBRATION = {calibration}")


if __name__ == "__main__":
    main()
