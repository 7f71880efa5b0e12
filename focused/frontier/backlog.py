"""Keeps the links that the first crawl left unfetched out of `recrawl=new`, which is to find news."""

from __future__ import annotations

from focused.frontier.frontier import URGENT, Frontier
from focused.store import Store
from focused.store.links import State

BACKLOG = "backlog"

_NOTE = "backlog"  # the number of the last link that a run without `recrawl` found
_DETAIL = "it was queued before the recrawls began, and waits for a run without recrawl=new"
_BATCH = 2000


def has_backlog(store: Store) -> bool:
    return State.HELD.tally(BACKLOG) in store.tallies()


def review_backlog(store: Store, frontier: Frontier, recrawl: str | None) -> None:
    """Hold the backlog, or let it go."""
    last = store.notes.read(_NOTE)
    if recrawl and last is None:
        store.notes.write(_NOTE, last := store.links.last_id())
    elif not recrawl and last is not None:
        store.notes.write(_NOTE, None)
    if recrawl == "new":
        position = 0
        while rows := store.links.unfetched(position, last, URGENT, _BATCH):
            store.links.move([key for _, key in rows], State.HELD, BACKLOG, _DETAIL)
            position = rows[-1][0]
    elif has_backlog(store):
        for entries in store.links.batches(State.HELD):
            frontier.requeue((each.key, each.host, each.priority) for each in entries if each.rule == BACKLOG)
