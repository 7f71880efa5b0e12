"""Records what each fetch has changed, and keeps the version that it replaced."""

from __future__ import annotations

import time
from dataclasses import replace

from focused.records import Page
from focused.store import Store
from focused.store.changes import Change
from focused.store.notes import SIGN_OF_LIFE
from focused.store.pages import CHANGED, GONE, KEPT, NEW, Stored
from focused.text.counters import without_counters

_RUN_NOTE = "changes before the run"
_LEFT_NOTE = "a worker left"
_LEAVING = 1.0  # seconds for which a worker that has left may still publish its status


def before_last_run(store: Store) -> int:
    """The number of the last change before the latest run."""
    return store.notes.read(_RUN_NOTE, 0)


def has_same_words(earlier: Stored | None, page: Page) -> bool:
    """Whether the page differs from its stored version in counters and white space at most."""
    if earlier is None or earlier.outcome == GONE or earlier.page.noindex != page.noindex:
        return False
    return _words(earlier.page) == _words(page)


def _words(page: Page) -> str:
    title = page.own.get("title", page.title)
    return "".join(without_counters(f"{title}\n{page.text}\n{page.listed}{page.field_text}").split())


class History:
    def __init__(self, store: Store, is_recrawl: bool) -> None:
        self._store, self._is_recrawl = store, is_recrawl

    def begin_run(self) -> None:
        """A worker that joins others is part of their run."""
        notes = self._store.notes
        seen, left = notes.read("status", {}).get("time", 0), notes.read(_LEFT_NOTE, 0)
        if not self._store.shared or seen < max(time.time() - SIGN_OF_LIFE, left + _LEAVING):
            notes.write(_RUN_NOTE, self._store.changes.last_id())

    def end_run(self) -> None:
        if self._store.shared:
            self._store.notes.write(_LEFT_NOTE, time.time())

    def replaced(self, earlier: Stored | None, stored: Stored) -> Stored:
        """`stored` has been saved in the place of `earlier`. Returns it with its change."""
        was_kept = earlier is not None and earlier.outcome == KEPT
        if earlier and earlier.outcome != GONE:  # That version was put by when it went.
            self._store.changes.add_version(earlier)
        if stored.outcome == KEPT:
            stored = replace(stored, change=CHANGED if was_kept else NEW)
            self._add(Change(stored.key, stored.fetched, stored.change, stored.page.title), earlier)
        elif earlier and was_kept:
            reason = f"rewritten, and dropped as {stored.outcome}"
            self._add(Change(stored.key, stored.fetched, GONE, earlier.page.title, reason), earlier)
        return stored

    def gone(self, earlier: Stored, reason: str) -> None:
        self._store.changes.add_version(earlier)
        if earlier.outcome == KEPT:
            self._add(Change(earlier.key, time.time(), GONE, earlier.page.title, reason), earlier)

    def _add(self, change: Change, earlier: Stored | None) -> None:
        is_recrawl = self._is_recrawl or change.change != NEW
        fetched = earlier.fetched if earlier else None
        self._store.changes.add(change._replace(earlier=fetched, recrawl=int(is_recrawl)))
