"""`morphdemo inflect`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import Known, Lang, ModelName, say
from morphdemo.commands.corpus_options import Encoding
from morphdemo.core.cells import Entry, part_of_speech
from morphdemo.errors import UserError
from morphdemo.formats import paradigms

if TYPE_CHECKING:
    from morphdemo.inflection.inflector import Filled, Paradigm

app = Typer()

TableFormat = StrEnum("TableFormat", ["table", "tsv", "latex"])
_MOST_WARNINGS = 20


@app.command()
def inflect(
    lemmas: Annotated[list[str] | None, Argument(metavar="[LEMMA]...")] = None,
    lang: Lang = None,
    model: ModelName = None,
    pos: Annotated[str | None, Option(help="V, N or ADJ; guessed without it.")] = None,
    known: Known = None,
    input: Annotated[Path | None, Option(help="A file of forms whose empty cells to fill.")] = None,
    dictionary: Annotated[Path | None, Option(help="A dictionary, for the tables of all its headwords.")] = None,
    format: TableFormat = TableFormat.table,
    out: Annotated[Path | None, Option(help="Write the tables to a .docx, .xlsx, .tex, .csv or .tsv file.")] = None,
    encoding: Encoding = None,
) -> None:
    """Print whole paradigms, or fill the empty forms of a file."""
    if sum(map(bool, (lemmas, input, dictionary))) != 1:
        raise UserError("Give either a lemma or --input FILE or --dictionary FILE.")
    if input and out:
        raise UserError("--out is for whole tables. Redirect the output of --input to a file.")
    given = paradigms.read(known, encoding) if known else []
    warnings = Counter[str]()
    if input:
        warnings.update(filled.warning for filled in _fill_file(input, encoding, lang, model, given))
    else:
        tables = _tables(lemmas or [], pos, dictionary, encoding, lang, model, given)
        _put_out(_noting_warnings(tables, warnings), format, out)
    del warnings[""]
    for warning, count in warnings.most_common(_MOST_WARNINGS):
        say(f"{warning} {count:,} {'form is' if count == 1 else 'forms are'} therefore doubtful.")


def _fill_file(
    path: Path, encoding: str | None, lang: str | None, model: str | None, given: Sequence[Entry]
) -> list["Filled"]:
    forms = paradigms.read_forms(path, encoding)
    answers = morphdemo.fill(forms.reported(), lang, model, given)
    rows = (
        (line.entry.lemma, filled.form, line.tags, filled.written_confidence)
        for line, filled in zip(forms.lines, answers, strict=True)
    )
    sys.stdout.write(paradigms.format_tsv(rows))
    return answers


def _tables(
    lemmas: Sequence[str],
    pos: str | None,
    dictionary: Path | None,
    encoding: str | None,
    lang: str | None,
    model: str | None,
    given: Sequence[Entry],
) -> Iterable["Paradigm"]:
    from morphdemo.formats import dictionaries
    from morphdemo.inflection.headwords import in_batches, inflected_headwords
    from morphdemo.models.library import Library
    from morphdemo.models.tasks import INFLECTOR

    chosen, code = Library.of(model).find(INFLECTOR, lang)
    inflector = chosen.inflector
    if not dictionary:
        return inflector.paradigms(code, lemmas, pos, given)
    lexemes = dictionaries.read(dictionary, encoding)
    entries = [*(entry for lexeme in lexemes for entry in lexeme.forms), *given]
    covered = {None, *inflector.shapes[code].parts_of_speech, *map(part_of_speech, inflector.defined)}
    headwords = [headword for headword in inflected_headwords(lexemes) if not pos or headword.pos == pos.upper()]
    wanted = [headword for headword in headwords if headword.pos in covered]
    if left_out := len(headwords) - len(wanted):
        say(f"The model has no tables for the parts of speech of {left_out:,} headwords.")
    return in_batches(wanted, lambda batch, batch_pos: inflector.paradigms(code, batch, batch_pos, entries))


def _noting_warnings(tables: Iterable["Paradigm"], warnings: Counter[str]) -> Iterator["Paradigm"]:
    for table in tables:
        warnings.update(filled.warning for filled in table.cells.values())
        yield table


def _put_out(tables: Iterable["Paradigm"], table_format: TableFormat, out: Path | None) -> None:
    from morphdemo.inflection import documents, printing

    if out:
        suffix = out.suffix.removeprefix(".")
        if suffix not in tuple(documents.TableFile):
            raise UserError(f"{out.name} should end in .docx, .xlsx, .tex, .csv or .tsv.")
        documents.write_tables(out, tables, documents.TableFile(suffix))
        return
    for table in tables:
        if table_format == TableFormat.tsv:
            sys.stdout.write(paradigms.format_tsv(table.rows()))
        else:
            print(printing.as_text(table) if table_format == TableFormat.table else printing.as_latex(table))
