"""Replaces a fetched page with what a browser makes of it, for named sites or for script-only pages."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError, NotConfigured
from scrapy.http import Response

from focused import urls
from focused.engine.context import another_try, host_of, is_file_request, options_of
from focused.engine.meta import ROBOTS, SCRIPTED
from focused.engine.reading import READABLE, body_of, reading_of
from focused.errors import Unreadable
from focused.network.subrequests import BROWSER, deliver
from focused.records import Page
from focused.render.detection import needs_rendering
from focused.render.routes import route_links
from focused.scripts.tools import with_links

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
        if page is None:
            return response
        findings = request.meta[SCRIPTED].findings if SCRIPTED in request.meta else None
        is_left_empty = findings is not None and findings.is_empty
        is_plain = not (is_left_empty or urls.route(request.url) or needs_rendering(page, response.body))
        if mode == "auto" and is_plain:
            self._add_links(request, response, page)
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
        if page := await self._html(request, rendered):  # The browser has clicked nothing.
            self._add_links(request, rendered, with_links(page, findings.page) if findings else page)
        return rendered

    def _add_links(self, request: Request, response: Response, page: Page) -> None:
        routes = [link for link in route_links(body_of(response), page) if self._renders(urls.host(link.url))]
        page = replace(page, links=page.links + tuple(routes)) if routes else page
        reading_of(self._crawler).amend(request, response, page)

    def _renders(self, host: str) -> bool:
        return self._options.render_mode(host) != "never"

    def _mode(self, request: Request) -> str:
        is_page = not (request.meta.get(ROBOTS) or is_file_request(request))
        if not is_page or not request.url.startswith(("http://", "https://")):
            return "never"
        return self._options.render_mode(host_of(request) or "")

    async def _html(self, request: Request, response: Response) -> Page | None:
        try:
            page = await reading_of(self._crawler).page(request, response)
        except Unreadable:
            return None
        return page if page.content_type == "text/html" and not page.filename else None
