"""The inflector in new languages, from the committed checkpoints."""

import tempfile
import time

import morphdemo
from benchmarks.common import Result, Run, measure_languages, start
from benchmarks.controls import monolingual_inflector
from morphdemo.formats.sources import INFLECTION
from morphdemo.inflection.scoring import answer, score

_NEW = {"forms": "%", "calibration error": ".2f", "seconds": ".0f"}


def new_language(run: Run, lang: str) -> Result:
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        model = morphdemo.finetune(lang, folder, forms=run.sources.entries(lang, "train-100"))
        seconds = time.perf_counter() - began
        scores = morphdemo.evaluate_forms(run.sources.entries(lang, run.split), model=model)
    return {"forms": scores.accuracy, "calibration error": scores.calibration_error, "seconds": seconds}


def control(run: Run, lang: str) -> Result:
    inflector = monolingual_inflector(lang, run.sources.entries(lang, "train-100"))
    return {"forms, no transfer": score(answer(inflector, lang, run.sources.entries(lang, run.split))).accuracy}


def main() -> None:
    run = start(__doc__, "inflection", ("new", "control"))
    parts = {"new": (new_language, _NEW), "control": (control, {"forms, no transfer": "%"})}
    for role in ("target", "fieldwork"):
        measure_languages(run, f"Inflecting the {role} languages", run.sources.families(INFLECTION, role), parts)


if __name__ == "__main__":
    main()
