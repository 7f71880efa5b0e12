"""Judges each page against the topic, and drops those below the threshold."""

from __future__ import annotations

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from focused import urls
from focused.downloadermiddlewares.base import options_of
from focused.errors import Unreadable
from focused.job.job import Job
from focused.job.keeper import judge
from focused.job.plan import read_spec
from focused.job.recorder import Result
from focused.policy.rulings import rule_on
from focused.reading import Reading
from focused.records import Page, Verdict
from focused.spiders.topic import TopicSpider
from focused.topic import Topic

_TUNNEL = "focused_tunnel"


class RelevanceMiddleware:
    """For any spider: a dropped page's items are withheld, and so are its requests past FOCUSED_TUNNEL."""

    def __init__(self, crawler: Crawler, topic: Topic, from_seeds: bool) -> None:
        self._crawler, self._options = crawler, options_of(crawler)
        self.topic, self._from_seeds = topic, from_seeds

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self | JobRelevance:
        if isinstance(crawler.spider, TopicSpider):
            return JobRelevance(crawler, crawler.spider.job)
        options = options_of(crawler)
        if not (options.topic or options.words):
            raise NotConfigured
        spec = read_spec(options.topic, options.words)
        return cls(crawler, Topic(spec), spec.from_seeds)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        assert response.request
        is_seed = _TUNNEL not in response.meta
        try:
            page = await Reading.of(self._crawler).page(response.request, response)
        except Unreadable:
            page = Page(response.url)
        if is_seed and self._from_seeds:
            self.topic.teach(page, True)
        sites = self._options.sites
        ruling = rule_on(page, sites, self.topic.spec.by_rules)
        verdict = ruling.verdict if ruling else self.topic.observe(page)
        relevance = response.meta["relevance"] = verdict.relevance
        response.meta["fields"] = page.fields
        dropped = relevance < self._options.threshold
        resets = is_seed or not dropped or sites.policy(urls.host(page.url)).is_list(page.url)
        tunnel = 0 if resets else response.meta[_TUNNEL] + bool(page.text or page.listed)
        self._crawler.stats.inc_value("focused/dropped/off-topic" if dropped else "focused/relevant")
        async for output in result:
            if not isinstance(output, Request):
                if not dropped:
                    yield _with_relevance(output, relevance)
            elif sites and sites.policy(urls.host(output.url)).link_refusal(output.url):
                self._crawler.stats.inc_value("focused/refused/rule")
            elif tunnel <= self._options.tunnel:
                output.meta[_TUNNEL] = tunnel
                yield output
            else:
                self._crawler.stats.inc_value("focused/refused/tunnel")


class JobRelevance:
    """For the topic spider: adds the verdict to a result. Its job counts the tunnel, across runs."""

    def __init__(self, crawler: Crawler, job: Job) -> None:
        self._stats, self._job = crawler.stats, job

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            yield self._judged(output, output.page) if isinstance(output, Result) and output.page else output

    def _judged(self, result: Result, page: Page) -> Result:
        model, entry = self._job.model, result.lease.entry
        if result.refusal or not entry or not (page.text or page.listed):
            return replace(result, verdict=Verdict(0.0))
        if entry.depth == 0 and model.spec.from_seeds and not entry.visited:
            model.teach(page, True)
        options, marked = self._job.options, model.marked(entry.key)
        if not marked and (ruling := rule_on(page, options.sites, model.spec.by_rules)):
            verdict, refusal = ruling.verdict, ruling.refusal(options.threshold)
        else:
            verdict = marked or model.topic.observe(page)
            refusal = judge(verdict, options.threshold)
        self._stats.inc_value(f"focused/dropped/{refusal.rule}" if refusal else "focused/relevant")
        return replace(result, verdict=verdict, refusal=refusal)


def _with_relevance(item: Any, relevance: float) -> Any:
    if isinstance(item, dict) or (
        ItemAdapter.is_item(item) and "relevance" in ItemAdapter(item).field_names()
    ):
        ItemAdapter(item)["relevance"] = round(relevance, 4)
    return item
