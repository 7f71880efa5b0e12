"""The Scrapy scheduler in front of a job's frontier."""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from typing import Self

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.utils.asyncio import create_looping_call
from twisted.python.failure import Failure

from focused.engine.internals import (
    configure_slot,
    holds_nothing,
    is_running,
    make_room_for_subrequests,
    slot_pace,
)
from focused.engine.meta import LEASE, robots_read
from focused.frontier.health import Fault
from focused.job.run import ERROR
from focused.records import Refusal
from focused.spiders.topic import TopicSpider

logger = logging.getLogger(__name__)

_TICK = 0.25
_LOST = Fault("error", "its request ended without a result: a middleware replaced it, or an errback failed")


class Scheduler(BaseScheduler):
    """Leases a link only when the engine can start it, so that no buffer comes between priority and fetch."""

    def __init__(self, crawler: Crawler, spider: TopicSpider) -> None:
        self._crawler, self._spider, self._job = crawler, spider, spider.job
        self._next: deque[Request] = deque()  # leased already, or made by somebody's middleware
        self._timer: asyncio.TimerHandle | None = None
        self._ticks = create_looping_call(self._tick)
        self._closing: asyncio.Future[None] | None = None
        crawler.signals.connect(self._robots_read, robots_read)
        crawler.signals.connect(self._follow_throttle, signals.response_downloaded)
        crawler.signals.connect(self._end_early, signals.spider_idle)
        crawler.signals.connect(self._spider_failed, signals.spider_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not isinstance(crawler.spider, TopicSpider):
            raise TypeError("focused's scheduler serves only the topic spider and its subclasses")
        return cls(crawler, crawler.spider)

    def open(self, spider: Spider) -> None:
        for name, slot in self._crawler.settings.getdict("DOWNLOAD_SLOTS").items():
            host = self._job.frontier.hosts[name]
            host.delay = max(host.delay, slot.get("delay", 0))
            host.connections = host.site.connections or slot.get("concurrency", host.connections)
        make_room_for_subrequests(self._crawler)
        self._ticks.start(_TICK, now=False)

    def close(self, reason: str) -> None:
        if self._ticks.running:
            self._ticks.stop()
        if self._timer:
            self._timer.cancel()
        self._job.finish(reason)

    def has_pending_requests(self) -> bool:
        return bool(self._next) or (not self._job.run.stopping and self._job.pending())

    def enqueue_request(self, request: Request) -> bool:
        self._next.append(request)
        return True

    def next_request(self) -> Request | None:
        return self._next.popleft() if self._next else self._lease()

    def _lease(self) -> Request | None:
        try:
            return self._request_next_lease()
        except Exception as error:
            self._stop_for(error)
            return None

    def _request_next_lease(self) -> Request | None:
        if lease := self._job.lease():
            if lease.host.site.delay is not None or lease.host.site.connections:
                configure_slot(self._crawler, lease.host.name, lease.host.site)
            return self._spider.request_for(lease)
        if self._timer:
            self._timer.cancel()
        # Past one tick, the tick itself wakes the engine.
        if (seconds := self._job.next_wake()) is not None and seconds < _TICK:
            self._timer = asyncio.get_event_loop().call_later(seconds + 0.002, self._wake)
        return None

    def _wake(self) -> None:
        """After a None the engine may not ask again for five seconds, unless it is handed a request."""
        if not self._next and not self._crawler.engine.needs_backout() and (request := self._lease()):
            self._crawler.engine.crawl(request)
            if request not in self._next:
                refusal = Refusal("middleware", "a handler of request_scheduled dropped it")
                self._job.refuse(request.meta[LEASE], refusal)

    def _tick(self) -> None:
        try:
            if self._job.run.stopping != ERROR:
                self._job.tick()
            if not self._job.run.stopping:
                self._find_lost()
                self._wake()
        except Exception as error:
            self._stop_for(error)
        if self._job.run.stopping and self._closing is None and is_running(self._crawler):
            self._closing = asyncio.ensure_future(
                self._crawler.engine.close_spider_async(reason=self._job.run.stopping)
            )

    def _find_lost(self) -> None:
        """With nothing left in the engine, nothing will open the frontier or close a lease."""
        if self._next or not holds_nothing(self._crawler):
            return
        if not self._job.run.started and not self._job.run.failure:
            self._job.run.stop(ERROR, "the spider's start() ended before TopicSpider.start() had run")
        for lease in list(self._job.frontier.leases):
            self._job.fail(lease, _LOST)

    def _stop_for(self, error: Exception) -> None:
        """Scrapy would log it and wait on, for requests that never come."""
        logger.error("Unexpected error in the scheduler", exc_info=error)
        self._job.run.stop(ERROR, f"{type(error).__name__}: {error}")

    def _spider_failed(self, failure: Failure, response: Response | None) -> None:
        if response is None:  # Scrapy has logged the traceback.
            error = failure.value
            self._job.run.stop(ERROR, f"the spider's start() failed: {type(error).__name__}: {error}")

    def _end_early(self) -> None:
        if self._job.run.stopping:
            raise CloseSpider(self._job.run.stopping)

    def _robots_read(self, host: str, delay: float, sitemaps: list[str]) -> None:
        state = self._job.frontier.hosts[host]
        state.delay, state.rests = max(state.delay, delay), state.rests or delay > 0
        self._job.add_sitemaps(host, sitemaps)

    def _follow_throttle(self, request: Request) -> None:
        """AutoThrottle and Crawl-delay act on the downloader's slot, and the frontier keeps in step."""
        if (lease := request.meta.get(LEASE)) and (pace := slot_pace(self._crawler, request)):
            host, (delay, last_sent) = lease.host, pace
            host.delay = max(delay, host.site.delay or 0)
            # robots.txt takes a turn in the slot too. A lease that waited there could not heed Retry-After.
            if delay and last_sent > host.last_start:
                host.last_start = last_sent
