"""`morphdemo inflect`."""

import sys
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import Known, Lang, ModelName, say
from morphdemo.commands.corpus_options import Encoding
from morphdemo.errors import UserError
from morphdemo.formats import paradigms

if TYPE_CHECKING:
    from morphdemo.inflection.inflector import Filled

app = Typer()

_MOST_WARNINGS = 20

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
    encoding: Encoding = None,
) -> None:
    """Print a lemma's whole paradigm, or fill the empty forms of a file."""
    if bool(lemmas) == bool(input):
        raise UserError("Give either a lemma or --input FILE.")
    given = paradigms.read(known, encoding) if known else []
    if input:
        forms = paradigms.read_forms(input, encoding)
        answers = morphdemo.fill(forms.reported(), lang, model, given)
        rows = (
            (line.entry.lemma, filled.form, line.tags, filled.written_confidence)
            for line, filled in zip(forms.lines, answers, strict=True)
        )
        sys.stdout.write(paradigms.format_tsv(rows))
        _say_warnings(answers)
        return
    from morphdemo.inflection import printing

    for lemma in lemmas or []:
        table = morphdemo.inflect(lemma, lang, model, pos, given)
        if format == TableFormat.tsv:
            sys.stdout.write(paradigms.format_tsv(table.rows()))
        else:
            print(printing.as_text(table) if format == TableFormat.table else printing.as_latex(table))
        _say_warnings(table.cells.values())


def _say_warnings(answers: Iterable["Filled"]) -> None:
    counts = Counter(filled.warning for filled in answers if filled.warning)
    for warning, count in counts.most_common(_MOST_WARNINGS):
        say(f"{warning} {count:,} {'form is' if count == 1 else 'forms are'} therefore doubtful.")
