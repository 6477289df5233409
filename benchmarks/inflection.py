"""The inflector in new and in pretrained languages, from the committed checkpoints."""

import tempfile
import time
from collections import defaultdict
from functools import partial
from statistics import fmean

import morphdemo
from benchmarks.common import Result, Run, measure_languages, show, start
from benchmarks.controls import monolingual_inflector
from morphdemo.core.cells import part_of_speech
from morphdemo.formats.sources import INFLECTION
from morphdemo.inflection.scoring import answer, score
from morphdemo.models.checkpoint import INFLECTOR
from morphdemo.models.library import Library

_HEADLINE = ("es", "pt", "ca", "ru", "uk", "mk", "et", "sme", "fi")
_NEW = {"forms": "%", "calibration error": ".2f", "seconds": ".0f"}
_PRETRAINED = {
    **{
        "single forms": "%",
        "calibration error": ".3f",
        "unseen lemmas, from the lemma alone": "%",
        "wholly right tables": "%",
    },
    **{"blank cells of partial tables": "%", "wholly right, with those given": "%"},
}


def new_language(run: Run, lang: str) -> Result:
    entries, gold, began = (
        run.sources.entries(lang, "train-100"),
        run.sources.entries(lang, run.split),
        time.perf_counter(),
    )
    with tempfile.TemporaryDirectory() as folder:
        model = morphdemo.finetune(lang, folder, forms=entries)
        seconds, answers = time.perf_counter() - began, answer(model.inflector, lang, gold)
    seen, scores = {entry.lemma for entry in entries}, score(answers)
    unseen = [filled.form in forms for lemma, forms, filled in answers if lemma not in seen]
    return dict(zip(_NEW, (scores.accuracy, scores.calibration_error, seconds), strict=True)) | {
        "unseen": [sum(unseen), len(unseen)]
    }


def control(run: Run, lang: str) -> Result:
    inflector = monolingual_inflector(lang, run.sources.entries(lang, "train-100"))
    return {"forms, no transfer": score(answer(inflector, lang, run.sources.entries(lang, run.split))).accuracy}


def pretrained(run: Run, lang: str) -> Result:
    single, tables = (
        morphdemo.evaluate_forms(run.sources.entries(lang, run.split), lang),
        run.sources.entries(lang, "tables-test"),
    )
    alone, helped = (
        morphdemo.evaluate_forms(tables, lang, known=known) for known in ([], run.sources.entries(lang, "tables-given"))
    )
    figures = (
        single.accuracy,
        single.calibration_error,
        alone.accuracy,
        alone.whole_tables,
        helped.accuracy,
        helped.whole_tables,
    )
    return dict(zip(_PRETRAINED, figures, strict=True))


def cells(run: Run, lang: str) -> Result:
    """The mean F1 of a table's cells from its lemma alone, with its part of speech named and guessed."""
    shapes, tables = Library.of().find(INFLECTOR, lang)[0].inflector.shapes[lang], defaultdict(set)
    for entry in run.sources.entries(lang, "tables-test"):
        tables[entry.lemma, part_of_speech(entry.cell)].add(entry.cell)
    result = {}
    for name, named in (("named", True), ("guessed", False)) if tables else ():
        known = shapes.parts_of_speech
        shown = {key: shapes.guess(key[0], key[1] if named and key[1] in known else None)[1] for key in tables}
        result[name] = fmean(2 * len(shown[key] & gold) / (len(shown[key]) + len(gold)) for key, gold in tables.items())
    return result


def main() -> None:
    run = start(__doc__, "inflection", ("new", "control", "pretrained", "cells"))
    new = {"new": (new_language, _NEW), "control": (control, {"forms, no transfer": "%"})}
    targets = run.sources.families(INFLECTION, "target")
    results = measure_languages(run, "Inflecting a new language from 100 forms", targets, new)
    if "new" in run.parts:
        right, total = map(sum, zip(*(result["unseen"] for result in results.values()), strict=True))
        print(f"\nOn lemmas that are not among the 100 forms: {right / total:.1%} of {total:,} forms.")
    measure_languages(run, "Inflecting a pretrained language", _HEADLINE, {"pretrained": (pretrained, _PRETRAINED)})
    if "cells" in run.parts:
        found = {
            lang: f1
            for lang in Library.of().languages(INFLECTOR)
            if (f1 := run.once(f"cells {lang}", partial(cells, run, lang)))
        }
        lines = [
            [
                name,
                f"{100 * fmean(f1[name] for f1 in found.values()):.1f}",
                ", ".join(f"{lang} {100 * f1[name]:.0f}" for lang, f1 in found.items() if f1[name] < 0.9),
            ]
            for name in ("named", "guessed")
        ]
        show(f"Cell F1 in {len(found)} languages", ["part of speech", "mean", "languages under 90"], lines)


if __name__ == "__main__":
    main()
