"""The sample project: a story in Galician, written for morphdemo and model-labelled, with its end left to review."""

from pathlib import Path

from annotate import forms, texts
from annotate.project import Project, Workspace
from annotate.tiers import Tier
from morphdemo.core.texts import Text
from morphdemo.formats import conllu, paradigms

NAME = "Galician sample"
_TITLE = "A aldea (model-labelled)"
_FOLDER = Path(__file__).parent


def open_sample(workspace: Workspace, author: str) -> Project:
    """The workspace's sample project, which is made if it has none."""
    for project, settings in workspace.projects().items():
        if settings.name.startswith(NAME) and not settings.archived:
            return project
    with workspace.starting("gl", NAME, relative="pt") as project, project.writing() as db:
        texts.add(db, Text(_TITLE, list(conllu.read(_FOLDER / "story.conllu"))))
        forms.add(db, author, paradigms.read(_FOLDER / "forms.tsv"))
        db.configure(tiers=(Tier.LEMMA, Tier.TAG, Tier.MORPHEMES))
    return workspace.get(project.id)
