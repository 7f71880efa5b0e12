"""Validates an order and stores it for the job, which does not validate it again."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from http import HTTPStatus
from typing import Any

from focused import urls, values
from focused.config.seeds import Seed
from focused.errors import InputError
from focused.job import tuning
from focused.job.folder import JobFolder
from focused.job.model import marks
from focused.reports.explain import find
from focused.store import Store
from focused.store.links import Entry
from focused.web import fields, state
from focused.web.fields import Fields, Refused
from focused.web.tuning import at_rest

FOR_ONE_RUN = ("pause", "resume", "stop", "checkpoint")
FIELDS = dict.fromkeys(FOR_ONE_RUN, ()) | {
    "seeds": ("seeds",),
    "block": ("host",),
    "unblock": ("host",),
    "words": ("words",),
    "threshold": ("threshold",),
    "mark": ("url", "relevant"),
    "unmark": ("url",),
}


def give(folder: JobFolder, store: Store, body: Mapping[str, Any]) -> None:
    kind = Fields(body, body).need("kind", fields.one_of(FIELDS))
    value = _value(kind, Fields(body, ("kind", *FIELDS[kind])), store)
    if kind in FOR_ONE_RUN and (now := state.now(folder, store)).status is None:
        # A job throws away such orders when it starts.
        cause = "the job is still starting" if now.alive else "the job is not running"
        raise Refused(cause, HTTPStatus.CONFLICT)
    kind = "mark" if kind == "unmark" else kind
    with at_rest(folder, store) if kind in tuning.ORDERS else nullcontext() as tuner:
        if tuner:
            tuner.obey(kind, value)
        else:
            store.notes.order(kind, value)
    if kind == "stop":
        state.note_stop(store, folder)


def _value(kind: str, given: Fields, store: Store) -> Any:
    match kind:
        case "seeds":
            return [seed.stored for seed in given.need("seeds", fields.seeds)]
        case "block" | "unblock":
            return given.need("host", _host)
        case "words":
            return given.need("words", fields.words)
        case "threshold":
            return given.need("threshold", values.number(0, 1))
        case "mark":
            key = given.need("url", partial(_page_key, store))
            return {"key": key, "relevant": given.need("relevant", fields.flag)}
        case "unmark":
            return {"key": given.need("url", partial(_page_key, store)), "relevant": None}
    return None


def _host(value: Any) -> str:
    """The normalised host name, from a name or a pasted URL."""
    written = fields.text(value).strip()
    if written.count(":") > 1 and not any(char in written for char in "[/"):
        written = f"[{written}]"
    try:
        (seed,) = fields.seeds(written if "://" in written else f"http://{written}")
    except (ValueError, InputError):
        raise ValueError("expected a host name, such as www.example.edu.cn") from None
    return urls.host(seed.url)


def entry_at(store: Store, address: str) -> Entry | None:
    """The link with exactly this URL, or else one that differs only in its scheme."""
    return store.links.get(urls.key(address)) or find(store, address)


def _page_key(store: Store, value: Any) -> int:
    entry = entry_at(store, fields.text(value))
    if entry is None or store.pages.outcome(entry.key) is None:
        raise ValueError("the job has stored no page with this address")
    return entry.key


def pending(store: Store) -> list[dict[str, Any]]:
    """The orders that the job has not carried out yet, the oldest first."""
    return [{"kind": kind} | _as_given(store, kind, value) for _, kind, value in store.notes.pending_orders()]


def _as_given(store: Store, kind: str, value: Any) -> dict[str, Any]:
    if kind == "mark":
        mark = {"kind": "unmark"} if value["relevant"] is None else {"relevant": value["relevant"]}
        return {"url": store.links.url(int(value["key"]))} | mark
    if kind == "seeds":
        value = [Seed.from_stored(each).url for each in value]
    return dict.fromkeys(FIELDS.get(kind, ()), value)


def marks_given(store: Store) -> dict[int, dict[str, bool]]:
    """All marks by page key, the latest last, including those that are still pending."""
    # Read pending orders first, so that one carried out between the two reads is seen twice, not missed.
    waiting = [value for _, kind, value in store.notes.pending_orders() if kind == "mark"]
    learned = {key: {"relevant": relevant, "pending": False} for key, relevant in marks(store).items()}
    for mark in waiting:
        learned.pop(key := int(mark["key"]), None)
        if mark["relevant"] is not None:
            learned[key] = {"relevant": mark["relevant"], "pending": True}
    return learned
