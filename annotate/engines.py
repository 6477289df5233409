"""Which model serves a project at present."""

from dataclasses import dataclass

from annotate import versions
from annotate.project import Project
from annotate.settings import Settings
from morphdemo.models.checkpoint import TAGGER, Model
from morphdemo.models.library import Library
from morphdemo.tokenizing.tokenizer import Tokenizer


@dataclass(frozen=True)
class Engine:
    model: Model
    lang: str  # the model's name for the language, which may be a relative
    description: str
    adapted: bool = False


def engine(project: Project, settings: Settings, library: Library, task: str, drafts: bool = False) -> Engine | None:
    """The project's own model; before it has one, the pretrained model for its language or its relative."""
    draft = versions.draft(project, settings) if task == TAGGER else None
    chosen = versions.in_use(project, settings, task)
    if own := (draft or chosen) if drafts else (chosen or draft):
        return Engine(own, settings.lang, own.name, adapted=True)
    known = library.languages(task)
    for lang in (settings.lang, settings.relative):
        if lang in known:
            return Engine(library.find(task, lang)[0], lang, f"the pretrained {known[lang]} model")
    return None


def tokenizer(project: Project, settings: Settings, library: Library) -> Tokenizer:
    found = engine(project, settings, library, TAGGER, drafts=True)
    return found.model.tagger.tokenizers[found.lang] if found else Tokenizer()
