"""Keeps Scrapy's AutoThrottle and jitter from shortening a delay that the user set."""

from __future__ import annotations

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from focused.engine.context import Component, options_of
from focused.engine.internals import hold_stated_delay


class StatedDelays(Component):
    """AutoThrottle goes by its maximum before DOWNLOAD_DELAY, and knows nothing of a slot's own delay."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        has_slots = settings.getdict("DOWNLOAD_SLOTS") or options_of(crawler).sites
        if not (settings.getfloat("DOWNLOAD_DELAY") or has_slots):
            raise NotConfigured
        self._crawler = crawler
        # Receivers run in the order connected: after AutoThrottle's, and before the one for Crawl-delay.
        crawler.signals.connect(self._hold, signals.response_downloaded)
        crawler.signals.connect(self._hold, signals.request_reached_downloader)

    def _hold(self, request: Request) -> None:
        hold_stated_delay(self._crawler, request)
