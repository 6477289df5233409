"""The page's top line, and what every tab knows of the visitor and their projects."""

from dataclasses import dataclass

import gradio as gr

from morphdemo.ui.access import Access, Mode, Visitor
from morphdemo.ui.actions import Empty, action
from morphdemo.ui.site import Site, view

_CHOSEN_ID = "async () => (await import('/morphdemo/static/session.js')).chosenProject()?.id ?? ''"


def masthead() -> gr.Textbox:
    """Draw the line. The hidden box holds the chosen project's id, for the handlers that Gradio calls."""
    line = view("masthead", "chosen")
    chosen = gr.Textbox("", visible="hidden", container=False)
    line.chosen(None, None, [chosen], js=_CHOSEN_ID, trigger_mode="multiple")
    return chosen


@dataclass(frozen=True)
class ProjectName:
    id: str
    name: str
    language: str
    archived: bool
    changed: float


@dataclass(frozen=True)
class Session:
    author: str
    logged_in: bool
    whereabouts: str
    projects: list[ProjectName]


def _whereabouts(access: Access) -> str:
    if access.mode == Mode.LOCAL:
        return "Your texts and models stay on this computer. Nothing is sent anywhere."
    if access.mode == Mode.SHARED:
        return "Texts and models are kept on the host’s computer. Everyone with the password can read them."
    if access.durable:
        return "Your projects are kept on this Space’s server, apart from other visitors’. Its owner can read them."
    return (
        "This Space’s disk is temporary, and its owner can read it. "
        "Your browser keeps a copy of your projects; export what you want to keep."
    )


@action("session")
def session(site: Site, visitor: Visitor, request: Empty) -> Session:
    projects = [
        ProjectName(project.id, settings.name, settings.language, settings.archived, project.changed)
        for project, settings in visitor.workspace.projects().items()
    ]
    return Session(visitor.author, site.access.mode == Mode.SHARED, _whereabouts(site.access), projects)
