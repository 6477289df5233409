"""Fit the constants of a fine-tuned inflector, on the new languages' dev files together. Run it again to resume.

It prints WEIGHTS for inflection/analogy.py, then the usual calibration for inflection/adaptation.py.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

import morphdemo
from benchmarks.common import Run, start
from morphdemo.core.spelling import decompose
from morphdemo.formats.sources import INFLECTION
from morphdemo.inflection import analogy
from morphdemo.inflection.analogy import Analogies, Cues
from morphdemo.inflection.decoding import search
from morphdemo.inflection.encoding import Request, nearest_hints
from morphdemo.inflection.inflector import WIDE_SEARCH, Inflector
from morphdemo.inflection.scoring import answer
from morphdemo.inflection.stress import unstressed
from morphdemo.inflection.training import decomposed
from morphdemo.learning.calibration import fit_platt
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
        fit = torch.nn.functional.cross_entropy(trust.exp() * scores + cues @ weights, right, reduction="sum")
        return fit + _RIDGE * weights.square().sum()

    minimise(loss, [weights, trust], 100)
    return Cues(*(round(weight, 1) for weight in (weights / trust.exp()).tolist()))


def main() -> None:
    run = start(__doc__, "inflector-constants", ["all"], split="dev")
    langs = [*run.sources.families(INFLECTION, "target"), *run.sources.families(INFLECTION, "fieldwork")]
    inflectors = {lang: _fine_tuned(run, lang) for lang in langs}
    analogy.WEIGHTS = _fit_weights([choice for inflector in inflectors.values() for choice in _choices(run, inflector)])
    print(f"WEIGHTS = {analogy.WEIGHTS}")
    answers = [
        answered
        for lang, inflector in inflectors.items()
        for answered in answer(inflector, lang, run.sources.entries(lang, run.split)[:_MOST_FORMS])
    ]
    right = [filled.form in forms for _, forms, filled in answers]
    print(f"_USUAL_CALIBRATION = {fit_platt([filled.log_odds for _, _, filled in answers], right, (0.4, 0), 0.01)}")


if __name__ == "__main__":
    main()
