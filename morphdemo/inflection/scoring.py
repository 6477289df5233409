"""An inflector's forms against gold forms."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from morphdemo.core.cells import NO_FORM, Entry
from morphdemo.inflection.inflector import Filled, Inflector
from morphdemo.learning.calibration import calibration_error, fit_platt, interval


@dataclass
class FormScores:
    forms: int
    accuracy: float
    interval: tuple[float, float]
    edit_distance: float
    whole_tables: float  # the share of lemmas with every form right
    calibration_error: float


Answer = tuple[str, list[str], Filled]  # a lemma, the gold forms of one cell, and the model's


def answer(inflector: Inflector, lang: str, gold: Iterable[Entry], given: Iterable[Entry] = ()) -> list[Answer]:
    cells = defaultdict(list)
    for entry in gold:
        if entry.form and entry.form != NO_FORM:
            cells[entry.lemma, entry.cell].append(entry.form)
    filled = inflector.fill(lang, list(cells), inflector.known_forms(lang, given))
    return [(lemma, forms, one) for ((lemma, _), forms), one in zip(cells.items(), filled, strict=True)]


def score(answers: Sequence[Answer]) -> FormScores:
    """Where a cell has two gold forms, either is right."""
    right = [filled.form in forms for _, forms, filled in answers]
    lemmas = defaultdict(list)
    for (lemma, _, _), one in zip(answers, right, strict=True):
        lemmas[lemma].append(one)
    distance = sum(min(Levenshtein.distance(filled.form, form) for form in forms) for _, forms, filled in answers)
    count = max(len(answers), 1)
    return FormScores(
        forms=len(answers),
        accuracy=sum(right) / count,
        interval=interval([(sum(some), len(some)) for some in lemmas.values()]),
        edit_distance=distance / count,
        whole_tables=sum(map(all, lemmas.values())) / max(len(lemmas), 1),
        calibration_error=calibration_error([filled.confidence for _, _, filled in answers], right),
    )


def calibrate(inflector: Inflector, lang: str, answers: Sequence[Answer]) -> None:
    """Set a language's calibration from answers on forms that the inflector has not seen."""
    orthography = inflector.orthographies[lang]
    right = [filled.form in forms for _, forms, filled in answers]
    trust = 8 if orthography.scarce else 1  # twenty held-out forms say less than what other new languages showed
    log_odds = [filled.log_odds for _, _, filled in answers]
    orthography.calibration = fit_platt(log_odds, right, orthography.calibration, trust)
