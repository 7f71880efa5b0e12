"""Host names to addresses: FOCUSED_HOSTS first, then a cache with expiry, then the system's resolver."""

from __future__ import annotations

import asyncio
import socket
from collections import OrderedDict
from collections.abc import Mapping
from functools import lru_cache, partial
from ipaddress import ip_address
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError

from focused import values
from focused.engine.context import options_of, per_crawler
from focused.engine.meta import ADDRESSES
from focused.errors import InputError
from focused.network.threads import in_daemon_thread
from focused.text.decode import read_text_file

Addresses = tuple[str, ...]

LIFETIME = 300.0  # getaddrinfo does not tell a record's own
FAILURE_LIFETIME = 2.0  # spares the name server a burst, and is over before a host's next try


class _Answer(NamedTuple):
    addresses: Addresses
    failure: str = ""


class Resolver:
    def __init__(
        self,
        hosts: Mapping[str, Addresses] | None = None,
        *,
        size: int = 10_000,
        timeout: float = 60.0,
        lifetime: float = LIFETIME,
    ) -> None:
        self._hosts, self._size, self._timeout, self._lifetime = hosts or {}, size, timeout, lifetime
        self._cache: OrderedDict[str, tuple[_Answer, float]] = OrderedDict()
        self._pending: dict[str, asyncio.Future[_Answer]] = {}

    async def resolve(self, host: str) -> Addresses:
        """At least one address, or CannotResolveHostError."""
        if known := self._hosts.get(host.rstrip(".")) or _literal(host):
            return known
        answer, expires = self._cache.get(host, (None, 0.0))
        if answer is None or expires <= monotonic():
            answer = await self._ask(host)
        if answer.failure:
            raise CannotResolveHostError(f"no address for {host}: {answer.failure}")
        return answer.addresses

    async def addresses_for(self, request: Request, host: str) -> Addresses:
        """Those that the address limit passed. A second look-up might give others."""
        pinned_host, addresses = request.meta.get(ADDRESSES, (None, ()))
        if pinned_host != host:
            return await self.resolve(host)
        if not addresses:
            raise CannotResolveHostError(f"no address for {host}")
        return addresses

    async def _ask(self, host: str) -> _Answer:
        if host not in self._pending:
            self._pending[host] = in_daemon_thread(partial(_look_up, host))
            self._pending[host].add_done_callback(partial(self._remember, host))
        try:
            return await asyncio.wait_for(asyncio.shield(self._pending[host]), self._timeout or None)
        except TimeoutError:
            return _Answer((), f"no answer within DNS_TIMEOUT = {self._timeout:g} s")

    def _remember(self, host: str, done: asyncio.Future[_Answer]) -> None:
        del self._pending[host]
        if done.cancelled() or done.exception():
            return
        answer = done.result()
        self._cache[host] = answer, monotonic() + (FAILURE_LIFETIME if answer.failure else self._lifetime)
        self._cache.move_to_end(host)
        if len(self._cache) > self._size:
            self._cache.popitem(last=False)


def pin(request: Request, host: str, addresses: Addresses) -> None:
    request.meta[ADDRESSES] = host, addresses


@per_crawler
def resolver_of(crawler: Crawler) -> Resolver:
    settings = crawler.settings
    return Resolver(
        load_hosts(options_of(crawler).hosts),
        size=settings.getint("DNSCACHE_SIZE") if settings.getbool("DNSCACHE_ENABLED") else 0,
        timeout=settings.getfloat("DNS_TIMEOUT"),
    )


def load_hosts(value: str | Path | Mapping[str, Any] | None) -> dict[str, Addresses]:
    """Read FOCUSED_HOSTS: the path of a hosts file, or a table of names and their addresses."""
    if not value:
        return {}
    return _read_table(value) if isinstance(value, Mapping) else _read_file(value)


def _read_table(table: Mapping[str, Any]) -> dict[str, Addresses]:
    hosts = {}
    for name, written in table.items():
        try:
            hosts[_name(name)] = addresses = tuple(dict.fromkeys(values.many(_address)(written)))
            if not addresses:
                raise ValueError("expected an IP address")
        except ValueError as error:
            raise InputError(f"setting FOCUSED_HOSTS: {name}: {error}") from None
    return hosts


def _read_file(path: str | Path) -> dict[str, Addresses]:
    hosts: dict[str, Addresses] = {}
    for number, line in enumerate(read_text_file(path).split("\n"), 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        try:
            address = _address(words[0])
            if len(words) == 1:
                raise ValueError(f"expected a host name after {address}")
            for name in map(_name, words[1:]):
                hosts[name] = tuple(dict.fromkeys((*hosts.get(name, ()), address)))
        except ValueError as error:
            raise InputError(str(error), path, number) from None
    return hosts


def _name(value: Any) -> str:
    if "*" in str(value):
        raise ValueError(f"expected a host name without wildcards, not {value!r}")
    return values.domain(value)


def _address(value: Any) -> str:
    try:
        return str(ip_address(str(value).strip()))
    except ValueError:
        raise ValueError(f"expected an IP address, not {value!r}") from None


@lru_cache(10_000)
def _literal(host: str) -> Addresses:
    try:
        return (str(ip_address(host)),)
    except ValueError:
        return ()


def _look_up(host: str) -> _Answer:
    # Python's own function rather than the event loop's, which under uvloop ignores whatever wraps it.
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM) if host else []
    except (OSError, ValueError) as error:
        return _Answer((), getattr(error, "strerror", None) or str(error) or "the look-up failed")
    addresses = tuple(dict.fromkeys(str(entry[4][0]) for entry in found))
    return _Answer(addresses, "" if addresses else "the answer was empty")
