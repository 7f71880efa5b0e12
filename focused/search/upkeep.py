"""Catches an index up when no crawl is doing so."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import BaseFileLock, Timeout

from focused.search import page_ranks
from focused.search.index import IndexFault, IndexFolder, Watermark, faults
from focused.search.writer import ALONE, BESIDE_A_CRAWL, Writer
from focused.store import Store

if TYPE_CHECKING:
    from focused.job.folder import JobFolder

_LOCK_WAIT = 0.05
_asking = threading.Lock()


def is_running(job: JobFolder) -> bool:
    with _asking:  # Asking takes the job's lock for a moment, which another thread would take for a crawl.
        return job.running


def catch_up(job: JobFolder, *, ending: bool = False) -> None:
    """Returns at once if a crawl is writing the index, unless this is that crawl, `ending`."""
    folder = IndexFolder(job.path)
    with job.open_store() as store, faults():
        if _is_current(folder, store):
            return
        lock = folder.lock()
        if not _acquire(lock, job, ending):
            return
        try:
            with Writer(folder, store, BESIDE_A_CRAWL if ending else ALONE) as writer:
                writer.follow()
                rank_if_stale(folder, store)
        finally:
            lock.release()


def rank_if_stale(folder: IndexFolder, store: Store) -> None:
    with faults():
        if not _is_ranked(folder, store):
            page_ranks.refresh(folder.ranks_path, store)


def _is_ranked(folder: IndexFolder, store: Store) -> bool:
    return page_ranks.PageRanks(folder.ranks_path).progress == page_ranks.progress(store)


def _is_current(folder: IndexFolder, store: Store) -> bool:
    with suppress(IndexFault), folder.reading() as searcher:
        mark = Watermark.read(searcher)
        return mark.is_level_with(store) and mark.belongs_to(store) and _is_ranked(folder, store)
    return False


def _acquire(lock: BaseFileLock, job: JobFolder, ending: bool) -> bool:
    """Another search lets go when it has caught up, but a crawl only at its end."""
    wait = 0.0
    while True:
        with suppress(Timeout):
            lock.acquire(timeout=wait)
            return True
        if not ending and is_running(job):
            return False
        wait = _LOCK_WAIT
