"""The routes that are not actions: the page's scripts and styles, and downloads."""

from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from morphdemo.core.glossary import GLOSSARY_FILE
from morphdemo.ui import annotate_actions, gloss_actions, keeper_actions  # noqa: F401 (importing adds their actions)
from morphdemo.ui.site import Site

STATIC = Path(__file__).with_name("static")


def routes(site: Site) -> list[BaseRoute]:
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
    ]


class _Scripts(StaticFiles):
    def file_response(self, full_path: Any, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        response.headers["Cache-Control"] = "no-cache"  # so that an upgrade reaches open browsers
        if str(full_path).endswith(".js"):  # Windows may have it registered as plain text
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response
