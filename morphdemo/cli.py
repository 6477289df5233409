"""The command line. Commands import what they need themselves, so that none pays for another's libraries."""

import gc
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import morphdemo
from morphdemo.errors import UserError
from morphdemo.formats import conllu, paradigms
from morphdemo.formats.files import read_lines
from morphdemo.formats.text import Layout

if TYPE_CHECKING:
    from morphdemo.learning.trainer import Progress, Update

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

Lang = Annotated[str | None, Option(help="The language's code or name.")]
ModelName = Annotated[str | None, Option("--model", help="A folder, a bundled model's name or a Hub repository id.")]
Known = Annotated[Path | None, Option(help="Forms that are known, as UniMorph TSV, CSV or xlsx.")]
Seed = Annotated[int, Option(help="The same seed gives the same model.")]
TagFormat = StrEnum("TagFormat", ["conllu", "jsonl"])
TableFormat = StrEnum("TableFormat", ["table", "tsv", "latex"])
Task = StrEnum("Task", ["tagger", "inflector", "both"])
Preset = StrEnum("Preset", ["default", "paper"])


def _say(message: object) -> None:
    print(message, file=sys.stderr)


def _progress_bars() -> "Progress":
    from tqdm import tqdm

    bars = {}

    def show(update: "Update") -> None:
        if update.stage not in bars:
            pause = 0.2 if sys.stderr.isatty() else 10
            bars[update.stage] = tqdm(desc=update.stage, total=update.steps, initial=update.step - 1, mininterval=pause)
        bar = bars[update.stage]
        bar.set_postfix_str(f"loss {update.loss:.2f}" if update.loss else "", refresh=False)
        bar.update()
        if update.step == update.steps:
            bars.pop(update.stage).close()

    return show


@app.command()
def tag(
    file: Annotated[Path | None, Argument(help="Raw text or CoNLL-U; standard input without it.")] = None,
    lang: Lang = None,
    model: ModelName = None,
    format: Annotated[TagFormat, Option(help="jsonl has the confidences.")] = TagFormat.conllu,
    layout: Annotated[Layout, Option(help="How raw text is laid out.")] = Layout.PROSE,
    only_blank: Annotated[bool, Option("--only-blank", help="Keep the labels that CoNLL-U input has.")] = False,
) -> None:
    """Tag text. Without --lang, the language is identified."""
    jsonl, identified = format == TagFormat.jsonl, dict[str, int]()
    for one in morphdemo.tag_file(None if str(file) == "-" else file, lang, model, layout, only_blank, jsonl):
        sys.stdout.write(
            json.dumps(one.to_json(), ensure_ascii=False) + "\n" if jsonl else conllu.format_sentence(one.sentence)
        )
        if one.languages:
            identified[one.lang] = identified.get(one.lang, 0) + 1
    if identified:
        _say(
            "Sentences by identified language: " + ", ".join(f"{code} {count:,}" for code, count in identified.items())
        )


@app.command()
def inflect(
    lemmas: Annotated[list[str] | None, Argument(metavar="[LEMMA]...")] = None,
    lang: Lang = None,
    model: ModelName = None,
    pos: Annotated[str | None, Option(help="V, N or ADJ; guessed without it.")] = None,
    known: Known = None,
    input: Annotated[Path | None, Option(help="A UniMorph file whose empty forms to fill.")] = None,
    format: TableFormat = TableFormat.table,
) -> None:
    """Print a lemma's whole paradigm, or fill the empty forms of a file."""
    if bool(lemmas) == bool(input):
        raise UserError("Give either a lemma or --input FILE.")
    given = paradigms.read(known) if known else []
    if input:
        lines = paradigms.read_as_written(input)
        filled = morphdemo.fill([line.entry for line in lines], lang, model, given)
        rows = (
            (line.entry.lemma, one.form, line.tags, round(one.confidence, 3))
            for line, one in zip(lines, filled, strict=True)
        )
        sys.stdout.write(paradigms.format_tsv(rows))
        if guesses := sum(one.confidence == 0 for one in filled):
            _say(f"The model has no data for the part of speech of {guesses} rows: they have confidence 0.")
        return
    from morphdemo.inflection import printing

    for lemma in lemmas or []:
        table = morphdemo.inflect(lemma, lang, model, pos, given)
        if format == TableFormat.tsv:
            sys.stdout.write(paradigms.format_tsv(table.rows()))
        else:
            print(printing.as_text(table) if format == TableFormat.table else printing.as_latex(table))


@app.command()
def finetune(
    lang: Annotated[str, Option(help="The language's code or name.")],
    out: Annotated[Path, Option(help="The folder to save the model in.")],
    sentences: Annotated[Path | None, Option(help="Labelled CoNLL-U, for the tagger.")] = None,
    forms: Annotated[Path | None, Option(help="UniMorph forms, for the inflector.")] = None,
    base: Annotated[str | None, Option(help="The model to start from; chosen from the data without it.")] = None,
    seed: Seed = 0,
) -> None:
    """Adapt the tagger, the inflector or both to a language."""
    from morphdemo.models.cards import describe_estimate

    config = morphdemo.finetune(lang, out, sentences, forms, base, seed, _progress_bars()).config
    for task in ["tagger"] * bool(sentences) + ["inflector"] * bool(forms):
        about = config[task]
        print(f"{task}: learnt from {about['size']:,} examples, starting from {about['base']} ({about['source']})")
        if estimate := about["estimate"]:
            print(f"{task}: accuracy on {estimate['held_out']} held out: {describe_estimate(estimate)}")
    print(f"Use it with --model {out}")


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


@app.command()
def pretrain(
    data: Annotated[Path, Argument(help="A folder with tagging/FAMILY/LANG and inflection/FAMILY/LANG.")],
    out: Annotated[Path, Option(help="The folder to save the model in.")],
    task: Task = Task.both,
    sources: Annotated[str, Option(help="Families and language codes, with commas; all sources without it.")] = "",
    base: Annotated[str | None, Option(help="A model to go on from, in place of random weights.")] = None,
    architecture: Annotated[
        str | None, Option(help="Tagger: joint, specific, universal. Inflector: transducer, gru.")
    ] = None,
    preset: Annotated[Preset, Option(help="paper: the papers' sizes and optimisers.")] = Preset.default,
    steps: Annotated[int | None, Option(min=1)] = None,
    seed: Seed = 0,
    state: Annotated[Path | None, Option(help="Where to keep what a rerun resumes from. [default: OUT.state]")] = None,
) -> None:
    """Train a base model on source languages. Run it again to resume."""
    from morphdemo.models.checkpoint import TASKS, check_destination
    from morphdemo.models.pretrain import Pretraining
    from morphdemo.models.sources import Sources

    check_destination(out)
    start, wanted = morphdemo.load_model(base) if base else None, sources.replace(",", " ").split()
    run = Pretraining(Sources(data), wanted, start, preset, architecture, steps, seed, state or Path(f"{out}.state"))
    for name in TASKS if task == Task.both else [task.value]:
        print(run.run(name, out, _progress_bars()).config[name]["training"].partition(" Scores")[0], f"Saved in {out}.")


@app.command()
def publish(
    model: Annotated[str, Argument(help="A model's folder, or a bundled model's name.")],
    repository: Annotated[str, Argument(help="OWNER/NAME on the Hugging Face Hub.")],
    public: Annotated[bool, Option("--public", help="Let anyone see it.")] = False,
    space: Annotated[bool, Option("--space", help="MODEL is a checkout of morphdemo, to deploy as a Space.")] = False,
) -> None:
    """Upload a model and its card, never the annotations. Private unless --public."""
    from morphdemo.models import hub

    print(
        hub.deploy(Path(model), repository, public)
        if space
        else hub.publish(morphdemo.load_model(model), repository, public)
    )


@app.command()
def models() -> None:
    """List the bundled models and their languages."""
    from morphdemo.models.checkpoint import TASKS
    from morphdemo.models.library import bundled

    for name, model in bundled().items():
        for task in TASKS:
            print(name, task, " ".join(model.languages(task)), sep="\t")


@app.command()
def serve(
    share: Annotated[bool, Option("--share", help="Open a public link, protected by a password.")] = False,
    data_dir: Annotated[Path | None, Option(envvar="MORPHDEMO_DATA_DIR", help="Where projects are kept.")] = None,
    models: Annotated[
        list[str] | None, Option(envvar="MORPHDEMO_MODELS", help="More models: folders or OWNER/NAME[@REVISION].")
    ] = None,
    port: Annotated[int | None, Option(min=1, max=65535, help="[default: the first free one from 7860]")] = None,
) -> None:
    """Start the app."""
    from morphdemo.ui.server import launch

    launch(share, data_dir, models or [], port).block_thread()


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):  # Windows would use its code page and CRLF
        stream.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]
    gc.set_threshold(1_000_000)  # each full collection walks all of PyTorch, and words make no cycles
    try:
        status = app(arguments, prog_name="morphdemo", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except (UserError, OSError) as error:
        status = f"morphdemo: {error}"
    except typer.TyperException as error:
        _say(error.format_message())
        status = 2
    sys.exit(status)
