"""The base of the limits that an address and its depth decide alone."""

from __future__ import annotations

from scrapy import Request
from scrapy.crawler import Crawler

from focused.engine.context import Component, Refused, host_of, refuse, scope_of
from focused.engine.meta import ROBOTS, SAMPLE
from focused.records import Refusal

__all__ = ["LimitMiddleware", "Refused"]


class LimitMiddleware(Component):
    """Asked about every request, redirects and retries too. A job asks it about each link that it finds."""

    applies_to_robots = False

    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.scope = crawler, scope_of(crawler)

    def refusal(self, url: str, host: str, depth: int) -> Refusal | None:
        raise NotImplementedError

    def process_request(self, request: Request) -> None:
        host, meta = host_of(request), request.meta
        if host is None or SAMPLE in meta or (meta.get(ROBOTS) and not self.applies_to_robots):
            return
        if refusal := self.refusal(request.url, host, self._depth(request)):
            raise refuse(self.crawler, request, refusal)

    def _depth(self, request: Request) -> int:
        return request.meta.get("depth", 0)
