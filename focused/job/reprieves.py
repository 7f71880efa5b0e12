"""Gives a dropped page another fetch when the reason for dropping it has gone.

Its stored text would not do: a kept page is also archived and mirrored, and may itself have gone.
"""

from __future__ import annotations

from focused.job.frontier import Frontier
from focused.job.keeper import DUPLICATE
from focused.job.options import Options
from focused.policy import duplicates
from focused.records import Reply
from focused.store import Store
from focused.store.links import State
from focused.store.pages import KEPT, Stored
from focused.store.visits import Visit

_NOTE = "dropping"
_CONDITIONS = (b"if-none-match", b"if-modified-since")


def reprieve_copies(store: Store, frontier: Frontier, original: int, now: Stored | None) -> None:
    """A page has gone, or has changed into `now`, so one of its copies may take its place."""
    signature = now.signature if now and now.outcome == KEPT else None
    for key, outcome, other in store.pages.copies(original):
        if outcome != DUPLICATE or not (signature and other and duplicates.alike(signature, other)):
            store.pages.drop_copy(original, key)
            if outcome == DUPLICATE:
                _reprieve(store, frontier, [key])


def reprieve_by_limits(store: Store, frontier: Frontier, options: Options) -> int:
    """Returns how many pages a change of the languages or regions may let in."""
    now = {"language": [*options.languages], "region": [*options.regions, options.region_addresses]}
    before, count = store.notes.read(_NOTE, now), 0
    changed = [rule for rule in now if now[rule] != before[rule]]
    for pages in store.pages.batches() if changed else ():
        keys = [each.key for each in pages if each.outcome in changed and _may_pass(each, options)]
        _reprieve(store, frontier, keys)
        count += len(keys)
    store.notes.write(_NOTE, now)
    return count


def was_in_flight(visit: Visit, reply: Reply) -> bool:
    """Whether a 304 answers a request that was made before its page's reprieve."""
    is_conditional = any(name.lower() in _CONDITIONS for name, _ in reply.request_headers)
    return is_conditional and not (visit.etag or visit.modified)


def _may_pass(stored: Stored, options: Options) -> bool:
    return stored.outcome != "language" or not options.languages or stored.page.language in options.languages


def _reprieve(store: Store, frontier: Frontier, keys: list[int]) -> None:
    with store.transaction():
        for key in keys:
            store.visits.change(key, digest=b"", etag="", modified="")
        links = store.links.known(keys).values()
        frontier.requeue((link.key, link.host, link.priority) for link in links if link.state == State.DONE)
