"""Reads HTML in a second process, so that a crawl that is bound by its processor can use two cores.

Unlike the sandbox it guards against nothing, and takes many bodies at a time. Whatever it cannot
read is left to the caller, so it changes no result.
"""

from __future__ import annotations

import asyncio
import gc
import os
import sys
import time
from collections import deque
from contextlib import suppress
from functools import partial
from typing import IO, Any, NoReturn

from focused.children import framed, pipes_to_parent, receive, send, spawn, take_messages
from focused.extract.html import HtmlExtractor
from focused.extract.reader import finish
from focused.records import Body, Link, Page
from focused.text import duplicates

_WORK_TO_JUDGE = 0.15  # seconds of reading
_BUSY_SHARE = 0.1  # of all time; a crawl that waits on its sites never gets there, and saves the memory
_MOST_STARTS = 3
_LONGEST_SILENCE = 30.0  # after which a worker that owes answers is given up
_PIPE_BYTES = 1024**2
_link = partial(tuple.__new__, Link)


class Workload:
    """Reads pages here until that takes much of the time, and from then on through a worker."""

    def __init__(self) -> None:
        self._worker: HtmlWorker | None = None
        self._starts = 0 if _has_second_core() else _MOST_STARTS
        self._since, self._spent = time.monotonic(), 0.0

    async def read(self, body: Body) -> Page:
        """Raises Unreadable."""
        if self._worker and self._worker.ready and (page := await self._worker.read(body)):
            return page
        started = time.monotonic()
        page = _read(body)
        self._count(started, time.monotonic())
        return page

    def close(self) -> None:
        self._starts = _MOST_STARTS
        if self._worker:
            self._worker.close()

    def _count(self, started: float, now: float) -> None:
        self._spent += now - started
        if self._spent < _WORK_TO_JUDGE:
            return
        is_busy = self._spent > _BUSY_SHARE * (now - self._since)
        self._since, self._spent = now, 0.0
        if is_busy and self._starts < _MOST_STARTS and (self._worker is None or self._worker.ended):
            self._starts += 1
            with suppress(OSError):
                self._worker = HtmlWorker()


class HtmlWorker(asyncio.Protocol):
    def __init__(self) -> None:
        self.ready = self.ended = False
        self._process = spawn(__name__)
        _widen(self._process.stdin, self._process.stdout)
        self._answers: deque[asyncio.Future[Page | None]] = deque()
        self._received = bytearray()
        self._pipes: list[Any] = []
        self._check: asyncio.TimerHandle | None = None
        self._connecting = asyncio.ensure_future(self._connect())

    def read(self, body: Body) -> asyncio.Future[Page | None]:
        """Only while it is `ready`. The result is None if the body was not read, for whatever reason."""
        # uvloop closes the pipe of a dead process a turn before it says so, and raises at a write.
        with suppress(RuntimeError):
            self._pipes[0].write(framed((body.url, body.data, body.content_type, body.disposition)))
        self._answers.append(answer := asyncio.get_running_loop().create_future())
        if self._check is None:
            self._watch(None)
        return answer

    def close(self) -> None:
        self.ready, self.ended = False, True
        self._connecting.cancel()
        if self._check:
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
                self._answer(message and _unpacked(*message))
            self.ready = not self.ended  # Its first message says that it has started.

    def connection_lost(self, error: Exception | None) -> None:
        self.close()

    async def _connect(self) -> None:
        loop, process = asyncio.get_running_loop(), self._process
        self._pipes.append((await loop.connect_write_pipe(asyncio.Protocol, process.stdin))[0])
        self._pipes.append((await loop.connect_read_pipe(lambda: self, process.stdout))[0])

    def _watch(self, owed: asyncio.Future[Page | None] | None) -> None:
        """`owed` was the oldest open answer at the last check. One timer for all costs less than one each."""
        self._check = None
        if self._answers and self._answers[0] is owed:
            self.close()
        elif self._answers:
            loop = asyncio.get_running_loop()
            self._check = loop.call_later(_LONGEST_SILENCE, self._watch, self._answers[0])

    def _answer(self, page: Page | None) -> None:
        if not (answer := self._answers.popleft()).cancelled():
            answer.set_result(page)


def serve() -> NoReturn:
    """The process's life, which ends with its parent's end of the pipe."""
    bodies, answers = pipes_to_parent()
    gc.freeze()
    gc.set_threshold(20_000)
    send(answers, None)
    with suppress(EOFError):
        while True:
            body, answer = Body(*receive(bodies)), None
            with suppress(Exception):  # The parent will meet the same fault, and can report it.
                answer = _packed(_read(body))
            send(answers, answer)
    os._exit(0)


def _read(body: Body) -> Page:
    return finish(HtmlExtractor().extract(body), body)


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


def _packed(page: Page) -> tuple[Page, list[tuple[Any, ...]]]:
    """With its prints and keys. Links travel as columns, since pickle is slow over named tuples."""
    duplicates.prints(page)
    columns = list(zip(*page.links, strict=True)) if page.link_keys else []
    object.__setattr__(page, "links", ())  # In place, since a copy would lose the prints and keys.
    return page, columns


def _unpacked(page: Page, columns: list[tuple[Any, ...]]) -> Page:
    object.__setattr__(page, "links", tuple(map(_link, zip(*columns, strict=True))))
    return page
