"""`morphdemo evaluate`."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import Known, Lang, ModelName
from morphdemo.commands.corpus_options import Encoding, Tiers, read_options
from morphdemo.errors import UserError
from morphdemo.formats import conllu, corpora
from morphdemo.formats.corpora import ReadOptions, Source

app = Typer()

Part = StrEnum("Part", ["tagger", "inflector", "glosser"])
_SHEETS = ("csv", "xlsx")  # formats that hold either forms or sentences


class _Report(NamedTuple):
    figures: dict[str, Any]
    lines: dict[str, str]


def _percentages(shares: Mapping[str, float | None]) -> dict[str, str]:
    return {name: f"{100 * share:.2f}" for name, share in shares.items() if share is not None}


def _tagging(gold: Path, lang: str | None, model: str | None, options: ReadOptions) -> _Report:
    tags = morphdemo.evaluate_sentences(corpora.read_sentences(gold, options), lang, model)
    shares = {
        "tag accuracy": tags.tags,
        "UPOS accuracy": tags.upos,
        "lemma accuracy": tags.lemmas,
        "per-feature F1": tags.f1,
        **{f"  F1 {name}": value for name, value in tags.feature_f1.items()},
    }
    return _Report(asdict(tags), {"words": f"{tags.words}"} | _percentages(shares))


def _inflection(gold: Path, lang: str | None, model: str | None, known: Path | None, options: ReadOptions) -> _Report:
    forms = morphdemo.evaluate_forms(gold, lang, model, known or (), options=options)
    lines = {
        "forms": f"{forms.forms}",
        "accuracy": f"{100 * forms.accuracy:.2f}",
        "edit distance": f"{forms.edit_distance:.3f}",
    }
    return _Report(asdict(forms), lines)


def _glossing(gold: Path, lang: str | None, model: str | None, options: ReadOptions) -> _Report:
    glosses = morphdemo.evaluate_glosses(gold, lang, model, options=options)
    shares = {
        "word accuracy": glosses.accuracy,
        "morpheme accuracy": glosses.morpheme_accuracy,
        "segmentation F1": glosses.segmentation_f1,
        "unseen word accuracy": glosses.unseen_accuracy,
        "words with a gap": glosses.gaps,
    }
    return _Report(asdict(glosses), {"words": f"{glosses.words}"} | _percentages(shares))


def _has_glosses(source: Source, options: ReadOptions) -> bool:
    from morphdemo.glossing.sentences import has_glosses

    try:
        return any(map(has_glosses, corpora.read(source, options).sentences))
    except UserError:  # a sheet of forms
        return False


def _part_for(gold: Path, model: str | None, options: ReadOptions) -> Part:
    """The part that the file can score. CoNLL-U scores the tagger, unless the model has only a glosser for it."""
    source = Source.open(gold)
    format_ = corpora.recognise(source)
    parts = morphdemo.load_model(model).config if model else {}
    if format_ == corpora.CONLLU or not format_ and conllu.looks_like_conllu(corpora.first_lines(source)):
        return Part.glosser if Part.glosser in parts and Part.tagger not in parts else Part.tagger
    if format_ and format_.name not in _SHEETS:
        return Part.glosser
    if format_ and Part.glosser in parts and (Part.inflector not in parts or _has_glosses(source, options)):
        return Part.glosser
    return Part.inflector


@app.command()
def evaluate(
    gold: Annotated[Path, Argument(help="CoNLL-U, UniMorph forms, or interlinear text in any format.")],
    lang: Lang = None,
    model: ModelName = None,
    known: Known = None,
    part: Annotated[Part | None, Option(help="What to score; the file's format decides without it.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
    tier: Tiers = None,
    encoding: Encoding = None,
) -> None:
    """Score a model on a gold file."""
    options = read_options(tier, encoding)
    match part or _part_for(gold, model, options):
        case Part.tagger:
            figures, lines = _tagging(gold, lang, model, options)
        case Part.inflector:
            figures, lines = _inflection(gold, lang, model, known, options)
        case _:
            figures, lines = _glossing(gold, lang, model, options)
    lines["calibration error"] = f"{figures['calibration_error']:.3f}"
    print(json.dumps(figures) if as_json else "\n".join(f"{name:<22}{value:>8}" for name, value in lines.items()))
