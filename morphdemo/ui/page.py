"""The page: four tabs, and what passes between them."""

from typing import Any

import gradio as gr

from morphdemo.formats.files import Json
from morphdemo.models.checkpoint import INFLECTOR
from morphdemo.ui.access import Visitor
from morphdemo.ui.actions import Empty
from morphdemo.ui.annotate_tab import AnnotateTab
from morphdemo.ui.endpoints import add_endpoints
from morphdemo.ui.finetune_tab import finetune_tab
from morphdemo.ui.masthead import masthead, session
from morphdemo.ui.paradigms_tab import ParadigmsTab
from morphdemo.ui.site import Site, on
from morphdemo.ui.tag_tab import tag_view

_RESTORE = "async name => { await (await import('/morphdemo/static/keeper.js')).ready; return name; }"


def build(site: Site) -> gr.Blocks:
    with gr.Blocks(title="morphdemo", fill_width=True, analytics_enabled=False, delete_cache=(3600, 3600)) as page:
        with gr.Column(elem_id="shell"):
            chosen_id = masthead()
            tabs = gr.Tabs(elem_id="tabs")
        with tabs:
            with gr.Tab("Tag", id="tag"):
                tagged = tag_view()
            with gr.Tab("Paradigms", id="paradigms"):
                tables = ParadigmsTab(site)
            with gr.Tab("Annotate", id="annotate"):
                annotate = AnnotateTab(site)
            with gr.Tab("Fine-tune", id="finetune"):
                finetune_tab(site)

        def open_project(visitor: Visitor, name: str | None) -> list[Any]:
            names = site.project_names(visitor)
            if name not in names:  # the one last worked on
                name = max(names, key=lambda name: site.project(visitor, name).changed, default=None)
            return [
                gr.Dropdown(names, value=name, visible=bool(names)),
                annotate.opened(visitor, site.project(visitor, name) if name else None),
                gr.Accordion(open=not names),
                gr.Column(visible=bool(names)),
                gr.Dropdown(site.project_names(visitor, archived=True), value=None),
                gr.Dropdown(site.language_names(visitor, INFLECTOR)),
            ]

        lists = [annotate.project, annotate.grid, annotate.start, annotate.tools, annotate.archived]
        lists += [tables.language]
        on([page.load], open_project, [annotate.project], lists, js=_RESTORE)
        on(
            [annotate.project.select, *(change.success for change in annotate.changes)],
            open_project,
            [annotate.project],
            lists,
        )

        def follow(visitor: Visitor, id_: str, name: str | None) -> Any:
            names = {project.name: project.id for project in session(site, visitor, Empty()).projects}
            wanted = next((other for other in names if names[other] == id_), name)
            return gr.skip() if wanted == name else open_project(visitor, wanted)

        on([chosen_id.change], follow, [chosen_id, annotate.project], lists)

        def open_word(visitor: Visitor, word: Json) -> tuple[Any, ...]:
            return *tables.open_word(visitor, word), gr.Tabs(selected="paradigms")

        def offer_project(visitor: Visitor, wanted: Json) -> tuple[Any, ...]:
            return wanted.get("language", ""), gr.Accordion(open=True), gr.Tabs(selected="annotate")

        on([tagged.paradigm], open_word, [], [tables.language, tables.lemma, tables.table, tabs], with_event=True)
        on(
            [annotate.grid.start],
            offer_project,
            [],
            [annotate.language, annotate.start, tabs],
            with_event=True,
        )
        add_endpoints(site.library)
    blocks: gr.Blocks = page
    return blocks
