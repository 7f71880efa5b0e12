"""Makes a rendered page's requests through the crawler, so that its limits, delays and cookies hold."""

from __future__ import annotations

import asyncio
import logging
from collections import OrderedDict
from http import HTTPStatus
from http.cookiejar import Cookie
from time import monotonic
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError, IgnoreRequest

from focused import urls
from focused.engine.context import Refused, options_of
from focused.engine.internals import configure_slot, stock_cookies
from focused.engine.meta import FOREIGN, JAR, SAMPLE
from focused.engine.reading import reply_of
from focused.network.faults import Throttled, is_passing_fault
from focused.network.subrequests import BROWSER, subrequest
from focused.records import Reply
from focused.render.tab import Ask

logger = logging.getLogger(__name__)

MAX_BYTES = 16 * 1024**2
SCRIPT_LIFETIME = 600.0
_SCRIPT_BYTES_KEPT = 32 * 1024**2
_SCRIPTS_KEPT = 1000
_AT_ONCE = 4  # Further requests wait here, so they can be dropped when their page is done.
_REFUSALS_LOGGED = 50

# The crawler sets these headers itself, so the browser's values are dropped.
_OWN_HEADERS = (
    "user-agent",
    "sec-ch-",
    "accept-encoding",
    "accept-language",
    "cookie",
    "host",
    "content-length",
)


class Scripts:
    """A cache of recent script files, since the pages of a site share most of them."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[Reply, float]] = OrderedDict()
        self._bytes = 0

    def get(self, url: str) -> Reply | None:
        reply, expires = self._kept.get(url, (None, 0.0))
        return reply if monotonic() < expires else None

    def put(self, url: str, reply: Reply) -> None:
        control = reply.header("Cache-Control").lower()
        if reply.status != 200 or b"no-store" in control or reply.header("Set-Cookie"):
            return
        if url in self._kept:
            self._drop(url)
        self._kept[url] = reply, monotonic() + SCRIPT_LIFETIME
        self._bytes += len(reply.body)
        while self._bytes > _SCRIPT_BYTES_KEPT or len(self._kept) > _SCRIPTS_KEPT:
            self._drop(next(iter(self._kept)))

    def _drop(self, url: str) -> None:
        self._bytes -= len(self._kept.pop(url)[0].body)


class Downloads:
    """What the interceptors of one crawl share."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.scripts = crawler, Scripts()
        self._running: dict[object, asyncio.Task[Reply | Exception]] = {}
        self._logged: set[tuple[str, str]] = set()

    async def get(self, request: Request, is_script: bool) -> Reply | Exception:
        """Tabs that request the same script share one download, which continues if a tab closes."""
        name = request.url if is_script else request
        if name not in self._running:
            self._running[name] = task = asyncio.create_task(self._download(request, is_script))
            task.add_done_callback(lambda _: self._running.pop(name))
        return await asyncio.shield(self._running[name])

    async def _download(self, request: Request, is_script: bool) -> Reply | Exception:
        try:
            self.crawler.stats.inc_value("focused/render/requests")
            response = await subrequest(self.crawler, BROWSER, request)
        except Exception as error:
            if isinstance(error, Refused):
                self._log(request, error)
            return error
        reply = reply_of(request, response)
        if is_script:
            self.scripts.put(request.url, reply)
        return reply

    def _log(self, request: Request, refused: Refused) -> None:
        case = urls.host(request.url), refused.refusal.rule
        if case not in self._logged and len(self._logged) < _REFUSALS_LOGGED:
            self._logged.add(case)
            logger.info("A page is rendered without %s (%s)", request.url.partition("?")[0], refused.refusal)


class Interceptor:
    """Makes the requests of one rendered page."""

    def __init__(self, downloads: Downloads, page: Request) -> None:
        self._downloads, self._crawler, self._page = downloads, downloads.crawler, page
        self._host = urls.host(page.url)
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._served: set[str] = set()  # the cookies that came from servers, as name=value
        self.trouble: DownloadFailedError | None = None  # the last temporary failure

    def cookies(self) -> list[Any]:
        """The crawler's cookies that the page's scripts may read, such as a CSRF token."""
        jar = stock_cookies(self._crawler, self._page)
        shown = [cookie for cookie in self._page.meta.get(JAR, jar) if _is_shown(cookie, self._host)]
        self._served.update(f"{cookie.name}={cookie.value}" for cookie in shown)
        return [
            {"name": cookie.name, "value": cookie.value, "domain": self._host, "path": cookie.path}
            for cookie in shown
        ]

    async def fetch(self, ask: Ask) -> Reply | None:
        if not ask.url.startswith(("http://", "https://")):
            return None
        is_script = ask.kind == "Script"
        if is_script and (kept := self._downloads.scripts.get(ask.url)):
            return kept
        try:
            request = self._request(ask)
        except ValueError:
            return None
        async with self._turns:
            outcome = await self._downloads.get(request, is_script)
        if isinstance(outcome, Exception):
            if not isinstance(outcome, IgnoreRequest):
                self._note_trouble(ask, type(outcome).__name__, isinstance(outcome, Throttled))
            return None
        if is_passing_fault(outcome.status):
            self._note_trouble(ask, f"HTTP {outcome.status}", outcome.status == HTTPStatus.TOO_MANY_REQUESTS)
        self._served.update(
            value.partition(b";")[0].decode(errors="replace").strip()
            for name, value in outcome.headers
            if name.lower() == b"set-cookie"
        )
        return outcome

    def _note_trouble(self, ask: Ask, cause: str, is_throttle: bool) -> None:
        fault = Throttled if is_throttle and urls.host(ask.url) == self._host else DownloadFailedError
        self.trouble = fault(f"{ask.url.partition('?')[0]} failed ({cause})")

    def _request(self, ask: Ask) -> Request:
        host = urls.host(ask.url)
        site = options_of(self._crawler).sites.policy(host)
        if site.delay is not None or site.connections:
            configure_slot(self._crawler, host, site)
        headers: dict[str, Any] = {
            name: value for name, value in ask.headers.items() if not name.startswith(_OWN_HEADERS)
        }
        meta = self._meta(host) | {"autothrottle_dont_adjust_delay": site.delay is not None}
        if "proxy" in meta and (credentials := self._page.headers.get("Proxy-Authorization")):
            headers["Proxy-Authorization"] = credentials
        cookies = self._set_by_scripts(ask.headers.get("cookie", ""))
        return Request(ask.url, None, ask.method, headers, ask.body, cookies, meta)

    def _meta(self, host: str) -> dict[str, Any]:
        is_same_site = urls.registrable(host) == urls.registrable(self._host)
        inherited = ["cookiejar", *[SAMPLE] * is_same_site, *["proxy"] * (host == self._host)]
        meta = {key: self._page.meta[key] for key in inherited if key in self._page.meta}
        return meta | {
            "dont_retry": True,
            "depth": 0,  # A page's resources add no depth, and need not match FOCUSED_ALLOW.
            FOREIGN: not is_same_site,  # A script must not use another site's login.
            "dont_merge_cookies": not is_same_site,
            "download_maxsize": min(
                self._crawler.settings.getint("DOWNLOAD_MAXSIZE") or MAX_BYTES, MAX_BYTES
            ),
        }

    def _set_by_scripts(self, header: str) -> list[Any]:
        pairs = [pair.partition("=") for pair in header.split("; ") if pair not in self._served]
        return [{"name": name, "value": value, "path": "/"} for name, _, value in pairs if name and value]


def _is_shown(cookie: Cookie, host: str) -> bool:
    domain = cookie.domain.lstrip(".")
    covers = domain in (host, f"{host}.local") or (cookie.domain_specified and host.endswith(f".{domain}"))
    hidden = any(
        map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly", "Httponly", "HTTPONLY"))
    )
    is_text = f"{cookie.name}{cookie.value}".isprintable()  # Chromium would corrupt other bytes.
    return covers and is_text and not hidden and bool(cookie.value) and not cookie.is_expired()
