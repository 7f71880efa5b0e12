"""Refuses requests beyond DEPTH_LIMIT, or beyond their site's own `depth`."""

from __future__ import annotations

from focused.downloadermiddlewares.base import LimitMiddleware
from focused.records import Refusal


class DepthLimitMiddleware(LimitMiddleware):
    def refusal(self, url: str, host: str, depth: int) -> Refusal | None:
        return self.scope.depth_refusal(host, depth)
