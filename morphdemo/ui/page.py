"""The page: four tabs, and what passes between them."""

from typing import Any

import gradio as gr

from morphdemo.formats.files import Json
from morphdemo.models.checkpoint import INFLECTOR
from morphdemo.ui import project_actions  # noqa: F401 (importing it adds its actions)
from morphdemo.ui.access import Visitor
from morphdemo.ui.endpoints import add_endpoints
from morphdemo.ui.finetune_tab import finetune_tab
from morphdemo.ui.masthead import masthead
from morphdemo.ui.paradigms_tab import ParadigmsTab
from morphdemo.ui.site import Site, on, view
from morphdemo.ui.tag_tab import tag_view


def build(site: Site) -> gr.Blocks:
    with gr.Blocks(title="morphdemo", fill_width=True, analytics_enabled=False, delete_cache=(3600, 3600)) as page:
        with gr.Column(elem_id="shell"):
            chosen_id = masthead()
            tabs = gr.Tabs(elem_id="tabs")
        with tabs:
            with gr.Tab("Tag", id="tag"):
                view("welcome")
                tagged = tag_view()
            with gr.Tab("Paradigms", id="paradigms"):
                tables = ParadigmsTab(site)
            with gr.Tab("Annotate", id="annotate"):
                view("annotate/project", name="annotate")
            with gr.Tab("Fine-tune", id="finetune"):
                finetune_tab(site)

        def list_languages(visitor: Visitor) -> gr.Dropdown:
            return gr.Dropdown(site.language_names(visitor, INFLECTOR))

        def open_word(visitor: Visitor, word: Json) -> tuple[Any, ...]:
            return *tables.open_word(visitor, word), gr.Tabs(selected="paradigms")

        on([chosen_id.change], list_languages, [], [tables.language])
        on([tagged.paradigm], open_word, [], [tables.language, tables.lemma, tables.table, tabs], with_event=True)
        add_endpoints(site.library)
    blocks: gr.Blocks = page
    return blocks
