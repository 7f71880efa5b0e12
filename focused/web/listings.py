"""A job's hosts, frontier and pages, as the API gives them."""

from __future__ import annotations

from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from focused.items import item_of
from focused.job.folder import JobFolder
from focused.job.frontier import URGENT
from focused.job.keeper import OFF_TOPIC
from focused.job.model import stored_strategy, stored_threshold
from focused.job.status import Status, queued
from focused.job.steering import steered
from focused.reports.explain import explain
from focused.store import Store, views
from focused.store.pages import KEPT, Stored
from focused.web import orders, state
from focused.web.fields import Refused

PAGE_ORDERS = ("best", "latest", "uncertain")

_EXCERPT = 400
_EVEN_ODDS = 0.5


def hosts(folder: JobFolder, store: Store, containing: str, limit: int, offset: int) -> dict[str, Any]:
    status, blocked = state.now(folder, store).status, set(steered(store)["blocked"])
    total, found = views.hosts(store, containing.strip().lower(), limit, offset)
    return {
        "total": total,
        "most_counted": views.MOST_COUNTED,
        "hosts": [
            each._asdict() | _doing(each.host, status) | {"blocked": each.host in blocked} for each in found
        ],
    }


def _doing(host: str, status: Status | None) -> dict[str, Any]:
    wait = status.waits.get(host) if status else None
    return {
        "in_flight": status.in_flight.get(host, 0) if status else 0,
        "wait": {"seconds": max(wait[0], 0.0), "reason": wait[1]} if wait and wait[1] else None,
    }


def frontier(store: Store, limit: int) -> dict[str, Any]:
    strategy, links = stored_strategy(store), []
    for entry in filter(None, (store.links.get(link.key) for link in store.links.best(limit))):
        ranked = entry.priority < URGENT
        links.append(
            {
                "url": entry.url,
                "anchor": entry.anchor or entry.label,
                "via": entry.via,
                "depth": entry.depth,
                "priority": entry.priority if ranked else None,
                "reasons": strategy.explain(entry.queued, entry.mention) if ranked else [],
            }
        )
    return {"total": queued(store.tallies()), "links": links}


def pages(store: Store, order: str, limit: int, offset: int) -> dict[str, Any]:
    marks, wanted = orders.marks_given(store), limit + 1  # one more, to learn whether more follow
    if order == "uncertain":
        # With a threshold of 0 or 1 no page is near to being judged otherwise.
        threshold = stored_threshold(store) or 0.0
        middle = threshold if 0 < threshold < 1 else _EVEN_ODDS
        keys = views.pages_near(store, middle, (KEPT, OFF_TOPIC), marks, offset + wanted)[offset:]
    else:
        keys = (views.best_pages if order == "best" else views.latest_pages)(store, wanted, offset)
    found = filter(None, map(store.pages.get, keys[:limit]))
    return {
        "more": len(keys) > limit,
        "pages": [_brief(each) | {"mark": marks.get(each.key)} for each in found],
    }


def _brief(stored: Stored) -> dict[str, Any]:
    item: dict[str, Any] = dict(item_of(stored))
    excerpt = item.pop("text")[:_EXCERPT]
    return item | {"excerpt": excerpt, "outcome": stored.outcome, "reasons": stored.verdict.reasons}


def page(store: Store, address: str) -> dict[str, Any]:
    entry = orders.entry_at(store, address)
    if entry is None:
        raise Refused("the job has not met this address", HTTPStatus.NOT_FOUND, "url")
    it, stored = explain(store, entry), store.pages.get(entry.key)
    return {
        "url": it.url,
        "state": it.state,
        "rule": it.rule,
        "detail": it.detail,
        "depth": it.depth,
        "chain": [asdict(hop) for hop in it.chain],
        "priority": it.priority,
        "priority_reasons": it.priority_reasons,
        "place": it.place,
        "threshold": it.threshold,
        "reasons": it.verdict.reasons if it.verdict else [],
        "item": item_of(stored) if stored else None,
        "mark": orders.marks_given(store).get(entry.key),
    }
