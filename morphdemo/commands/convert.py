"""`morphdemo convert`: texts from one format to another."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from morphdemo.commands.corpus_options import CorpusFormat, Encoding, Tiers, read_options
from morphdemo.core.morphemes import gloss_line, morpheme_line
from morphdemo.errors import UserError
from morphdemo.formats import corpora

app = Typer()


def _show(source: corpora.Source, corpus: corpora.Corpus) -> None:
    print(f"{source.name}: {corpus.format.title}")
    width = max((len(tier.name) for tier in corpus.tiers), default=0)
    for tier in corpus.tiers:
        print(f"  {tier.name:<{width}}  {tier.role:<12}  {tier.example}".rstrip())
    for sentence in corpus.sentences:
        print()
        print(" ", sentence.text)
        for line in (morpheme_line, gloss_line):
            if items := [item for word in sentence.words if (item := line(word.morphemes))]:
                print(" ", *items)
        if sentence.translation:
            print(f"  ‘{sentence.translation}’")


@app.command()
def convert(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Texts in any format; - is standard input.")],
    to: Annotated[CorpusFormat | None, Option(help="The format to write.")] = None,
    out: Annotated[Path | None, Option(help="The file to write; standard output without it.")] = None,
    tier: Tiers = None,
    encoding: Encoding = None,
    preview: Annotated[bool, Option("--preview", help="Only show the tiers' roles and three sentences.")] = False,
) -> None:
    """Print texts from FLEx, ELAN, Toolbox, CLDF, a spreadsheet or CoNLL-U in another of these formats."""
    if not to and not preview:
        raise UserError(f"Say which format to write (--to): {', '.join(corpora.FORMATS)}.")
    if out and out.exists() and any(path.exists() and out.samefile(path) for path in files):
        raise UserError(f"{out} is one of the files to read. Give --out another name.")
    options = read_options(tier, encoding)
    sources = [corpora.Source.open(None if str(path) == "-" else path) for path in files]
    read = corpora.read_all(sources, options, corpora.PREVIEWED if preview else None)
    if preview or not to:
        for source, corpus in zip(sources, read, strict=True):
            _show(source, corpus)
        return
    data = corpora.write([text for corpus in read for text in corpus.texts], to.value)
    if out:
        out.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
