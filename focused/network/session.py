"""An aiohttp session that connects only where it is told, never retries, and keeps few idle connections."""

from __future__ import annotations

import asyncio
import socket
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.connector import Connection
from scrapy.exceptions import DownloadFailedError

from focused.network.lenient_parser import TidyProtocol

KEEP_ALIVE = 4.0  # under Apache's 5 s, so that a request seldom meets a connection as it closes
MAX_IDLE = 128  # macOS allows a process 256 open files
_READ_BUFFER = 256 * 1024


class IdleConnections:
    """Closes the connection that has been idle longest. aiohttp bounds only those in use."""

    def __init__(self) -> None:
        self._transports: OrderedDict[asyncio.Transport, None] = OrderedDict()

    def watch(self, connection: Connection, transport: asyncio.Transport) -> None:
        self._transports.pop(transport, None)
        connection.add_callback(lambda: self._released(transport))

    def _released(self, transport: asyncio.Transport) -> None:
        self._transports[transport] = None
        if len(self._transports) > MAX_IDLE:
            self._transports.popitem(last=False)[0].abort()


@dataclass(slots=True)
class Exchange:
    """One request: the addresses that it may go to, and then what its connection turned out to be."""

    addresses: tuple[str, ...]
    idle: IdleConnections
    deadline: asyncio.Timeout  # for connecting at first, and moved to `ends` once that is done
    ends: float | None
    wire: TidyProtocol | None = None
    peer: str | None = None
    certificate: bytes | None = None


# aiohttp hands neither its resolver nor its response anything of the caller's.
current: ContextVar[Exchange] = ContextVar("exchange")


async def _pinned(host: str) -> tuple[str, ...]:
    return current.get().addresses


class Names(AbstractResolver):
    """Gives aiohttp the addresses that a function finds."""

    def __init__(self, find: Callable[[str], Awaitable[tuple[str, ...]]]) -> None:
        self._find = find

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in await self._find(host)
        ]

    async def close(self) -> None:
        pass


class _Response(aiohttp.ClientResponse):
    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        transport = connection.transport
        if transport is None or transport.is_closing():
            raise aiohttp.ServerDisconnectedError
        exchange = current.get()
        exchange.deadline.reschedule(exchange.ends)
        exchange.idle.watch(connection, transport)
        wire = transport.get_protocol()
        if not isinstance(wire, TidyProtocol):
            wire = TidyProtocol(transport, cast("asyncio.Protocol", wire))
            transport.set_protocol(wire)
        wire.expect(bodiless=self.method == "HEAD")
        exchange.wire = wire
        if peer := transport.get_extra_info("peername"):
            exchange.peer = peer[0]
        if tls := transport.get_extra_info("ssl_object"):
            exchange.certificate = tls.getpeercert(True)
        await super().start(connection)
        if not self.content.is_eof():
            wire.on_fault = partial(_break_off, self.content)
            if wire.fault:
                wire.on_fault()
        return self


def _break_off(body: aiohttp.StreamReader) -> None:
    if not body.is_eof():
        body.set_exception(aiohttp.ClientPayloadError("a chunk of the body is malformed"))


async def _only_once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp repeats a dropped request at once, ignoring every delay, unless it sees a foreign error."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        wire = current.get().wire
        raise DownloadFailedError(
            str((wire and wire.fault) or "the connection closed before a reply")
        ) from error


def open_session(local_address: Any) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(
        limit=0,  # Scrapy's downloader and the scheduler decide how many run at once
        resolver=Names(_pinned),
        use_dns_cache=False,
        keepalive_timeout=KEEP_ALIVE,
        local_addr=local_address,
    )
    return aiohttp.ClientSession(
        connector=connector,
        response_class=_Response,
        middlewares=(_only_once,),
        timeout=aiohttp.ClientTimeout(),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
        read_bufsize=_READ_BUFFER,
    )
