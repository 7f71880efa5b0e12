"""Queues fetched addresses again."""

from __future__ import annotations

import time

from focused.job.frontier import Frontier
from focused.job.options import Options
from focused.policy import revisits
from focused.store import Store
from focused.store.links import State

_ROUND, _SCHEDULE = "recrawl", "schedule"


class Recrawl:
    def __init__(self, store: Store, frontier: Frontier, options: Options) -> None:
        self._store, self._frontier, self._options = store, frontier, options

    def begin(self, mode: str) -> int | None:
        """Start a round and return its size, or None if an interrupted round is resumed instead."""
        if self._store.notes.read(_ROUND) == mode and mode != "continuous":
            return None
        with self._store.transaction():
            self._store.notes.write(_ROUND, mode)
            self._reschedule()
            if mode in ("due", "continuous"):
                count = self.queue_due()
            else:
                batches = self._store.visits.batches()
                count = sum(
                    self._queue([each.key for each in batch if mode == "all" or each.leads_on])
                    for batch in batches
                )
            return count + self._queue([link.key for link in self._store.links.aside(State.FAILED)])

    def end(self) -> None:
        self._store.notes.write(_ROUND, None)

    def queue_due(self) -> int:
        now, count = time.time(), 0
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
                interval = revisits.interval(visit.pace, revisit, sites.policy(links[visit.key].host))
                self._store.visits.change(visit.key, due=visit.checked + interval)
        self._store.notes.write(_SCHEDULE, schedule)
