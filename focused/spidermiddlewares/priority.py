"""Gives each of a page's links a priority."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused import urls
from focused.engine.context import Component, job_of, topic_of
from focused.engine.reading import reading_of
from focused.engine.turns import take_turns
from focused.job.batches import MOST_AT_ONCE
from focused.job.job import Job
from focused.job.result import Result
from focused.ranking import BestFirst
from focused.records import Link, Queued, Sighting, Verdict

_STEPS = 100  # The stock scheduler keeps a queue for each priority, so there should be few.


class LinkPriorityMiddleware(Component):
    """Asks `Strategy.rank`: the job's strategy for a result, and best-first for another spider's requests."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._job = crawler, job_of(crawler)
        self._strategy = BestFirst(topic_of(crawler))

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        if self._job:
            async for output in result:
                if isinstance(output, Result):
                    if output.page and len(output.page.links) > MOST_AT_ONCE:
                        await take_turns(self._job.batches.rank(output))
                    else:
                        rank_links(self._job, output)
                yield output
            return
        page = await reading_of(self._crawler).page_or_blank(response)
        mentions = defaultdict(list)
        for key, mention in zip(page.link_keys, page.links, strict=True):
            mentions[key].append(mention)
        source = Queued(urls.key(page.url), page.url, urls.host(page.url), response.meta.get("depth", 0), 0.0)
        async for output in result:
            if isinstance(output, Request) and (url := urls.resolve(output.url)):
                links = tuple(mentions[key := urls.key(url)]) or (Link(url),)
                seen = Sighting(key, urls.host(url), source.depth + 1, links)
                verdict = Verdict(response.meta.get("relevance", 0.0))
                output.priority += round(
                    _STEPS * self._strategy.rank(source, page, verdict, [seen])[0].priority
                )
            yield output


def rank_links(job: Job, result: Result) -> None:
    if found := job.find_links(result):
        result.ranks = job.model.strategy.rank(
            found.source.queued, found.page, result.reward(), found.sightings
        )
