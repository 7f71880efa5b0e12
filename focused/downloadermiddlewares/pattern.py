"""Refuses requests by FOCUSED_ALLOW, FOCUSED_DENY and FOCUSED_PATH_DEPTH."""

from __future__ import annotations

from scrapy import Request

from focused.downloadermiddlewares.base import LimitMiddleware
from focused.records import Refusal


class PatternLimitMiddleware(LimitMiddleware):
    def refusal(self, url: str, host: str, depth: int) -> Refusal | None:
        return self.scope.pattern_refusal(url, depth) or self.scope.path_depth_refusal(url)

    def _depth(self, request: Request) -> int:
        """Only a start request may pass as a seed."""
        return request.meta.get("depth", 0 if request.meta.get("is_start_request") else 1)
