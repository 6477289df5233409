"""`morphdemo finetune`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import morphdemo
from morphdemo.commands.common import Seed, progress_bars
from morphdemo.commands.corpus_options import Encoding, Tiers, read_options

app = Typer()


@app.command()
def finetune(
    lang: Annotated[str, Option(help="The language's code or name.")],
    out: Annotated[Path, Option(help="The folder to save the model in.")],
    sentences: Annotated[Path | None, Option(help="Labelled CoNLL-U, for the tagger.")] = None,
    forms: Annotated[Path | None, Option(help="UniMorph forms, for the inflector.")] = None,
    glossed: Annotated[
        list[Path] | None, Option(help="Interlinear text in any format, for the glosser. May be repeated.")
    ] = None,
    dictionary: Annotated[
        Path | None, Option(help="LIFT, MDF, or a sheet of lemma, pos and gloss. It is kept with the model.")
    ] = None,
    base: Annotated[str | None, Option(help="The model to start from; chosen from the data without it.")] = None,
    seed: Seed = 0,
    tier: Tiers = None,
    encoding: Encoding = None,
) -> None:
    """Train a tagger, an inflector or a glosser for a language."""
    from morphdemo.models import verdicts
    from morphdemo.models.tasks import GLOSSER, INFLECTOR, TAGGER

    options = read_options(tier, encoding)
    config = morphdemo.finetune(
        lang,
        out,
        sentences,
        forms,
        base,
        seed,
        progress_bars(),
        glossed=glossed or None,
        dictionary=dictionary,
        options=options,
    ).config
    files = {TAGGER: sentences, INFLECTOR: forms, GLOSSER: glossed}
    for task in filter(files.get, files):
        print(f"{task}: {verdicts.method(task, config[task])}")
        print(f"{task}: {verdicts.verdict(task, config[task])}")
    print(f"Use it with --model {out}")
