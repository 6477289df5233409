"""`morphdemo evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import Known, Lang, ModelName
from morphdemo.formats.files import read_lines

app = Typer()


@app.command()
def evaluate(
    gold: Annotated[Path, Argument(help="CoNLL-U for the tagger, UniMorph forms for the inflector.")],
    lang: Lang = None,
    model: ModelName = None,
    known: Known = None,
    as_json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
) -> None:
    """Score a model on a gold file."""
    from morphdemo.models.pipeline import sniff

    if gold.suffix.lower() != ".xlsx" and sniff(read_lines(gold), gold.name)[0]:
        tags = morphdemo.evaluate_sentences(gold, lang, model)
        figures, lines = asdict(tags), {"words": f"{tags.words}"}
        shares = {
            "tag accuracy": tags.tags,
            "UPOS accuracy": tags.upos,
            "lemma accuracy": tags.lemmas,
            "per-feature F1": tags.f1,
        }
        shares |= {f"  F1 {name}": value for name, value in tags.feature_f1.items()}
        lines |= {name: f"{100 * share:.2f}" for name, share in shares.items() if share is not None}
    else:
        forms = morphdemo.evaluate_forms(gold, lang, model, known or ())
        figures = asdict(forms)
        lines = {
            "forms": f"{forms.forms}",
            "accuracy": f"{100 * forms.accuracy:.2f}",
            "edit distance": f"{forms.edit_distance:.3f}",
        }
    lines["calibration error"] = f"{figures['calibration_error']:.3f}"
    print(json.dumps(figures) if as_json else "\n".join(f"{name:<22}{value:>8}" for name, value in lines.items()))
