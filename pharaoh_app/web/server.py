"""A server for one page, on this machine and for one user."""

import contextlib
import secrets
import socket
import tempfile
import threading
import traceback
import webbrowser
from collections.abc import Callable, Mapping
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from pharaoh_gym import ArgumentError, PharaohError
from pharaoh_gym.errors import unknown

LOOPBACK = "127.0.0.1"

_LARGEST_BODY = 10_000
_SECONDS_TO_OPEN = 120
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
}
_WRONG_TOKEN = (
    "This address is not that of the game that is running now. "
    "Open the one that pharaoh-gym printed when it started."
)


class Api(NamedTuple):
    """What a page is served with."""

    calls: Mapping[str, Callable[[Any], dict[str, Any]]]
    """The calls that the page can make, by name. Each takes and returns JSON values."""
    game_files: Traversable | None = None
    """The folder of the game's own script and style, if it has one."""


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status, _HEADERS)


class _OwnPageOnly:
    """Refuses other hosts (DNS rebinding), other origins (other sites) and other users.

    The token is the first part of the path. A cookie would go to every other port of this machine.
    """

    def __init__(self, app: ASGIApp, port: int, token: str, visited: threading.Event) -> None:
        self._app, self._token, self._visited = app, token.encode(), visited
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, app = Headers(scope=scope), self._app
        own_origin = f"http://{headers.get('host')}"
        token = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        if (
            headers.get("host") not in self._hosts
            or headers.get("origin", own_origin) != own_origin
        ):
            app = _refusal(403, "This server answers only its own page.")
        elif not secrets.compare_digest(token, self._token):
            app = _refusal(403, _WRONG_TOKEN)
        else:
            self._visited.set()
        await app(scope, receive, send)


def _routes(api: Api) -> list[Route]:
    """The page's files, its game's files, and its calls."""
    own_files = resources.files("pharaoh_app.web") / "static"
    folders = {"": own_files, "game/": api.game_files or own_files / "plain"}
    files = {at + file.name: file for at, folder in folders.items() for file in folder.iterdir()}
    one_at_a_time = threading.Lock()

    async def static(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        media_type = _MEDIA_TYPES.get(PurePath(name).suffix)
        if name not in files or media_type is None:
            return _refusal(404, "There is no such file.")
        return Response(files[name].read_bytes(), 200, _HEADERS, media_type)

    def answer(name: str, arguments: object) -> Response:
        try:
            with one_at_a_time:
                return JSONResponse(api.calls[name](arguments), 200, _HEADERS)
        except (PharaohError, OSError) as failure:
            if failure.__cause__ is not None:
                traceback.print_exception(failure.__cause__)
            return _refusal(400, str(failure))

    async def call(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in api.calls:
            return _refusal(404, unknown("call", name, api.calls))
        # No form can send this type, and another site's script cannot without asking first.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return _refusal(415, "A call's body is JSON.")
        if not 0 < int(request.headers.get("content-length", 0)) <= _LARGEST_BODY:
            return _refusal(413, f"A call's body has 1 to {_LARGEST_BODY} bytes.")
        try:
            arguments = await request.json()
        except (ValueError, RecursionError):
            return _refusal(400, "A call's body is JSON.")
        return await run_in_threadpool(answer, name, arguments)

    return [Route("/api/{name}", call, methods=["POST"]), Route("/{name:path}", static)]


class Server:
    """The page's server. It holds its port from the start, so a browser can go there before `run`.

    Args:
        api: The calls that the page can make.
        port: Where to listen. With 0, any free port.

    Raises:
        ArgumentError: The port is taken.
    """

    def __init__(self, api: Api, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as failure:
            raise ArgumentError(
                f"Cannot listen on port {port}: {failure.strerror}. Choose another --port."
            ) from None
        self.address = self._socket.getsockname()
        token, self._visited = secrets.token_hex(16), threading.Event()
        self.url = f"http://{LOOPBACK}:{self.address[1]}/{token}/"
        """The page's address. Whoever knows it can play, and it is new with each server."""
        guard = Middleware(_OwnPageOnly, self.address[1], token, self._visited)
        app = Starlette(routes=[Mount(f"/{token}", routes=_routes(api))], middleware=[guard])
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        with self._socket:
            self._uvicorn.run([self._socket])

    def open_in_browser(self) -> None:
        """Open the page, and wait until it has been asked for.

        Every user can read a browser's command line, so that names only a private file which leads
        to the page. It lies in the home folder, as a confined browser sees no other temporary one.
        """
        with (
            contextlib.suppress(OSError),
            tempfile.TemporaryDirectory(prefix="pharaoh-gym-", dir=Path.home()) as folder,
        ):
            path = Path(folder, "open.html")
            path.write_text(f'<meta http-equiv="refresh" content="0; url={self.url}">', "utf-8")
            # Some browsers hold on to their caller.
            threading.Thread(target=webbrowser.open, args=[path.as_uri()], daemon=True).start()
            self._visited.wait(_SECONDS_TO_OPEN)

    def stop(self) -> None:
        """Make `run` return. Another thread may call this."""
        self._uvicorn.should_exit = True


def serve(api: Api, port: int, *, browser: bool) -> None:
    """Print the page's address, and serve it until Ctrl-C.

    Args:
        api: The calls that the page can make.
        port: Where to listen. With 0, any free port.
        browser: Whether to open the page too.

    Raises:
        ArgumentError: The port is taken.
    """
    server = Server(api, port)
    print(f"Open {server.url} in a browser. Press Ctrl-C to stop.", flush=True)
    if browser:
        threading.Thread(target=server.open_in_browser, daemon=True).start()
    server.run()
