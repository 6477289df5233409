"""Cotterell and Heigold (2017), with the product's training code. No target is in any base used for it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from benchmarks.common import Result, Run, show, show_by_language, start
from benchmarks.controls import monolingual_tagger, small_base
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.finetune import FineTuning
from morphdemo.models.library import Library
from morphdemo.tagging.network import ARCHITECTURES
from morphdemo.tagging.pretraining import PRESETS, pretrain_network
from morphdemo.tagging.scoring import evaluate
from morphdemo.tagging.tagger import Tagger

_FAMILIES = {
    ("es", "it", "pt"): "ca fr ro",
    ("bg", "cs", "pl"): "ru sk uk sl hr",
    ("da", "sv"): "nb nn is",
    ("fi",): "et hu",
}
SOURCES = {lang: sources.split() for targets, sources in _FAMILIES.items() for lang in targets}
MARMOT = {"bg": 74.5, "cs": 58.4, "da": 76.1, "es": 85.2, "fi": 58.6, "it": 81.5, "pl": 56.2, "pt": 78.9, "sv": 72.4}
_NEAREST = {"es": "ca", "pl": "sk"}
_STEPS, _FEW_STEPS = 300, 100  # for Table 5; for the comparisons, whose rows are read against each other


def _score(run: Run, tagger: Tagger, lang: str) -> Result:
    scores = evaluate(tagger, run.sources.sentences(lang, run.split), lang)
    return {"accuracy": scores.tags, "F1": scores.f1}


def transfer(run: Run, lang: str, size: int, sources: Sequence[str], steps: int, architecture: str = "joint") -> Result:
    def measure() -> Result:
        base = small_base(run, TAGGER, sources, steps, architecture)
        return _score(
            run, FineTuning(lang, lang, Library([base])).tagger(run.sources.sentences(lang, "train")[:size])[0], lang
        )

    return run.once(f"{lang} {size} from {' '.join(sources)} {steps} {architecture}", measure)


def monolingual(run: Run, lang: str, size: int) -> Result:
    return _score(run, monolingual_tagger(lang, run.sources.sentences(lang, "train")[:size]), lang)


def together(run: Run, lang: str) -> Result:
    """The paper's way: sources and target in one run."""
    sentences = {source: run.sources.sentences(source, "train") for source in SOURCES[lang]}
    recipe = PRESETS["default"]
    recipe = replace(recipe, schedule=replace(recipe.schedule, steps=_FEW_STEPS + 30, warm_up=0.2))
    return _score(
        run, Tagger(*pretrain_network(sentences | {lang: run.sources.sentences(lang, "train")[:100]}, {}, recipe)), lang
    )


def table_5(run: Run, size: int) -> None:
    results = {}
    for lang in MARMOT:
        ours, alone = (
            transfer(run, lang, size, SOURCES[lang], _STEPS),
            run.once(f"{lang} {size} alone", partial(monolingual, run, lang, size)),
        )
        results[lang] = ours | {f"monolingual {name}": value for name, value in alone.items()}
        if size == 100:
            results[lang] |= {
                "MarMoT accuracy": MARMOT[lang] / 100,
                "lead over MarMoT": ours["accuracy"] - MARMOT[lang] / 100,
            }
    show_by_language(f"Table 5, {size:,} sentences", results, dict.fromkeys(results["es"], "%"))


def architectures(run: Run) -> None:
    results: dict[str, Result] = {lang: {} for lang in _NEAREST}
    for lang, row in results.items():
        for kind, sources in (("single-source", [_NEAREST[lang]]), ("multi-source", SOURCES[lang])):
            row |= {
                f"{name}, {kind}": transfer(run, lang, 100, sources, _FEW_STEPS, name)["accuracy"]
                for name in ARCHITECTURES
            }
        row["joint, multi-source, trained together"] = run.once(f"{lang} together", partial(together, run, lang))[
            "accuracy"
        ]
    show_by_language("Architectures, 100 sentences", results, dict.fromkeys(results["es"], "%"))


def table_4(run: Run) -> None:
    langs = ("da", "nb", "sv")
    rows = [
        [
            source,
            *(
                "" if lang == source else f"{100 * transfer(run, lang, 100, [source], _FEW_STEPS)['accuracy']:.1f}"
                for lang in langs
            ),
        ]
        for source in langs
    ]
    show("Table 4, 100 sentences", ["source ↓ target →", *langs], rows)


def main() -> None:
    parts = {
        "100": partial(table_5, size=100),
        "architectures": architectures,
        "matrix": table_4,
        "1000": partial(table_5, size=1000),
    }
    run = start(__doc__, "tagging_paper", list(parts))
    for part in run.parts:
        parts[part](run)  # type: ignore[operator]


if __name__ == "__main__":
    main()
