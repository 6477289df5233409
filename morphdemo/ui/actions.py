"""The requests that the page's scripts make. Gradio's events may be dropped or reordered; these may not.

An action is a function of the site, the visitor and a typed request. A script calls it with `post(name, request)`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from annotate.project import Missing
from annotate.store import NotSaved
from morphdemo.errors import UserError
from morphdemo.ui.access import Visitor, visitor_of
from morphdemo.ui.site import Site

Handler = TypeVar("Handler", bound=Callable[[Site, Visitor, Any], object])


@dataclass(frozen=True)
class Action:
    handler: Callable[[Site, Visitor, Any], object]
    request_type: TypeAdapter[Any]

    def answer(self, site: Site, visitor: Visitor, body: bytes) -> bytes:
        try:
            request = self.request_type.validate_json(body)
        except ValidationError:
            raise UserError("The request is malformed. Reload the page.") from None
        return to_json(self.handler(site, visitor, request), inf_nan_mode="null")


@dataclass(frozen=True)
class Empty:
    """The request of an action that needs nothing."""


ACTIONS: dict[str, Action] = {}


def action(name: str) -> Callable[[Handler], Handler]:
    """Serve a function whose last parameter is named `request`. It may return dataclasses, or raise UserError."""

    def register(handler: Handler) -> Handler:
        assert name not in ACTIONS, f"two actions are named {name}"
        ACTIONS[name] = Action(handler, TypeAdapter(get_type_hints(handler)["request"]))
        return handler

    return register


async def _serve(site: Site, action: Action, request: Request) -> Response:
    try:
        visitor = visitor_of(request)
    except UserError as error:
        return JSONResponse({"error": str(error)}, 401)
    if "x-morphdemo" not in request.headers:  # which a form on another site cannot send
        return JSONResponse({"error": "Not available."}, 403)
    try:
        answer = await run_in_threadpool(action.answer, site, visitor, await request.body())
    except UserError as error:
        status = 404 if isinstance(error, Missing) else 503 if isinstance(error, NotSaved) else 400
        return JSONResponse({"error": str(error)}, status)
    return Response(answer, media_type="application/json")


def action_routes(site: Site) -> list[Route]:
    """A route for each action of the modules that the page has imported."""
    return [
        Route(f"/morphdemo/{name}", partial(_serve, site, action), methods=["POST"], name=name)
        for name, action in ACTIONS.items()
    ]
