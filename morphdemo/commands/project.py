"""`morphdemo project`: projects without the page."""

import sys
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from morphdemo.commands.common import say
from morphdemo.commands.corpus_options import Encoding, Tiers, read_options
from morphdemo.errors import UserError
from morphdemo.formats.corpora import FORMATS, Source
from morphdemo.formats.text import Layout

if TYPE_CHECKING:
    from annotate.desk import Desk
    from annotate.exporting import Choices
    from annotate.project import Project, Workspace

app = Typer(help="List, fill, export and import projects.", no_args_is_help=True)

_WHOLE = "zip"
_WORD_SHEETS = {"words-csv": ".csv", "words-xlsx": ".xlsx"}
ExportFormat = StrEnum("ExportFormat", {name: name for name in (*FORMATS, *_WORD_SHEETS, _WHOLE)})  # type: ignore[misc]
DataDir = Annotated[Path | None, Option(envvar="MORPHDEMO_DATA_DIR", help="The folder that holds the projects.")]
Name = Annotated[str, Argument(help="The project's name.")]


class Unreviewed(StrEnum):
    BLANK = "blank"
    DROP = "drop"
    SUGGEST = "suggest"


def _workspace(data_dir: Path | None) -> "Workspace":
    from annotate.project import Workspace, default_folder

    return Workspace(data_dir or default_folder())


def _named(workspace: "Workspace", name: str) -> "Project | None":
    wanted = " ".join(name.split())
    return next(
        (project for project, about in workspace.projects().items() if wanted in (about.name, project.id)), None
    )


@app.command("list")
def list_projects(data_dir: DataDir = None) -> None:
    """Print a line for each project: its name, language, texts, sentences and finished sentences."""
    print("name\tlanguage\ttexts\tsentences\tfinished\tpeople\tid")
    for project, settings in _workspace(data_dir).projects().items():
        try:
            with project.reading() as db:
                totals = [text.total for text in db.sentences.counts("", settings.tiers).values()]
                counts = (len(totals), sum(totals), db.finished_sentences(), ", ".join(db.sentences.people()))
        except UserError as error:
            say(f"{project.id}: {error}")
        else:
            print(settings.name, settings.language, *counts, project.id, sep="\t")


@app.command()
def add(
    name: Name,
    files: Annotated[list[Path], Argument(help="Plain text, or texts in any format that morphdemo reads.")],
    lang: Annotated[str | None, Option(help="A new project's language, if that is not its name.")] = None,
    relative: Annotated[str | None, Option(help="A new project's nearest relative among the models.")] = None,
    layout: Annotated[Layout, Option(help="How plain text is laid out.")] = Layout.PROSE,
    tier: Tiers = None,
    encoding: Encoding = None,
    data_dir: DataDir = None,
) -> None:
    """Add texts to a project, which is started if there is none of that name."""
    from annotate import importing
    from annotate.desk import Desk
    from annotate.project import OWNER
    from morphdemo.models.library import Library

    workspace = _workspace(data_dir)
    library = Library.of()
    uploads = [importing.Upload(Source.open(path), read_options(tier, encoding)) for path in files]
    if project := _named(workspace, name):
        say(importing.add(Desk(project, OWNER, library), uploads, layout))
    else:
        _, added = importing.start(workspace, library, lang or name, name, relative, uploads, layout)
        say(f"Started the project {name}. {added}")


def _person(project: "Project", name: str | None) -> str:
    from annotate.project import OWNER

    with project.reading() as db:
        people = db.sentences.people()
    if name in (None, OWNER, *people):
        return name or OWNER
    if alike := [person for person in people if name and person.casefold() == name.casefold()]:
        return alike[0]
    raise UserError(f"Nobody named {name} has worked on this project. Its people are: {', '.join(people) or 'none'}.")


def _corpus(desk: "Desk", to: str, file: str | None, new: bool, choices: "Choices") -> bytes:
    """The user's own file where the project is one file of that format; otherwise a new one."""
    from annotate import exporting

    own = [kept for kept in exporting.own_files(desk) if kept.format == to and file in (None, kept.name)]
    names = ", ".join(kept.name for kept in own)
    if file and not own:
        raise UserError(f"The project has no {to} file named {file}.")
    with desk.project.reading() as db:
        sources = {text.source for text in db.texts().values() if not text.removed}
    if own and (file or len(sources) == 1 and not new and choices.unreviewed != exporting.Unreviewed.DROP):
        return exporting.own_file(desk, own[-1].id, choices)
    if own and not new:
        say(f"This is a new file with all the texts. To have one of your own files back, name it with --file: {names}.")
    return exporting.new_file(desk, to, choices)


def _exported(desk: "Desk", to: str, file: str | None, new: bool, choices: "Choices") -> bytes:
    from annotate import archive, exporting

    if to in FORMATS:
        return _corpus(desk, to, file, new, choices)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "project" + _WORD_SHEETS.get(to, ".zip"))
        if to == _WHOLE:
            archive.export(desk.project, path)
        else:
            exporting.word_sheet(desk, path, choices)
        return path.read_bytes()


@app.command()
def export(
    name: Name,
    to: Annotated[ExportFormat, Option(help="The format; zip is the whole project.")],
    person: Annotated[str | None, Option("--as", help="Whose values stand where people differ.")] = None,
    only_mine: Annotated[bool, Option("--only-mine", help="Leave other people's work out.")] = False,
    unreviewed: Annotated[Unreviewed, Option(help="What becomes of unreviewed words.")] = Unreviewed.BLANK,
    file: Annotated[str | None, Option(help="Which of the files that were added to give back.")] = None,
    new: Annotated[bool, Option("--new", help="Write a new file, not the one that was added.")] = False,
    out: Annotated[Path | None, Option(help="Where to write it; standard output by default.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Print a project's annotations, or the whole project as a zip."""
    from annotate import exporting
    from annotate.desk import Desk
    from morphdemo.models.library import Library

    workspace = _workspace(data_dir)
    project = _named(workspace, name)
    if project is None:
        names = "; ".join(settings.name for settings in workspace.projects().values())
        raise UserError(f"There is no project named {name} in {workspace.folder}. Its projects are: {names or 'none'}.")
    desk = Desk(project, _person(project, person), Library.of())
    data = _exported(desk, to, file, new, exporting.Choices(exporting.Unreviewed(unreviewed), only_mine))
    if out:
        out.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)


@app.command("import")
def import_project(
    file: Annotated[Path, Argument(metavar="ZIP", help="A whole project, as exported.")], data_dir: DataDir = None
) -> None:
    """Import a whole project beside the others, and print its name."""
    from annotate import archive

    project = archive.restore(_workspace(data_dir), file)
    project.configure(archived=False)
    print(project.settings().name)
