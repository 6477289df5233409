"""`morphdemo gloss`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import say
from morphdemo.commands.corpus_options import Encoding, Tiers, read_options

app = Typer()

GlossFormat = StrEnum("GlossFormat", ["same", "jsonl"])
_NO_WORDS = (
    "This glosser was published without its word list, so it knows affixes but no stems. "
    "Give it some with --dictionary."
)


@app.command()
def gloss(
    model: Annotated[str, Option(help="A folder or a Hub repository id that holds a glosser.")],
    file: Annotated[Path | None, Argument(help="Text in any format that is read; standard input without it.")] = None,
    format: Annotated[GlossFormat, Option(help="The file's own, or jsonl with confidences.")] = GlossFormat.same,
    dictionary: Annotated[Path | None, Option(help="A dictionary to use in place of the model's.")] = None,
    tier: Tiers = None,
    encoding: Encoding = None,
) -> None:
    """Fill in blank morphemes and glosses."""
    options = read_options(tier, encoding)
    loaded = morphdemo.load_model(model)
    if not (loaded.glosser.lexicon.size or loaded.dictionary or dictionary):
        say(_NO_WORDS)
    path = None if str(file) == "-" else file
    glossed = morphdemo.gloss_file(path, loaded, dictionary=dictionary, options=options)
    if format == GlossFormat.jsonl:
        for sentence in glossed.sentences:
            sys.stdout.write(json.dumps(sentence.to_json(), ensure_ascii=False) + "\n")
    else:
        sys.stdout.buffer.write(glossed.to_bytes())
    words = [word for sentence in glossed.sentences for word in sentence.words if word]
    unknown = sum(any(morpheme.unknown for morpheme in word.morphemes) for word in words)
    say(f"Words filled in: {len(words):,}; with an unknown stem: {unknown:,}.")
    if words and format == GlossFormat.same and not glossed.marks_guesses:
        say("This layout has no place to mark guesses. Check them before you train on it.")
