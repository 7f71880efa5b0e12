"""Queues fetched pages again, the sooner the more often they have been seen to change."""

from __future__ import annotations

import heapq
import time

from focused.config.options import Options
from focused.config.sites import Site
from focused.frontier.frontier import Frontier
from focused.frontier.lists import Lists
from focused.records import Page
from focused.store import Store
from focused.store.links import Entry, State

_ARTICLE_PACE = 4.0  # articles change far less often than the lists that lead to them
_FASTEST, _SLOWEST = 1 / 24, 90.0
_AFTER_CHANGE, _AFTER_NO_CHANGE = 0.5, 1.5


def next_pace(pace: float | None, changed: bool, leads_on: bool) -> float:
    """A page's time between visits, as a multiple of FOCUSED_REVISIT. `pace` is None on the first visit."""
    if pace is None:
        return 1.0 if leads_on else _ARTICLE_PACE
    return min(max(pace * (_AFTER_CHANGE if changed else _AFTER_NO_CHANGE), _FASTEST), _SLOWEST)


def interval(pace: float, revisit: float, site: Site) -> float:
    return pace * revisit if site.revisit is None else site.revisit


_ROUND, _SCHEDULE = "recrawl", "schedule"


class Recrawl:
    def __init__(self, store: Store, frontier: Frontier, options: Options) -> None:
        self._store, self._frontier, self._options = store, frontier, options
        self._continuous = False
        self._lists = Lists(store, options)
        self._resumed_at: int | None = None  # how many revisits were left of a round of `new`
        self._failed: list[tuple[float, int]] = []  # A link that was never fetched has no visit to fall due.

    def begin(self, mode: str) -> int | None:
        """Start a round and return its size, or None if an interrupted round is resumed instead."""
        self._continuous = mode == "continuous"
        if self._store.notes.read(_ROUND) == mode and not self._continuous:
            self._frontier.revisits.update(left := self._store.links.count_revisits())
            self._resumed_at = sum(left.values()) if mode == "new" else None
            return None
        with self._store.transaction():
            self._store.notes.write(_ROUND, mode)
            self._reschedule()
            if mode in ("due", "continuous"):
                count = self.queue_due()
            elif mode == "new":
                count = sum(map(self._queue, self._lists.first_pages()))
            else:
                batches = self._store.visits.batches()
                count = sum(self._queue([each.key for each in batch]) for batch in batches)
            return count + self._queue([link.key for link in self._store.links.aside(State.FAILED)])

    def follow_list(self, entry: Entry, page: Page) -> None:
        """In a round of `new`, a page has been fetched again."""
        if keys := self._lists.next_pages(entry, page):
            self._queue(keys)

    def end(self) -> None:
        self._store.notes.write(_ROUND, None)

    def stop(self) -> None:
        """A limit has ended the run. The next goes on with this round, if it has revisits left to make."""
        if self._store.notes.read(_ROUND):
            left = self._store.links.count_revisits()
            # In a queue that never empties, the last of them may never get a turn, and hold up all news.
            is_stuck = sum(left.values()) == self._resumed_at
            if is_stuck or all(self._frontier.hosts[host].aside for host in left):
                self.end()

    def gave_up(self, entry: Entry) -> None:
        """Any other recrawl comes back to it when it next starts."""
        if self._continuous:
            visit, site = self._store.visits.get(entry.key), self._options.sites.policy(entry.host)
            wait = interval(visit.pace if visit else 1.0, self._options.revisit, site)
            heapq.heappush(self._failed, (time.time() + wait, entry.key))

    def queue_due(self) -> int:
        now, count = time.time(), 0
        while self._failed and self._failed[0][0] <= now:
            count += self._queue([self._failed[0][1]])
            heapq.heappop(self._failed)
        while keys := self._store.visits.due(now):
            count += self._queue(keys)
        return count

    def _queue(self, keys: list[int]) -> int:
        with self._store.transaction():
            for key in keys:
                self._store.visits.change(key, due=None)
            links = [
                each
                for each in self._store.links.known(keys).values()
                if each.state in (State.DONE, State.FAILED)
            ]
            self._frontier.requeue((link.key, link.host, link.priority) for link in links)
        self._frontier.revisits.update(link.host for link in links if link.visited)
        return len(links)

    def _reschedule(self) -> None:
        """Move every due time if the user has changed the schedule."""
        sites, revisit = self._options.sites, self._options.revisit
        schedule = [revisit, {domain: sites.stated(domain).revisit for domain in sites}]
        if self._store.notes.read(_SCHEDULE) == schedule:
            return
        for visits in self._store.visits.batches():
            links = self._store.links.known(visit.key for visit in visits)
            for visit in visits:
                wait = interval(visit.pace, revisit, sites.policy(links[visit.key].host))
                self._store.visits.change(visit.key, due=visit.checked + wait)
        self._store.notes.write(_SCHEDULE, schedule)
