"""What the tabs share: the models, the job queue, downloads, and the way a handler is wired."""

import html
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gradio as gr
import regex

from annotate.desk import Desk
from annotate.jobs import Jobs
from annotate.project import Project
from annotate.recovery import Recovery
from morphdemo.errors import UserError
from morphdemo.models.library import Library
from morphdemo.ui.access import Access, Visitor, visitor_of

_DOWNLOAD_SECONDS = 600


@dataclass
class Site:
    """One running app."""

    access: Access
    library: Library
    jobs: Jobs
    recovery: Recovery
    _scratch: tempfile.TemporaryDirectory[str] = field(
        default_factory=lambda: tempfile.TemporaryDirectory(prefix="morphdemo-")
    )
    _downloads: dict[str, tuple[Visitor, Path, float]] = field(default_factory=dict)

    def desk(self, visitor: Visitor, project: Project) -> Desk:
        return Desk(project, visitor.author, self.library)

    def chosen_project(self, visitor: Visitor, language: str, task: str) -> Project | None:
        """The project in a language, by its code or name, if no pretrained model has that language."""
        wanted = language.strip().casefold()
        known = self.library.languages(task)
        for project, settings in visitor.workspace.projects().items():
            if wanted in (settings.lang, settings.language.casefold()) and settings.lang not in known:
                return project
        return None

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


def on(event: Any, handler: Callable[[Visitor, Any], Any], outputs: Sequence[Any]) -> None:
    """Wire a view's event to a handler of the visitor and the event's data. Hidden endpoints still answer anyone."""

    def guarded(request: gr.Request, data: gr.EventData) -> Any:
        try:
            return handler(visitor_of(request.request), data._data)  # type: ignore[arg-type]
        except (UserError, OSError) as error:
            raise gr.Error(html.escape(str(error)), title="Not done", print_exception=False) from None

    event(
        guarded,
        outputs=list(outputs),
        api_visibility="private",
        show_progress="hidden",
        concurrency_limit=4,
        trigger_mode="always_last",
    )


def view(module: str, *events: str, name: str | None = None) -> gr.HTML:
    """A part of the page that a script in static/ draws. Its template is constant: none is safe for users' text."""
    script = f"""/* events: {" ".join(f"'{event}'" for event in events)} */
        let show;
        watch('value', () => show?.(props.value));
        import('/morphdemo/static/{module}.js').then(module => {{
            show = module.mount(element.querySelector('.morph'), trigger);
            show(props.value);
        }}, error => {{
            element.querySelector('.morph').textContent = error.message;
        }});"""
    return gr.HTML(
        None,
        html_template='<div class="morph"></div>',
        js_on_load=script,
        apply_default_css=False,
        elem_id=name or module,
    )
