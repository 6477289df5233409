"""The page: four tabs, and what passes between them."""

import gradio as gr

from morphdemo.ui import project_actions, session  # noqa: F401 (importing them adds their actions)
from morphdemo.ui.endpoints import add_endpoints
from morphdemo.ui.finetune_tab import finetune_tab
from morphdemo.ui.paradigms_tab import paradigms_tab
from morphdemo.ui.site import Site, view
from morphdemo.ui.tag_tab import tag_view


def build(site: Site) -> gr.Blocks:
    with gr.Blocks(title="morphdemo", fill_width=True, analytics_enabled=False, delete_cache=(3600, 3600)) as page:
        with gr.Column(elem_id="shell"):
            view("masthead")
            tabs = gr.Tabs(elem_id="tabs")
        with tabs:
            with gr.Tab("Tag", id="tag"):
                view("welcome")
                tag_view()
            with gr.Tab("Paradigms", id="paradigms"):
                paradigms_tab()
            with gr.Tab("Annotate", id="annotate"):
                view("annotate/project", name="annotate")
            with gr.Tab("Fine-tune", id="finetune"):
                finetune_tab(site)
        add_endpoints(site.library)
    blocks: gr.Blocks = page
    return blocks
