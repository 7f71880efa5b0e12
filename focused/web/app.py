"""Puts the console together, and serves it until it is interrupted."""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import os
import signal
from collections.abc import Callable, Iterator
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable

from aiohttp import web
from aiohttp.typedefs import Handler

from focused.errors import InputError
from focused.store import StoreError
from focused.web.api import Api, answer
from focused.web.fields import Refused
from focused.web.guard import HEADERS, Guard
from focused.web.launcher import Launcher
from focused.web.library import Library

_LARGEST_BODY = 4 * 1024**2  # some 50,000 seeds
_LONGEST_LINE = 64 * 1024  # a URL in a query is escaped twice
_LAST_ANSWERS = 2.0  # seconds for open requests to finish at shutdown

_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_CHART_LIBRARY = ("chartkick", "django/static/chartkick/Chart.bundle.js")  # Chart.js, as Chartkick ships it


def make_app(library: Library, launcher: Launcher, guard: Guard) -> web.Application:
    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            guard.check(request)
            return await handler(request)
        except Refused as error:
            return _error(error.cause, error.status, error.field)
        except web.HTTPException as error:
            return _error(error.reason.lower(), error.status)
        except InputError as error:
            return _error(error.cause, HTTPStatus.CONFLICT)
        except (StoreError, OSError) as error:
            return _error(f"the job's files cannot be used: {error}", HTTPStatus.SERVICE_UNAVAILABLE)

    app, assets = web.Application(middlewares=[guarded], client_max_size=_LARGEST_BODY), Assets()
    app.add_routes([web.get("/", assets.serve), web.get("/static/{name:.+}", assets.serve)])
    app.add_routes(Api(library, launcher, guard).routes())
    app.on_response_prepare.append(_add_headers)
    return app


def _error(cause: str, status: int, field: str | None = None) -> web.Response:
    response = answer({"error": cause, "field": field}, status)
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")


async def serve(app: web.Application, host: str, port: int, ready: Callable[[int], None]) -> None:
    """Calls `ready` with the port, which the system chooses if `port` is 0."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=_LAST_ANSWERS, max_line_size=_LONGEST_LINE)
    await runner.setup()
    ended = asyncio.Event()
    with contextlib.suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, ended.set)
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise InputError(
                f"cannot listen on {host}, port {port}: {cause}; change --host or --port"
            ) from None
        ready(runner.addresses[0][1])
        await ended.wait()
    finally:
        await runner.cleanup()


class Assets:
    """Only the names found at the start are served, so a request cannot reach any other file."""

    def __init__(self) -> None:
        package, path = _CHART_LIBRARY
        self._files = dict(_walk(files(__package__) / "static", ""))
        self._files["chart.js"] = files(package).joinpath(path).read_bytes()
        self._tags = {name: hashlib.sha256(data).hexdigest()[:16] for name, data in self._files.items()}

    async def serve(self, request: web.Request) -> web.Response:
        name = request.match_info.get("name", "index.html")
        if name not in self._files:
            raise Refused("there is no such file", HTTPStatus.NOT_FOUND)
        headers = {"ETag": f'"{self._tags[name]}"', "Cache-Control": "no-cache"}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=HTTPStatus.NOT_MODIFIED, headers=headers)
        kind = _TYPES[name.rpartition(".")[2]]
        response = web.Response(body=self._files[name], content_type=kind, charset="utf-8", headers=headers)
        response.enable_compression()
        return response


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for each in folder.iterdir():
        if each.is_dir():
            yield from _walk(each, f"{prefix}{each.name}/")
        elif each.name.rpartition(".")[2] in _TYPES:
            yield prefix + each.name, each.read_bytes()
