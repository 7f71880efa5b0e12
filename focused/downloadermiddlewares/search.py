"""Turns the address of a search into the request that its form would send."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from focused.downloadermiddlewares.telling import job_of
from focused.spidermiddlewares.search import searches

if TYPE_CHECKING:
    from focused.downloadermiddlewares.submitter import Submitter


class SubmissionMiddleware:
    """Loads what does the work only for a job that searches."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Submitter:
        job = job_of(crawler)
        if not job or not searches(job):
            raise NotConfigured
        from focused.downloadermiddlewares.submitter import Submitter

        return Submitter(crawler, job.store)
