"""`morphdemo finetune`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import morphdemo
from morphdemo.commands.common import Seed, progress_bars

app = Typer()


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
    from morphdemo.models import verdicts
    from morphdemo.models.tasks import INFLECTOR, TAGGER

    config = morphdemo.finetune(lang, out, sentences, forms, base, seed, progress_bars()).config
    files = {TAGGER: sentences, INFLECTOR: forms}
    for task in filter(files.get, files):
        print(f"{task}: {verdicts.method(task, config[task])}")
        print(f"{task}: {verdicts.verdict(task, config[task])}")
    print(f"Use it with --model {out}")
