"""Refuses requests beyond DEPTH_LIMIT, or beyond their site's own `depth`."""

from __future__ import annotations

from scrapy import Request

from focused.downloadermiddlewares.base import ROBOTS, ScopeMiddleware
from focused.records import Refusal


class DepthLimitMiddleware(ScopeMiddleware):
    def refusal(self, request: Request, host: str) -> Refusal | None:
        if request.meta.get(ROBOTS):
            return None
        return self.scope.depth_refusal(host, request.meta.get("depth", 0))
