"""The options of every command that reads a linguist's own texts."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

from typer import Option

from morphdemo.errors import UserError
from morphdemo.formats.corpora import FORMATS, ReadOptions, Role, role_named

_ROLES = ", ".join(Role)
CorpusFormat = StrEnum("CorpusFormat", list(FORMATS))  # type: ignore[misc]
Tiers = Annotated[
    list[str] | None,
    Option("--tier", metavar="NAME=ROLE", help=f"Correct the guessed role of a tier, marker or column: {_ROLES}."),
]
Encoding = Annotated[str | None, Option(help="The files' encoding, such as windows-1251, if it is not Unicode.")]


def read_options(tiers: Sequence[str] | None, encoding: str | None) -> ReadOptions:
    roles = {}
    for choice in tiers or ():
        name, _, role = choice.rpartition("=")
        if not name:
            raise UserError(f"Write --tier NAME=ROLE, not {choice}. The roles are: {_ROLES}.")
        roles[name] = role_named(role)
    return ReadOptions(roles, encoding)
