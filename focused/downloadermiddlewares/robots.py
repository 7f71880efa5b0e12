"""Fetches and obeys robots.txt by RFC 9309, with Crawl-delay."""

from __future__ import annotations

import asyncio
import logging
from collections import OrderedDict
from dataclasses import replace
from time import monotonic
from typing import NamedTuple, Self
from urllib.parse import urljoin

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from focused import urls
from focused.downloadermiddlewares.server import ServerBusy
from focused.engine.context import (
    Refused,
    another_try,
    host_of,
    job_of,
    may_leave_domains,
    refuse,
    robot_names,
    scrapy_retries,
)
from focused.engine.internals import hold_slot_delay
from focused.engine.meta import CHOSEN_PROXY, LEASE, REPLAY, ROBOTS, SAMPLE, SUBREQUEST, robots_read
from focused.frontier.politeness import ADDED_DELAY
from focused.job.job import Job
from focused.network.faults import RobotsUnreachable, is_passing_fault, retry_after
from focused.network.subrequests import Delivered
from focused.records import REDIRECTS, Refusal
from focused.scope import robots
from focused.scope.robots import Robots

logger = logging.getLogger(__name__)

LIFETIME = 24 * 3600.0  # section 2.4
STALE_LIFETIME = 600.0  # how long an old copy serves before an unreachable file is asked for again
MAX_REDIRECTS = 5  # section 2.3.1.2
MAX_DOWNLOAD = 8 * robots.MAX_BYTES  # Scrapy's handlers drop a body at the limit, so leave them room
MAX_ORIGINS = 20_000
MAX_RULES = 200_000
MAX_PAUSE = 60.0  # on the stock scheduler, a request that waits out Retry-After holds a download slot

_INHERITED_META = (
    SAMPLE,
    CHOSEN_PROXY,
    "proxy",
    "bindaddress",
    "download_slot",
    "download_timeout",
    "ftp_user",
    "ftp_password",
)


class _Copy(NamedTuple):
    robots: Robots
    expires: float


class RobotsCache:
    """The rules of the origins used last, bounded by their number and by their size."""

    def __init__(self, max_origins: int = MAX_ORIGINS, max_rules: int = MAX_RULES) -> None:
        self._max_origins, self._max_rules = max_origins, max_rules
        self._copies: OrderedDict[str, _Copy] = OrderedDict()
        self._delays: dict[str, dict[str, float]] = {}  # by host, then origin
        self._rules = 0

    def get(self, origin: str) -> _Copy | None:
        if copy := self._copies.get(origin):
            self._copies.move_to_end(origin)
        return copy

    def put(self, origin: str, rules: Robots, expires: float) -> None:
        if origin in self._copies:
            self._drop(origin)
        self._copies[origin] = _Copy(replace(rules, sitemaps=()), expires)
        self._rules += len(rules.rules)
        if rules.delay:
            self._delays.setdefault(urls.host(origin), {})[origin] = rules.delay
        while len(self._copies) > self._max_origins or (
            self._rules > self._max_rules and len(self._copies) > 1
        ):
            self._drop(next(iter(self._copies)))

    def delay(self, host: str) -> float:
        """The longest Crawl-delay among the host's schemes and ports."""
        return max(self._delays[host].values()) if host in self._delays else 0.0

    def _drop(self, origin: str) -> None:
        rules, host = self._copies.pop(origin).robots, urls.host(origin)
        self._rules -= len(rules.rules)
        if rules.delay:
            del self._delays[host][origin]
            if not self._delays[host]:
                del self._delays[host]


class RobotsMiddleware:
    lifetime = LIFETIME

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._cache = RobotsCache()
        self._reading: dict[str, asyncio.Task[Robots]] = {}
        # Receivers run in the order connected: this one after AutoThrottle's, and before a scheduler's.
        crawler.signals.connect(self._hold_delay, signals.response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # Scrapy's default is False, but whoever lists this middleware means it unless they say otherwise.
        if crawler.settings.getpriority("ROBOTSTXT_OBEY") and not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        if crawler.settings.getpriority("ROBOTSTXT_PARSER") and not job_of(crawler):  # A job lists all such.
            logger.warning("ROBOTSTXT_PARSER has no effect: robots.txt is read by focused's own parser.")
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get(ROBOTS) or request.meta.get("dont_obey_robotstxt") or host_of(request) is None:
            return
        # The rules depend on the names, which a request's own User-Agent may change.
        origin = f"{urls.origin(request.url).lower()}/{','.join(robot_names(self.crawler, request))}"
        copy = self._cache.get(origin)
        job = job_of(self.crawler)
        if copy and not copy.robots.is_file and job and _may_have_been_hidden(job, request.url):
            copy = None
        is_fresh = copy and monotonic() < copy.expires
        rules = copy.robots if copy and is_fresh else await self._wait_for(origin, request)
        if refusal := rules.refusal(request.url):
            if job and not rules.is_file:
                job.robots_copies.note_refusal(urls.origin(request.url), urls.key(request.url))
            raise refuse(self.crawler, request, refusal)
        if job and not is_fresh:
            _keep_added_delay(request, job.frontier.clock())

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get(ROBOTS) and request.callback is NO_CALLBACK:
            raise Delivered(response)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        """Scrapy's retry middleware does not know RobotsUnreachable, so other spiders are served here."""
        if not isinstance(exception, RobotsUnreachable) or not scrapy_retries(self.crawler, request):
            return None
        if again := another_try(self.crawler, request, "robots.txt unreachable"):
            await asyncio.sleep(min(retry_after(exception.retry_after) or 0, MAX_PAUSE))
            return again
        raise refuse(self.crawler, request, Refusal("robots", str(exception))) from exception

    async def _wait_for(self, origin: str, request: Request) -> Robots:
        if origin not in self._reading:
            self._reading[origin] = asyncio.create_task(self._read(origin, request))
        try:
            return await asyncio.shield(self._reading[origin])
        except Refused as refused:
            raise refuse(self.crawler, request, refused.refusal) from None

    async def _read(self, origin: str, page: Request) -> Robots:
        try:
            rules = await self._fetch(page)
        except RobotsUnreachable:
            stale = self._cache.get(origin)
            if not stale:
                raise
            self._cache.put(origin, stale.robots, monotonic() + STALE_LIFETIME)
            return stale.robots
        finally:
            del self._reading[origin]
        is_stand_in = rules.rules and not rules.is_file
        self._cache.put(origin, rules, monotonic() + (STALE_LIFETIME if is_stand_in else self.lifetime))
        host = urls.host(origin)
        self.crawler.signals.send_catch_log(
            robots_read, host=host, delay=self._cache.delay(host), sitemaps=list(rules.sitemaps)
        )
        if rules.delay:
            # A slot that was idle for a minute is made anew, with the default delay.
            self.crawler.signals.connect(self._hold_delay, signals.request_reached_downloader)
            self._hold_delay(page)
        return rules

    async def _fetch(self, page: Request) -> Robots:
        """A file that no redirect leads to is unavailable, as after a 404."""
        url: str | None = urljoin(page.url, "/robots.txt")  # with any user and password that the page has
        for hop in range(MAX_REDIRECTS + 1):
            if url is None:
                break
            try:
                response = await self._download(url, page, redirected=hop > 0)
            except IgnoreRequest as refused:
                if not hop:
                    raise
                cause = f"robots.txt redirects to {urls.origin(url)}, which is not followed ({refused})"
                logger.info("%s: %s", urls.origin(page.url), cause)
                return self._without_file(page) if _leads_away(url, page) else Robots(unread=cause)
            except RobotsUnreachable:
                if _leads_away(url, page):
                    break
                raise
            if is_passing_fault(response.status):
                wait = response.headers.get("Retry-After")
                raise RobotsUnreachable(None, response.status, wait.decode("latin-1") if wait else None)
            if 200 <= response.status < 300:
                return self._parse(response.body, url, page)
            if response.status in (404, 410) and not hop:
                return self._without_file(page, is_missing=True)
            location = response.headers.get("Location") if response.status in REDIRECTS else None
            url = urls.resolve_location(location, url) if location else None
        return self._without_file(page)

    def _parse(self, body: bytes, url: str, page: Request) -> Robots:
        rules = robots.parse(body, robot_names(self.crawler, page), url)
        if rules.is_file and (job := job_of(self.crawler)):
            job.robots_copies.keep(urls.origin(page.url), body)
        return rules if rules.is_file else self._without_file(page)

    def _without_file(self, page: Request, is_missing: bool = False) -> Robots:
        job, origin = job_of(self.crawler), urls.origin(page.url)
        if not (job and (body := job.robots_copies.stand_in(origin, is_missing))):
            return Robots()
        logger.info("%s gives no robots.txt now, so the copy that it gave before is obeyed.", origin)
        return replace(robots.parse(body, robot_names(self.crawler, page)), sitemaps=(), is_file=False)

    async def _download(self, url: str, page: Request, redirected: bool) -> Response:
        meta = {key: page.meta[key] for key in _INHERITED_META if key in page.meta}
        if urls.host(url) != host_of(page):
            meta = {
                key: value for key, value in meta.items() if not key.startswith(("ftp_", "download_slot"))
            }
        meta |= dict.fromkeys(
            (ROBOTS, "dont_obey_robotstxt", "dont_redirect", "dont_retry", "verbatim_url"), True
        )
        meta["download_maxsize"] = MAX_DOWNLOAD
        meta["allow_offsite"] = redirected or may_leave_domains(self.crawler, page)  # section 2.3.1.2
        request = Request(url, meta=meta, callback=NO_CALLBACK)
        if agent := page.headers.get("User-Agent"):
            request.headers["User-Agent"] = agent
        if "proxy" in meta and (credentials := page.headers.get("Proxy-Authorization")):
            request.headers["Proxy-Authorization"] = credentials
        try:
            return await self.crawler.engine.download_async(request)
        except Delivered as delivered:
            return delivered.response
        except IgnoreRequest:
            raise
        except Exception as error:
            raise RobotsUnreachable(error) from error

    def _hold_delay(self, request: Request) -> None:
        if delay := self._cache.delay(host_of(request) or ""):
            hold_slot_delay(self.crawler, request, delay)


def _may_have_been_hidden(job: Job, url: str) -> bool:
    return job.bans.take_ended(urls.host(url)) or job.robots_copies.is_due(urls.origin(url))


def _keep_added_delay(page: Request, now: float) -> None:
    """robots.txt has taken the page's turn, and a download slot knows only the usual delay."""
    lease = None if SUBREQUEST in page.meta or REPLAY in page.meta else page.meta.get(LEASE)
    if lease and lease.host.throttle and lease.host.name == host_of(page):
        lease.host.hold(now + lease.host.throttle, ADDED_DELAY)
        raise ServerBusy


def _leads_away(target: str, page: Request) -> bool:
    """Many sites answer any missing file with a redirect to another host's page, which holds no rules."""
    return urls.host(target) != host_of(page) and urls.suffix(target) != "txt"
