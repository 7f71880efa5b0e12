"""Catches an index up with its store: for a search, for an idle crawl, and at a crawl's end."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import BaseFileLock, Timeout

from focused.search import page_ranks
from focused.search.index import IndexFault, IndexFolder, Watermark, faults
from focused.search.writer import ALONE, BESIDE_A_CRAWL, Writer
from focused.store import Store

if TYPE_CHECKING:
    from focused.job.folder import JobFolder

_LONG_BACKLOG = 500  # pages, which take about a second
_GROWTH = 1.5  # During a crawl, PageRank at each such growth costs three passes over the final graph in all.
_LOCK_WAIT = 0.1
_asking = threading.Lock()


def catch_up(
    job: JobFolder,
    *,
    ending: bool = False,
    announce: Callable[[int], None] = lambda pages: None,
    stop: Callable[[], bool] = lambda: False,
) -> None:
    """Index every page that the store has now, after waiting for any other writer.

    The job's own crawl calls it with `ending`. `announce` is told of a backlog that will take a while.
    Once `stop` is true, what is done so far is committed.
    """
    folder = IndexFolder(job.path)
    with job.open_store() as store, faults():
        is_growing = not ending and _is_running(job)
        mark, growth = _watermark(folder, store), _GROWTH if is_growing else 1
        if mark and mark.is_level_with(store) and _is_ranked(folder, store, growth):
            return
        if (backlog := store.pages.count_after(mark.serial if mark else 0)) >= _LONG_BACKLOG:
            announce(backlog)
        if not _acquire(lock := folder.lock(), stop):
            return
        try:
            with Writer(folder, store, BESIDE_A_CRAWL if ending or is_growing else ALONE) as writer:
                writer.follow(stop)
                if not (stop() or _is_ranked(folder, store, growth)):
                    page_ranks.refresh(folder.ranks_path, store)
        finally:
            lock.release()


def _is_running(job: JobFolder) -> bool:
    with _asking:  # Asking takes the job's lock for a moment, which another thread would take for a crawl.
        return job.running


def _watermark(folder: IndexFolder, store: Store) -> Watermark | None:
    """None for an index that must be built afresh."""
    with suppress(IndexFault), folder.reading() as searcher:
        mark = Watermark.read(searcher)
        return mark if mark.belongs_to(store) else None
    return None


def _is_ranked(folder: IndexFolder, store: Store, growth: float = 1) -> bool:
    """Whether the graph has grown by no more than this factor since PageRank was computed."""
    ranked = page_ranks.PageRanks(folder.ranks_path).progress
    return ranked is not None and ranked <= page_ranks.progress(store) <= ranked * growth


def _acquire(lock: BaseFileLock, stop: Callable[[], bool]) -> bool:
    while not stop():
        with suppress(Timeout):
            lock.acquire(timeout=_LOCK_WAIT)
            return True
    return False
