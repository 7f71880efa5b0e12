"""Gives the requests of any spider the priority of their links' guide words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from focused import urls
from focused.downloadermiddlewares.base import options_of
from focused.errors import Unreadable
from focused.job.plan import read_spec
from focused.ranking import Strategy, make_strategy
from focused.reading import Reading
from focused.records import Link, Page, Queued
from focused.spiders.topic import TopicSpider
from focused.topic import Topic

_STEPS = 100  # The stock scheduler keeps a queue for each priority, so there should be few.


class LinkPriorityMiddleware:
    """The topic spider does without it: its job ranks a page's links in the commit that stores them."""

    def __init__(self, crawler: Crawler, strategy: Strategy) -> None:
        self._crawler, self._strategy = crawler, strategy

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_of(crawler)
        if isinstance(crawler.spider, TopicSpider) or not (options.topic or options.words):
            raise NotConfigured
        return cls(crawler, make_strategy("best-first", Topic(read_spec(options.topic, options.words))))

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        assert response.request
        try:
            page = await Reading.of(self._crawler).page(response.request, response)
        except Unreadable:
            page = Page(response.url)
        mentions = defaultdict(list)
        for mention in page.links:
            mentions[urls.key(mention.url)].append(mention)
        async for output in result:
            if isinstance(output, Request) and (url := urls.resolve(output.url)):
                link = Queued(urls.key(url), url, urls.host(url), response.meta.get("depth", 0) + 1, 0.0)
                relevance = response.meta.get("relevance", 0.0)
                ranks = (
                    self._strategy.reassess(link, each, page, relevance)
                    for each in mentions[link.key] or [Link(url)]
                )
                output.priority += round(_STEPS * max(ranked.priority for ranked in ranks))
            yield output
