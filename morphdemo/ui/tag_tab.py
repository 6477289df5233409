"""The Tag tab."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import gradio as gr

from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.formats import conllu, spreadsheets
from morphdemo.formats.files import Json
from morphdemo.formats.text import Layout
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.library import Library, NoModel
from morphdemo.models.pipeline import Pipeline
from morphdemo.tagging.analysis import Tagged, as_table
from morphdemo.ui import charts
from morphdemo.ui.access import Visitor
from morphdemo.ui.site import LAYOUTS, PROJECT, Site, on, on_download, view

DETECT = "Detect the language"
_SHOWN_WORDS = 1_500
_EXAMPLES = [
    ["¿Cantas en el coro? Yo vivo cerca del mar.", "Spanish"],
    ["Nous achetons du pain et vous préparez la soupe.", "French"],
    ["Я читаю твоё письмо, а ты ждёшь ответа.", "Russian"],
    ["Jag bor i ett litet hus vid sjön.", "Swedish"],
    ["Asutko sinä vielä Helsingissä? Minä muutin Turkuun.", "Finnish"],
    ["Zítra půjdeme s dětmi do lesa.", DETECT],
]


def within_limit(lines: Iterable[str]) -> list[str]:
    lines = list(lines)
    rows = sum(line.partition("\t")[0].isdigit() for line in lines if line.count("\t") == 9)
    words = rows or sum(len(line.split()) for line in lines)
    limits.check(words, limits.PAGE_WORDS, "The text", "words")
    return lines


class TagTab:
    def __init__(self, site: Site) -> None:
        self.site = site
        with gr.Row():
            with gr.Column(scale=3):
                self.text = gr.Textbox(
                    label="Text",
                    lines=4,
                    max_lines=10,
                    placeholder="Type or paste text, or CoNLL-U. Shift+Enter tags it.",
                    elem_id="tag-text",
                )
            with gr.Column(scale=1):
                choices = [DETECT, *site.language_names(None, TAGGER)]
                self.language = gr.Dropdown(
                    choices, value=DETECT, label="Language", allow_custom_value=True, elem_id="tag-language"
                )
                button = gr.Button("Tag", variant="primary", elem_id="tag-button")
        examples = gr.Dataset(
            components=["textbox"],
            samples=[[text] for text, _ in _EXAMPLES],
            label="Examples",
            type="index",
            elem_id="tag-examples",
        )
        with gr.Row():
            with gr.Column(scale=3):
                self.result = view("tagged", "select", "paradigm", "project")
            chart = gr.Plot(show_label=False, visible=False, scale=1, min_width=340, elem_id="tag-chart")
        with gr.Accordion("Files and layout", open=False):
            with gr.Row():
                file = gr.File(
                    label="A text or CoNLL-U file, in place of the box above", height=130, elem_id="tag-file"
                )
                layout = gr.Radio(LAYOUTS, value=Layout.PROSE.value, label="How the text is laid out")
            with gr.Row():
                downloads = {
                    kind: gr.Button(f"Download {name}")
                    for kind, name in (("conllu", "CoNLL-U"), ("xlsx", "xlsx"), ("csv", "CSV"))
                }
        inputs = [self.text, file, self.language, layout]
        quick = {"queue": False, "trigger_mode": "always_last"}
        on([button.click, self.text.submit], self.show, inputs, [self.result, chart], **quick)
        on([file.upload], self.show, inputs, [self.result, chart], show_progress="minimal")
        self.text.input(None, None, [file], js="() => null")  # what was given last is what gets tagged
        on(
            [examples.click], lambda _, i: (*_EXAMPLES[i], None), [examples], [self.text, self.language, file], **quick
        ).success(None, js="() => document.getElementById('tag-button').click()")
        on([self.result.select], self.chart, [], [chart], with_event=True, **quick)
        for kind, download in downloads.items():
            on_download(download, lambda visitor, *values, kind=kind: self.download(visitor, kind, *values), inputs)

    def _pipeline(self, visitor: Visitor, language: str | None, layout: str) -> tuple[Pipeline, str | None]:
        if not language or language == DETECT:
            return Pipeline(self.site.library, None, Layout(layout)), None
        engine, project = self.site.engine(visitor, language, TAGGER)
        if not engine or project and engine.lang != project.settings().lang:
            raise UserError(
                "This project has no tagger yet. Review a few of its sentences in Annotate, then fine-tune."
            )
        return Pipeline(Library([engine.model]), engine.lang, Layout(layout)), engine.description

    def show(
        self, visitor: Visitor, text: str, file: str | None, language: str | None, layout: str
    ) -> tuple[Json, Any]:
        hidden = gr.Plot(visible=False)
        try:
            pipeline, model = self._pipeline(visitor, language, layout)
        except NoModel:
            return {"missing": language}, hidden
        lines, source = self.site.lines(visitor, text, file)
        pipeline.batch_words = _SHOWN_WORDS  # only the beginning is shown, so only it is tagged
        stream, shown, words = pipeline.run(lines, source), [], 0
        while words < _SHOWN_WORDS and (one := next(stream, None)):
            shown.append(one.to_json())
            words += len(one.analyses)
        if not shown:
            raise UserError("Type or paste some text to tag.")
        names = self.site.library.languages(TAGGER) | pipeline.library.languages(TAGGER)
        result = {"sentences": shown, "more": any(islice(stream, 1)), "names": names, "model": model}
        return {
            "json": json.dumps(result | {"project": language if language and language.startswith(PROJECT) else None})
        }, hidden

    def chart(self, visitor: Visitor, word: Json) -> Any:
        sure = word["confidence"]
        values = {"POS": {word["upos"]: sure["upos"]}} | {
            name: {value: sure["feats"][name]} for name, value in word["feats"].items()
        }
        ranked = {name: chosen | word["alternatives"].get(name, {}) for name, chosen in values.items()}
        others = {
            name: {"_": some.get("_", 0)} | some
            for name, some in word["alternatives"].items()
            if name not in values and some.get("_", 0) < 0.9
        }
        return gr.Plot(charts.alternatives(word["form"], ranked | others), visible=True)

    def download(
        self, visitor: Visitor, kind: str, text: str, file: str | None, language: str | None, layout: str
    ) -> str:
        pipeline, _ = self._pipeline(visitor, language, layout)
        pipeline.confidences = kind != "conllu"
        lines, source = self.site.lines(visitor, text, file)
        tagged = pipeline.run(within_limit(lines), source)
        return self.site.offer(visitor, f"tagged.{kind}", lambda path: _write(path, tagged))


def _write(path: Path, tagged: Iterator[Tagged]) -> None:
    if path.suffix == ".conllu":
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(conllu.format_sentence(one.sentence) for one in tagged)
    else:
        spreadsheets.write(path, *as_table(tagged))
