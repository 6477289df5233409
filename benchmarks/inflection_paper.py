"""Kann, Cotterell and Schütze (2017), with the product's training code. Each base knows one source language."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from benchmarks.common import Result, Run, show, start
from benchmarks.controls import monolingual_inflector, small_base
from morphdemo.formats import paradigms
from morphdemo.formats.cells import Entry
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.pretraining import PRESETS, pretrain_network
from morphdemo.inflection.scoring import answer, score
from morphdemo.inflection.shapes import Evidence, learn_shapes
from morphdemo.inflection.training import alphabet, decomposed
from morphdemo.models.checkpoint import INFLECTOR
from morphdemo.models.finetune import FineTuning
from morphdemo.models.library import Library
from morphdemo.models.sources import Sources

SOURCES = {"es": "pt ca it fr", "mk": "ru bg cs", "uk": "ru pl sl", "et": "fi hu sme", "sme": "fi hu et"}
SIZES, NONE, _STEPS = (50, 200), "none", 200


def _base(run: Run, source: str) -> Library:
    lang, _, ciphered = source.partition("-")
    if ciphered:  # the same words, with letters and tags swapped about, so that no knowledge can carry over
        entries, rng = run.sources.entries(lang, "train"), random.Random(0)
        letters, tags = (
            sorted({c for e in entries for c in e.lemma + e.form} - {" "}),
            sorted({t for e in entries for t in e.cell.split(";")}),
        )
        spelling = str.maketrans(dict(zip(letters, rng.sample(letters, len(letters)), strict=True)))
        naming = dict(zip(tags, rng.sample(tags, len(tags)), strict=True))
        folder = run.folder / "cipher" / "inflection" / "cipher" / source
        folder.mkdir(parents=True, exist_ok=True)
        rows = [
            (a.translate(spelling), b.translate(spelling), ";".join(map(naming.__getitem__, c.split(";"))))
            for a, b, c in entries
        ]
        paradigms.write(folder / "train.csv", rows)
        run = replace(run, sources=Sources(run.folder / "cipher"))
    return Library([small_base(run, INFLECTOR, source.split("+"), _STEPS)])


def _tuned(run: Run, lang: str, source: str, entries: Sequence[Entry]) -> Inflector:
    return (
        monolingual_inflector(lang, entries)
        if source == NONE
        else FineTuning(lang, lang, _base(run, source)).inflector(entries)[0]
    )


def transfer(run: Run, lang: str, source: str, size: int) -> Result:
    def measure() -> Result:
        inflector = _tuned(run, lang, source, run.sources.entries(lang, "train-1000")[:size])
        scores = score(answer(inflector, lang, run.sources.entries(lang, run.split)))
        return {"accuracy": scores.accuracy, "distance": scores.edit_distance}

    return run.once(f"{lang} {size} from {source}", measure)


def _cell(results: Sequence[Result]) -> str:
    return " / ".join(f"{100 * result['accuracy']:.0f} ({result['distance']:.2f})" for result in results)


def table_3(run: Run) -> None:
    rows, best = [], []
    for lang, names in SOURCES.items():
        results = {
            source: [transfer(run, lang, source, size) for size in SIZES] for source in (NONE, "ar", *names.split())
        }
        rows += [[lang, source, _cell(some)] for source, some in results.items()]
        best += [max(results[source][i]["accuracy"] for source in names.split()) for i in range(len(SIZES))]
    show("Table 3: accuracy (edit distance)", ["target", "source", "50 / 200 forms"], rows)
    print(f"\nThe mean of the best source's ten cells: {100 * fmean(best):.1f}")


def _few_shots(run: Run, source: str) -> Result:
    """One form for each of half the Spanish tags."""
    first = {entry.cell: entry for entry in reversed(run.sources.entries("es", "train-1000"))}
    seen = set(random.Random(0).sample(sorted(first), len(first) // 2))
    inflector, gold = (
        _tuned(run, "es", source, [first[cell] for cell in sorted(seen)]),
        run.sources.entries("es", run.split),
    )
    return {
        name: score(answer(inflector, "es", [e for e in gold if (e.cell in seen) == once])).accuracy
        for name, once in (("one-shot", True), ("zero-shot", False))
    }


def table_4(run: Run) -> None:
    results = {
        source: run.once(f"shots from {source}", partial(_few_shots, run, source))
        for source in (NONE, "ar", *SOURCES["es"].split())
    }
    rows = [[name, *(f"{100 * result[name]:.0f}" for result in results.values())] for name in ("one-shot", "zero-shot")]
    show("Table 4: Spanish", ["source", *results], rows)


def table_5(run: Run) -> None:
    rows = [
        [source, _cell([transfer(run, "es", source, size) for size in SIZES])]
        for source in ("pt", "pt-ciphered", "ar", "ar-ciphered")
    ]
    show("Table 5: Spanish", ["source", "50 / 200 forms"], rows)


def _gru(run: Run, size: int) -> Result:
    """The paper's network and sizes, on Catalan and Spanish together. Muon needs far fewer steps than Adadelta."""
    entries = {"ca": run.sources.entries("ca", "train")[:12_000], "es": run.sources.entries("es", "train-1000")[:size]}
    recipe = replace(
        PRESETS["paper"], schedule=replace(PRESETS["default"].schedule, steps=700, rate=6e-3, warm_up=0.1), batch=64
    )
    network, letters = pretrain_network(entries, {}, recipe), alphabet(decomposed(entries["es"]))
    shapes = learn_shapes({"es": Evidence(entries["es"], [], {entry.cell for entry in entries["es"]})})
    scores = score(
        answer(Inflector(network, {"es": Orthography(letters)}, shapes), "es", run.sources.entries("es", run.split))
    )
    return {"accuracy": scores.accuracy, "distance": scores.edit_distance}


def architectures(run: Run) -> None:
    gru = [run.once(f"gru {size}", partial(_gru, run, size)) for size in SIZES]
    rows = [
        ["GRU with attention", _cell(gru)],
        ["transducer", _cell([transfer(run, "es", "ca", size) for size in SIZES])],
    ]
    show("Catalan to Spanish", ["architecture", "50 / 200 forms"], rows)


def main() -> None:
    parts: dict[str, Callable[[Run], None]] = {
        "transfer": table_3,
        "shots": table_4,
        "cipher": table_5,
        "architectures": architectures,
    }
    run = start(__doc__, "inflection_paper", list(parts))
    for part in run.parts:
        parts[part](run)


if __name__ == "__main__":
    main()
