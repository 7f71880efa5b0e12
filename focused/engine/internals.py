"""Every use of what Scrapy does not document. Check this file when Scrapy is upgraded."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from http.cookiejar import Cookie
from typing import Any

from pydispatch.dispatcher import getAllReceivers
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies
from scrapy.http import Response
from scrapy.http import cookies as stock
from scrapy.resolver import CachingHostnameResolver, dnscache
from scrapy.responsetypes import responsetypes as responsetypes
from scrapy.settings import BaseSettings
from scrapy.spidermiddlewares.referer import RefererMiddleware
from scrapy.spidermiddlewares.referer import ReferrerPolicy as ReferrerPolicy
from scrapy.utils.conf import build_component_list
from scrapy.utils.datatypes import LocalCache as LocalCache
from scrapy.utils.httpobj import urlparse_cached as urlparse_cached
from scrapy.utils.misc import load_object as load_object
from scrapy.utils.spider import DefaultSpider as DefaultSpider
from twisted.internet.address import IPv4Address, IPv6Address

from focused import suffixes
from focused.config.sites import Site

_PINS_KEPT = 10_000


def use_packaged_suffix_list() -> None:
    """At the first cookie Scrapy would download the public suffix list, past every limit and proxy."""
    cookies._is_public_domain = suffixes.is_public


class _SetCookies(stock.WrappedResponse):
    def get_all(self, name: str, default: Any = None) -> list[str]:
        return [value.decode(errors="surrogateescape") for value in self.response.headers.getlist(name)]


class CookieJar(stock.CookieJar):
    """Sends cookies back byte for byte. Scrapy's jar replaces the bytes that are not UTF-8."""

    def make_cookies(self, response: Response, request: Request) -> Sequence[Cookie]:
        return self.jar.make_cookies(_SetCookies(response), stock.WrappedRequest(request))  # type: ignore[arg-type]

    def extract_cookies(self, response: Response, request: Request) -> None:
        self.jar.extract_cookies(_SetCookies(response), stock.WrappedRequest(request))  # type: ignore[arg-type]

    def add_cookie_header(self, request: Request) -> None:
        try:
            super().add_cookie_header(request)
        except UnicodeEncodeError as error:  # which holds the whole header
            request.headers["Cookie"] = error.object.encode(errors="surrogateescape")


def keep_cookie_bytes(crawler: Crawler) -> None:
    """Changes the jars and not the middleware, so that a project may still turn off or subclass that."""
    if middleware := crawler.get_downloader_middleware(cookies.CookiesMiddleware):
        middleware.jars.default_factory = CookieJar


def referrer_policy(settings: BaseSettings) -> ReferrerPolicy | None:
    """REFERRER_POLICY, or None without REFERER_ENABLED. Raises RuntimeError for an unknown one."""
    return RefererMiddleware(settings).default_policy() if settings.getbool("REFERER_ENABLED") else None


def stock_cookies(crawler: Crawler, request: Request) -> Iterable[Cookie]:
    """The jar that Scrapy's middleware uses for the request."""
    middleware = crawler.get_downloader_middleware(cookies.CookiesMiddleware)
    return middleware.jars[request.meta.get("cookiejar")] if middleware else ()


def forget_proxy(request: Request) -> None:
    request.meta.pop("proxy", None)
    request.meta.pop("_auth_proxy", None)  # Else Scrapy's middleware would drop the next proxy's header.
    request.headers.pop(b"Proxy-Authorization", None)


def is_running(crawler: Crawler) -> bool:
    return crawler.engine.running


def requests_in_progress(crawler: Crawler) -> Collection[Request]:
    """From when the engine takes each, until its callback's output has passed the pipelines."""
    return crawler.engine._slot.inprogress if crawler.engine._slot else ()


def holds_nothing(crawler: Crawler) -> bool:
    """Whether the engine is open, the spider's start has ended, and nothing is downloaded or scraped."""
    engine = crawler.engine
    if not (engine.running and engine._slot) or engine._slot.closing:
        return False
    is_scraping = engine.scraper.slot and not engine.scraper.slot.is_idle()
    return engine._start is None and not (requests_in_progress(crawler) or is_scraping)


def make_room_for_subrequests(crawler: Crawler) -> None:
    """The downloader counts a page that waits for its robots.txt twice. The job limits the connections."""
    crawler.engine.downloader.total_concurrency *= 2


def hold_slot_delay(crawler: Crawler, request: Request, delay: float) -> None:
    """Make the request's downloader slot wait at least `delay`, even at the low end of its jitter."""
    downloader = crawler.engine.downloader
    if slot := downloader.slots.get(downloader.get_slot_key(request)):
        slot.delay = max(slot.delay, delay)
        slot.jitter = min(slot.jitter, 1 - delay / slot.delay)


def hold_stated_delay(crawler: Crawler, request: Request) -> None:
    """Keep the request's slot to the delay that the user gave it. Its jitter may only lengthen that."""
    downloader = crawler.engine.downloader
    key = downloader.get_slot_key(request)
    stated = downloader.per_slot_settings.get(key, {})
    delay = stated.get("delay", crawler.settings.getfloat("DOWNLOAD_DELAY"))
    if delay and (slot := downloader.slots.get(key)):
        jitter = stated.get("jitter", downloader._jitter)
        slot.delay = max(slot.delay, delay * (1 + jitter / 2))
        slot.jitter = min(jitter, 1 - delay / slot.delay)


def has_receivers(crawler: Crawler, signal: object) -> bool:
    """Cheaper than sending a signal that nobody listens to."""
    return any(True for _ in getAllReceivers(crawler.signals.sender, signal))


class StockResolver:
    """Writes checked addresses into the cache that Scrapy's own handlers read, so they look nothing up."""

    def __init__(self, settings: BaseSettings) -> None:
        name = "DNS_RESOLVER" if settings.getpriority("DNS_RESOLVER") else "TWISTED_DNS_RESOLVER"
        resolver = load_object(settings[name])
        self._takes_lists = isinstance(resolver, type) and issubclass(resolver, CachingHostnameResolver)

    def pin(self, host: str, addresses: tuple[str, ...]) -> None:
        # A pin must outlast the request's wait in its slot, even with DNSCACHE_ENABLED off.
        dnscache.limit = max(dnscache.limit or 0, _PINS_KEPT)
        dnscache.pop(host, None)
        if self._takes_lists:
            dnscache[host] = [
                (IPv6Address if ":" in one else IPv4Address)("TCP", one, 0) for one in addresses
            ]
        else:
            dnscache[host] = next((one for one in addresses if ":" not in one), addresses[0])


def configure_slot(crawler: Crawler, host: str, site: Site) -> None:
    """Give the host's downloader slot its site's policy, which may be looser than the job's."""
    downloader = crawler.engine.downloader
    stated: dict[str, float] = {}
    before = downloader.per_slot_settings.get(host, {})  # from DOWNLOAD_SLOTS, or from an earlier call
    if site.delay is not None:
        stated |= {"delay": max(site.delay, before.get("delay", 0)), "jitter": 0.0}
    if site.connections:
        stated["concurrency"] = site.connections
    if stated.items() <= before.items():
        return
    downloader.per_slot_settings[host] = before | stated
    if slot := downloader.slots.get(host):
        for name, value in stated.items():
            setattr(slot, name, value)


def slot_pace(crawler: Crawler, request: Request) -> tuple[float, float] | None:
    """A slot's delay, and when on the monotonic clock it sends the last request that it has been given."""
    downloader = crawler.engine.downloader
    slot = downloader.slots.get(downloader.get_slot_key(request))
    return (slot.delay, slot.lastseen + slot.delay * len(slot.queue)) if slot else None


def downloader_middlewares(settings: BaseSettings) -> list[Any]:
    """The classes that are enabled, in their order."""
    table = settings.get_component_priority_dict_with_base("DOWNLOADER_MIDDLEWARES")
    return [load_object(path) for path in build_component_list(table)]
