"""Refuses requests outside FOCUSED_DOMAINS, or outside the seeds' domains."""

from __future__ import annotations

from scrapy import Request

from focused.downloadermiddlewares.base import LimitMiddleware
from focused.engine.context import may_leave_domains
from focused.records import Refusal


class DomainLimitMiddleware(LimitMiddleware):
    applies_to_robots = True

    def refusal(self, url: str, host: str, depth: int) -> Refusal | None:
        return self.scope.domain_refusal(host)

    def process_request(self, request: Request) -> None:
        if not may_leave_domains(self.crawler, request):
            super().process_request(request)
