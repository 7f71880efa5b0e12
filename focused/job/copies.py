"""Finds the page that a new one is a copy of, so that copies without end count as one trap."""

from __future__ import annotations

from functools import lru_cache

from focused import urls
from focused.job import outcomes
from focused.scope import traps
from focused.store import Store
from focused.store.links import Entry
from focused.store.pages import KEPT, Stored

_SOURCES_CACHED = 64


class Copies:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._url = lru_cache(_SOURCES_CACHED)(store.links.url)
        self._words = lru_cache(_SOURCES_CACHED)(self._read_words)

    def template_of(self, entry: Entry, stored: Stored) -> int | None:
        """That of the page on the same host which this one repeats, give or take a line."""
        original = self._source(entry, stored)
        if original is None and stored.outcome == outcomes.DUPLICATE:
            original = outcomes.original_of(self._store, stored.key, stored.signature)
            if urls.host(self._url(original) or "") != entry.host:  # Many sites repost one notice.
                return None
        visit = None if original is None else self._store.visits.get(original)
        return visit.template if visit else None

    def _source(self, entry: Entry, stored: Stored) -> int | None:
        """Filters and sort orders lead from a list to its copies, whether or not the list is kept."""
        url = self._url(entry.source)
        if not url or not entry.url.startswith(url.partition("?")[0].rpartition("/")[0] + "/"):
            return None
        title, clauses = self._words(entry.source)
        if stored.outcome == KEPT and stored.page.title != title:
            return None
        return entry.source if traps.adds_little(stored.page, clauses) else None

    def _read_words(self, key: int | None) -> tuple[str, frozenset[str]]:
        stored = self._store.pages.get(key)
        return (stored.page.title, traps.clauses(stored.page)) if stored else ("", frozenset())
