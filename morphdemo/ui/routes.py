"""The requests that the grid and the table make. Gradio's events may be dropped or reordered; these may not."""

import os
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

from annotate import agreement, archive, editing, forms, search, versions
from annotate.desk import Desk
from annotate.project import Missing, progress
from annotate.store import SENTENCE, Conflict, NotSaved
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.models.checkpoint import TASKS
from morphdemo.ui import tables
from morphdemo.ui.access import Visitor, visitor_of
from morphdemo.ui.site import Site

STATIC = Path(__file__).with_name("static")
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, StopIteration)


def _desk(site: Site, visitor: Visitor, data: Json) -> Desk:
    return site.desk(visitor, visitor.workspace.get(data["project"]))


def _save(site: Site, visitor: Visitor, data: Json) -> Json:
    """Edits in order, each on disk before it is answered. One that the disk refuses holds back the rest."""
    results: list[Json] = []
    desk = _desk(site, visitor, data)
    for edit in data["edits"]:
        try:
            with desk.project.writing() as db:
                (forms if edit["type"] == "forms" else editing).apply(db, visitor.author, edit)
            results.append({})
        except NotSaved as error:
            return {"results": results, "failure": str(error)}
        except UserError as error:
            results.append({"refused": str(error), "conflict": isinstance(error, Conflict)})
        except _MALFORMED:
            results.append({"refused": "The edit does not fit the sentence."})
    with desk.project.reading() as db:
        return {"results": results, "progress": progress(db, visitor.author)}


def _sentence(site: Site, visitor: Visitor, data: Json) -> Json:
    """A sentence by `key` or `number`, or the one after `key` in some `order`."""
    desk, key = _desk(site, visitor, data), data.get("key")
    with desk.project.reading() as db:
        exists, counts = key and db.get(SENTENCE, key), progress(db, visitor.author)
    if "number" in data:
        key = desk.numbered(int(data["number"]))
    elif data.get("next") or not exists:
        key = desk.following(key, data["order"])
    site.jobs.refresh_if_due(desk.project)
    return {"sentence": key and desk.view(key), "progress": counts}


def _history(site: Site, visitor: Visitor, data: Json) -> Json:
    with _desk(site, visitor, data).project.writing() as db:
        step = db.step_history(visitor.author, bool(data["redo"]))
    return dict(zip(("title", "kind", "key"), step or (), strict=False))


def _search(site: Site, visitor: Visitor, data: Json) -> Json:
    """The concordance; with `change` or `rename`, a preview; with the preview's `fingerprint`, the change itself."""
    project, author = _desk(site, visitor, data).project, visitor.author
    change = (
        search.renaming(data["text"], data["rename"])
        if "rename" in data
        else search.setting(data["change"])
        if "change" in data
        else None
    )
    with project.writing() if "fingerprint" in data else project.reading() as db:
        hits = search.find(db, author, data["by"], data["text"])
        if not change or "fingerprint" not in data:
            return search.concordance(db, author, hits, change)
        changed = search.change_all(db, author, hits, change, data["fingerprint"])
    site.jobs.refresh_if_due(project, changed=True)
    return {"changed": changed}


def _inconsistent(site: Site, visitor: Visitor, data: Json) -> Json:
    with _desk(site, visitor, data).project.reading() as db:
        return {"forms": search.inconsistent_forms(db, visitor.author)}


def _agreement(site: Site, visitor: Visitor, data: Json) -> Json:
    with _desk(site, visitor, data).project.reading() as db:
        return agreement.report(db, visitor.author) | {"cells": forms.differences(db)}


def _settle(site: Site, visitor: Visitor, data: Json) -> Json:
    with _desk(site, visitor, data).project.writing() as db:
        if "cell" in data:
            forms.settle(db, visitor.author, data["lemma"], data["cell"], data["forms"])
        else:
            agreement.settle(db, visitor.author, data["sentence"], data["place"], data["label"])
    return _agreement(site, visitor, data)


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
    "save": _save,
    "sentence": _sentence,
    "history": _history,
    "inventory": lambda site, visitor, data: _desk(site, visitor, data).inventory(),
    "example": lambda site, visitor, data: _desk(site, visitor, data).example(data["key"]),
    "search": _search,
    "inconsistent": _inconsistent,
    "agreement": _agreement,
    "settle": _settle,
    "table": tables.table,
    "table-file": tables.table_file,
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
            if name == "restore":
                form: Any = await request.form()
                parts = [await form[part].read() for part in ("annotations", "models")]
                return JSONResponse(await run_in_threadpool(restore, visitor, form["project"], *parts))
            return JSONResponse(await run_in_threadpool(_ACTIONS[name], site, visitor, await request.json()))
        except UserError as error:
            status = 404 if isinstance(error, Missing) else 503 if isinstance(error, NotSaved) else 400
            return JSONResponse({"error": str(error)}, status)
        except _MALFORMED:
            if os.environ.get("MORPHDEMO_DEBUG"):
                raise
            return JSONResponse({"error": "The request is malformed."}, 400)

    async def download(request: Request) -> Response:
        visitor = request.scope["state"]["visitor"]
        path = visitor and site.offered(visitor, request.path_params["token"])
        return (
            FileResponse(path, filename=path.name, headers={"Cache-Control": "no-store"})
            if path
            else Response("Not available.", 404)
        )

    return [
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
