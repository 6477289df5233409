"""`morphdemo inflect`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import Known, Lang, ModelName, say
from morphdemo.errors import UserError
from morphdemo.formats import paradigms

app = Typer()

TableFormat = StrEnum("TableFormat", ["table", "tsv", "latex"])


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
            say(f"The model has no data for the part of speech of {guesses} rows: they have confidence 0.")
        return
    from morphdemo.inflection import printing

    for lemma in lemmas or []:
        table = morphdemo.inflect(lemma, lang, model, pos, given)
        if format == TableFormat.tsv:
            sys.stdout.write(paradigms.format_tsv(table.rows()))
        else:
            print(printing.as_text(table) if format == TableFormat.table else printing.as_latex(table))
