"""Keeps Scrapy's AutoThrottle and jitter from shortening a delay that the user set."""

from __future__ import annotations

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from focused.engine.context import Component, host_of, options_of
from focused.engine.internals import configure_slot, hold_stated_delay


class StatedDelays(Component):
    """AutoThrottle goes by its maximum before DOWNLOAD_DELAY, and knows nothing of a slot's own delay."""

    def __init__(self, crawler: Crawler) -> None:
        settings, self._sites = crawler.settings, options_of(crawler).sites
        if not (settings.getfloat("DOWNLOAD_DELAY") or settings.getdict("DOWNLOAD_SLOTS") or self._sites):
            raise NotConfigured
        self._crawler = crawler
        # Receivers run in the order connected: after AutoThrottle's, and before the one for Crawl-delay.
        crawler.signals.connect(self._hold, signals.response_downloaded)
        crawler.signals.connect(self._hold, signals.request_reached_downloader)

    def _hold(self, request: Request) -> None:
        # Samples, logins and redirects of robots.txt can reach a host before any link of its own does.
        if self._sites and (host := host_of(request)):
            configure_slot(self._crawler, host, self._sites.policy(host))
        hold_stated_delay(self._crawler, request)
