"""The process that keeps a running job's index level with its store.

Its parent sends a line to have it finish. The end of that pipe is the parent's death, and so its own.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from focused.errors import InputError
from focused.job.folder import JobFolder
from focused.search import page_ranks
from focused.search.index import IndexFault, IndexFolder, faults
from focused.search.upkeep import rank_if_stale
from focused.search.writer import BESIDE_A_CRAWL, Writer
from focused.store import Store

# Every seventh commit makes the engine rewrite up to 10,000 pages, so a larger index commits less often.
_LEAST_INTERVAL, _MOST_INTERVAL, _INTERVAL_PER_PAGE = 1.5, 15.0, 0.003  # seconds
_RETRY_INTERVAL = 3.0
_GROWTH = 1.5  # PageRank at each such growth costs three passes over the final graph in all
_NICENESS = 19


def serve(path: str) -> NoReturn:
    """Exits with 0 once the index is complete, or else prints why it is not."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    finishing = threading.Event()
    threading.Thread(target=_listen, args=(finishing,), daemon=True).start()
    while True:
        is_last_try = finishing.is_set()
        try:
            _follow(JobFolder(path), finishing)
            os._exit(0)
        except (IndexFault, InputError) as error:
            if is_last_try:
                sys.stdout.buffer.write(str(error).encode(errors="replace"))
                sys.stdout.flush()
                os._exit(1)
        finishing.wait(_RETRY_INTERVAL)


def _listen(finishing: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1):
        finishing.set()
    os._exit(1)


def _follow(job: JobFolder, finishing: threading.Event) -> None:
    folder = IndexFolder(job.path)
    with job.open_store() as store, faults(), folder.lock(), Writer(folder, store, BESIDE_A_CRAWL) as writer:
        ranker = _Ranker(job, folder)
        while not finishing.is_set():
            writer.follow()
            ranker.start_if_due(store)
            finishing.wait(_interval(store.pages.last_serial()))
            folder.check()  # The writer alone would not notice that files are gone.
        writer.follow()
        ranker.wait()
        rank_if_stale(folder, store)


def _interval(pages: int) -> float:
    return min(max(pages * _INTERVAL_PER_PAGE, _LEAST_INTERVAL), _MOST_INTERVAL)


class _Ranker:
    """Computes PageRank in a thread, so that new pages do not wait behind a large graph."""

    def __init__(self, job: JobFolder, folder: IndexFolder) -> None:
        self._job, self._path = job, folder.ranks_path
        self._due = (page_ranks.PageRanks(self._path).progress or 0) * _GROWTH
        self._thread: threading.Thread | None = None

    def start_if_due(self, store: Store) -> None:
        progress = page_ranks.progress(store)
        if progress > self._due and not (self._thread and self._thread.is_alive()):
            self._due = progress * _GROWTH
            self._thread = threading.Thread(target=self._rank, daemon=True)
            self._thread.start()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _rank(self) -> None:
        with suppress(OSError, InputError), self._job.open_store() as store:  # The last ranks still serve.
            page_ranks.refresh(self._path, store)
