"""Takes a job's checkpoints while it runs, and writes its reports when the run ends."""

from __future__ import annotations

import contextlib
import logging
import threading
import time
from datetime import datetime

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from focused.engine.context import JobComponent
from focused.job.folder.checkpoints import MANUAL, TIMED, Checkpoints
from focused.job.job import Job
from focused.reports.files import draw_reports, write_reports
from focused.store import StoreError

logger = logging.getLogger(__name__)

_LOOK_EVERY = 0.25


class Records(JobComponent):
    def __init__(self, crawler: Crawler, job: Job) -> None:
        super().__init__(crawler, job)
        self._checkpoints = Checkpoints(job.folder)
        self._looks = create_looping_call(self._look)
        self._thread: threading.Thread | None = None
        self._last_time = 0.0
        self._last_fetched = 0
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)

    def _opened(self) -> None:
        # The interval runs on across restarts, or a job that is restarted often would never have one.
        if known := self._checkpoints.all():
            self._last_time, self._last_fetched = known[-1].time, known[-1].fetched
        else:
            self._last_time = self._created()
        self._looks.start(_LOOK_EVERY, now=False)

    def _created(self) -> float:
        try:
            return datetime.fromisoformat(self._job.folder.state()["created"]).timestamp()
        except (KeyError, TypeError, ValueError):
            return time.time()

    def _look(self) -> None:
        job = self._job
        if not job.run.started or job.run.stopping or (self._thread and self._thread.is_alive()):
            return
        if job.run.take_checkpoint_order():
            self._begin(MANUAL)
        # An idle job would push out its older checkpoints with copies of the latest.
        elif 0 < job.options.checkpoint_interval <= time.time() - self._last_time and self._has_moved():
            self._begin(TIMED)

    def _has_moved(self) -> bool:
        return (
            not self._job.store.shared and self._job.store.tallies().get("fetched", 0) != self._last_fetched
        )

    def _begin(self, kind: str) -> None:
        job = self._job
        self._last_time = time.time()
        with contextlib.suppress(StoreError):  # The next commit will meet the same fault, and stop the job.
            job.model.save()
        self._thread = threading.Thread(target=self._take, args=(kind,), name="checkpoint")
        self._thread.start()

    def _take(self, kind: str) -> None:
        try:
            taken = self._checkpoints.take(kind)
        except (OSError, StoreError) as error:
            logger.warning("No checkpoint was taken: %s", getattr(error, "strerror", None) or error)
        else:
            self._last_fetched = taken.fetched
            logger.info("Checkpoint %s is done.", taken)

    def _closed(self, reason: str) -> None:
        if self._looks.running:
            self._looks.stop()
        if self._thread:
            self._thread.join()
        if self._job.run.take_checkpoint_order():  # ordered together with the stop
            self._take(MANUAL)
        try:
            write_reports(self._job.folder, draw_reports(self._job.folder, self._job.store))
        except (OSError, StoreError) as error:
            logger.warning("The reports were not written: %s", getattr(error, "strerror", None) or error)
