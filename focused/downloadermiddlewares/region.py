"""Drops pages that belong elsewhere than FOCUSED_REGIONS. The address limit has refused hosts that do."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, NotConfigured
from scrapy.http import Response

from focused.engine.context import host_of, is_file_request, options_of, refuse
from focused.engine.internals import LocalCache
from focused.engine.meta import LEASE, REFUSAL, ROBOTS, SAMPLE
from focused.engine.reading import READABLE, reading_of
from focused.errors import Unreadable
from focused.network.resolver import resolver_of
from focused.records import Page
from focused.regions.loading import locations_of, regions_of

if TYPE_CHECKING:
    from focused.regions.membership import Imprint

_HOSTS_REMEMBERED = 20_000


class RegionLimitMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._regions, self._locations = crawler, regions_of(crawler), locations_of(crawler)
        self._imprints: LocalCache[str, Imprint] = LocalCache(_HOSTS_REMEMBERED)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not options_of(crawler).regions:
            raise NotConfigured
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        if (
            response.status not in READABLE
            or request.meta.keys() & {ROBOTS, SAMPLE}
            or is_file_request(request)
        ):
            return response
        try:
            page = await reading_of(self._crawler).page(request, response)
        except Unreadable:
            return response
        host = host_of(request) or ""
        imprint = self._imprint(host, page, response.body)
        # An entry page or a frameset has nothing to drop, and must not lengthen the tunnel.
        if (page.text or page.listed) and (
            refusal := self._regions.refusal(page, imprint, await self._is_hosted_inside(request, host))
        ):
            refused = refuse(self._crawler, request, refusal)
            if LEASE not in request.meta:
                raise refused
            request.meta[REFUSAL] = refusal
        return response

    def _imprint(self, host: str, page: Page, body: bytes) -> Imprint:
        """A page without one, such as an attachment, goes by the last that its host showed."""
        markup = body.decode(page.encoding or "utf-8", "replace") if page.content_type == "text/html" else ""
        imprint = self._regions.imprint(markup, page)
        if any(imprint):
            self._imprints[host] = imprint
        return self._imprints.get(host, imprint)

    async def _is_hosted_inside(self, request: Request, host: str) -> bool:
        if self._locations and host:
            with suppress(CannotResolveHostError):
                addresses = await resolver_of(self._crawler).addresses_for(request, host)
                return any(map(self._locations.is_inside, addresses))
        return False
