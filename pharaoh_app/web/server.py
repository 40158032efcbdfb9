"""A server for one page on this machine alone."""

import socket
import threading
import traceback
import webbrowser
from collections.abc import Callable, Mapping
from importlib import resources
from pathlib import PurePath
from typing import Any, TypeAlias

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from pharaoh_gym import ArgumentError, PharaohError
from pharaoh_gym.errors import unknown

Api: TypeAlias = Mapping[str, Callable[[Any], dict[str, Any]]]
"""The calls that the page can make, by name. Each takes and returns JSON values."""

LOOPBACK = "127.0.0.1"

_LARGEST_BODY = 10_000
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
}


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status, _HEADERS)


class _OwnPageOnly:
    """Refuses other hosts, against DNS rebinding, and other origins, against other sites' pages."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        own_origin = f"http://{headers.get('host')}"
        is_own = headers.get("host") in self._hosts and headers.get("origin") in (None, own_origin)
        app = self._app if is_own else _refusal(403, "This server answers only its own page.")
        await app(scope, receive, send)


def build_app(api: Api, port: int) -> Starlette:
    """Join the page's files and its calls.

    Args:
        api: The calls that the page can make.
        port: Where it will be served on this machine.

    Returns:
        An application that answers only its own page.
    """
    folder = resources.files("pharaoh_app.web") / "static"
    files = {file.name: file for file in folder.iterdir()}
    one_at_a_time = threading.Lock()

    async def static(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        media_type = _MEDIA_TYPES.get(PurePath(name).suffix)
        if name not in files or media_type is None:
            return _refusal(404, "There is no such file.")
        return Response(files[name].read_bytes(), 200, _HEADERS, media_type)

    def answer(name: str, arguments: object) -> Response:
        try:
            with one_at_a_time:
                return JSONResponse(api[name](arguments), 200, _HEADERS)
        except (PharaohError, OSError) as failure:
            if failure.__cause__ is not None:
                traceback.print_exception(failure.__cause__)
            return _refusal(400, str(failure))

    async def call(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in api:
            return _refusal(404, unknown("call", name, api))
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

    routes = [
        Route("/", static),
        Route("/{name}", static),
        Route("/api/{name}", call, methods=["POST"]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(_OwnPageOnly, port=port)])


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
        self.url = f"http://{LOOPBACK}:{self.address[1]}/"
        app = build_app(api, self.address[1])
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        with self._socket:
            self._uvicorn.run([self._socket])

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
    if browser:  # Some browsers hold on to their caller.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.run()
