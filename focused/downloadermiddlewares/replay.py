"""Answers a request with a response that is already at hand, so that a sample is fetched only once."""

from __future__ import annotations

from scrapy import Request
from scrapy.http import Response

from focused.engine.meta import REPLAY


class ReplayMiddleware:
    def process_request(self, request: Request) -> Response | None:
        response = request.meta.pop(REPLAY, None)
        return response.replace(request=request) if response else None
