"""Writes each event to the store's journal and to the job's files."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Protocol

from focused.records import Event
from focused.store import Store
from focused.store.links import Entry
from focused.store.pages import KEPT


class Writer(Protocol):
    def write(self, *events: Event) -> None:
        """Called inside the transaction that commits the events."""

    def close(self) -> None: ...


class Events:
    def __init__(self, store: Store, writers: Sequence[Writer] = ()) -> None:
        self._store, self._writers = store, writers
        self._url = lru_cache(maxsize=1024)(store.links.url)

    def referrer(self, entry: Entry) -> str | None:
        return self._url(entry.source)

    def write(self, entry: Entry, outcome: str, detail: str = "", **facts: Any) -> None:
        event = self._event(entry, outcome, detail, **facts)
        with self._store.transaction():
            self._store.journal.add(event)
            if event.reply:
                self._store.hosts.count(entry.host, outcome == KEPT, len(event.reply.body))
            for writer in self._writers:
                writer.write(event)

    def write_refused(self, entries: Sequence[Entry]) -> None:
        """Addresses that were refused on sight, which only the log lists."""
        if events := [self._event(entry, entry.rule, entry.detail) for entry in entries]:
            with self._store.transaction():
                for writer in self._writers:
                    writer.write(*events)

    def close(self) -> None:
        for writer in self._writers:
            writer.close()

    def _event(self, entry: Entry, outcome: str, detail: str, **facts: Any) -> Event:
        referrer = self._url(entry.source if entry.moved_from is None else entry.moved_from)
        seed = self._url(entry.seed)
        return Event(time.time(), entry.key, entry.url, outcome, detail, entry.hops, referrer, seed, **facts)
