"""Asks for pages as a phone does."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from focused.engine.context import host_of, options_of
from focused.scope import mobile


class MobileMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._options = options_of(crawler)
        self._headers = {
            "User-Agent": mobile.user_agent(crawler.settings["USER_AGENT"] or ""),
            "Sec-CH-UA-Mobile": "?1",
            "Sec-CH-UA-Platform": '"Android"',
        }

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_of(crawler)
        if not mobile.is_used(options.sites, options.mobile):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if mobile.applies(host_of(request) or "", self._options.sites, self._options.mobile):
            for name, value in self._headers.items():
                request.headers.setdefault(name, value)
