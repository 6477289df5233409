"""The Annotate tab: starting and managing projects. The grid itself is static/grid.js."""

import time
from pathlib import Path
from typing import Any

import gradio as gr

from annotate import archive, exporting, importing
from annotate.project import Project
from morphdemo.formats.corpora import Source
from morphdemo.formats.files import Json
from morphdemo.formats.text import Layout
from morphdemo.models.checkpoint import INFLECTOR, TAGGER
from morphdemo.ui.access import Visitor
from morphdemo.ui.site import LAYOUTS, Site, on, on_download, tell, view

_NO_RELATIVE = "None that I know of"
_UNREVIEWED = [
    ("Leave them blank", "blank"),
    ("Leave out unfinished sentences", "drop"),
    ("Fill in suggestions, marked Suggested=Yes", "suggest"),
]


def _text_inputs(name: str) -> list[Any]:
    with gr.Row():
        text = gr.Textbox(
            label="Text",
            lines=5,
            max_lines=10,
            placeholder="Paste raw text or CoNLL-U",
            scale=2,
            elem_id=f"{name}-text",
        )
        file = gr.File(label="Or a file", height=165, elem_id=f"{name}-file")
    with gr.Row():
        layout = gr.Radio(LAYOUTS, value=Layout.PROSE.value, label="How the text is laid out", scale=2)
        keep = gr.Checkbox(
            True,
            label="Labels in CoNLL-U are reviewed",
            info="Untick for a tagger's output: its labels are then dropped.",
        )
    return [text, file, layout, keep]


class AnnotateTab:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.project = gr.Dropdown(
            [], label="Project", container=False, allow_custom_value=True, visible=False, elem_id="project-list"
        )
        self.grid = view("grid", "start")
        with gr.Accordion("Start a project", open=True, elem_id="start") as self.start:
            with gr.Row():
                self.language = gr.Textbox(
                    label="Language",
                    placeholder="Any name or code: Galician, fo, …",
                    max_lines=1,
                    elem_id="new-language",
                )
                relatives = sorted(
                    {*site.library.languages(TAGGER).values(), *site.library.languages(INFLECTOR).values()}
                )
                relative = gr.Dropdown(
                    [_NO_RELATIVE, *relatives], value=_NO_RELATIVE, label="Nearest relative", elem_id="new-relative"
                )
                name = gr.Textbox(label="Project name", placeholder="The language's name", max_lines=1)
            new_text = _text_inputs("new")
            create = gr.Button("Start the project", variant="primary")
        with gr.Column(visible=False) as self.tools:
            with gr.Accordion("Add text", open=False):
                more_text = _text_inputs("more")
                add = gr.Button("Add to the project")
            with gr.Accordion("Export", open=False):
                with gr.Row():
                    unreviewed = gr.Radio(_UNREVIEWED, value="blank", label="Words that nobody has reviewed", scale=3)
                    mine = gr.Checkbox(label="Only my own labels")
                with gr.Row():
                    for kind, title in (
                        ("conllu", "CoNLL-U"),
                        ("xlsx", "xlsx"),
                        ("csv", "CSV"),
                        ("zip", "the whole project"),
                    ):
                        on_download(
                            gr.Button(f"Export {title}"),
                            lambda v, *rest, kind=kind: self.export(v, kind, *rest),
                            [self.project, unreviewed, mine],
                        )
        with gr.Accordion("Rename, archive or import a project", open=False):
            with gr.Row(equal_height=True):
                new_name = gr.Textbox(label="New name", max_lines=1, scale=2)
                rename, put_away = gr.Button("Rename"), gr.Button("Archive")
            with gr.Row(equal_height=True):
                self.archived = gr.Dropdown([], label="Archived projects", allow_custom_value=True, scale=2)
                bring_back = gr.Button("Bring back")
            whole = gr.File(label="Import a whole project (.zip)", height=120, elem_id="project-file")
        # Each of these returns the name of the project to show next.
        self.changes = [
            on(
                [create.click],
                self.create,
                [self.language, name, relative, *new_text],
                [self.project, self.language, name, *new_text[:2]],
                show_progress="minimal",
            ),
            on(
                [add.click],
                self.add,
                [self.project, *more_text],
                [self.project, *more_text[:2]],
                show_progress="minimal",
            ),
            on([rename.click], self.rename, [self.project, new_name], [self.project]),
            on(
                [put_away.click],
                lambda visitor, name: self.set_archived(visitor, name, True),
                [self.project],
                [self.project],
            ),
            on(
                [bring_back.click],
                lambda visitor, name: self.set_archived(visitor, name, False),
                [self.archived],
                [self.project],
            ),
            on([whole.upload], self.restore, [whole], [self.project, whole], show_progress="minimal"),
        ]

    def opened(self, visitor: Visitor, project: Project | None) -> Json | None:
        return {"project": project.id, "author": visitor.author, "opened": time.time()} if project else None

    def create(
        self,
        visitor: Visitor,
        language: str,
        name: str,
        relative: str,
        text: str,
        file: str | None,
        layout: str,
        keep: bool,
    ) -> tuple[Any, ...]:
        relative_name = None if relative == _NO_RELATIVE else relative
        uploads = self.uploads(visitor, text, file)
        project, _ = importing.start(
            visitor.workspace,
            self.site.library,
            language or "",
            name or "",
            relative_name,
            uploads,
            Layout(layout),
            keep,
        )
        return project.settings().name, "", "", "", None

    def uploads(self, visitor: Visitor, text: str | None, file: str | None) -> list[importing.Upload]:
        attached = [importing.Upload(Source.open(self.site.access.own_upload(visitor, file)))] if file else []
        return [*importing.pasted(text or ""), *attached]

    def add(self, visitor: Visitor, name: str, text: str, file: str | None, layout: str, keep: bool) -> tuple[Any, ...]:
        desk = self.site.desk(visitor, self.site.project(visitor, name))
        tell(str(importing.add(desk, self.uploads(visitor, text, file), Layout(layout), keep)))
        return name, "", None

    def export(self, visitor: Visitor, kind: str, name: str, unreviewed: str, mine: bool) -> str:
        desk = self.site.desk(visitor, self.site.project(visitor, name))
        choices = exporting.Choices(exporting.Unreviewed(unreviewed), mine)

        def write(path: Path) -> None:
            if kind == "zip":
                archive.export(desk.project, path)
            elif kind == "conllu":
                path.write_bytes(exporting.new_file(desk, kind, choices))
            else:
                exporting.word_sheet(desk, path, choices)

        return self.site.offer(visitor, f"{name}.{kind}", write)

    def rename(self, visitor: Visitor, name: str, new_name: str) -> str:
        project = self.site.project(visitor, name)
        visitor.workspace.rename(project, new_name or "")
        return project.settings().name

    def set_archived(self, visitor: Visitor, name: str, archived: bool) -> str | None:
        self.site.project(visitor, name).configure(archived=archived)
        return None if archived else name

    def restore(self, visitor: Visitor, file: str) -> tuple[str, None]:
        project = archive.restore(visitor.workspace, self.site.access.own_upload(visitor, file))
        project.configure(archived=False)
        return project.settings().name, None
