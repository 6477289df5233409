"""The endpoints that `gradio_client` may call. They serve the app's models, never a project's."""

from typing import Any

import gradio as gr

from morphdemo.errors import UserError
from morphdemo.formats import paradigms
from morphdemo.formats.inputs import Input
from morphdemo.models.checkpoint import INFLECTOR
from morphdemo.models.library import Library
from morphdemo.models.pipeline import Pipeline
from morphdemo.ui.tag_tab import check_size


def add_endpoints(library: Library) -> None:
    def tag(text: str, lang: str = "") -> list[dict[str, Any]]:
        """Tag raw text or CoNLL-U. Without `lang`, the language is identified."""
        try:
            check_size(Input.of_text(text))
            return [tagged.to_json() for tagged in Pipeline(library, lang or None).run(Input.of_text(text))]
        except UserError as error:
            raise gr.Error(str(error), print_exception=False) from None

    def inflect(lemma: str, lang: str, pos: str = "", known: str = "") -> list[dict[str, Any]]:
        """A lemma's whole table. `known` is UniMorph rows of forms that are known."""
        try:
            model, code = library.find(INFLECTOR, lang)
            (table,) = model.inflector.paradigms(code, [lemma], pos or None, paradigms.parse(known or ""))
        except UserError as error:
            raise gr.Error(str(error), print_exception=False) from None
        return [dict(zip(("lemma", "form", "tags", "confidence"), row, strict=True)) for row in table.rows()]

    for endpoint in (tag, inflect):
        gr.api(endpoint, concurrency_limit=2)
