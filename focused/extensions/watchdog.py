"""Says what a crawl is waiting on when nothing has moved for a long time."""

from __future__ import annotations

import asyncio
import gc
import logging
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from types import AsyncGeneratorType, CoroutineType, FrameType
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from focused.engine.context import JobComponent
from focused.engine.internals import is_running, requests_in_progress
from focused.errors import printable
from focused.job.job import Job

logger = logging.getLogger(__name__)

_LOOK_EVERY = 0.5
_TIMEOUTS_OF_SILENCE = 2  # one for robots.txt, and one for the page
_SHOWN = 3
# A wait inside these is named by the code that called them.
_LIBRARIES = sys.stdlib_module_names | {"scrapy", "twisted", "aiohttp", "playwright"}


class Watchdog(JobComponent):
    """A crawl that has nothing in hand waits for a time, which the progress line already names."""

    least_silence = 30.0

    def __init__(self, crawler: Crawler, job: Job) -> None:
        super().__init__(crawler, job)
        self._looks, self._ended = create_looping_call(self._look), threading.Event()
        self._held: frozenset[Request] = frozenset()
        self._moved = self._looked = time.monotonic()
        self._patience = self._limit  # doubled after each warning
        self._is_closing = False
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)
        crawler.signals.connect(self._stopped, signals.engine_stopped)

    @property
    def _limit(self) -> float:
        return max(self.least_silence, _TIMEOUTS_OF_SILENCE * self._job.scrapy.download_timeout)

    def _opened(self) -> None:
        self._looks.start(_LOOK_EVERY)
        watched = (threading.get_ident(),)
        threading.Thread(target=self._watch_loop, args=watched, name="watchdog", daemon=True).start()

    def _closed(self) -> None:
        self._is_closing = True

    def _stopped(self) -> None:
        self._ended.set()
        if self._looks.running:
            self._looks.stop()

    def _look(self) -> None:
        now = self._looked = time.monotonic()
        held, stage = frozenset(requests_in_progress(self._crawler)), self._stage()
        is_in_ocr = self._job.frontier.parked and not self._job.frontier.leases  # which has its own limit
        if held != self._held or not (held or stage) or is_in_ocr:
            self._held, self._moved, self._patience = held, now, self._limit
            return
        delay = max((lease.host.delay for lease in self._job.frontier.leases), default=0.0)
        if now - self._moved > self._patience + delay:
            self._patience *= 2
            awaited = _some(sorted(request.url for request in held)) or stage
            places = Counter(filter(None, (_place(_frames(task.get_coro())) for task in asyncio.all_tasks())))
            where = f", in {_some([place for place, _ in places.most_common()])}" if places else ""
            _warn(now - self._moved, f"is waiting on {awaited}{where}")

    def _stage(self) -> str:
        if not self._job.run.started:
            return "the spider's start"
        return "its own ending" if self._is_closing or not is_running(self._crawler) else ""

    def _watch_loop(self, thread: int) -> None:
        """In a thread of its own, since code that blocks the event loop also keeps `_look` from running."""
        patience = self._limit
        while not self._ended.wait(_LOOK_EVERY):
            silence = time.monotonic() - self._looked
            if silence < self._limit:
                patience = self._limit
            elif silence > patience and (frame := sys._current_frames().get(thread)):
                patience *= 2
                place = _place(reversed([each for each, _ in traceback.walk_stack(frame)]))
                _warn(silence, f"is held up in {place or 'Scrapy'}")


def _warn(seconds: float, state: str) -> None:
    logger.warning("Nothing has moved for %.0f s. The crawl %s.", seconds, printable(state))


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


def _frames(awaited: Any) -> Iterator[FrameType]:
    """Those of a suspended coroutine and of all that it awaits, the outermost first."""
    while awaited is not None:
        if isinstance(awaited, CoroutineType):
            frame, awaited = awaited.cr_frame, awaited.cr_await
        elif isinstance(awaited, AsyncGeneratorType):
            frame, awaited = awaited.ag_frame, awaited.ag_await
        else:  # What `async for` awaits has no attribute for its generator.
            inner = (each for each in gc.get_referents(awaited) if isinstance(each, AsyncGeneratorType))
            frame, awaited = None, next(inner, None)
        if frame:
            yield frame


def _place(frames: Iterable[FrameType]) -> str | None:
    """The innermost frame that is this project's or the user's."""
    place = None
    for frame in frames:
        module = str(frame.f_globals.get("__name__"))
        if module.partition(".")[0] not in _LIBRARIES and module != "__main__":
            place = f"{module}.{frame.f_code.co_qualname} (line {frame.f_lineno})"
    return place
