"""What the tabs share: the models, the job queue, downloads, and the way a handler is wired."""

import html
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gradio as gr
import regex

from annotate import engines
from annotate.desk import Desk
from annotate.jobs import Jobs
from annotate.project import Project
from annotate.recovery import Recovery
from morphdemo.errors import UserError
from morphdemo.formats.files import read_lines, split_lines
from morphdemo.formats.text import Layout
from morphdemo.models.library import Library
from morphdemo.ui.access import Access, Visitor, visitor_of

PROJECT = "Project: "  # how a project is named among the languages
_DOWNLOAD_SECONDS = 600
LAYOUTS = [
    ("Ordinary prose", Layout.PROSE.value),
    ("Hard-wrapped paragraphs", Layout.WRAPPED.value),
    ("One sentence a line", Layout.LINES.value),
    ("Already tokenised", Layout.TOKENS.value),
]


@dataclass
class Site:
    access: Access
    library: Library
    jobs: Jobs
    recovery: Recovery
    _scratch: tempfile.TemporaryDirectory[str] = field(
        default_factory=lambda: tempfile.TemporaryDirectory(prefix="morphdemo-")
    )
    _downloads: dict[str, tuple[Visitor, Path, float]] = field(default_factory=dict)

    def project(self, visitor: Visitor, choice: str | None) -> Project:
        """A project by the name that the lists show, or by its id."""
        named = {settings.name: project for project, settings in visitor.workspace.projects().items()}
        return named.get(choice or "") or visitor.workspace.get(choice)

    def desk(self, visitor: Visitor, project: Project) -> Desk:
        return Desk(project, visitor.author, self.library)

    def project_names(self, visitor: Visitor, archived: bool = False) -> list[str]:
        return [s.name for s in visitor.workspace.projects().values() if s.archived == archived]

    def language_names(self, visitor: Visitor | None, task: str) -> list[str]:
        projects = [PROJECT + name for name in self.project_names(visitor)] if visitor else []
        return [*projects, *self.library.languages(task).values()]

    def chosen_project(self, visitor: Visitor, choice: str, task: str) -> Project | None:
        """The project that a language list's value names. So does a language that only a project has."""
        if choice.startswith(PROJECT):
            return self.project(visitor, choice.removeprefix(PROJECT))
        wanted, known = choice.strip().casefold(), self.library.languages(task)
        for project, settings in visitor.workspace.projects().items():
            if wanted in (settings.lang, settings.language.casefold()) and settings.lang not in known:
                return project
        return None

    def engine(self, visitor: Visitor, choice: str, task: str) -> tuple[engines.Engine | None, Project | None]:
        if project := self.chosen_project(visitor, choice, task):
            return engines.engine(project, project.settings(), self.library, task), project
        model, lang = self.library.find(task, choice)
        return engines.Engine(model, lang, f"the pretrained {model.languages(task)[lang]} model"), None

    def lines(self, visitor: Visitor, text: str | None, file: str | None) -> tuple[Iterable[str], str]:
        """The lines of an upload, else of pasted text, and what to call them."""
        if file:
            path = self.access.own_upload(visitor, file)
            return read_lines(path), path.name
        return split_lines(text or ""), "The text"

    def offer(self, visitor: Visitor, name: str, write: Callable[[Path], object]) -> str:
        """Write a file, and return the address at which this visitor alone can fetch it for a while."""
        for old, (_, path, since) in list(self._downloads.items()):
            if time.monotonic() - since > _DOWNLOAD_SECONDS:
                self._downloads.pop(old, None)
                shutil.rmtree(path.parent, ignore_errors=True)
        token = secrets.token_hex(16)
        path = Path(self._scratch.name, token, regex.sub(r"[^\w.-]+", "-", name)[-80:].lstrip(".-"))
        path.parent.mkdir(parents=True)
        self._downloads[token] = visitor, path, time.monotonic()
        write(path)
        return f"/morphdemo/download/{token}"

    def offered(self, visitor: Visitor, token: str) -> Path | None:
        owner, path, _ = self._downloads.get(token, (None, None, 0))
        return path if owner == visitor else None


def on(
    triggers: Sequence[Any],
    handler: Callable[..., Any],
    inputs: Sequence[Any] = (),
    outputs: Sequence[Any] = (),
    **options: Any,
) -> Any:
    """Wire a handler, whose first argument is the visitor. Hidden endpoints still answer, so all come here."""
    with_event = options.pop("with_event", False)

    def guarded(request: gr.Request, event: gr.EventData, *values: Any) -> Any:
        try:
            return handler(visitor_of(request.request), *([event._data] if with_event else []), *values)  # type: ignore[arg-type]
        except (UserError, OSError) as error:
            raise gr.Error(html.escape(str(error)), title="Not done", print_exception=False) from None

    options = {"api_visibility": "private", "show_progress": "hidden", "concurrency_limit": 4, **options}
    events = [trigger(guarded, list(inputs), list(outputs), **options) for trigger in triggers]
    return events[0]


def on_download(button: gr.Button, handler: Callable[..., str], inputs: Sequence[Any]) -> None:
    """Wire a handler that returns `Site.offer`'s address, and have the browser fetch it."""
    address = gr.Textbox(visible=False, container=False)
    fetch = "address => import('/morphdemo/static/page.js').then(page => page.download(address))"
    on([button.click], handler, inputs, [address]).success(None, [address], js=fetch)


def tell(message: str) -> None:
    gr.Info(html.escape(message), duration=5)


def view(module: str, *events: str, name: str | None = None) -> gr.HTML:
    """A part of the page that a script in static/ draws. Its template is constant: none is safe for users' text."""
    script = f"""/* events: {" ".join(f"'{event}'" for event in events)} */
        let show;
        watch('value', () => show?.(props.value));
        import('/morphdemo/static/{module}.js').then(module => {{
            show = module.mount(element.querySelector('.morph'), trigger);
            show(props.value);
        }});"""
    return gr.HTML(
        None,
        html_template='<div class="morph"></div>',
        js_on_load=script,
        apply_default_css=False,
        elem_id=name or module,
    )
