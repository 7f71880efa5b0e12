"""Reads each response once, however many components ask for its page."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from focused import urls
from focused.config.sites import Sites
from focused.engine.context import options_of, per_crawler
from focused.engine.headers import with_refresh, with_robots_tags
from focused.engine.internals import load_object
from focused.errors import InputError, Unreadable
from focused.extract import Extractor, Reader
from focused.extract.html import HtmlExtractor
from focused.extract.large import LargeBodies, is_large
from focused.extract.sandbox import Sandbox
from focused.extract.workload import Workload
from focused.records import Body, Page, Reply
from focused.siterules.rules import Rules

READABLE = (200, 203)  # 202 is how several firewalls send their challenge


def load_reader(extractors: Iterable[Any]) -> Reader:
    loaded = []
    for path in extractors:
        try:
            cls = load_object(path)
        except (ImportError, NameError, ValueError, TypeError) as error:
            raise InputError(f"setting FOCUSED_EXTRACTORS: cannot load {path!r}: {error}") from None
        if not (isinstance(cls, type) and issubclass(cls, Extractor)):
            raise InputError(
                f"setting FOCUSED_EXTRACTORS: {path!r} is not a subclass of focused.extract.Extractor"
            )
        loaded.append(cls())
    return Reader(loaded)


class Reading:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, options = crawler, options_of(crawler)
        self._reader, self._sites = load_reader(options.extractors), options.sites
        self._sandbox: Sandbox | None = None
        self._workload, self._large = Workload(), LargeBodies()
        self._done: WeakKeyDictionary[Request, tuple[bytes, Page | Unreadable]] = WeakKeyDictionary()

    async def page(self, request: Request, response: Response) -> Page:
        """Raises Unreadable."""
        body, outcome = self._done.get(request, (None, None))
        if outcome is None or body is not response.body:
            try:
                page = with_refresh(response, await self._read(response))
                outcome = with_robots_tags(self._crawler, request, response, page)
            except Unreadable as error:
                outcome = Unreadable(error.reason, error.detail)  # without the frames that hold the request
            self._done[request] = response.body, outcome
        if isinstance(outcome, Unreadable):
            raise Unreadable(outcome.reason, outcome.detail)
        return outcome

    def amend(self, request: Request, response: Response, page: Page) -> None:
        """Give this page from now on, as it holds more than the body shows."""
        self._done[request] = response.body, with_robots_tags(self._crawler, request, response, page)

    async def page_or_blank(self, response: Response) -> Page:
        assert response.request
        try:
            return await self.page(response.request, response)
        except Unreadable:
            return Page(response.url)

    async def _read(self, response: Response) -> Page:
        if b"Refresh" in response.headers and not response.body.strip():
            return Page(response.url)
        return await self.read(body_of(response))

    async def read(self, body: Body) -> Page:
        """Raises Unreadable."""
        extractor, rules = self._reader.choose(body), _reading_rules(body, self._sites)
        if not extractor.heavy and extractor not in self._reader.extra and is_large(body.data):
            return await self._large.read(_reading(Reader(), body, rules))
        if type(extractor) is HtmlExtractor and not rules:
            return await self._workload.read(body)
        if not extractor.heavy:
            return _reading(self._reader, body, rules)()
        if self._sandbox is None:
            self._sandbox = Sandbox(self._reader)
        page = await self._sandbox.read(body)
        if rules:
            from focused.siterules.reading import with_findings

            return with_findings(page, body, rules)
        return page

    def close(self) -> None:
        self._workload.close()
        self._large.close()
        if self._sandbox:
            self._sandbox.close()


@per_crawler
def reading_of(crawler: Crawler) -> Reading:
    reading = Reading(crawler)
    crawler.signals.connect(reading.close, signals.spider_closed)
    return reading


def read_body(reader: Reader, body: Body, sites: Sites) -> Page:
    """Read in this process, by the rules of the body's site. Raises Unreadable."""
    return _reading(reader, body, _reading_rules(body, sites))()


def _reading(reader: Reader, body: Body, rules: Rules | None) -> Callable[[], Page]:
    if rules:
        from focused.siterules.reading import read_by_rules

        return partial(read_by_rules, reader, body, rules)
    return partial(reader.read, body)


def _reading_rules(body: Body, sites: Sites) -> Rules | None:
    rules = sites.policy(urls.host(body.url)) if sites else None
    return rules if rules and rules.changes_reading else None


def body_of(response: Response) -> Body:
    content_type, disposition = (
        response.headers.get(name) or b"" for name in ("Content-Type", "Content-Disposition")
    )
    return Body(response.url, response.body, content_type.decode("latin-1"), disposition)


def reply_of(request: Request, response: Response) -> Reply:
    seconds = request.meta.get("download_latency", 0.0)
    return Reply(
        status=response.status,
        headers=_pairs(response.headers),
        body=response.body,
        request_headers=_pairs(request.headers),
        protocol=response.protocol or "HTTP/1.1",
        address=str(response.ip_address or ""),
        started=time.time() - seconds,
        seconds=seconds,
        cached="cached" in response.flags and "download_slot" not in request.meta,
    )


def _pairs(headers: Headers) -> tuple[tuple[bytes, bytes], ...]:
    return tuple((name, value) for name, values in headers.items() for value in values)
