"""Refuses requests outside FOCUSED_DOMAINS, or outside the seeds' domains."""

from __future__ import annotations

from scrapy import Request

from focused.downloadermiddlewares.base import ScopeMiddleware
from focused.records import Refusal


class DomainLimitMiddleware(ScopeMiddleware):
    def refusal(self, request: Request, host: str) -> Refusal | None:
        return self.scope.domain_refusal(host)
