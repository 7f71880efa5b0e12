"""Keeps the job's search index up during a crawl, from a process of its own."""

from __future__ import annotations

import asyncio
import json
import logging
import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from focused.errors import InputError
from focused.job.job import Job
from focused.reports.wording import printable
from focused.spiders.topic import TopicSpider

logger = logging.getLogger(__name__)

_CHECK_INTERVAL = 1.0
_MOST_STARTS = 3
_FEW_PAGES = 300  # quicker to index than a process is to start
_POLL = 0.02
_PATIENCE = 5.0  # seconds that Ctrl-C waits for an index that is far behind

# The path comes first, since this package may be in an egg that only the parent knows of.
BOOTSTRAP = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from focused.search.follower import serve; serve(sys.argv[2])"
)
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
_WINDOWS_FLAGS = ("CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS")


class Indexing:
    def __init__(self, crawler: Crawler, job: Job) -> None:
        self._crawler, self._job = crawler, job
        self._process: subprocess.Popen[bytes] | None = None
        self._starts = 0
        self._checks = create_looping_call(self._check)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # A shared job is indexed where it is searched, and not once more by every worker.
        if not isinstance(crawler.spider, TopicSpider) or crawler.spider.job.store.shared:
            raise NotConfigured
        return cls(crawler, crawler.spider.job)

    def _opened(self) -> None:
        self._checks.start(_CHECK_INTERVAL, now=False)

    def _check(self) -> None:
        if self._starts < _MOST_STARTS and not self._is_following():
            self._start()

    def _is_following(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _start(self) -> None:
        self._discard()
        self._starts += 1
        paths = json.dumps([str(path) for path in sys.path])
        with suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", BOOTSTRAP, paths, self._job.folder.path.absolute()],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _FRUGAL,
                process_group=0,  # out of the reach of Ctrl-C, even while it starts
                creationflags=sum(getattr(subprocess, flag, 0) for flag in _WINDOWS_FLAGS),
            )

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            with process:  # closes its pipes, and waits for it
                process.kill()

    async def _closed(self) -> None:
        if self._checks.running:
            self._checks.stop()
        try:
            trouble = await self._complete() if self._job.started and self._job.stopping != "store" else None
        finally:
            self._discard()
        if trouble:
            logger.warning("The search index is behind (%s); a search will catch it up", printable(trouble))

    async def _complete(self) -> str | None:
        """Returns what kept the index from being completed."""
        if not self._is_following():
            if self._job.store.pages.last_serial() <= _FEW_PAGES:
                return await asyncio.to_thread(self._catch_up)
            self._start()
        return await self._finish(self._process) if self._process else "its process cannot be started"

    def _catch_up(self) -> str | None:
        from focused.search.index import IndexFault
        from focused.search.upkeep import catch_up

        try:
            catch_up(self._job.folder, ending=True)
        except (IndexFault, InputError) as error:
            return str(error)
        return None

    async def _finish(self, process: subprocess.Popen[bytes]) -> str | None:
        assert process.stdin and process.stdout
        with suppress(OSError):
            process.stdin.write(b"\n")
        deadline = time.monotonic() + _PATIENCE
        while process.poll() is None:
            if not self._crawler.crawling and time.monotonic() > deadline:
                return "the crawl was interrupted"
            await asyncio.sleep(_POLL)
        if process.returncode:
            return process.stdout.read().decode(errors="replace") or f"status {process.returncode}"
        return None
