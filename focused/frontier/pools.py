"""Connections that hosts share: those of the whole crawl, and those to one server address.

A university puts hundreds of hosts on one machine, so a server has a limit and a delay of its own.
A host that hangs holds a connection for a whole time-out, so only part of a pool goes to hosts that
are not known to answer.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from enum import IntEnum
from typing import Protocol

from focused.frontier.politeness import Host, Hosts

SERVER_CONNECTIONS = 8
SERVER_STARTS = 8  # in each DOWNLOAD_DELAY
_UNPROVEN_SHARE = 3 / 4  # for new and failing hosts together
_FAILING_SHARE = 1 / 2
_FAILING_SHARE_BESIDE_NEW = 1 / 4  # while hosts wait for their first try


Bound = tuple[float, int]  # minus the priority, then the order found: the least is the best


class Lease(Protocol):
    @property
    def host(self) -> Host: ...


class Standing(IntEnum):
    ANSWERING = 0
    NEW = 1
    FAILING = 2
    ASIDE = 3


def _standing(host: Host) -> Standing:
    if host.rounds:
        return Standing.ASIDE if host.aside else Standing.FAILING
    return Standing.NEW if host.answered_at is None else Standing.ANSWERING


class Line:
    """The hosts of one standing that wait for room in one pool, the best first."""

    __slots__ = ("_bounds", "_heap", "pool")

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._heap: list[tuple[Bound, str]] = []
        self._bounds: dict[str, Bound] = {}  # the one entry of each host in `_heap` that counts

    def __bool__(self) -> bool:
        return bool(self._bounds)

    def add(self, name: str, bound: Bound) -> None:
        self._bounds[name] = bound
        heapq.heappush(self._heap, (bound, name))
        if len(self._heap) > 4 * len(self._bounds):
            self._heap = sorted((bound, name) for name, bound in self._bounds.items())

    def first(self) -> str:
        while self._bounds.get(self._heap[0][1]) != self._heap[0][0]:
            heapq.heappop(self._heap)
        return self._heap[0][1]

    def remove(self, name: str) -> None:
        del self._bounds[name]


class Pool:
    def __init__(self, size: int, delay: float = 0.0) -> None:
        self._size, self._delay = size, delay
        self._open: dict[Lease, tuple[Standing, float]] = {}  # with when each began, the oldest first
        self._counts = [0] * len(Standing)
        self._last: tuple[Lease, float] | None = None  # the latest lease, and `not_before` without it
        self.lines = [Line(self) for _ in Standing]
        self.not_before = -math.inf

    def has_room(self, standing: Standing) -> bool:
        if len(self._open) >= self._size:
            return False
        if standing is Standing.ANSWERING:
            return True
        if standing is Standing.ASIDE and self.lines[Standing.FAILING]:
            return False
        new, failing = self._counts[Standing.NEW], sum(self._counts[Standing.FAILING :])
        share = _FAILING_SHARE_BESIDE_NEW if self.lines[Standing.NEW] else _FAILING_SHARE
        return new + failing < _UNPROVEN_SHARE * self._size and (
            standing is Standing.NEW or failing < share * self._size
        )

    def busy_for(self, now: float) -> float:
        """How long its oldest request has been open."""
        return next((now - began for _, began in self._open.values()), 0.0)

    def enter(self, lease: Lease, now: float) -> None:
        self._open[lease] = (standing := _standing(lease.host)), now
        self._counts[standing] += 1
        self._last, self.not_before = (lease, self.not_before), now + self._delay

    def leave(self, lease: Lease, used: bool) -> None:
        self._counts[self._open.pop(lease)[0]] -= 1
        if self._last and self._last[0] is lease:
            self.not_before = self.not_before if used else self._last[1]
            self._last = None


class Pools:
    def __init__(self, hosts: Hosts, connections: int) -> None:
        """`connections` are those of the whole crawl, and 0 is no limit."""
        self._hosts = hosts
        self._crawl = [Pool(connections)] if connections else []
        self._servers: dict[str, Pool] = {}  # by address
        self._by_host: dict[str, list[Pool]] = {}  # for the hosts whose server is known
        self._held: dict[Lease, list[Pool]] = {}
        self._lines: dict[Line, None] = {}  # those that are not empty

    def line_for(self, host: Host, now: float) -> Line | None:
        """Where the host must wait, or None if its pools have room for it."""
        standing = _standing(host)
        for pool in self._by_host.get(host.name, self._crawl):
            if now < pool.not_before or not pool.has_room(standing):
                return pool.lines[standing]
        return None

    def is_stuck(self, host: Host, now: float, seconds: float) -> bool:
        """Whether the host has no room, behind a request that has been open for longer than `seconds`."""
        standing, pools = _standing(host), self._by_host.get(host.name, self._crawl)
        return not host.active and any(
            not pool.has_room(standing) and pool.busy_for(now) > seconds for pool in pools
        )

    def wait_in(self, line: Line, host: Host, bound: Bound) -> None:
        line.add(host.name, bound)
        self._lines[line] = None

    def wake(self, now: float) -> Iterator[str]:
        """Take hosts from each line that has room, up to one that can use it. The rest cost nothing."""
        for line in list(self._lines):
            while line:
                host = self._hosts[line.first()]
                if (next_line := self.line_for(host, now)) is line:
                    break
                line.remove(host.name)
                yield host.name
                if next_line is None and not host.full and host.wait(now)[0] <= 0:
                    break
            if not line:
                del self._lines[line]

    def wakes(self, now: float) -> list[float]:
        """The times at which a server's delay stops holding hosts back."""
        return [line.pool.not_before for line in self._lines if line.pool.not_before > now]

    def enter(self, lease: Lease, now: float) -> None:
        self._held[lease] = self._by_host.get(lease.host.name, self._crawl)
        for pool in self._held[lease]:
            pool.enter(lease, now)

    def leave(self, lease: Lease, used: bool) -> None:
        for pool in self._held.pop(lease, ()):
            pool.leave(lease, used)

    def share_a_server(self, name: str, other: str) -> bool:
        return name in self._by_host and self._by_host[name] == self._by_host.get(other)

    def locate(self, lease: Lease, address: str, now: float) -> bool:
        """Note the host's server. Returns False if that was not known, and has no room for the lease."""
        host, delay = lease.host, self._hosts.delay
        # Whoever lifts the delay, or loosens a site's policy, has said that the server can take it.
        has_less_delay = host.site.delay is not None and host.site.delay < delay
        if not delay or has_less_delay or (host.site.connections or 0) > SERVER_CONNECTIONS:
            return True
        if (server := self._servers.get(address)) is None:
            size = max(SERVER_CONNECTIONS, host.connections)
            server = self._servers[address] = Pool(size, delay / SERVER_STARTS)
        pools = self._by_host[host.name] = [*self._crawl, server]
        if self._held.get(lease) is not self._crawl:
            return True
        if not server.has_room(_standing(host)):
            return False
        server.enter(lease, now)
        self._held[lease] = pools
        return True
