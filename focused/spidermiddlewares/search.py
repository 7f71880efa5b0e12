"""Adds to a page that has its site's search form a link for each guide word."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from focused import urls
from focused.engine.context import JobComponent
from focused.engine.reading import body_of
from focused.job.job import Job
from focused.job.result import Result
from focused.records import Link, Page


class SearchFormMiddleware(JobComponent):
    """As links, searches are ranked, limited and committed like any other, and so outlive a kill."""

    def __init__(self, crawler: Crawler, job: Job) -> None:
        if not job.options.searches:
            raise NotConfigured
        from focused.forms.searches import Searches

        super().__init__(crawler, job)
        self._searches = Searches(job)
        crawler.signals.connect(self._report, signals.spider_idle)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            page = output.page if isinstance(output, Result) else None
            if page and (links := tuple(self._links(page, response))):
                output.page = replace(page, links=page.links + links)
            yield output

    def _links(self, page: Page, response: Response) -> Iterator[Link]:
        if page.content_type == "text/html" and not page.nofollow:
            search = self._job.options.sites.policy(urls.host(page.url)).search
            for word, url in self._searches.on(page, body_of(response), search):
                yield Link(url, word, block="search")

    def _report(self) -> None:
        for domain in self._searches.unmatched():
            self._job.run.notify(
                f"No page of {domain} had a search form that its `search` names and that can be sent."
            )
