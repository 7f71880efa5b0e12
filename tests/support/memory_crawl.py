"""A crawl without a network: the real reader, topic and strategy over pages held in memory."""

from __future__ import annotations

import heapq
import struct
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from focused import urls
from focused.ranking import Strategy
from focused.ranking.strategy import URGENT
from focused.records import Link, Page, Queued, Sighting, Verdict, Via

IN_FLIGHT = 2


class MemoryQueue:
    """The frontier, in dictionaries. It keeps links in the order found."""

    def __init__(self) -> None:
        self.queued: dict[int, Queued] = {}
        self.taken: set[int] = set()
        self.pages: list[tuple[int, float, bytes]] = []
        self._swept = 0

    def best(self, count: int) -> list[Queued]:
        return heapq.nlargest(count, self.queued.values(), key=lambda link: link.priority)

    def sweep(self, count: int) -> list[Queued]:
        links = list(islice(self.queued.values(), self._swept, self._swept + count))
        self._swept = self._swept + count if len(links) == count else 0
        return links

    def get(self, keys: Iterable[int]) -> list[Queued]:
        return [self.queued[key] for key in keys if key in self.queued]

    def reprioritise(self, priorities: Iterable[tuple[int, float]]) -> None:
        for key, priority in priorities:
            if key in self.queued:
                self.queued[key] = self.queued[key]._replace(priority=priority)

    def graph(self) -> Iterator[tuple[int, float, bytes]]:
        return iter(self.pages)


class Scope:
    """The seeds' registrable domains."""

    def __init__(self, seeds: Iterable[str]) -> None:
        self.domains = {urls.registrable(urls.host(seed)) for seed in seeds}

    def links(self, page: Page) -> dict[int, tuple[str, tuple[Link, ...]]]:
        """The host and the mentions of each address in scope, by key."""
        found: dict[int, tuple[str, tuple[Link, ...]]] = {}
        for link in () if page.nofollow else page.links:
            host = urls.host(link.url)
            if (
                link.via != Via.MEDIA
                and link.url.startswith("http")
                and urls.registrable(host) in self.domains
            ):
                key = urls.key(link.url)
                found[key] = host, (*found.get(key, (host, ()))[1], link)
        return found


class Crawl:
    """Yields each address as it is requested. `read` gives None for a dead link."""

    def __init__(
        self,
        strategy: Strategy,
        seeds: Sequence[str],
        read: Callable[[str], Page | None],
        observe: Callable[[Page], Verdict],
    ) -> None:
        self.strategy, self.read, self.observe = strategy, read, observe
        self.scope = Scope(seeds)
        self.seeds = deque(map(urls.key, seeds))
        self.queue = MemoryQueue()
        for key, seed in zip(self.seeds, seeds, strict=True):
            self.queue.queued[key] = Queued(key, seed, urls.host(seed), 0, URGENT)

    def __iter__(self) -> Iterator[str]:
        flying: deque[Queued] = deque()
        self.strategy.upkeep(self.queue)
        while flying or self.queue.queued:
            while self.queue.queued and len(flying) < IN_FLIGHT:
                flying.append(self._lease())
                yield flying[-1].url
            self._finish(flying.popleft())
            self.strategy.upkeep(self.queue)

    def _lease(self) -> Queued:
        if self.seeds:
            key = self.seeds.popleft()
        else:
            key = (self.strategy.pick(lambda host: True) or self.queue.best(1)[0])[0]
        self.strategy.leased(key)
        self.queue.taken.add(key)
        return self.queue.queued.pop(key)

    def _finish(self, source: Queued) -> None:
        page = self.read(source.url)
        if page is None:
            self.strategy.missed(source)
            return
        verdict, links, queued = self.observe(page), self.scope.links(page), self.queue.queued
        sightings = [
            Sighting(key, host, source.depth + 1, mentions, queued.get(key))
            for key, (host, mentions) in links.items()
            if key not in self.queue.taken
        ]
        for key, priority, evidence, mention in self.strategy.rank(source, page, verdict, sightings):
            host, mentions = links[key]
            known = queued.get(key)
            depth = min(source.depth + 1, known.depth) if known else source.depth + 1
            parent = known.source if known and mention is None else source.key
            queued[key] = Queued(key, mentions[0].url, host, depth, priority, evidence, parent)
        self.queue.pages.append((source.key, verdict.relevance, struct.pack(f"<{len(links)}q", *links)))
