"""Refuses requests outside FOCUSED_DOMAINS, or outside the seeds' domains."""

from __future__ import annotations

from focused.downloadermiddlewares.base import LimitMiddleware
from focused.records import Refusal


class DomainLimitMiddleware(LimitMiddleware):
    applies_to_robots = True

    def refusal(self, url: str, host: str, depth: int) -> Refusal | None:
        return self.scope.domain_refusal(host)
