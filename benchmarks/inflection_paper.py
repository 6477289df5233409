"""Kann, Cotterell and Schütze (2017), with the product's training code. No target is in any base used for it."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from benchmarks.common import Result, Run, show, start
from benchmarks.controls import monolingual_inflector, small_base
from benchmarks.curves import plot
from morphdemo.core.cells import Entry
from morphdemo.formats import paradigms
from morphdemo.formats.sources import Sources
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.pretraining import PRESETS, Language, pretrain_network
from morphdemo.inflection.scoring import answer, score
from morphdemo.inflection.shape_learning import Evidence, learn_shapes
from morphdemo.inflection.training import alphabet, decomposed
from morphdemo.models.checkpoint import INFLECTOR
from morphdemo.models.library import Library
from morphdemo.training.finetune import FineTuning

# The paper's Table 3: by target and source, accuracy at 50 and at 200 forms.
_PUBLISHED = {
    "es": {"none": (0, 38), "ar": (4, 54), "pt": (48, 62), "ca": (58, 78), "it": (46, 74), "fr": (29, 60)},
    "mk": {"none": (0, 21), "ar": (0, 40), "ru": (23, 62), "bg": (47, 77), "cs": (13, 57)},
    "uk": {"none": (1, 16), "ar": (1, 21), "ru": (47, 64), "pl": (16, 55), "sl": (7, 50)},
    "et": {"none": (2, 34), "ar": (1, 53), "fi": (35, 74), "hu": (21, 71), "sme": (17, 66)},
    "sme": {"none": (0, 13), "ar": (1, 24), "fi": (7, 26), "hu": (5, 28), "et": (3, 13)},
}
_PUBLISHED_SHOTS = {"none": (0, 0), "ar": (0, 0), "pt": (44, 14), "ca": (39, 8), "it": (23, 1), "fr": (13, 2)}
_PUBLISHED_CIPHER = {"pt": (48, 62), "pt-ciphered": (9, 54), "ar": (4, 54), "ar-ciphered": (2, 56)}
SIZES, NONE, SEVERAL = (50, 200), "none", "several"
_SHARED = ("ca", "fr", "it", "pt", "bg", "cs", "pl", "ru", "sl", "hr", "fi", "hu")
_STEPS, _SHARED_STEPS, _FAMILY_STEPS = 300, 5_000, 800


def _base(run: Run, target: str, source: str) -> Library:
    if source == SEVERAL:  # as the bundled models are made: one base for all five targets, continued on the relatives
        relatives = [lang for lang in _PUBLISHED[target] if lang not in (NONE, "ar")]
        shared = small_base(run, INFLECTOR, _SHARED, _SHARED_STEPS)
        return Library([small_base(run, INFLECTOR, relatives, _FAMILY_STEPS, base=shared)])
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
    return Library([small_base(run, INFLECTOR, [source], _STEPS)])


def _tuned(run: Run, lang: str, source: str, entries: Sequence[Entry]) -> Inflector:
    return (
        monolingual_inflector(lang, entries)
        if source == NONE
        else FineTuning(lang, lang, _base(run, lang, source)).run(INFLECTOR, entries).part
    )


def transfer(run: Run, lang: str, source: str, size: int) -> Result:
    def measure() -> Result:
        inflector = _tuned(run, lang, source, run.sources.entries(lang, "train-1000")[:size])
        scores = score(answer(inflector, lang, run.sources.entries(lang, run.split)))
        return {"accuracy": scores.accuracy, "distance": scores.edit_distance}

    return run.once(f"{lang} {size} from {source}", measure)


def _pair(values: Sequence[float], style: str = ".0f") -> str:
    return " / ".join(format(value, style) for value in values)


def _accuracies(results: Sequence[Result]) -> list[float]:
    return [100 * result["accuracy"] for result in results]


def _both_sizes(run: Run, lang: str, source: str) -> list[Result]:
    return [transfer(run, lang, source, size) for size in SIZES]


def table_3(run: Run) -> None:
    rows: list[list[str]] = []
    best: dict[str, list[float]] = {"best single source": [], "several sources": [], "the paper's best source": []}
    for lang, published in _PUBLISHED.items():
        results = {source: _both_sizes(run, lang, source) for source in (*published, SEVERAL)}
        for source, some in results.items():
            distances = _pair([result["distance"] for result in some], ".2f")
            rows.append([lang, source, _pair(_accuracies(some)), _pair(published.get(source, ())), distances])
        related = published.keys() - {NONE, "ar"}
        best["best single source"] += map(max, zip(*(_accuracies(results[s]) for s in related), strict=True))
        best["several sources"] += _accuracies(results[SEVERAL])
        best["the paper's best source"] += map(max, zip(*(published[s] for s in related), strict=True))
    summary = [
        [name, *(_pair(cells[i : i + 2]) for i in range(0, len(cells), 2)), f"{fmean(cells):.1f}"]
        for name, cells in best.items()
    ]
    show("Table 3 in short, 50 / 200 forms", ["", *_PUBLISHED, "mean"], summary)
    show("Table 3, 50 / 200 forms", ["target", "source", "accuracy", "paper", "edit distance"], rows)


def curves(run: Run) -> None:
    panels = {}
    for lang, name, source in (("es", "Spanish", "ca"), ("et", "Estonian", "fi")):
        panels[name] = {
            label: {size: 100 * transfer(run, lang, base, size)["accuracy"] for size in (20, 50, 100, 200, 500)}
            for label, base in (("from several sources", SEVERAL), ("monolingual", NONE))
        } | {
            label: dict(zip(SIZES, _PUBLISHED[lang][base], strict=True))
            for label, base in ((f"paper: from {source}", source), ("paper: monolingual", NONE))
        }
    plot(run.folder / "inflection-curves.png", panels, "forms")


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
    sources = (*_PUBLISHED_SHOTS, SEVERAL)
    results = [run.once(f"shots from {source}", partial(_few_shots, run, source)) for source in sources]
    rows = [
        ["morphdemo", *(_pair([100 * value for value in result.values()]) for result in results)],
        ["paper", *(_pair(_PUBLISHED_SHOTS.get(source, ())) for source in sources)],
    ]
    show("Table 4: Spanish, one-shot / zero-shot", ["source", *sources], rows)


def table_5(run: Run) -> None:
    rows = [
        ["morphdemo", *(_pair(_accuracies(_both_sizes(run, "es", source))) for source in _PUBLISHED_CIPHER)],
        ["paper", *map(_pair, _PUBLISHED_CIPHER.values())],
    ]
    show("Table 5: Spanish, 50 / 200 forms", ["source", *_PUBLISHED_CIPHER], rows)


def _gru(run: Run, size: int) -> Result:
    """The paper's network and sizes, on Catalan and Spanish together. Muon needs far fewer steps than Adadelta."""
    entries = {"ca": run.sources.entries("ca", "train")[:12_000], "es": run.sources.entries("es", "train-1000")[:size]}
    recipe = replace(
        PRESETS["paper"], schedule=replace(PRESETS["default"].schedule, steps=700, rate=6e-3, warm_up=0.1), batch=64
    )
    network = pretrain_network([Language(lang, entries[lang]) for lang in entries], recipe)
    letters = alphabet(decomposed(entries["es"]))
    shapes = {"es": learn_shapes("es", Evidence(entries["es"]))}
    scores = score(
        answer(Inflector(network, {"es": Orthography(letters)}, shapes), "es", run.sources.entries("es", run.split))
    )
    return {"accuracy": scores.accuracy, "distance": scores.edit_distance}


def architectures(run: Run) -> None:
    gru = [run.once(f"gru {size}", partial(_gru, run, size)) for size in SIZES]
    rows = [
        ["the paper's GRU, as published", _pair(_PUBLISHED["es"]["ca"])],
        ["the paper's GRU, trained here", _pair(_accuracies(gru))],
        ["the transducer", _pair(_accuracies(_both_sizes(run, "es", "ca")))],
    ]
    show("Catalan to Spanish", ["architecture", "50 / 200 forms"], rows)


def main() -> None:
    parts: dict[str, Callable[[Run], None]] = {
        "transfer": table_3,
        "shots": table_4,
        "cipher": table_5,
        "architectures": architectures,
        "curves": curves,
    }
    run = start(__doc__, "inflection_paper", list(parts))
    for part in run.parts:
        parts[part](run)


if __name__ == "__main__":
    main()
