"""Hands out the best link among the hosts that may be fetched now.

The links are in the store. Memory holds only, for each host, a bound that none of its queued links
beats. The bounds of ready hosts form a heap, and a bound is made exact when it reaches the top.
"""

from __future__ import annotations

import heapq
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from focused.frontier.focus import STRANGER_WAIT, Focus
from focused.frontier.politeness import Host, Hosts
from focused.frontier.pools import Bound, Pools
from focused.frontier.retries import Retries, Retry, in_order
from focused.ranking.strategy import FIXED, URGENT, Strategy
from focused.records import Queued
from focused.store import Store
from focused.store.links import Entry, State

_REVISITED_HOSTS_ASKED = 256
_SWEEP_SPAN = 8  # rows that a sweep may pass over for each link asked for


@dataclass(frozen=True, slots=True, eq=False)
class Lease:
    """The right to make one request. Without an entry it is a probe, whose answer is not stored."""

    host: Host
    url: str
    entry: Entry | None
    previous_start: float | None
    priority: float = -math.inf  # as the strategy saw it, unless it was urgent


class Frontier:
    def __init__(
        self,
        store: Store,
        hosts: Hosts,
        strategy: Strategy,
        clock: Callable[[], float] = time.monotonic,
        connections: int = 0,
        stays_up: bool = False,
    ) -> None:
        self.hosts, self.strategy, self.clock = hosts, strategy, clock
        self.pools, self._stays_up = Pools(hosts, connections), stays_up
        self.leases: set[Lease] = set()
        self.parked: set[Lease] = set()
        self._links, self._visits = store.links, store.visits
        self._leased: set[int] = set()
        self._bounds: dict[str, Bound] = {}
        self._ready: list[tuple[Bound, str]] = []
        self._in_ready: dict[str, Bound] = {}  # the one entry of each host in `_ready` that counts
        self._sleeping: list[tuple[float, str]] = []
        self._wakes: dict[str, float] = {}
        self._retries = Retries()
        self._position = 0
        self._resting: set[str] = set()  # hosts that have left `_ready`, and may be worth waiting for
        self.focus: Focus | None = None  # None fills every connection
        self.awaited: Host | None = None  # the host for whose better links the last lease was declined
        self.revisits: Counter[str] = Counter()  # by host; the user asked for them, so they never wait
        self.claim: Callable[[Host], bool] | None = None  # on a shared job, takes a host for this worker
        if not store.shared:
            self._links.move([link.key for link in self._links.aside(State.WAITING)], State.QUEUED)
        self.reload()

    def rank_by(self, strategy: Strategy, waits: bool, fetched: int) -> None:
        """`waits`: whether to leave a connection idle, rather than fetch a link much worse than the best."""
        self.strategy, self.focus = strategy, Focus(self.hosts.delay, fetched) if waits else None

    def reload(self) -> None:
        """Take account of priorities and states that were changed in the store directly."""
        for host, priority in self._links.heads():
            self.offer(host, priority)

    def offer(self, host: str, priority: float) -> None:
        """A link of this priority was queued on this host."""
        bound = self._bounds.get(host)
        if bound is None or -priority < bound[0]:
            self._bounds[host] = (-priority, 0)
            self._enter(host)

    def requeue(self, links: Iterable[tuple[int, str, float]]) -> None:
        """Queue stored links again, given by key, host and priority."""
        links = list(links)
        self._links.move([key for key, _, _ in links], State.QUEUED)
        for _, host, priority in links:
            self.offer(host, priority)

    def probe(self, host: Host, url: str) -> None:
        host.probe = url
        self.offer(host.name, math.inf)

    def lease(self) -> Lease | None:
        now = self.clock()
        self._wake(now)
        self.awaited = None
        lease = self._take_stored(now, URGENT) or (self._take_worthy(now) if self._top(now) else None)
        if lease and lease.host.aside and not (self._stays_up or self._has_work()):
            return None  # Else enough hosts that hang would keep each other's tries going for ever.
        if lease:
            lease.host.last_start = now
            self.pools.enter(lease, now)
            self._hand_out(lease)
        return lease

    def lease_link(self, entry: Entry) -> Lease:
        """For a link whose answer is already at hand, so that its host is not asked."""
        host = self.hosts[entry.host]
        self._hand_out(lease := Lease(host, entry.url, entry, host.last_start))
        return lease

    def release(self, lease: Lease, used: bool = True) -> None:
        """End a lease. Unless its link has been moved to another state, it is queued again."""
        self.leases.remove(lease)
        self.pools.leave(lease, used)
        lease.host.active -= 1
        if not used and not lease.host.active:  # No request was sent, so the host is owed no delay.
            lease.host.last_start = lease.previous_start
        elif lease.host.rests:
            lease.host.last_start = self.clock()
        if lease.entry:
            self._leased.discard(lease.entry.key)
        self._tighten(lease.host)

    def put_back(self, lease: Lease) -> None:
        """End a lease whose request cannot be sent yet. Its link keeps its place."""
        self.release(lease, used=False)
        if entry := lease.entry:
            self.strategy.notice(self.get([entry.key]))
            if entry.visited:
                self.revisits[entry.host] += 1

    def park(self, lease: Lease) -> None:
        """Its answer will take long to read. The link stays taken, but its connection is free for others."""
        self.leases.remove(lease)
        self.parked.add(lease)
        self.pools.leave(lease, used=True)
        lease.host.active, lease.host.parked = lease.host.active - 1, lease.host.parked + 1
        if lease.host.rests:
            lease.host.last_start = self.clock()
        self._tighten(lease.host)

    def unpark(self, lease: Lease) -> None:
        if lease in self.parked:
            self.parked.remove(lease)
            self.leases.add(lease)
            lease.host.active, lease.host.parked = lease.host.active + 1, lease.host.parked - 1

    def retry(self, entry: Entry, seconds: float, rule: str, detail: str) -> None:
        self._links.move([entry.key], State.WAITING, rule, detail)
        self._retries.add(Retry(self.clock() + seconds, entry.key, entry.host))

    def give_up(self, entry: Entry, rule: str, detail: str) -> None:
        self._links.move([entry.key], State.FAILED, rule, detail)
        self._retries.discard([entry.key])

    def is_leased(self, key: int) -> bool:
        return key in self._leased

    def will_retry(self, key: int) -> bool:
        return key in self._retries

    def has_links(self, host: str) -> bool:
        return bool(self._links.head_of(host, 1)) or host in self._retries.hosts()

    def addresses(self, host: str, count: int) -> list[tuple[int, str]]:
        """Key and address of a host's best links that are queued and not leased."""
        return [link for link in self._links.addresses_of(host, count) if link[0] not in self._leased]

    def has_queue(self, host: str) -> bool:
        return host in self._bounds

    def retrying(self) -> set[str]:
        return set(self._retries.hosts())

    def pending(self) -> bool:
        """Whether there is anything left to wait for."""
        return bool(self.leases or self.parked) or self._has_work()

    def _has_work(self) -> bool:
        hosts = chain((lease.host.name for lease in self.leases), self._bounds, self._retries.hosts())
        return any(not self.hosts[host].aside for host in hosts)

    def next_wake(self) -> float | None:
        """Seconds until a host or a link stops waiting."""
        times = [at for at, _ in self._sleeping[:1]] + [retry.time for retry in islice(self._retries, 1)]
        times += self.pools.wakes(self.clock())
        return max(0.0, min(times) - self.clock()) if times else None

    def waits(self, most: int | None = None) -> dict[str, tuple[float, str]]:
        """For hosts that have links but may not be asked now, the soonest first: how long, and why."""
        now, waits = self.clock(), dict[str, tuple[float, str]]()
        for retry in islice(self._retries, most):
            waits.setdefault(retry.host, (retry.time - now, "a retry"))
        asleep = (name for at, name in in_order(self._sleeping) if self._wakes.get(name) == at)
        for name in (*waits, *islice(filter(self.has_queue, asleep), most)):
            if (wait := self.hosts[name].wait(now))[0] > 0:
                waits[name] = wait
        return dict(sorted(waits.items(), key=lambda wait: wait[1])[:most])

    def _hand_out(self, lease: Lease) -> None:
        lease.host.active += 1
        self.leases.add(lease)
        if entry := lease.entry:
            self._leased.add(entry.key)
            self.strategy.leased(entry.key)
            if entry.visited and (left := self.revisits.pop(entry.host, 1) - 1):
                self.revisits[entry.host] = left

    def _enter(self, host: str) -> None:
        bound = self._bounds[host]
        if self._in_ready.get(host) != bound:
            self._in_ready[host] = bound
            heapq.heappush(self._ready, (bound, host))
            if len(self._ready) > 4 * len(self._in_ready) + 64:
                self._ready = sorted((bound, host) for host, bound in self._in_ready.items())

    def _wake(self, now: float) -> None:
        while self._sleeping and self._sleeping[0][0] <= now:
            at, host = heapq.heappop(self._sleeping)
            if self._wakes.get(host) == at:
                del self._wakes[host]
                if host in self._bounds:
                    self._enter(host)
        for host in self.pools.wake(now):
            if host in self._bounds:
                self._enter(host)
        if due := self._retries.due(now):
            waiting = (link for link in self._links.known(due).values() if link.state == State.WAITING)
            self.requeue((link.key, link.host, link.priority) for link in waiting)
            self._retries.discard(due)  # Only now, since that transaction may be interrupted.

    def _top(self, now: float) -> tuple[Bound, str] | None:
        """The best bound of a ready host. Hosts above it leave the heap until they wake or are released."""
        while self._ready:
            bound, name = self._ready[0]
            if self._in_ready.get(name) == bound:
                host = self.hosts[name]
                seconds, _ = host.wait(now)
                if seconds <= 0 and not host.full:
                    if (line := self.pools.line_for(host, now)) is None:
                        return bound, name
                    self.pools.wait_in(line, host, bound)
                del self._in_ready[name]
                if self.focus:
                    self._resting.add(name)
                if seconds > 0 and now + seconds < self._wakes.get(name, math.inf):
                    self._wakes[name] = now + seconds
                    heapq.heappush(self._sleeping, (now + seconds, name))
            heapq.heappop(self._ready)
        return None

    def _tighten(self, host: Host) -> int | None:
        """Make a host's bound exact, and return the key of its best link that is not leased."""
        if host.probe:
            key, self._bounds[host.name] = None, (-math.inf, 0)
        else:
            head = self._links.head_of(host.name, host.active + host.parked + 1)
            best = next((link for link in head if link[0] not in self._leased), None)
            if best is None:
                self._bounds.pop(host.name, None)
                self._in_ready.pop(host.name, None)
                return None
            key, self._bounds[host.name] = best[0], (-best[1], best[2])
        self._enter(host.name)
        return key

    def _take_worthy(self, now: float) -> Lease | None:
        """The best link of a ready host, unless much better ones are about to have their turn."""
        focus, scale = self.focus, self.strategy.scale
        lease = self._take_picked(now) or self._take_stored(now, -math.inf)
        if not (focus and scale and lease and lease.entry):
            return lease
        explores = False
        if lease.priority < scale.sure and not lease.entry.visited:
            flying = [each for each in self.leases if focus.is_worth_waiting_for(each.host, now)]
            offers = [(each.priority, each.host) for each in flying] + self._best_resting(focus, now)
            best, host = max(offers, key=lambda offer: offer[0], default=(-math.inf, None))
            explores = lease.priority < focus.least(scale, best, len(flying))
            if explores and not focus.may_explore(len(flying)):
                self.awaited = host
                return self._take_revisit(now)
        focus.count(explores)
        return lease

    def _best_resting(self, focus: Focus, now: float) -> list[tuple[float, Host]]:
        """The priority and host of the best link that is worth waiting for, if there is one."""

        def is_near(name: str) -> bool:
            host = self.hosts[name]
            return focus.is_worth_waiting_for(host, now) and not self.pools.is_stuck(host, now, STRANGER_WAIT)

        self._resting = {
            name
            for name in self._resting
            if name in self._bounds and name not in self._in_ready and is_near(name)
        }
        if picked := self._pick(is_near):
            return [(picked[1], self.hosts[picked[0].host])]
        bounds = ((self._best_stored(self.hosts[name]), self.hosts[name]) for name in self._resting)
        return [bound for bound in bounds if bound[0] < URGENT]

    def _best_stored(self, host: Host) -> float:
        if host.probe:  # Its bound is the probe's.
            return next((link[1] for link in self._links.head_of(host.name, 1)), -math.inf)
        return -self._bounds[host.name][0]

    def _take_revisit(self, now: float) -> Lease | None:
        for name in list(islice(self.revisits, _REVISITED_HOSTS_ASKED)):
            if self._is_ready(name, now):
                entry = self._links.get(self._links.revisit_of(name, self._leased))
                if entry is None:
                    del self.revisits[name]
                elif self._is_ours(host := self.hosts[name]) and self._links.queued([entry.key]):
                    return Lease(host, entry.url, entry, host.last_start)
        return None

    def _take_stored(self, now: float, at_least: float) -> Lease | None:
        while (top := self._top(now)) and -top[0][0] >= at_least:
            host = self.hosts[top[1]]
            key = self._tighten(host)
            top = self._top(now)
            if not top or top[1] != host.name or -top[0][0] < at_least or not self._is_ours(host):
                continue
            if host.probe:
                trial = self._links.get(host.trial)
                if trial and trial.state == State.QUEUED:
                    return Lease(host, trial.url, trial, host.last_start)
                return Lease(host, host.probe, None, host.last_start)
            if (entry := self._links.get(key)) and entry.state == State.QUEUED:
                priority = entry.priority if entry.priority < URGENT else -math.inf
                return Lease(host, entry.url, entry, host.last_start, priority)
        return None

    def _take_picked(self, now: float) -> Lease | None:
        while picked := self._pick(lambda name: self._is_ready(name, now)):
            entry, host = picked[0], self.hosts[picked[0].host]
            # Asked again, since the worker that had the host may have fetched it meanwhile.
            if self.claim is None or (self.claim(host) and self._links.queued([entry.key])):
                return Lease(host, entry.url, entry, host.last_start, picked[1])
        return None

    def _pick(self, among: Callable[[str], bool]) -> tuple[Entry, float] | None:
        while picked := self.strategy.pick(among):
            entry = self._links.get(picked[0])
            if entry and entry.state == State.QUEUED and entry.key not in self._leased:
                return entry, picked[1]
            self.strategy.skipped(picked[0])
        return None

    def _is_ready(self, name: str, now: float) -> bool:
        host = self.hosts[name]
        is_free = not host.full and not host.probe and host.wait(now)[0] <= 0
        return is_free and self.pools.line_for(host, now) is None

    def _is_ours(self, host: Host) -> bool:
        return self.claim is None or self.claim(host)

    # The queue as a strategy sees it.

    def best(self, count: int) -> list[Queued]:
        return self._open(self._links.best(count + len(self._leased)))[:count]

    def sweep(self, count: int) -> list[Queued]:
        links, self._position = self._links.queued_after(self._position, count, count * _SWEEP_SPAN)
        return self._open(links)

    def get(self, keys: Iterable[int]) -> list[Queued]:
        return self._open(self._links.queued(keys))

    def reprioritise(self, priorities: Iterable[tuple[int, float]]) -> None:
        wanted = dict(priorities)
        links = [link for link in self.get(wanted) if link.evidence != FIXED]
        self._links.reprioritise((link.key, wanted[link.key]) for link in links)
        for link in links:
            self.offer(link.host, wanted[link.key])

    def graph(self) -> Iterator[tuple[int, float, bytes]]:
        return self._visits.graph()

    def _open(self, links: list[Queued]) -> list[Queued]:
        return [link for link in links if link.key not in self._leased and link.priority < URGENT]
