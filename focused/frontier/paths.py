"""Passes a better path on to the links beyond it.

Best-first order often meets an address first by a long path, or through dropped pages. When a
shorter one turns up, links that the depth or tunnel limit stopped may have to be let in after all.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from focused.frontier.admission import Admission
from focused.frontier.frontier import URGENT, Frontier
from focused.records import Step, Via
from focused.scope.limits import tunnel_after
from focused.store import Store
from focused.store.links import Entry, Known, State
from focused.store.visits import Visit


def _after(link: Known, visit: Visit) -> int:
    return tunnel_after(link.depth == 0, link.tunnel, visit.step)


class Paths:
    def __init__(self, store: Store, frontier: Frontier, admission: Admission) -> None:
        self._store, self._frontier, self._admission = store, frontier, admission

    def improve(self, offers: Iterable[tuple[Known, int, int]]) -> None:
        """Each offer is a known link, and a depth and tunnel count at which it can be reached."""
        waiting = deque(offers)
        best: dict[int, Known] = {}
        while waiting:
            link, depth, tunnel = waiting.popleft()
            old = best.get(link.key, link)
            new = best[link.key] = old._replace(depth=min(depth, old.depth), tunnel=min(tunnel, old.tunnel))
            if new == old:
                continue
            self._store.links.change(new.key, depth=new.depth, tunnel=new.tunnel)
            if new.state == State.HELD or (new.state == State.REFUSED and new.rule == "depth"):
                self.reconsider(new.key)
            elif new.visited and (visit := self._store.visits.get(new.key)):
                nearer = new.depth < old.depth and self._admission.depth_matters
                if nearer or _after(new, visit) < _after(old, visit):
                    waiting += self._beyond(new, visit)

    def reset(self, visit: Visit) -> None:
        """This dropped page turns out to lead to the topic, or to be on it."""
        self._store.visits.change(visit.key, step=int(Step.RESET))
        link = self._store.links.known([visit.key])[visit.key]
        self.improve(self._beyond(link, visit._replace(step=Step.RESET)))

    def review(self, refused: bool = False, held: bool = False) -> int:
        """Put all refused or held links through the limits again. Returns how many are now queued."""
        states, count = [State.REFUSED] * refused + [State.HELD] * held, 0
        for entries in self._store.links.batches(*states) if states else ():
            with self._store.transaction():
                count += sum(self._readmit(entry, entry) for entry in entries)
        return count

    def reconsider(self, key: int, untrap: bool = False) -> None:
        entry = self._store.links.get(key)
        if entry and entry.state in (State.HELD, State.REFUSED):
            self._readmit(entry, entry._replace(trap=None, detail="") if untrap else entry)

    def _readmit(self, old: Entry, candidate: Entry) -> bool:
        key, new = old.key, self._admission.admit(candidate)
        if (new.state, new.rule) == (old.state, old.rule):
            return False
        self._store.links.move([key], State(new.state), new.rule, new.detail)
        if old.state == State.REFUSED and not old.evidence and old.priority < URGENT:  # It was never ranked.
            source = self._store.visits.get(old.source)
            ranked = self._frontier.strategy.reassess(
                old.queued, old.mention, None, source.relevance if source else 0
            )
            self._store.links.rank([(ranked.priority, ranked.evidence, key)])
            new = new._replace(priority=ranked.priority)
        if new.state == State.QUEUED:
            self._frontier.offer(new.host, new.priority)
        return new.state == State.QUEUED

    def _beyond(self, link: Known, visit: Visit) -> list[tuple[Known, int, int]]:
        tunnel = _after(link, visit)
        return [
            (target, link.depth + (not self._redirects(link, visit, target)), tunnel)
            for target in self._store.links.known(visit.target_keys).values()
        ]

    def _redirects(self, link: Known, visit: Visit, target: Known) -> bool:
        """Whether this step is a redirect. The target's `via` tells only how it was first found."""
        if visit.is_redirect:
            return True
        if target.via != Via.REDIRECT or target.source != link.key:
            return False
        entry = self._store.links.get(target.key)
        return entry is not None and entry.moved_from is None and entry.hops.endswith("R")
