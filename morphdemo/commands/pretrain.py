"""`morphdemo pretrain`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import Seed, progress_bars

app = Typer()

Task = StrEnum("Task", ["tagger", "inflector", "both"])
Preset = StrEnum("Preset", ["default", "paper"])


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
    from morphdemo.formats.sources import Sources
    from morphdemo.models.saving import check_destination
    from morphdemo.models.tasks import PRETRAINED
    from morphdemo.training.pretrain import Pretraining, preset_recipe

    check_destination(out)
    start = morphdemo.load_model(base) if base else None
    wanted = sources.replace(",", " ").split()
    names = PRETRAINED if task == Task.both else [task.value]
    recipes = {name: preset_recipe(name, preset, start, architecture, steps, seed) for name in names}
    for name, recipe in recipes.items():
        run = Pretraining(name, Sources(data), recipe, wanted, start, state or Path(f"{out}.state"), progress_bars())
        print(run.run(out).config[name].training.partition(" Scores")[0], f"Saved in {out}.")
