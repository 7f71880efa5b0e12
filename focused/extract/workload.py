"""Reads HTML in a second process, so that a crawl that is bound by its processor can use two cores.

Unlike the sandbox it guards against nothing, and takes many bodies at a time. Whatever it cannot
read is left to the caller, so it changes no result.
"""

from __future__ import annotations

import asyncio
import os
import sys
import time
from collections import deque
from contextlib import suppress
from typing import IO, Any

from focused.children import framed, spawn, take_messages
from focused.extract import html_worker
from focused.extract.packing import unpack
from focused.records import Body, Page

_WORK_TO_JUDGE = 0.15  # seconds of reading
_BUSY_SHARE = 0.1  # of all time; a crawl that waits on its sites never gets there, and saves the memory
_MOST_FAILURES = 3
_CHECK_SECONDS = 30.0  # A worker that owes an answer for so long is given up.
_FEWEST_PAGES = 100  # between two checks, for a worker to be worth its memory
_PIPE_BYTES = 1024**2


class Workload:
    """Reads pages here until that takes much of the time, and then through a worker while it has work."""

    def __init__(self) -> None:
        self._worker: HtmlWorker | None = None
        self._starts_left = _MOST_FAILURES if _has_second_core() else 0
        self._since, self._spent = time.monotonic(), 0.0

    async def read(self, body: Body) -> Page:
        """Raises Unreadable."""
        if self._worker and self._worker.ready and (page := await self._worker.read(body)):
            return page
        started = time.monotonic()
        page = html_worker.read_html(body)
        self._count(started, time.monotonic())
        return page

    def close(self) -> None:
        self._starts_left = 0
        if self._worker:
            self._worker.close()
            self._worker = None

    def _count(self, started: float, now: float) -> None:
        self._spent += now - started
        if self._spent < _WORK_TO_JUDGE:
            return
        is_busy = self._spent > _BUSY_SHARE * (now - self._since)
        self._since, self._spent = now, 0.0
        if self._worker and self._worker.ended:
            self._starts_left += self._worker.was_idle
            self._worker = None
        if is_busy and self._starts_left and not self._worker:
            self._starts_left -= 1
            with suppress(OSError):
                self._worker = HtmlWorker()


class HtmlWorker(asyncio.Protocol):
    def __init__(self) -> None:
        self.ready = self.ended = self.was_idle = False
        self._process = spawn(html_worker.__name__)
        _widen(self._process.stdin, self._process.stdout)
        self._answers: deque[asyncio.Future[Page | None]] = deque()
        self._received = bytearray()
        self._pipes: list[Any] = []
        self._pages = 0  # since the last check
        self._check = asyncio.get_running_loop().call_later(_CHECK_SECONDS, self._watch, None)
        self._connecting = asyncio.ensure_future(self._connect())

    def read(self, body: Body) -> asyncio.Future[Page | None]:
        """Only while it is `ready`. The result is None if the body was not read, for whatever reason."""
        # uvloop closes the pipe of a dead process a turn before it says so, and raises at a write.
        with suppress(RuntimeError):
            self._pipes[0].write(framed((body.url, body.data, body.content_type, body.disposition)))
        self._answers.append(answer := asyncio.get_running_loop().create_future())
        self._pages += 1
        return answer

    def close(self) -> None:
        self.ready, self.ended = False, True
        self._connecting.cancel()
        self._check.cancel()
        self._process.kill()
        self._process.wait()
        for pipe in self._pipes:
            pipe.close()
        while self._answers:
            self._answer(None)

    def data_received(self, data: bytes) -> None:
        self._received += data
        for message in take_messages(self._received):
            if self.ready:
                self._answer(message and unpack(*message))
            self.ready = not self.ended  # Its first message says that it has started.

    def connection_lost(self, error: Exception | None) -> None:
        self.close()

    async def _connect(self) -> None:
        loop, process = asyncio.get_running_loop(), self._process
        self._pipes.append((await loop.connect_write_pipe(asyncio.Protocol, process.stdin))[0])
        self._pipes.append((await loop.connect_read_pipe(lambda: self, process.stdout))[0])

    def _watch(self, owed: asyncio.Future[Page | None] | None) -> None:
        """`owed` was the oldest open answer at the last check. One timer for all costs less than one each."""
        oldest = self._answers[0] if self._answers else None
        self.was_idle = self.ready and not oldest and self._pages < _FEWEST_PAGES
        if self.was_idle or (oldest and oldest is owed):
            self.close()
        else:
            self._pages = 0
            self._check = asyncio.get_running_loop().call_later(_CHECK_SECONDS, self._watch, oldest)

    def _answer(self, page: Page | None) -> None:
        if not (answer := self._answers.popleft()).cancelled():
            answer.set_result(page)


def _has_second_core() -> bool:
    """Not on Windows, where Twisted's event loop cannot wait on a pipe."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores > 1 and sys.platform != "win32"


def _widen(*pipes: IO[bytes] | None) -> None:
    """A pipe holds two pages by default, and the reader would run dry while the crawl commits others."""
    if sys.platform == "linux":
        import fcntl

        for pipe in filter(None, pipes):
            with suppress(OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
