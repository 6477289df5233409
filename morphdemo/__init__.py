"""A morphological tagger, inflector and glosser for a language that has none. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from morphdemo.errors import UserError

if TYPE_CHECKING:
    from morphdemo.api import (
        evaluate_forms,
        evaluate_glosses,
        evaluate_sentences,
        fill,
        finetune,
        gloss,
        gloss_file,
        inflect,
        load_model,
        tag,
        tag_file,
    )
    from morphdemo.formats.corpora import convert

__all__ = [
    "UserError",
    "convert",
    "evaluate_forms",
    "evaluate_glosses",
    "evaluate_sentences",
    "fill",
    "finetune",
    "gloss",
    "gloss_file",
    "inflect",
    "load_model",
    "tag",
    "tag_file",
]


def __getattr__(name: str) -> Any:
    # PyTorch takes a second to import, which `--help` and the file formats can do without.
    if name in __all__:
        return getattr(import_module("morphdemo.formats.corpora" if name == "convert" else "morphdemo.api"), name)
    raise AttributeError(name)
