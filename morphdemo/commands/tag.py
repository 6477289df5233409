"""`morphdemo tag`."""

import gc
import json
import sys
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import Lang, ModelName, say
from morphdemo.formats import conllu
from morphdemo.formats.text import Layout

app = Typer()

TagFormat = StrEnum("TagFormat", ["conllu", "jsonl"])


@app.command()
def tag(
    file: Annotated[Path | None, Argument(help="Raw text or CoNLL-U; standard input without it.")] = None,
    lang: Lang = None,
    model: ModelName = None,
    format: Annotated[TagFormat, Option(help="jsonl has the confidences.")] = TagFormat.conllu,
    layout: Annotated[Layout, Option(help="How raw text is laid out.")] = Layout.PROSE,
    only_blank: Annotated[bool, Option("--only-blank", help="Keep the labels that CoNLL-U input has.")] = False,
) -> None:
    """Tag text. Without --lang, the language is identified."""
    gc.set_threshold(1_000_000)  # each full collection walks all of PyTorch, and words make no cycles
    jsonl = format == TagFormat.jsonl
    identified = Counter[str]()
    for tagged in morphdemo.tag_file(None if str(file) == "-" else file, lang, model, layout, only_blank, jsonl):
        if jsonl:
            sys.stdout.write(json.dumps(tagged.to_json(), ensure_ascii=False) + "\n")
        else:
            sys.stdout.write(conllu.format_sentence(tagged.sentence))
        if tagged.languages:
            identified[tagged.lang] += 1
    if identified:
        say("Sentences by identified language: " + ", ".join(f"{code} {count:,}" for code, count in identified.items()))
