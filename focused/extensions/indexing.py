"""Updates the job's search index while the crawl and the machine are idle, and at its end.

A search catches the index up by itself, so this only spares it the wait.
"""

from __future__ import annotations

import asyncio
import logging
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

import psutil
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from focused.children import spawn
from focused.engine.context import JobComponent
from focused.errors import InputError, printable
from focused.job.job import Job
from focused.store import StoreError

logger = logging.getLogger(__name__)

_CHECK_INTERVAL = 10.0
_REST = 25.0  # seconds between two starts of the indexer, each of which costs a third of a second
_MOST_CORES_USED, _LEAST_CORES_SPARE = 0.5, 0.5  # by an idle crawl, and on an idle machine
_HURRIED = ("shutdown", "closespider_timeout")  # reasons to close that leave no time for the index


class Indexing(JobComponent):
    def __init__(self, crawler: Crawler, job: Job) -> None:
        if job.store.shared:  # It is indexed where it is searched, and not once more by every worker.
            raise NotConfigured
        super().__init__(crawler, job)
        self._process: subprocess.Popen[bytes] | None = None
        self._started = -_REST
        # The store's last serial when the indexer last started, and when it last started and succeeded.
        self._offered = self._indexed = 0
        self._clocks = _Clocks.read()
        self._checks = create_looping_call(self._check)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)

    def _opened(self) -> None:
        self._clocks = _Clocks.read()
        self._checks.start(_CHECK_INTERVAL, now=False)

    def _check(self) -> None:
        before, self._clocks = self._clocks, _Clocks.read()
        is_idle = self._clocks.was_idle_since(before)
        if self._process and self._process.poll() == 0:
            self._indexed = self._offered
        if not is_idle or (self._process and self._process.returncode is not None):
            self._discard()
        if is_idle and not self._process and self._clocks.wall - self._started > _REST:
            with suppress(OSError, StoreError):
                self._start()

    def _start(self) -> None:
        self._offered = self._job.store.pages.last_serial()
        if self._offered != self._indexed:
            self._started = self._clocks.wall
            self._process = spawn("focused.search.indexer", str(self._job.folder.path.absolute()))

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            with process:  # closes its pipes, and waits for it
                process.kill()

    async def _closed(self, reason: str) -> None:
        if self._checks.running:
            self._checks.stop()
        self._discard()
        if self._job.run.may_write and reason not in _HURRIED:
            await asyncio.to_thread(self._complete)

    def _complete(self) -> None:
        """For those who will search the job without the right to write in it."""
        from focused.search.index import IndexFault
        from focused.search.upkeep import catch_up

        try:
            catch_up(
                self._job.folder, ending=True, announce=_announce, stop=lambda: not self._crawler.crawling
            )
        except (IndexFault, InputError) as error:
            logger.warning(
                "The search index is behind (%s); a search will catch it up", printable(str(error))
            )


def _announce(pages: int) -> None:
    logger.warning("Indexing %s pages for search; Ctrl-C leaves that to the first search", f"{pages:,}")


class _Clocks(NamedTuple):
    wall: float
    crawl: float  # this process's CPU time
    spare: float  # the time of all cores that went unused, or to work of low priority such as the indexer's

    @classmethod
    def read(cls) -> _Clocks:
        machine = psutil.cpu_times()
        return cls(time.monotonic(), time.process_time(), machine.idle + getattr(machine, "nice", 0.0))

    def was_idle_since(self, before: _Clocks) -> bool:
        seconds = self.wall - before.wall
        crawl, spare = self.crawl - before.crawl, self.spare - before.spare
        return crawl < _MOST_CORES_USED * seconds and spare >= _LEAST_CORES_SPARE * seconds
