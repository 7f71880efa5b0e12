"""Brings the index level with the store."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from tantivy import Index, Query

from focused.search.index import IS_WATERMARK, IndexFault, IndexFolder, Watermark, faults, stored_synonyms
from focused.search.schema import KEY, SCHEMA, document_of
from focused.store import Store
from focused.store.pages import KEPT, Stored

# Bytes for pages not yet on disk. The least that the engine accepts holds 150 pages, and takes twice the CPU.
BESIDE_A_CRAWL, ALONE = 24_000_000, 200_000_000
_COMMIT_INTERVAL = 20.0  # seconds of a long catch-up that a kill may cost


class Writer:
    """The caller holds the folder's lock. An index that does not fit the store is started afresh."""

    def __init__(self, folder: IndexFolder, store: Store, memory: int) -> None:
        self._store = store
        with faults():
            index, mark = _usable(folder, store) or (folder.create(), None)
            index.config_reader("manual")  # or else a thread reopens it after every commit
            self._writer = index.writer(memory, num_threads=1)
        self._committed, self._mark = mark, mark or Watermark()

    def follow(self, stop: Callable[[], bool]) -> None:
        """Index and commit every change that the store has now, or those reached when `stop` is true."""
        with faults():
            due = time.monotonic() + _COMMIT_INTERVAL
            self._mark = replace(self._mark, synonyms=stored_synonyms(self._store))
            for batch in self._store.pages.batches(after=self._mark.serial):
                for stored in batch:
                    self._apply(stored)
                last = batch[-1]
                self._mark = replace(self._mark, serial=last.serial, key=last.key, fetched=last.fetched)
                if stop():
                    break
                if time.monotonic() > due:
                    self._commit()
                    due = time.monotonic() + _COMMIT_INTERVAL
            self._commit()

    def _apply(self, stored: Stored) -> None:
        self._writer.delete_documents_by_query(Query.term_query(SCHEMA, KEY, stored.key, "basic"))
        if stored.outcome == KEPT:
            self._writer.add_document(document_of(stored, self._store.links.get(stored.key)))

    def _commit(self) -> None:
        if self._mark != self._committed:
            self._writer.delete_documents_by_query(IS_WATERMARK)
            self._writer.add_document(self._mark.document())
            self._writer.commit()
            self._committed = self._mark

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        # This frees the engine's own lock. A merge that fails loses nothing that was committed.
        with suppress(IndexFault), faults():
            self._writer.wait_merging_threads()


def _usable(folder: IndexFolder, store: Store) -> tuple[Index, Watermark] | None:
    with suppress(IndexFault), faults():
        index = folder.open()
        mark = Watermark.read(index.searcher())
        if mark.belongs_to(store):
            return index, mark
    return None
