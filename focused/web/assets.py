"""The console's pages, scripts and styles, read once from the installed packages."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable

from aiohttp import web

from focused.web.fields import Refused

_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_CHART_LIBRARY = ("chartkick", "django/static/chartkick/Chart.bundle.js")  # Chart.js, as Chartkick ships it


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
