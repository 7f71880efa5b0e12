"""A job's changes and the earlier versions of its pages, as the API gives them."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any

from focused.job.folder import timestamp
from focused.reports.changes import KINDS, described, differences_of, remarks, window
from focused.store import Store
from focused.web import orders
from focused.web.fields import Refused


def listing(store: Store, since: float | None, limit: int, offset: int) -> dict[str, Any]:
    start = window(store, since)
    counts, found = store.changes.counts(*start), store.changes.latest(*start, limit, offset)
    return {
        "total": sum(counts.values()),
        "counts": dict.fromkeys(KINDS, 0) | counts,
        "changes": [{"id": each.id, **described(each), "remarks": remarks(store, each)} for each in found],
    }


def detail(store: Store, number: int) -> dict[str, Any]:
    change = store.changes.get(number)
    if change is None:
        raise Refused("the job holds no such change", HTTPStatus.NOT_FOUND, "id")
    return {"id": change.id, **described(change), "differences": differences_of(store, change)}


def versions(store: Store, address: str) -> dict[str, Any]:
    entry = orders.entry_at(store, address)
    if entry is None:
        raise Refused("the job has not met this address", HTTPStatus.NOT_FOUND, "url")
    return {
        "versions": [
            {"fetched_at": timestamp(fetched), "outcome": outcome, "title": page.title, "text": page.text}
            for fetched, outcome, page in store.changes.versions(entry.key)
        ]
    }
