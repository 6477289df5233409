"""Who a request comes from, and what it may reach. Every request passes here before Gradio sees it."""

import json
import os
import re
import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annotate.project import OWNER, Workspace
from morphdemo import limits
from morphdemo.errors import UserError

_COOKIE = "morphdemo-visitor"
_OWN_TAB = "/morphdemo/own-tab"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Gradio's routes that fetch addresses or files for anyone. Downloads have a route of their own.
_CLOSED = re.compile(r"/(gradio_api/)?(file[=/]|proxy=|deep_link|vibe|process_recording|monitoring|stream/)")


def _cookie(token: str) -> str:
    """Spaces are shown in a frame on another site."""
    return f"{_COOKIE}={token}; Max-Age=31536000; Path=/; HttpOnly; Secure; SameSite=None; Partitioned"


class Mode(Enum):
    LOCAL = "local"
    SHARED = "shared"
    SPACE = "space"


@dataclass(frozen=True)
class Visitor:
    author: str
    workspace: Workspace
    token: str = field(default="", compare=False, repr=False)  # the cookie, in a Space

    @property
    def key(self) -> str:
        """Tells visitors apart without giving anything away."""
        return sha256(f"{self.author}\n{self.workspace.folder}".encode()).hexdigest()[:16]


@dataclass
class Access:
    mode: Mode
    folder: Path
    durable: bool = True  # False where the disk is wiped at restart
    password: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    uploads: dict[str, set[Visitor]] = field(default_factory=lambda: defaultdict(set))
    _handovers: dict[str, Visitor] = field(default_factory=dict)  # by a code that serves once

    @property
    def upload_mb(self) -> int:
        """A project's archive is the largest upload. Each reader of text has its own limit."""
        return limits.UPLOAD_MB if self.mode == Mode.SPACE else limits.PROJECT_MB

    def log_in(self, name: str, password: str) -> bool:
        return 0 < len(name.strip()) <= limits.NAME_LETTERS and secrets.compare_digest(
            password.encode(), self.password.encode()
        )

    async def identify(self, request: Request) -> Visitor | None:
        if self.mode == Mode.LOCAL:
            return Visitor(OWNER, Workspace(self.folder))
        if self.mode == Mode.SHARED:
            name = await request.app.get_current_user(request)
            return Visitor(" ".join(name.split()).casefold(), Workspace(self.folder)) if name else None
        token = request.cookies.get(_COOKIE, "")
        folder = self.folder / "visitors" / sha256(token.encode()).hexdigest()[:32]
        return Visitor(OWNER, Workspace(folder), token) if len(token) >= 32 else None

    def refusal(self, request: Request) -> str | None:
        origin = urlsplit(request.headers.get("origin", "")).hostname
        # Other web sites can point a name of theirs at 127.0.0.1, or post to it from the user's browser.
        if self.mode == Mode.LOCAL and not (
            request.url.hostname in _LOOPBACK and ("origin" not in request.headers or origin in _LOOPBACK)
        ):
            return "This app answers on localhost only. Start it with --share to work with others."
        if (
            request.method == "POST"
            and request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and self._has_identity(request)
        ):
            return "Other sites may not act in your name."
        return "Not available." if _CLOSED.match(request.scope["path"]) else None

    def _has_identity(self, request: Request) -> bool:
        return self.mode != Mode.SPACE or _COOKIE in request.cookies

    def own_tab_address(self, visitor: Visitor) -> str:
        """A frame and a tab of its own have separate cookies, so the link from one to the other carries a code."""
        codes = (code for code, owner in list(self._handovers.items()) if owner == visitor)
        code = next(codes, None) or secrets.token_urlsafe(24)
        self._handovers[code] = visitor
        return f"{_OWN_TAB}?code={code}"

    def hand_over(self, request: Request, earlier: Visitor | None) -> Response:
        """Give a new tab the frame's workspace, and bring into it any projects that were started in a tab before."""
        visitor = self._handovers.pop(request.query_params.get("code", ""), None)
        # A link sent by someone else would put the reader's work in the sender's workspace.
        if not visitor or request.headers.get("sec-fetch-site") != "same-origin":
            return PlainTextResponse("This link serves once, and only when clicked in the Space. Click it again.", 403)
        if earlier and earlier != visitor:
            visitor.workspace.take_projects(earlier.workspace)
        return RedirectResponse("/", 303, {"set-cookie": _cookie(visitor.token)})

    def own_upload(self, visitor: Visitor, path: str) -> Path:
        if visitor not in self.uploads.get(os.path.realpath(path), ()):
            raise UserError("That file is no longer on the server. Upload it again.")
        return Path(path)


def visitor_of(request: Request) -> Visitor:
    visitor: Visitor | None = request.scope.get("state", {}).get("visitor")
    if visitor is None:
        raise UserError("You are not logged in, or your browser blocks this page's cookie. Reload the page.")
    return visitor


@dataclass
class Guard:
    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, access = Request(scope), self.access
        if reason := access.refusal(request):
            return await PlainTextResponse(reason, 403)(scope, receive, send)
        if int(request.headers.get("content-length", 0)) > (access.upload_mb + 1) * 2**20:
            return await PlainTextResponse(f"The upload limit is {access.upload_mb:,} MB.", 413)(scope, receive, send)
        visitor = scope.setdefault("state", {})["visitor"] = await access.identify(request)
        path = scope["path"]
        if path == _OWN_TAB:
            return await access.hand_over(request, visitor)(scope, receive, send)
        status = 0

        async def answer(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                if access.mode == Mode.SPACE and path == "/":
                    token = visitor.token if visitor else secrets.token_urlsafe(32)
                    MutableHeaders(scope=message).append("set-cookie", _cookie(token))
            elif visitor and status == 200 and path == "/gradio_api/upload" and message.get("body"):
                for upload in json.loads(message["body"]):
                    access.uploads[os.path.realpath(upload)].add(visitor)
            await send(message)

        if path == "/gradio_api/upload":  # its answer is read above, so it must not be compressed
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
        await self.app(scope, receive, answer)
