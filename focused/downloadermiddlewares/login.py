"""Keeps a crawl logged in to the sites whose tables have a `login`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from focused.engine.context import options_of

if TYPE_CHECKING:
    from focused.login.logins import Logins


class LoginMiddleware:
    """Loads what does the work only for a crawl that logs in."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Logins:
        sites = options_of(crawler).sites
        stated = {domain: login for domain in sites if (login := sites.stated(domain).login)}
        if not stated:
            raise NotConfigured
        from focused.login.logins import Logins

        return Logins(crawler, stated)
