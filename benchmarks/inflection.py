"""The inflector in new languages, from the committed checkpoints."""

import tempfile
import time
from collections.abc import Iterable
from statistics import fmean

import morphdemo
from benchmarks.common import Result, Run, measure_languages, show, start
from benchmarks.controls import monolingual_inflector
from morphdemo.formats.sources import INFLECTION
from morphdemo.inflection.scoring import answer, score
from morphdemo.learning.calibration import calibration_error

_NEW = {"forms": "%", "calibration error": ".2f", "seconds": ".0f"}


def new_language(run: Run, lang: str) -> Result:
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        model = morphdemo.finetune(lang, folder, forms=run.sources.entries(lang, "train-100"))
        seconds = time.perf_counter() - began
        inflector = model.inflector
    gold = run.sources.entries(lang, run.split)
    answers = answer(inflector, lang, gold)
    scores = score(answers)
    shown = inflector.orthographies[lang].shown or ()
    cells = dict.fromkeys((entry.lemma, entry.cell) for entry in gold)
    guesses = [
        (filled.confidence, filled.form in forms, cell not in shown)
        for (_, cell), (_, forms, filled) in zip(cells, answers, strict=True)
    ]
    return {
        "forms": scores.accuracy,
        "calibration error": scores.calibration_error,
        "seconds": seconds,
        "guesses": guesses,
    }


def show_pooled(results: Iterable[Result]) -> None:
    """Fifty forms are too few to show a calibration error under about 0.1, so the languages are also taken together."""
    guesses = [guess for result in results for guess in result["guesses"]]
    rows = []
    for title, chosen in (("all", guesses), ("in cells never shown", [guess for guess in guesses if guess[2]])):
        confidences, right, _ = zip(*chosen, strict=True)
        rows.append(
            [title, f"{len(right):,}", f"{100 * fmean(right):.1f}", f"{calibration_error(confidences, right):.3f}"]
        )
    show("Taken together", ["", "forms", "right", "calibration error"], rows)


def control(run: Run, lang: str) -> Result:
    inflector = monolingual_inflector(lang, run.sources.entries(lang, "train-100"))
    return {"forms, no transfer": score(answer(inflector, lang, run.sources.entries(lang, run.split))).accuracy}


def main() -> None:
    run = start(__doc__, "inflection", ("new", "control"))
    parts = {"new": (new_language, _NEW), "control": (control, {"forms, no transfer": "%"})}
    for role in ("target", "fieldwork"):
        results = measure_languages(
            run, f"Inflecting the {role} languages", run.sources.families(INFLECTION, role), parts
        )
        if "new" in run.parts:
            show_pooled(results.values())


if __name__ == "__main__":
    main()
