"""`morphdemo serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

app = Typer()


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
