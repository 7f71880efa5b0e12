"""Keeps the job's search index up during a crawl, from a process of its own."""

from __future__ import annotations

import asyncio
import logging
import os
import subprocess
import time
from contextlib import suppress

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from focused.children import spawn
from focused.engine.context import JobComponent
from focused.errors import InputError, printable
from focused.job.job import Job

logger = logging.getLogger(__name__)

_CHECK_INTERVAL = 1.0
_MOST_STARTS = 3
_FEW_PAGES = 300  # quicker to index than a process is to start
_POLL = 0.02
_PATIENCE = 5.0  # seconds that Ctrl-C waits for an index that is far behind


class Indexing(JobComponent):
    def __init__(self, crawler: Crawler, job: Job) -> None:
        if job.store.shared:  # It is indexed where it is searched, and not once more by every worker.
            raise NotConfigured
        super().__init__(crawler, job)
        self._process: subprocess.Popen[bytes] | None = None
        self._starts = 0
        self._checks = create_looping_call(self._check)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)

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
        with suppress(OSError):
            self._process = spawn("focused.search.follower", str(self._job.folder.path.absolute()))

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            with process:  # closes its pipes, and waits for it
                process.kill()

    async def _closed(self) -> None:
        if self._checks.running:
            self._checks.stop()
        try:
            trouble = await self._complete() if self._job.run.may_write else None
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
            os.write(process.stdin.fileno(), b"\n")
        deadline = time.monotonic() + _PATIENCE
        while process.poll() is None:
            if not self._crawler.crawling and time.monotonic() > deadline:
                return "the crawl was interrupted"
            await asyncio.sleep(_POLL)
        if process.returncode:
            return process.stdout.read().decode(errors="replace") or f"status {process.returncode}"
        return None
