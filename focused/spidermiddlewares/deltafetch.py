"""Skips articles that this job, or any job that shares DELTAFETCH_DIR, has kept before."""

from __future__ import annotations

import dbm
import logging
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy_deltafetch import DeltaFetch

from focused import urls
from focused.engine.context import job_of
from focused.errors import InputError
from focused.job.job import Job
from focused.records import Refusal
from focused.store.links import Entry, State
from focused.store.pages import KEPT

logger = logging.getLogger(__name__)

_OWN_FOLDER = "deltafetch"


class DeltaFetchMiddleware(DeltaFetch):
    """scrapy-deltafetch, made asynchronous and safe for a crawl.

    It marks a page only once that is stored, by the address it was stored under, and never marks
    a page that leads on, since the new articles are found through those.
    """

    def __init__(self, job: Job, folder: str, reset: bool, stats: Any) -> None:
        super().__init__(folder, reset, stats)
        self._job = job

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        job, settings = job_of(crawler), crawler.settings
        if not (job and settings.getbool("DELTAFETCH_ENABLED", job.plan.recrawl == "new")):
            raise NotConfigured
        assert crawler.spider
        folder = Path(settings.get("DELTAFETCH_DIR") or job.folder.path / _OWN_FOLDER).expanduser()
        middleware = cls(job, str(folder), settings.getbool("DELTAFETCH_RESET"), crawler.stats)
        try:  # Not on the signal, whose errors Scrapy logs before it crawls on.
            middleware.spider_opened(crawler.spider)
        except (*dbm.error, SyntaxError, ValueError) as error:  # The last two are how dbm.dumb meets damage.
            remedy = "if no other crawl is using it and it is damaged, DELTAFETCH_RESET = true empties it"
            raise InputError(f"DELTAFETCH_DIR cannot be used: {error}; {remedy}", folder) from None
        crawler.signals.connect(middleware.spider_closed, signals.spider_closed)
        return middleware

    def spider_opened(self, spider: Spider) -> None:
        folder = Path(self.dir)
        if folder == self._job.folder.path / _OWN_FOLDER:
            super().spider_opened(spider)  # It deletes a file that will not open, and the store refills that.
        else:
            folder.mkdir(parents=True, exist_ok=True)
            self.db = dbm.open(str(folder / f"{spider.name}.db"), "n" if self.reset else "c")  # noqa: SIM115
        for entries in self._job.store.links.batches(State.DONE):
            for entry in entries:
                if entry.rule == KEPT and _name(entry.key) not in self.db:
                    self._mark(entry.key)
        self._job.admission.add_late_limit(self._refusal)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            if isinstance(output, dict) and "url" in output:
                try:
                    self._mark(urls.key(output["url"]))
                except dbm.error as error:  # The next run marks it, from the store.
                    logger.warning("%s is not marked in %s: %s", output["url"], self.dir, error)
            yield output

    def _mark(self, key: int) -> None:
        visit = self._job.store.visits.get(key)
        if visit and not visit.leads_on:
            self.db[_name(key)] = str(time.time())
            self.stats.inc_value("deltafetch/stored")

    def _refusal(self, entry: Entry) -> Refusal | None:
        # Whether the job's own pages are fetched again is for its recrawl mode to say.
        if entry.depth == 0 or entry.visited or _name(entry.key) not in self.db:
            return None
        self.stats.inc_value("deltafetch/skipped")
        return Refusal("deltafetch", f"kept before, according to {self.dir}")


def _name(key: int) -> bytes:
    return b"%d" % key
