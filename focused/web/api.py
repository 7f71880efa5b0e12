"""The routes of the JSON API. They are public: docs/api.md describes each."""

from __future__ import annotations

import asyncio
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

from aiohttp import web

from focused import values
from focused.config.plan import RECRAWLS
from focused.export.atom import feed_of
from focused.export.selection import PAGES
from focused.job.folder import JobFolder
from focused.ranking import STRATEGIES
from focused.reports.changes import read_when
from focused.store import Store
from focused.web import (
    changes,
    download,
    fields,
    form,
    gaps,
    listings,
    orders,
    overview,
    searching,
    state,
    tuning,
)
from focused.web.fields import Fields, Refused
from focused.web.guard import SESSION, Guard
from focused.web.history import History
from focused.web.launcher import Launcher
from focused.web.library import Library

T = TypeVar("T")

_LIMIT, _MOST, _FURTHEST = 20, 200, 10**6


def answer(body: Any, status: int = HTTPStatus.OK) -> web.Response:
    # A bad request may contain a lone surrogate. backslashreplace writes it as a JSON escape.
    data = json.dumps(body, ensure_ascii=False).encode(errors="backslashreplace")
    return web.Response(body=data, status=status, content_type="application/json", charset="utf-8")


class Api:
    def __init__(self, library: Library, launcher: Launcher, guard: Guard) -> None:
        self._library, self._launcher, self._guard = library, launcher, guard
        self._histories: dict[Path, History] = defaultdict(History)
        self._fixed = form.fixed_fields(launcher.settings)

    def routes(self) -> list[web.RouteDef]:
        get = partial(web.get, allow_head=False)
        return [
            get("/api/jobs", self.jobs),
            web.post("/api/jobs", self.create),
            get("/api/jobs/{job}", self.job),
            web.post("/api/jobs/{job}/start", self.start),
            web.post("/api/jobs/{job}/orders", self.order),
            web.post("/api/jobs/{job}/rescore", self.rescore),
            get("/api/jobs/{job}/history", self.history),
            get("/api/jobs/{job}/hosts", self.hosts),
            get("/api/jobs/{job}/frontier", self.frontier),
            get("/api/jobs/{job}/gaps", self.gaps),
            get("/api/jobs/{job}/pages", self.pages),
            get("/api/jobs/{job}/page", self.page),
            get("/api/jobs/{job}/export", self.export),
            get("/api/jobs/{job}/changes", self.changes),
            get("/api/jobs/{job}/change", self.change),
            get("/api/jobs/{job}/versions", self.versions),
            get("/api/jobs/{job}/feed", self.feed),
            get("/api/search", self.search),
            web.post(SESSION, self.session),
        ]

    async def jobs(self, request: web.Request) -> web.Response:
        jobs = await asyncio.to_thread(lambda: overview.listing(self._library.jobs()))
        return answer({"jobs": jobs, "form": {"strategies": list(STRATEGIES), "fixed": self._fixed}})

    async def create(self, request: web.Request) -> web.Response:
        new = await asyncio.to_thread(form.read_form, await _body(request), self._fixed)
        folder, arguments = new.write(self._library.home)
        try:
            await self._launcher.start(folder, arguments, {})
        except Refused:
            shutil.rmtree(folder.path, ignore_errors=True)  # Free the name. Only the form's files are in it.
            raise
        self._library.add(folder)
        return answer({"name": self._library.name_of(folder)}, HTTPStatus.CREATED)

    async def job(self, request: web.Request) -> web.Response:
        return answer(await self._ask(request, partial(overview.detail, request.match_info["job"])))

    async def start(self, request: web.Request) -> web.Response:
        given = Fields(await _body(request), ("recrawl",))
        recrawl = given.get("recrawl", fields.one_of(RECRAWLS), None)
        if (await self._ask(request, state.now)).alive:
            raise Refused("the job is already running", HTTPStatus.CONFLICT)
        await self._launcher.start_again(self._folder(request), recrawl)
        return await self.job(request)

    async def order(self, request: web.Request) -> web.Response:
        await self._ask(request, partial(orders.give, body=await _body(request)))
        response = await self.job(request)
        response.set_status(HTTPStatus.ACCEPTED)
        return response

    async def rescore(self, request: web.Request) -> web.Response:
        return answer(await self._ask(request, partial(tuning.rescore, body=await _body(request))))

    async def history(self, request: web.Request) -> web.Response:
        history = self._histories[self._folder(request).path]
        return answer(await self._ask(request, lambda _, store: history.read(store)))

    async def hosts(self, request: web.Request) -> web.Response:
        given, limit, offset = _paged(request, ("q",))
        containing = given.get("q", fields.text, "")
        question = partial(listings.hosts, containing=containing, limit=limit, offset=offset)
        return answer(await self._ask(request, question))

    async def frontier(self, request: web.Request) -> web.Response:
        limit = Fields(request.query, ("limit",)).get("limit", fields.whole(1, _MOST), _LIMIT)
        return answer(await self._ask(request, lambda _, store: listings.frontier(store, limit)))

    async def gaps(self, request: web.Request) -> web.Response:
        return answer(await self._ask(request, gaps.gaps))

    async def pages(self, request: web.Request) -> web.Response:
        given, limit, offset = _paged(request, ("order",))
        order = given.get("order", fields.one_of(listings.PAGE_ORDERS), "best")
        return answer(await self._ask(request, lambda _, store: listings.pages(store, order, limit, offset)))

    async def page(self, request: web.Request) -> web.Response:
        address = Fields(request.query, ("url",)).need("url", fields.text)
        return answer(await self._ask(request, lambda _, store: listings.page(store, address)))

    async def export(self, request: web.Request) -> web.StreamResponse:
        given = Fields(request.query, ("format", "pages", "since", "min_relevance"))
        kind = download.FORMATS[given.get("format", fields.one_of(download.FORMATS), "jsonl")]
        selection = download.ConsoleSelection(
            given.get("pages", fields.one_of((*PAGES, download.MARKED)), PAGES[0]),
            given.get("since", values.day, ""),
            given.get("min_relevance", values.number(0, 1), 0.0),
        )
        return await download.send(request, request.match_info["job"], self._folder(request), kind, selection)

    async def changes(self, request: web.Request) -> web.Response:
        given, limit, offset = _paged(request, ("since",))
        since = given.get("since", read_when, None)
        return answer(await self._ask(request, lambda _, store: changes.listing(store, since, limit, offset)))

    async def change(self, request: web.Request) -> web.Response:
        number = Fields(request.query, ("id",)).need("id", fields.whole(1, 2**53))
        return answer(await self._ask(request, lambda _, store: changes.detail(store, number)))

    async def versions(self, request: web.Request) -> web.Response:
        address = Fields(request.query, ("url",)).need("url", fields.text)
        return answer(await self._ask(request, lambda _, store: changes.versions(store, address)))

    async def feed(self, request: web.Request) -> web.Response:
        limit = Fields(request.query, ("limit",)).get("limit", fields.whole(1, _MOST), _MOST)
        body = await self._ask(request, partial(feed_of, limit=limit))
        return web.Response(body=body, content_type=download.ATOM, charset="utf-8")

    async def search(self, request: web.Request) -> web.Response:
        given, limit, offset = _paged(request, ("q", "job", *searching.FILTERS))
        names = [name for name in request.query.getall("job", ()) if name]
        return answer(await asyncio.to_thread(searching.find, self._library, names, given, limit, offset))

    async def session(self, request: web.Request) -> web.Response:
        response = answer({})
        token = Fields(await _body(request), ("token",)).need("token", fields.text)
        self._guard.sign_in(request, token, response)
        return response

    def _folder(self, request: web.Request) -> JobFolder:
        return self._library.job(request.match_info["job"])

    async def _ask(self, request: web.Request, question: Callable[[JobFolder, Store], T]) -> T:
        """Queries the store in a worker thread, since it may block and its connection is per thread."""

        def work() -> T:
            folder = self._folder(request)
            with folder.open_store() as store:
                return question(folder, store)

        return await asyncio.to_thread(work)


def _paged(request: web.Request, others: Collection[str]) -> tuple[Fields, int, int]:
    given = Fields(request.query, (*others, "limit", "offset"))
    limit = given.get("limit", fields.whole(1, _MOST), _LIMIT)
    return given, limit, given.get("offset", fields.whole(0, _FURTHEST), 0)


async def _body(request: web.Request) -> dict[str, Any]:
    # Prevents CSRF: a browser sends this type across origins only after a preflight request.
    if request.content_type != "application/json":
        raise Refused("send a JSON object, as application/json", HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise Refused("the body is not a JSON object")
    return body
