"""The command line: it gathers the commands, and turns a mistake into one line."""

import os
import sys
from collections.abc import Sequence

import typer

from morphdemo.commands import convert, evaluate, finetune, gloss, inflect, models, pretrain, project, serve, tag
from morphdemo.commands.common import say
from morphdemo.errors import UserError

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
app.add_typer(tag.app)
app.add_typer(inflect.app)
app.add_typer(gloss.app)
app.add_typer(finetune.app)
app.add_typer(evaluate.app)
app.add_typer(convert.app)
app.add_typer(pretrain.app)
app.add_typer(models.app)
app.add_typer(project.app, name="project")
app.add_typer(serve.app)


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):  # Windows would use its code page and CRLF
        stream.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]
    try:
        status = app(arguments, prog_name="morphdemo", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except (UserError, OSError) as error:
        status = f"morphdemo: {error}"
    except typer.TyperException as error:
        say(error.format_message())
        status = 2
    sys.exit(status)
