"""Which model serves a project at present."""

from dataclasses import dataclass
from functools import lru_cache

from annotate import dictionary, versions
from annotate.project import Project
from annotate.settings import Settings
from morphdemo.errors import UserError
from morphdemo.models.checkpoint import Model
from morphdemo.models.library import Library
from morphdemo.models.tasks import TAGGER
from morphdemo.tokenizing.tokenizer import Tokenizer


@dataclass(frozen=True)
class Engine:
    """A model that is known to load, and the language to ask it for."""

    model: Model
    lang: str  # the model's name for the language, which may be a relative
    description: str
    adapted: bool = False  # whether it is the project's own


@dataclass(frozen=True)
class OwnModels:
    """What a project has trained for a task. One that is damaged or gone is None, and says so."""

    version: Model | None
    draft: Model | None
    version_lost: bool
    draft_lost: bool


def own_models(project: Project, settings: Settings, task: str) -> OwnModels:
    models = []
    for open_model in (versions.in_use, versions.draft):
        try:
            model = open_model(project, settings, task)
            if model:
                model.check(task)
        except UserError:
            model = None
        models.append(model)
    version, draft = models
    return OwnModels(
        version,
        draft,
        version_lost=task in settings.in_use and not version,
        draft_lost=task in settings.drafts and not draft,
    )


def pretrained(settings: Settings, library: Library, task: str) -> Engine | None:
    """The pretrained model for the project's language, else for its relative."""
    known = library.languages(task)
    for lang in (settings.lang, settings.relative):
        if lang in known:
            return Engine(library.find(task, lang)[0], lang, f"the pretrained {known[lang]} model")
    return None


@lru_cache(maxsize=16)
def _consulting(model: Model, entries: dictionary.Dictionary) -> Model:
    """The same object until an entry changes, so that what is cached for an engine stays good."""
    return model.with_dictionary(entries.lexemes) if entries.lexemes else model


def engine(project: Project, settings: Settings, library: Library, task: str, drafts: bool = False) -> Engine | None:
    """The project's own model, else a pretrained one, with the project's dictionary as it is now.

    With `drafts`, a draft goes before the version in use.
    """
    own = own_models(project, settings, task)
    model = (own.draft or own.version) if drafts else (own.version or own.draft)
    if model:  # it knows the language by the code that the project had when it was trained
        serving: Engine | None = Engine(model, next(iter(model.languages(task))), model.name, adapted=True)
    else:
        serving = pretrained(settings, library, task)
    if not serving:
        return None
    description = serving.description
    if own.version_lost:
        description += f" (version {settings.in_use[task]} is damaged or gone)"
    elif own.draft_lost and drafts:
        description += " (the model of your latest corrections is damaged or gone, and will be trained again)"
    with project.reading() as db:
        entries = dictionary.of(db)
    return Engine(_consulting(serving.model, entries), serving.lang, description, serving.adapted)


def tokenizer(project: Project, settings: Settings, library: Library) -> Tokenizer:
    serving = engine(project, settings, library, TAGGER, drafts=True)
    return serving.model.tagger.tokenizers[serving.lang] if serving else Tokenizer()
