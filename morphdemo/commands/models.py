"""`morphdemo publish` and `morphdemo models`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import morphdemo

app = Typer()


@app.command()
def publish(
    model: Annotated[str, Argument(help="A model's folder, or a bundled model's name.")],
    repository: Annotated[str, Argument(help="OWNER/NAME on the Hugging Face Hub.")],
    public: Annotated[bool, Option("--public", help="Let anyone see it.")] = False,
    space: Annotated[bool, Option("--space", help="MODEL is a checkout of morphdemo, to deploy as a Space.")] = False,
    with_words: Annotated[
        bool, Option("--with-words", help="Send a glosser's word list too: every glossed word, names included.")
    ] = False,
) -> None:
    """Upload a model and its card, never the annotations. Private unless --public."""
    from morphdemo.models import hub

    print(
        hub.deploy(Path(model), repository, public)
        if space
        else hub.publish(morphdemo.load_model(model), repository, public, with_words=with_words)
    )


@app.command()
def models() -> None:
    """List the bundled models and their languages."""
    from morphdemo.models.library import bundled

    for name, model in bundled().items():
        for task in model.config:
            print(name, task, " ".join(model.languages(task)), sep="\t")
