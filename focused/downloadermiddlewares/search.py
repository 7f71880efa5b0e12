"""Turns the address of a search into the request that its form would send."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from focused.engine.context import job_of

if TYPE_CHECKING:
    from focused.forms.submitter import Submitter


class SubmissionMiddleware:
    """Loads what does the work only for a job that searches."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Submitter:
        job = job_of(crawler)
        if not job or not job.options.searches:
            raise NotConfigured
        from focused.forms.submitter import Submitter

        return Submitter(crawler, job.store)
