"""The Paradigms tab."""

import time
from typing import Any

import gradio as gr

from annotate import forms
from annotate.project import Project
from morphdemo import limits
from morphdemo.core.cells import Entry
from morphdemo.core.mapping import PART_OF_SPEECH
from morphdemo.core.spelling import word_key
from morphdemo.errors import UserError
from morphdemo.formats import paradigms
from morphdemo.formats.files import Json, split_lines
from morphdemo.inflection.layout import in_order
from morphdemo.models.checkpoint import INFLECTOR
from morphdemo.models.library import NoModel
from morphdemo.ui.access import Visitor
from morphdemo.ui.site import Site, on, on_download, tell, view
from morphdemo.ui.tables import Inflecting, write_tables

_FORMATS = [("UniMorph TSV", "tsv"), ("CSV", "csv"), ("xlsx", "xlsx")]
_POS = [("verb", "V"), ("noun", "N"), ("adjective", "ADJ")]
_PATTERN = "N; NOM GEN DAT; SG PL\nV; IND; PRS PST; 1 2 3; SG PL\nV; NFIN"


class ParadigmsTab:
    def __init__(self, site: Site) -> None:
        self.site = site
        names = site.language_names(None, INFLECTOR)
        with gr.Row(equal_height=True):
            self.lemma = gr.Textbox(label="Lemma", placeholder="cantar", max_lines=1, scale=3, elem_id="lemma")
            first = "Spanish" if "Spanish" in names else next(iter(names), None)
            self.language = gr.Dropdown(
                names, value=first, label="Language", allow_custom_value=True, scale=2, elem_id="paradigm-language"
            )
            button = gr.Button("Inflect", variant="primary", scale=1)
        self.table = view("table", "project")
        with gr.Accordion("Known forms, lists of lemmas, and files", open=False):
            with gr.Row():
                file = gr.File(label="Known forms: UniMorph TSV, CSV or xlsx", height=170, elem_id="known-file")
                lemmas = gr.Textbox(
                    label="Lemmas, one a line",
                    lines=5,
                    max_lines=5,
                    info="Leave empty for the lemmas of the known forms.",
                )
                with gr.Column():
                    pos = gr.Radio([("guess", ""), *_POS], value="", label="Their part of speech")
                    kind = gr.Radio(_FORMATS, value="tsv", label="Format")
            with gr.Row():
                on_download(
                    gr.Button("Download all their tables"),
                    self.download_tables,
                    [self.language, lemmas, pos, file, kind],
                )
                store = gr.Button("Add the known forms to the project")
                on_download(gr.Button("Download the project's forms"), self.download_collected, [self.language, kind])
        with gr.Accordion("Define the project's tables", open=False):
            with gr.Row(equal_height=True):
                relative = gr.Dropdown(
                    names, value=None, label="Start from a relative's table", elem_id="table-relative"
                )
                relative_pos = gr.Radio(_POS, value="V", label="Part of speech")
            pattern = gr.Textbox(
                label="Cells", lines=5, max_lines=12, placeholder=_PATTERN,
                info="A line gives every combination of its groups. Use UniMorph tags, their names, or your own.",
            )  # fmt: skip
            define = gr.Button("Use these cells")
        inputs = [self.language, self.lemma, file]
        on(
            [button.click, self.lemma.submit, file.upload, file.clear],
            self.ask,
            inputs,
            [self.table],
            queue=False,
            trigger_mode="always_last",
        )
        on([store.click], self.store, inputs, [self.table, file])
        on([relative.input, relative_pos.input], self.relative_cells, [relative, relative_pos], [pattern])
        on([define.click], self.define, [pattern, *inputs], [self.table])

    def _known(self, visitor: Visitor, file: str | None) -> list[Entry]:
        return paradigms.read(self.site.access.own_upload(visitor, file)) if file else []

    def _project(self, visitor: Visitor, language: str) -> Project:
        if project := self.site.chosen_project(visitor, language or "", INFLECTOR):
            return project
        raise UserError("Choose a project in the Language list first. Projects are started in the Annotate tab.")

    def ask(
        self, visitor: Visitor, language: str, lemma: str, file: str | None, word: Json | None = None
    ) -> Json | None:
        """The question that the table's script then puts, and puts again after each edit."""
        known, lemma = self._known(visitor, file), paradigms.clean(lemma or "")
        lemma = lemma or next((entry.lemma for entry in known), "")
        if not lemma:
            return None
        try:
            engine, _ = self.site.engine(visitor, language or "", INFLECTOR)
        except NoModel:
            return {"missing": language}
        if engine and known:
            own = [
                entry
                for some in engine.model.inflector.known_forms(engine.lang, known).of(lemma).values()
                for entry in some
            ]
        else:
            own = [entry for entry in known if word_key(entry.lemma) == word_key(lemma)]
        pos = word and PART_OF_SPEECH.get(word["upos"])
        return {"language": language, "lemma": lemma, "pos": pos, "known": own, "word": word, "asked": time.time()}

    def open_word(self, visitor: Visitor, word: Json) -> tuple[Any, ...]:
        return word["language"], word["lemma"], self.ask(visitor, word["language"], word["lemma"], None, word)

    def download_tables(self, visitor: Visitor, language: str, text: str, pos: str, file: str | None, kind: str) -> str:
        known = self._known(visitor, file)
        lemmas = list(
            dict.fromkeys(
                filter(None, map(str.strip, split_lines(text or "")))
                if text and text.strip()
                else (e.lemma for e in known)
            )
        )
        if not lemmas:
            raise UserError("List some lemmas, or upload known forms.")
        limits.check(len(lemmas), limits.PAGE_LEMMAS, "The list", "lemmas")
        tables = Inflecting.of(self.site, visitor, language).paradigms(lemmas, pos or None, known)
        return self.site.offer(visitor, f"tables.{kind}", lambda path: write_tables(path, tables))

    def download_collected(self, visitor: Visitor, language: str, kind: str) -> str:
        with self._project(visitor, language).reading() as db:
            entries = forms.collected(db, visitor.author)
        return self.site.offer(visitor, f"forms.{kind}", lambda path: paradigms.write(path, entries))

    def store(self, visitor: Visitor, language: str, lemma: str, file: str | None) -> tuple[Json | None, None]:
        project, known = self._project(visitor, language), self._known(visitor, file)
        if not known:
            raise UserError("Upload a file of forms first.")
        with project.writing() as db:
            count = forms.add(db, visitor.author, known)
        tell(f"Added {count:,} cells to the project.")
        return self.ask(visitor, language, lemma or known[0].lemma, None), None

    def relative_cells(self, visitor: Visitor, relative: str | None, pos: str) -> Any:
        if not relative:
            return gr.skip()
        model, lang = self.site.library.find(INFLECTOR, relative)
        return "\n".join(in_order(model.inflector.shapes[lang].commonest(pos)))

    def define(self, visitor: Visitor, pattern: str, language: str, lemma: str, file: str | None) -> Json | None:
        cells = forms.expand(pattern)
        with self._project(visitor, language).writing() as db:
            forms.define_cells(db, visitor.author, cells)
        tell(f"Defined {len(cells):,} cells. Type a lemma to fill them.")
        return self.ask(visitor, language, lemma, file)
