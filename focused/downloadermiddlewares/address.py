"""Refuses requests by the IP address of their host, and pins the others to the addresses that passed."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, NotConfigured
from scrapy.http import Response

from focused.engine.context import Component, host_of, options_of, refuse, scope_of
from focused.engine.internals import StockResolver, urlparse_cached
from focused.engine.meta import SAMPLE, UNRESOLVED
from focused.network.resolver import pin, resolver_of
from focused.records import Refusal
from focused.regions.loading import locations_of
from focused.scope.networks import Networks

_SEEDS_AT_ONCE = 16


class AddressLimitMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.scope, self.resolver = crawler, scope_of(crawler), resolver_of(crawler)
        self.networks = Networks(options_of(crawler).networks)
        self.locations = locations_of(crawler)
        self._stock_resolver = StockResolver(crawler.settings)
        self._proxied_schemes = set(getproxies() if crawler.settings.getbool("HTTPPROXY_ENABLED") else ())
        self._located: set[str] = set()
        self._locating = asyncio.Lock()

    async def process_request(self, request: Request) -> None:
        host = host_of(request)
        if host is None:
            return
        request.meta.pop(UNRESOLVED, None)
        try:
            addresses = await self.resolver.resolve(host)
        except CannotResolveHostError as error:
            if self._is_proxied(request, host) and not (self.networks.stated or self.locations):
                # The proxy may know names that this machine does not, but no direct connection may follow.
                pin(request, host, ())
                return
            if not self.crawler.get_downloader_middleware(UnknownHostMiddleware):
                raise
            request.meta[UNRESOLVED] = error.args
            return
        if request.meta.get(SAMPLE) == host:  # Named by the user, as a seed is.
            self.networks.add_seed(host, addresses)
        refusals = self._refusals(host, addresses)
        if refusals and not self.networks.stated:
            await self._locate_seeds(host, addresses)
            refusals = self._refusals(host, addresses)
        if self.locations and SAMPLE not in request.meta:
            refusals = {
                each: found for each in addresses if (found := self.locations.refusal(each))
            } | refusals
        # A proxy picks among the addresses itself, so there every one of them must pass.
        if refusals and (len(refusals) == len(addresses) or self._is_proxied(request, host)):
            raise refuse(self.crawler, request, next(iter(refusals.values())))
        passed = tuple(address for address in addresses if address not in refusals)
        pin(request, host, passed)
        self._stock_resolver.pin(host, passed)

    def process_response(self, request: Request, response: Response) -> Response:
        """The last defence, for a third party's download handler that looks names up by itself."""
        if response.ip_address and not request.meta.get("proxy") and "cached" not in response.flags:
            refusal = self.networks.refusal(host_of(request) or "", str(response.ip_address))
            if refusal:
                raise refuse(self.crawler, request, refusal)
        return response

    def _refusals(self, host: str, addresses: tuple[str, ...]) -> dict[str, Refusal]:
        return {address: found for address in addresses if (found := self.networks.refusal(host, address))}

    async def _locate_seeds(self, host: str, addresses: tuple[str, ...]) -> None:
        """Learn where the seeds are, the nearest first. A resumed job may never request them again."""
        if self.scope.is_seed_host(host):
            self.networks.add_seed(host, addresses)
            return
        beside = list(self.scope.seed_hosts_beside(host))
        async with self._locating:
            others = [seed for seed in self.scope.seed_hosts() if seed not in self._located]
            seeds = list(dict.fromkeys(beside + others))
            for start in range(0, len(seeds), _SEEDS_AT_ONCE):
                if not self._refusals(host, addresses):
                    return
                await asyncio.gather(*map(self._locate, seeds[start : start + _SEEDS_AT_ONCE]))

    async def _locate(self, seed: str) -> None:
        self._located.add(seed)
        if not self.scope.domain_refusal(seed):
            with suppress(CannotResolveHostError):
                self.networks.add_seed(seed, await self.resolver.resolve(seed))

    def _is_proxied(self, request: Request, host: str) -> bool:
        if "proxy" in request.meta:
            return bool(request.meta["proxy"])
        # Scrapy's proxy middleware, which reads the environment, comes after this one.
        return urlparse_cached(request).scheme in self._proxied_schemes and not proxy_bypass(host)


class UnknownHostMiddleware(Component):
    """Stands behind the HTTP cache, which works offline, and stops what the address limit could not check."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured

    def process_request(self, request: Request) -> None:
        if UNRESOLVED in request.meta:
            raise CannotResolveHostError(*request.meta[UNRESOLVED])
