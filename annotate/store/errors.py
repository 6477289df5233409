"""Why a project could not be read or changed."""

from morphdemo.errors import UserError


class Conflict(UserError):
    """Someone, or another tab, has changed what an edit was based on."""


class NotSaved(UserError):
    """The disk failed. The same edit can be tried again."""


class Damaged(NotSaved):
    """The project's file is not as it was written. Edits wait until a good copy is put back."""


class TooNew(UserError):
    """The project has a format that this release does not know."""

    def __init__(self) -> None:
        super().__init__("This project was saved by a newer morphdemo. Upgrade to open it.")
