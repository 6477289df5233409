"""`morphdemo tag`."""

import gc
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import morphdemo
from morphdemo.commands.common import Lang, ModelName, say
from morphdemo.commands.corpus_options import Encoding, Tiers, read_options
from morphdemo.core.languages import UNKNOWN
from morphdemo.formats import conllu
from morphdemo.formats.files import name_of
from morphdemo.formats.text import Layout

if TYPE_CHECKING:
    from morphdemo.tagging.analysis import Tagged

app = Typer()

TagFormat = StrEnum("TagFormat", ["conllu", "jsonl"])
DOUBTFUL = 0.8  # as the page marks it


class _Tally:
    """What standard error says of the languages that were found."""

    def __init__(self) -> None:
        self.sentences = 0
        self.identified = Counter[str]()
        self.doubtful = 0
        self.nearest = Counter[str]()

    def counting(self, tagged: Iterable["Tagged"]) -> Iterator["Tagged"]:
        for item in tagged:
            self.sentences += 1
            if item.languages:
                self.identified[item.lang] += 1
                self.doubtful += item.lang != UNKNOWN and item.languages[item.lang] < DOUBTFUL
                self.nearest.update(list(item.languages)[1:2] if item.lang == UNKNOWN else ())
            yield item

    def report(self, source: str) -> Iterator[str]:
        if not self.sentences:
            yield f"{source} has no text to tag."
        if known := [f"{code} {count:,}" for code, count in self.identified.items() if code != UNKNOWN]:
            doubts = f" ({self.doubtful:,} doubtful)" if self.doubtful else ""
            yield f"Sentences by identified language: {', '.join(known)}{doubts}"
        if unknown := self.identified[UNKNOWN]:
            nearest = ", ".join(code for code, _ in self.nearest.most_common(3))
            yield (
                f"{unknown:,} of {self.sentences:,} sentences are in no known language (und), and have no labels. "
                f"Name one with --lang{f' (nearest: {nearest})' if nearest else ''}, or train a tagger with finetune."
            )


@app.command()
def tag(
    file: Annotated[
        Path | None, Argument(help="Raw text, CoNLL-U or interlinear text; standard input without it.")
    ] = None,
    lang: Lang = None,
    model: ModelName = None,
    format: Annotated[TagFormat, Option(help="jsonl has the confidences.")] = TagFormat.conllu,
    layout: Annotated[Layout, Option(help="How raw text is laid out.")] = Layout.PROSE,
    only_blank: Annotated[bool, Option("--only-blank", help="Keep the labels that the file has.")] = False,
    unmarked: Annotated[bool, Option("--unmarked", help="Leave out Suggested=Yes, which marks guesses.")] = False,
    tiers: Tiers = None,
    encoding: Encoding = None,
) -> None:
    """Tag text. Without --lang, the language is identified."""
    gc.set_threshold(1_000_000)  # each full collection walks all of PyTorch, and words make no cycles
    jsonl = format == TagFormat.jsonl
    path = None if str(file) == "-" else file
    options = read_options(tiers, encoding)
    tally = _Tally()
    tagged = tally.counting(
        morphdemo.tag_file(path, lang, model, layout, only_blank, jsonl, marked=not unmarked, options=options)
    )
    if jsonl:
        sys.stdout.writelines(item.to_json_line() for item in tagged)
    else:
        sys.stdout.writelines(conllu.format_each(item.sentence for item in tagged))
    for line in tally.report(name_of(path)):
        say(line)
