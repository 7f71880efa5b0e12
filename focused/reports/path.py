"""Traces the path from a seed to an address."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from focused.records import Via
from focused.store import Store
from focused.store.links import Entry


@dataclass(frozen=True)
class Hop:
    url: str
    anchor: str
    via: str
    relevance: float | None


class _Step(NamedTuple):
    """How an address was reached."""

    source: Entry | None
    via: str
    anchor: str = ""

    @property
    def length(self) -> int:
        return self.via != Via.REDIRECT


def path_to(store: Store, last: Entry) -> tuple[list[Hop], int]:
    """The hops from the seed, and the depth that they come to."""
    hops: dict[int, Hop] = {}
    entry, depth = last, 0
    while True:
        step, stored = _step_to(store, entry), store.pages.get(entry.key)
        hops[entry.key] = Hop(entry.url, step.anchor, step.via, stored.verdict.relevance if stored else None)
        if step.source is None or step.source.key in hops:
            return list(reversed(hops.values())), depth + entry.depth
        entry, depth = step.source, depth + step.length


def _step_to(store: Store, entry: Entry) -> _Step:
    """The step that gave a link its depth, which may not be from the page with its best anchor."""
    if entry.moved_from is not None:
        own = _Step(store.links.get(entry.moved_from), Via.REDIRECT)
    else:
        via = Via.LINK if entry.via == Via.REDIRECT and not entry.hops.endswith("R") else entry.via
        own = _Step(store.links.get(entry.source), via, entry.anchor or entry.label)
    if own.source is None or own.source.depth + own.length <= entry.depth:
        return own
    for visit in store.visits.leading_to(entry.key, entry.depth):
        step = _Step(store.links.get(visit.key), Via.REDIRECT if visit.is_redirect else Via.LINK)
        if step.source and step.source.depth + step.length <= entry.depth:
            return step
    return own if entry.depth else _Step(None, Via.SEED)
