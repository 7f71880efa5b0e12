"""Describes a job's new, changed and gone pages for commands, feeds and digests."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from focused import values
from focused.errors import InputError, printable
from focused.job.folder import timestamp
from focused.job.history import before_last_run
from focused.records import Page
from focused.store import Store
from focused.store.changes import Change
from focused.store.pages import CHANGED, GONE, NEW
from focused.text.differences import ADDED, REMOVED, differences

KINDS = (NEW, CHANGED, GONE)

_SIGNS = {REMOVED: "-", ADDED: "+"}
_EDITS_SHOWN, _EDIT_LENGTH = 4, 80


def read_when(written: str | date) -> float:
    """Seconds since 1970, for an age, a date or a time. Without a zone, they are local."""
    with suppress(ValueError, OverflowError):
        return values.moment(written).timestamp()
    spelled = str(written).strip()
    raise InputError(f"{spelled!r} is not a time; write 2025-06-30, 2025-06-30T08:00, or an age such as 7d")


def window(store: Store, since: float | None) -> tuple[int, float]:
    """The change number and time after which to report. Without `since`, the last run's changes."""
    return (before_last_run(store), 0.0) if since is None else (0, since)


def changes(store: Store, since: str | date | None = None) -> Iterator[dict[str, Any]]:
    """The last run's changes, or all since an age, a date or a time, the oldest first."""
    return map(described, store.changes.after(*window(store, None if since is None else read_when(since))))


def described(change: Change) -> dict[str, Any]:
    return {
        "url": change.url,
        "title": change.title,
        "change": change.change,
        "at": timestamp(change.time),
        "reason": change.reason or None,
    }


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if counts.get(kind))


def differences_of(store: Store, change: Change) -> list[tuple[str, str]] | None:
    """None once the job no longer holds the versions on both sides of the change."""
    pages = {version.fetched: version.page for version in store.changes.versions(change.key)}
    if latest := store.pages.get(change.key):
        pages[latest.fetched] = latest.page
    times = (None if change.change == NEW else change.earlier, None if change.change == GONE else change.time)
    if any(each is not None and each not in pages for each in times):
        return None
    return differences(*("" if each is None else text_of(pages[each]) for each in times))


def text_of(page: Page) -> str:
    """All the content that is compared to detect a change."""
    parts = (page.title, page.text.removeprefix(f"{page.title}\n"), page.listed, page.field_text.strip())
    return "\n".join(filter(None, parts))


def remarks(store: Store, change: Change) -> list[str]:
    """A few short lines: why a page is gone, or the first clauses that it lost and gained."""
    if change.change != CHANGED:
        return [printable(change.reason)] if change.reason else []
    edits = [each for each in differences_of(store, change) or () if each[0] in _SIGNS and each[1].strip()]
    lines = [f"{_SIGNS[kind]} {_shortened(printable(text).strip())}" for kind, text in edits[:_EDITS_SHOWN]]
    return lines + ["…"] * (len(edits) > _EDITS_SHOWN)


def _shortened(text: str) -> str:
    return text if len(text) <= _EDIT_LENGTH else f"{text[:_EDIT_LENGTH]}…"
