"""What every tab knows of the visitor and their projects."""

from dataclasses import dataclass

from morphdemo.ui.access import Access, Mode, Visitor
from morphdemo.ui.actions import Empty, action
from morphdemo.ui.site import Site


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
