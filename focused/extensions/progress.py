"""Shows how the crawl is going, and ends it with a summary."""

from __future__ import annotations

import contextlib
import logging
import sys
import time

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from focused.addon import on_terminal
from focused.engine.context import JobComponent
from focused.errors import printable
from focused.job.folder.log import JobLog
from focused.job.job import Job
from focused.job.status import Status, Watch, unreached
from focused.reports.summary import summary
from focused.store import StoreError

logger = logging.getLogger(__name__)

_REFRESH = 0.5
_IDLE_BEFORE_LOG = 5.0


def describe(status: Status) -> str:
    hosts = status.turned_away
    away = f"  turned away by {printable(hosts[0]) if len(hosts) == 1 else f'{len(hosts)} hosts'}" * bool(
        hosts
    )
    return (
        f"fetched {status.fetched:,}  kept {status.kept:,}  harvest {status.harvest:.0%}  "
        f"queued {status.queued:,}  {status.rate:.1f} pages/s{away}"
    )


class Progress(JobComponent):
    def __init__(self, crawler: Crawler, job: Job) -> None:
        super().__init__(crawler, job)
        self._watch, self._settings = Watch(job), crawler.settings
        self._display = Display() if on_terminal(crawler.settings) else None
        self._interval = crawler.settings.getfloat("LOGSTATS_INTERVAL")
        self._refreshes = create_looping_call(self._refresh)
        self._logged = self._moved = time.monotonic()
        self._fetched, self._explained = -1, False
        self._summary: list[str] = []
        self._log = JobLog(job.folder.path / "logs" / "job.log")
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)
        crawler.signals.connect(self._stopped, signals.engine_stopped)

    def _opened(self) -> None:
        self._log.open()
        logger.info("The job is in %s", self._job.folder.path)
        if self._display:
            self._display.start()
        self._refreshes.start(_REFRESH, now=False)

    def _refresh(self) -> None:
        status, now = self._watch.look(), time.monotonic()
        with contextlib.suppress(StoreError):  # The next commit will meet the same fault, and stop the job.
            self._watch.publish(status)
        if self._display:
            self._display.show(describe(status), printable(status.idle))
        if status.fetched != self._fetched:
            self._fetched, self._moved, self._explained = status.fetched, now, False
        stalled = bool(status.idle) and not self._explained and now - self._moved > _IDLE_BEFORE_LOG
        if stalled or 0 < self._interval <= now - self._logged:
            logger.info("%s%s", describe(status), f"; {printable(status.idle)}" if status.idle else "")
            self._logged, self._explained = now, stalled

    def _closed(self, reason: str) -> None:
        if self._refreshes.running:
            self._refreshes.stop()
        if self._display:
            self._display.stop()
        job = self._job
        if reason == "finished":
            job.run.fail(unreached(job))
        try:
            self._summary = summary(job, reason) if job.run.started else []
        except StoreError as error:
            job.run.fail(str(error))
        with contextlib.suppress(OSError, StoreError):
            job.note_ending(reason)
        self._log.end("\n".join([*self._summary, job.run.failure or ""]))

    def _stopped(self) -> None:
        if self._settings.get("LOG_FILE") and self._summary:
            logger.info("\n".join(self._summary))
        if self._settings.getbool("LOG_ENABLED"):
            print("", *self._summary, sep="\n", file=sys.stderr)


class Display:
    def __init__(self) -> None:
        # Imported here, since most crawls run with no terminal.
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        self._text = Text
        self._live = Live(
            console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
        )
        self._handlers: list[logging.StreamHandler] = []

    def start(self) -> None:
        self._handlers = [
            handler
            for handler in logging.root.handlers
            if isinstance(handler, logging.StreamHandler) and handler.stream is sys.stderr
        ]
        self._live.start()
        self._point_log_at_stderr()

    def show(self, figures: str, note: str) -> None:
        lines = self._text(figures, style="bold")
        self._live.update(lines.append(f"\n{note}", style="not bold dim") if note else lines, refresh=True)

    def stop(self) -> None:
        self._live.stop()
        self._point_log_at_stderr()

    def _point_log_at_stderr(self) -> None:
        """While it runs, the display stands in for stderr, and prints what it is sent above itself."""
        for handler in self._handlers:
            handler.setStream(sys.stderr)
