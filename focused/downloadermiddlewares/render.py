"""Replaces a fetched page with what a browser makes of it, for named sites or for script-only pages."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError, NotConfigured
from scrapy.http import Response

from focused.engine.context import another_try, host_of, is_file_request, options_of
from focused.engine.meta import ROBOTS
from focused.engine.reading import READABLE, reading_of
from focused.engine.subrequests import BROWSER, deliver
from focused.errors import Unreadable
from focused.records import Page
from focused.render.detection import needs_rendering

if TYPE_CHECKING:
    from focused.render.renderer import Renderer


class RenderMiddleware:
    def __init__(self, crawler: Crawler, renderer: Renderer) -> None:
        self._crawler, self._options, self._renderer = crawler, options_of(crawler), renderer
        crawler.signals.connect(renderer.close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_of(crawler)
        modes = {options.render, *(options.sites.stated(domain).render for domain in options.sites)}
        if modes <= {None, "never"}:
            raise NotConfigured
        from focused.render.renderer import Renderer

        return cls(crawler, Renderer(crawler))

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        deliver(BROWSER, request, response)
        mode = self._mode(request) if response.status in READABLE else "never"
        page = None if mode == "never" else await self._html(request, response)
        if page is None or (mode == "auto" and not needs_rendering(page, response.body)):
            return response
        try:
            rendered, trouble = await self._renderer.render(request, response)
            page = await self._html(request, rendered) if trouble else None
            if trouble and page and needs_rendering(page, rendered.body):
                raise type(trouble)(f"the page stayed empty, as {trouble}")
        except DownloadFailedError:
            if again := another_try(self._crawler, request, "rendering failed"):
                return again
            raise
        return rendered

    def _mode(self, request: Request) -> str:
        is_page = not (request.meta.get(ROBOTS) or is_file_request(request))
        if not is_page or not request.url.startswith(("http://", "https://")):
            return "never"
        return self._options.sites.policy(host_of(request) or "").render or self._options.render

    async def _html(self, request: Request, response: Response) -> Page | None:
        try:
            page = await reading_of(self._crawler).page(request, response)
        except Unreadable:
            return None
        return page if page.content_type == "text/html" and not page.filename else None
