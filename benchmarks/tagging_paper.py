"""Cotterell and Heigold (2017), with the product's training code. No target is in any base used for it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from benchmarks.common import Result, Run, show, show_by_language, start
from benchmarks.controls import monolingual_tagger, small_base
from benchmarks.curves import plot
from morphdemo.models.checkpoint import TAGGER, Model
from morphdemo.models.library import Library
from morphdemo.tagging.network import ARCHITECTURES
from morphdemo.tagging.pretraining import PRESETS, find_treebanks, pretrain_network
from morphdemo.tagging.scoring import evaluate
from morphdemo.tagging.tagger import Tagger
from morphdemo.training.finetune import FineTuning

_FAMILIES = [names.split() for names in ("ca es fr it pt ro", "bg cs pl ru sk uk sl hr", "da nb nn sv is", "et fi hu")]
RELATIVES = {lang: [other for other in family if other != lang] for family in _FAMILIES for lang in family}
_TARGETS = ("bg", "cs", "da", "es", "fi", "it", "pl", "pt", "sv")
_MARMOT = (74.5, 58.4, 76.1, 85.2, 58.6, 81.5, 56.2, 78.9, 72.4)  # at 100 sentences, measured on these splits
# The paper's Tables 5 and 6.
_PUBLISHED = {
    100: {
        "paper: joint": (64.5, 57.9, 87.8, 90.9, 55.3, 86.8, 57.0, 83.4, 77.2),
        "paper: monolingual": (40.2, 32.1, 45.3, 64.7, 28.0, 67.0, 32.1, 61.7, 46.1),
        "paper: MarMoT": (56.5, 49.2, 75.9, 85.9, 50.0, 81.7, 51.7, 77.0, 69.5),
        "paper: joint F1": (56.6, 54.7, 86.9, 89.2, 49.3, 83.3, 62.5, 78.1, 83.5),
    },
    1000: {
        "paper: joint": (81.6, 74.8, 93.9, 94.2, 81.8, 93.8, 78.1, 88.7, 90.9),
        "paper: monolingual": (66.6, 66.1, 86.6, 92.5, 74.2, 88.9, 60.9, 85.6, 84.2),
        "paper: MarMoT": (78.8, 69.2, 90.9, 93.1, 77.5, 92.3, 71.1, 86.3, 88.3),
        "paper: joint F1": (77.8, 66.5, 93.5, 94.1, 74.4, 91.9, 84.7, 86.5, 93.7),
    },
}
_NEAREST = {"es": "ca", "pl": "sk"}
_SHARED_STEPS, _FAMILY_ROUNDS = 1_500, (300, 400)  # for Table 5
_FEW_STEPS = 120  # for the comparisons, whose rows are read against each other


def _score(run: Run, tagger: Tagger, lang: str) -> Result:
    scores = evaluate(tagger, run.sources.sentences(lang, run.split), lang)
    return {"accuracy": scores.tags, "F1": scores.f1}


def _tuned(run: Run, lang: str, size: int, base: Model) -> Result:
    tagger = FineTuning(lang, lang, Library([base])).run(TAGGER, run.sources.sentences(lang, "train")[:size]).part
    return _score(run, tagger, lang)


def from_family(run: Run, lang: str, size: int) -> Result:
    """As the bundled models are made: one base for all nine targets, continued on the target's relatives."""

    def measure() -> Result:
        base = small_base(run, TAGGER, [other for other in RELATIVES if other not in _TARGETS], _SHARED_STEPS)
        for seed, steps in enumerate(_FAMILY_ROUNDS):
            base = small_base(run, TAGGER, RELATIVES[lang], steps, base=base, seed=seed)
        return _tuned(run, lang, size, base)

    return run.once(f"{lang} {size} from its family", measure)


def transfer(run: Run, lang: str, sources: Sequence[str], architecture: str = "joint") -> float:
    def measure() -> Result:
        return _tuned(run, lang, 100, small_base(run, TAGGER, sources, _FEW_STEPS, architecture))

    return float(run.once(f"{lang} from {' '.join(sources)} {architecture}", measure)["accuracy"])


def monolingual(run: Run, lang: str, size: int) -> Result:
    def measure() -> Result:
        return _score(run, monolingual_tagger(lang, run.sources.sentences(lang, "train")[:size]), lang)

    return run.once(f"{lang} {size} alone", measure)


def together(run: Run, lang: str) -> Result:
    """The paper's way: sources and target in one run."""
    sentences = {source: run.sources.sentences(source, "train") for source in RELATIVES[lang]}
    recipe = PRESETS["default"]
    recipe = replace(recipe, schedule=replace(recipe.schedule, steps=_FEW_STEPS + 30, warm_up=0.2))
    sentences[lang] = run.sources.sentences(lang, "train")[:100]
    treebanks = [treebank for code in sentences for treebank in find_treebanks(code, sentences[code])]
    return _score(run, pretrain_network(treebanks, recipe), lang)


def table_5(run: Run, size: int) -> None:
    results = {}
    for i, lang in enumerate(_TARGETS):
        ours, alone = from_family(run, lang, size), monolingual(run, lang, size)
        row = results[lang] = ours | {f"monolingual {name}": value for name, value in alone.items()}
        row |= {name: figures[i] / 100 for name, figures in _PUBLISHED[size].items()}
        if size == 100:
            row["MarMoT on these splits"] = _MARMOT[i] / 100
            row["our lead over it"] = ours["accuracy"] - _MARMOT[i] / 100
            row["the paper's lead over its MarMoT"] = row["paper: joint"] - row["paper: MarMoT"]
    show_by_language(f"Table 5, {size:,} sentences", results, dict.fromkeys(results["es"], "%"))


def curves(run: Run) -> None:
    panels = {}
    for lang, name in (("es", "Spanish"), ("pl", "Polish")):
        panels[name] = {
            label: {size: 100 * measure(run, lang, size)["accuracy"] for size in (10, 30, 100, 300, 1000)}
            for label, measure in (("from the family", from_family), ("monolingual", monolingual))
        } | {
            label: {size: rows[label][_TARGETS.index(lang)] for size, rows in _PUBLISHED.items()}
            for label in ("paper: joint", "paper: MarMoT")
        }
    plot(run.folder / "tagging-curves.png", panels, "sentences")


def architectures(run: Run) -> None:
    results: dict[str, Result] = {lang: {} for lang in _NEAREST}
    for lang, row in results.items():
        for kind, sources in (("single-source", [_NEAREST[lang]]), ("multi-source", RELATIVES[lang])):
            row |= {f"{name}, {kind}": transfer(run, lang, sources, name) for name in ARCHITECTURES}
        row["joint, multi-source, trained together"] = run.once(f"{lang} together", partial(together, run, lang))[
            "accuracy"
        ]
    show_by_language("Architectures, 100 sentences", results, dict.fromkeys(results["es"], "%"))


def table_4(run: Run) -> None:
    langs = ("da", "nb", "sv")
    rows = [
        [
            source,
            *("" if lang == source else f"{100 * transfer(run, lang, [source]):.1f}" for lang in langs),
        ]
        for source in langs
    ]
    show("Table 4, 100 sentences", ["source ↓ target →", *langs], rows)


def main() -> None:
    parts: dict[str, Callable[[Run], None]] = {
        "100": partial(table_5, size=100),
        "architectures": architectures,
        "matrix": table_4,
        "1000": partial(table_5, size=1000),
        "curves": curves,
    }
    run = start(__doc__, "tagging_paper", list(parts))
    for part in run.parts:
        parts[part](run)


if __name__ == "__main__":
    main()
