"""The requests that the grid and the table make. Gradio's events may be dropped or reordered; these may not."""

import logging
import re
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from annotate import archive, versions
from annotate.project import Missing
from annotate.store import NotSaved
from morphdemo.core.glossary import GLOSSARY_FILE
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.models.checkpoint import TASKS
from morphdemo.ui import annotate_actions, gloss_actions  # noqa: F401 (importing them adds their actions)
from morphdemo.ui.access import Visitor, visitor_of
from morphdemo.ui.site import Site

STATIC = Path(__file__).with_name("static")
_log = logging.getLogger(__name__)


def _stamps(site: Site, visitor: Visitor, data: Json) -> Json:
    """What a browser needs to know whether its copy of each project is current."""
    projects = visitor.workspace.projects()
    stamps = {
        p.id: {"revision": s.revision, "models": [s.in_use.get(task) for task in TASKS]} for p, s in projects.items()
    }
    return {"visitor": visitor.key, "durable": site.access.durable, "projects": stamps}


def _backup(site: Site, visitor: Visitor, data: Json) -> Json:
    project = visitor.workspace.get(data["project"])
    in_use = {project.settings().in_use.get(task) for task in TASKS} if data["models"] else set()
    numbers = [number for number in versions.numbers(project) if number in in_use]
    return {"address": site.offer(visitor, "backup.zip", lambda path: archive.export(project, path, numbers))}


_ACTIONS: dict[str, Callable[[Site, Visitor, Json], Json]] = {
    "stamps": _stamps,
    "backup": _backup,
}


def routes(site: Site) -> list[BaseRoute]:
    restoring = threading.Lock()

    def restore(visitor: Visitor, id_: str, annotations: bytes, models: bytes) -> Json:
        with restoring, tempfile.TemporaryDirectory() as folder:
            if re.fullmatch("[0-9a-f]{16}", id_) and id_ not in {
                project.id for project in visitor.workspace.projects()
            }:
                Path(folder, "project").write_bytes(annotations)
                Path(folder, "models").write_bytes(models)
                archive.restore(visitor.workspace, Path(folder, "project"), id_, Path(folder, "models"))
        return {}

    async def act(request: Request) -> Response:
        try:
            visitor, name = visitor_of(request), request.path_params["action"]
        except UserError as error:
            return JSONResponse({"error": str(error)}, 401)
        try:
            if "x-morphdemo" not in request.headers:  # which a form on another site cannot send
                return JSONResponse({"error": "Not available."}, 403)
            if name not in (*_ACTIONS, "restore"):
                return JSONResponse({"error": "Not available."}, 404)
            if name == "restore":
                form: Any = await request.form()
                parts = [await form[part].read() for part in ("annotations", "models")]
                return JSONResponse(await run_in_threadpool(restore, visitor, form["project"], *parts))
            return JSONResponse(await run_in_threadpool(_ACTIONS[name], site, visitor, await request.json()))
        except UserError as error:
            status = 404 if isinstance(error, Missing) else 503 if isinstance(error, NotSaved) else 400
            return JSONResponse({"error": str(error)}, status)
        except Exception:
            _log.exception("The request %r failed", name)
            return JSONResponse({"error": "morphdemo itself failed. The server’s log has the details."}, 500)

    async def download(request: Request) -> Response:
        visitor = request.scope["state"]["visitor"]
        path = visitor and site.offered(visitor, request.path_params["token"])
        return (
            FileResponse(path, filename=path.name, headers={"Cache-Control": "no-store"})
            if path
            else Response("Not available.", 404)
        )

    return [
        Route(
            "/morphdemo/static/glossary.json",
            lambda _: FileResponse(GLOSSARY_FILE, headers={"Cache-Control": "no-cache"}),
        ),
        Mount("/morphdemo/static", _Scripts(directory=STATIC)),
        Route("/morphdemo/download/{token}", download),
        Route("/morphdemo/{action}", act, methods=["POST"]),
    ]


class _Scripts(StaticFiles):
    def file_response(self, full_path: Any, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        response.headers["Cache-Control"] = "no-cache"  # so that an upgrade reaches open browsers
        if str(full_path).endswith(".js"):  # Windows may have it registered as plain text
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response
