"""The options that several commands take, and how they talk to the user."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from morphdemo.learning.trainer import Progress, Update

Lang = Annotated[str | None, Option(help="The language's code or name.")]
ModelName = Annotated[str | None, Option("--model", help="A folder, a bundled model's name or a Hub repository id.")]
Known = Annotated[Path | None, Option(help="Forms that are known, as UniMorph TSV, CSV or xlsx.")]
Seed = Annotated[int, Option(help="The same seed gives the same model.")]


def say(message: object) -> None:
    print(message, file=sys.stderr)


def progress_bars() -> "Progress":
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
