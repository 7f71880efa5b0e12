"""Refuses requests by FOCUSED_ALLOW, FOCUSED_DENY and FOCUSED_PATH_DEPTH."""

from __future__ import annotations

from scrapy import Request

from focused.downloadermiddlewares.base import ROBOTS, ScopeMiddleware
from focused.records import Refusal


class PatternLimitMiddleware(ScopeMiddleware):
    def refusal(self, request: Request, host: str) -> Refusal | None:
        meta = request.meta
        if meta.get(ROBOTS):
            return None
        depth = meta.get("depth", 0 if meta.get("is_start_request") else 1)
        return self.scope.pattern_refusal(request.url, depth) or self.scope.path_depth_refusal(request.url)
