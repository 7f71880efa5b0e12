"""Sends requests through FOCUSED_PROXY, or through their site's own `proxy`."""

from __future__ import annotations

from http import HTTPStatus
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError, NotConfigured
from scrapy.http import Response

from focused.config import proxies
from focused.engine.context import bad_value, host_of, options_of, refuse, warn
from focused.engine.internals import forget_proxy
from focused.engine.meta import CHOSEN_PROXY
from focused.records import Refusal


def _written(crawler: Crawler) -> dict[tuple[str, ...], str]:
    """Every proxy of the crawl, by the keys that lead to it."""
    options = options_of(crawler)
    found: dict[tuple[str, ...], str | None] = {("settings", "FOCUSED_PROXY"): options.proxy}
    found |= {("sites", domain, "proxy"): options.sites.stated(domain).proxy for domain in options.sites}
    if not any(found.values()):
        raise NotConfigured
    return {keys: written for keys, written in found.items() if written}


class ProxyMiddleware:
    """Comes before the address limit and robots.txt, which both need to know the proxy."""

    def __init__(self, crawler: Crawler, resolved: dict[str, proxies.Proxy | None]) -> None:
        self._crawler, self._options, self._resolved = crawler, options_of(crawler), resolved
        self._urls = {proxy.url for proxy in resolved.values() if proxy}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        resolved = {}
        for keys, written in _written(crawler).items():
            try:
                resolved[written] = proxies.resolve(written)
            except ValueError as error:
                raise bad_value(crawler, keys, error) from None
        return cls(crawler, resolved)

    def process_request(self, request: Request) -> None:
        host, meta = host_of(request), request.meta
        # A redirect inherits its source's proxy, and robots.txt its page's, but the host may be another.
        if meta.pop(CHOSEN_PROXY, False) or meta.get("proxy") in self._urls:
            forget_proxy(request)
        written = host and (self._options.sites.policy(host).proxy or self._options.proxy)
        if not written or "proxy" in meta:
            return
        proxy = self._resolved[written]
        if proxy and request.url.startswith("ftp:"):
            raise refuse(self._crawler, request, Refusal("proxy", "FTP cannot go through a proxy"))
        meta["proxy"], meta[CHOSEN_PROXY] = proxy and proxy.url, True
        if proxy and proxy.authorization:
            request.headers[b"Proxy-Authorization"] = proxy.authorization


class ProxyFaultMiddleware:
    """Keeps a proxy's refusal from passing for the site's answer, and says once that a proxy fails."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._known: set[str] = set()  # the proxies that have worked, or have been reported

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        _written(crawler)
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        if proxy := request.meta.get("proxy"):
            if response.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
                error = DownloadConnectionRefusedError(f"the proxy answered 407 for {host_of(request)}")
                self.process_exception(request, error)
                raise error
            self._known.add(proxy)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        proxy = request.meta.get("proxy")
        is_unreached = isinstance(exception, DownloadConnectionRefusedError | CannotResolveHostError)
        if proxy and is_unreached and proxy not in self._known:
            self._known.add(proxy)
            advice = "; check its user and password" if "answered 407" in str(exception) else ""
            warn(self._crawler, f"A request through {proxy} failed: {exception}{advice}.")
