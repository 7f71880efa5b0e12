"""Judges each page against the topic, and drops those below the threshold."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused import urls
from focused.engine.context import Component, job_of, options_of, topic_of, warn
from focused.engine.meta import TUNNEL
from focused.engine.reading import reading_of
from focused.job import inheritance
from focused.job.job import Job
from focused.job.result import Result
from focused.records import Page, Refusal
from focused.scope.limits import step_of, tunnel_after
from focused.text import duplicates
from focused.topic.relevance import OFF_TOPIC, Judgement, decision, judge
from focused.topic.scorer import SCORED, Scorer

_FAILURES = "focused/scorer/failed"
_FAILURES_TOLD = tuple(10**power for power in range(9))


class RelevanceMiddleware(Component):
    """Asks `judge`. A job acts on the answer in its commit; for another spider, that is done here."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._job, self._options = crawler, job_of(crawler), options_of(crawler)
        self.topic = topic_of(crawler)
        scorer, timeout = self._options.scorer, crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._scorer = Scorer(scorer, timeout) if scorer else None

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        if self._job:
            async for output in result:
                if isinstance(output, Result) and (judgement := judge_page(self._job, output)):
                    if self._scorer and output.page:
                        judgement = _scored_before(self._job, output) or await self._score(
                            output.page, judgement
                        )
                        output.judgement = judgement
                    self._count(judgement.refusal(self._job.options.threshold))
                yield output
            return
        page, sites = await reading_of(self._crawler).page_or_blank(response), self._options.sites
        is_seed, rules = TUNNEL not in response.meta, sites.policy(urls.host(page.url))
        if is_seed and self.topic.spec.from_seeds:
            self.topic.teach(page, True)
        judgement = await self._score(page, judge(page, self.topic, rules, fresh=True))
        relevance, refusal = judgement.verdict.relevance, judgement.refusal(self._options.threshold)
        response.meta.update(relevance=relevance, fields=page.fields)
        step = step_of(page, not refusal or rules.is_list(page.url))
        tunnel = tunnel_after(is_seed, response.meta.get(TUNNEL, 0), step)
        self._count(refusal and Refusal(OFF_TOPIC))
        async for output in result:
            if not isinstance(output, Request):
                if not refusal:
                    yield _with_relevance(output, relevance)
            elif sites and sites.policy(urls.host(output.url)).link_refusal(output.url):
                self._crawler.stats.inc_value("focused/refused/rule")
            elif tunnel <= self._options.tunnel:
                output.meta[TUNNEL] = tunnel
                yield output
            else:
                self._crawler.stats.inc_value("focused/refused/tunnel")

    async def _score(self, page: Page, judgement: Judgement) -> Judgement:
        if not (self._scorer and (page.text or page.listed)):
            return judgement
        judgement, failure = await self._scorer.judge(page, judgement)
        if failure:
            self._crawler.stats.inc_value(_FAILURES)
            if (count := self._crawler.stats.get_value(_FAILURES)) in _FAILURES_TOLD:
                where = page.url if count == 1 else f"{count:,} pages so far"
                warn(self._crawler, f"FOCUSED_SCORER failed on {where} ({failure}), so the topic decided.")
        return judgement

    def _count(self, refusal: Refusal | None) -> None:
        self._crawler.stats.inc_value(f"focused/dropped/{refusal.rule}" if refusal else "focused/relevant")


def judge_page(job: Job, result: Result) -> Judgement | None:
    """Add the judgement to a result. Returns None if its page is beyond judging."""
    model, entry, page = job.model, result.lease.entry, result.page
    if not (page and entry):
        return None
    if result.refusal or not (page.text or page.listed):
        result.judgement = Judgement(result.verdict())
        return None
    if entry.depth == 0 and model.spec.from_seeds and not entry.visited:
        model.teach(page, True)
    rules = job.options.sites.policy(entry.host)
    page, notice = inheritance.with_parent(job.store, entry, page)
    own = judge(page, model.topic, rules, model.mark_of(entry.key), fresh=True)
    result.judgement = inheritance.inherited(own, notice)
    return result.judgement


def _scored_before(job: Job, result: Result) -> Judgement | None:
    """The scorer's answer to a page that a recrawl finds unchanged. Asking may cost its user money."""
    entry, before = result.lease.entry, None
    with job.run.guard():
        visit = job.store.visits.get(entry.key) if entry and entry.visited else None
        if visit and result.page and visit.digest == duplicates.prints(result.page).digest:
            before = job.store.pages.get(visit.key)
    if before and result.judgement and decision(before.verdict) == SCORED:
        return result.judgement._replace(verdict=before.verdict)
    return None


def _with_relevance(item: Any, relevance: float) -> Any:
    if isinstance(item, dict) or (
        ItemAdapter.is_item(item) and "relevance" in ItemAdapter(item).field_names()
    ):
        ItemAdapter(item)["relevance"] = round(relevance, 4)
    return item
