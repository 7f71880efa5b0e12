"""Adds to a page that has its site's search form a link for each guide word."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from focused import urls
from focused.downloadermiddlewares.telling import job_of
from focused.job.job import Job
from focused.job.recorder import Result
from focused.policy.access import Search
from focused.reading import body_of
from focused.records import Link, Page


def searches(job: Job) -> bool:
    sites = job.options.sites
    return job.options.find_forms or any(isinstance(sites.stated(each).search, Search) for each in sites)


class SearchFormMiddleware:
    """As links, searches are ranked, limited and committed like any other, and so outlive a kill."""

    def __init__(self, crawler: Crawler, job: Job) -> None:
        from focused.job.searches import Searches

        self._job, self._searches = job, Searches(job)
        crawler.signals.connect(self._report, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        job = job_of(crawler)
        if not job or not searches(job):
            raise NotConfigured
        return cls(crawler, job)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            page = output.page if isinstance(output, Result) else None
            if page and (links := tuple(self._links(page, response))):
                output = replace(output, page=replace(page, links=page.links + links))
            yield output

    def _links(self, page: Page, response: Response) -> Iterator[Link]:
        if page.content_type == "text/html" and not page.nofollow:
            search = self._job.options.sites.policy(urls.host(page.url)).search
            for word, url in self._searches.on(page, body_of(response), search):
                yield Link(url, word, block="search")

    def _report(self) -> None:
        for domain in self._searches.unmatched():
            self._job.notify(
                f"No page of {domain} had a search form that its `search` names and that can be sent."
            )
