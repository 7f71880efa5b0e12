"""A job's hosts, frontier and pages, as the API gives them."""

from __future__ import annotations

import time
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from focused.frontier.frontier import URGENT
from focused.items import item_of
from focused.job.control import ordered
from focused.job.folder import JobFolder
from focused.job.model import stored_strategy, stored_threshold
from focused.job.status import Status, queued
from focused.reports.explain import explain, priority_reasons
from focused.store import Store, views
from focused.store.pages import KEPT, Stored
from focused.topic.relevance import OFF_TOPIC
from focused.web import content, orders, state
from focused.web.fields import Refused

PAGE_ORDERS = ("best", "dropped", "latest", "uncertain", "marked")
_WHOLE = ("text", "markdown")  # too long for a listing

_EXCERPT = 400
_EVEN_ODDS = 0.5


def hosts(folder: JobFolder, store: Store, containing: str, limit: int, offset: int) -> dict[str, Any]:
    status, blocked = state.now(folder, store).status, set(ordered(store)["blocked"])
    total, found = views.hosts(store, containing.strip().lower(), limit, offset)
    shown = [_host(each, status) | {"blocked": each.host in blocked} for each in found]
    return {"total": total, "most_counted": views.MOST_COUNTED, "hosts": shown}


def _host(view: views.HostView, status: Status | None) -> dict[str, Any]:
    seconds, reason = status.waits.get(view.host, (0.0, "")) if status else (0.0, "")
    if (asked := view.not_before - time.time()) > 0:  # This wait holds between runs too.
        seconds, reason = asked, "its Retry-After"
    return {name: value for name, value in view._asdict().items() if name != "not_before"} | {
        "turned_away": status is not None and view.host in status.turned_away,
        "in_flight": status.in_flight.get(view.host, 0) if status else 0,
        "wait": {"seconds": max(seconds, 0.0), "reason": reason} if reason else None,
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
                "reasons": priority_reasons(strategy, entry) if ranked else [],
            }
        )
    return {"total": queued(store.tallies()), "links": links}


def pages(store: Store, order: str, limit: int, offset: int) -> dict[str, Any]:
    marks, wanted = orders.marks_given(store), limit + 1  # one more, to learn whether more follow
    counts = views.page_counts(store)
    dropped = {outcome: count for outcome, count in counts.items() if outcome != KEPT}
    if order == "uncertain":
        # A threshold of 0 or 1 has no borderline pages, so use the middle of the scale.
        threshold = stored_threshold(store) or 0.0
        middle = threshold if 0 < threshold < 1 else _EVEN_ODDS
        keys = views.pages_near(store, middle, (KEPT, OFF_TOPIC), marks, offset + wanted)[offset:]
    elif order == "dropped":
        keys = views.best_of(store, dropped, wanted, offset)
    elif order == "marked":
        keys = list(reversed(marks))[offset : offset + wanted]
    else:
        keys = (views.best_pages if order == "best" else views.latest_pages)(store, wanted, offset)
    found = filter(None, map(store.pages.get, keys[:limit]))
    return {
        "more": len(keys) > limit,
        "counts": {
            "best": counts.get(KEPT, 0),
            "dropped": sum(dropped.values()),
            "latest": sum(counts.values()),
            "marked": len(marks),
        },
        "pages": [_brief(each) | {"mark": marks.get(each.key)} for each in found],
    }


def _brief(stored: Stored) -> dict[str, Any]:
    item, page = {name: value for name, value in item_of(stored).items() if name not in _WHOLE}, stored.page
    # A list page has little but its headline and its anchors, and is judged by those.
    excerpt = f"{page.text.removeprefix(page.title)}\n{page.listed}".strip()[:_EXCERPT]
    return item | {
        "relevance": stored.verdict.relevance,  # Rounding could carry it across the threshold.
        "excerpt": excerpt,
        "outcome": stored.outcome,
        "reasons": stored.verdict.reasons,
    }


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
        "relevance": stored.verdict.relevance if stored else None,
        "content": content.tree_of(stored.page.markdown) if stored else None,
        "item": item_of(stored) if stored else None,
        "listed": stored.page.listed if stored and stored.page.text and not stored.page.kind else "",
        "mark": orders.marks_given(store).get(entry.key),
    }
