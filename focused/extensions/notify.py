"""Sends a digest of a recrawl's changes through Apprise."""

from __future__ import annotations

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from urllib.parse import unquote

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from focused.config import secrets
from focused.engine.context import JobComponent, bad_value
from focused.errors import InputError, printable
from focused.job.job import Job
from focused.reports.digest import Digest, begin_digests, send_digests
from focused.store import StoreError

logger = logging.getLogger(__name__)

_LONGEST_INTERVAL = 3600.0  # between the digests of a crawl that never ends
_SHORTEST_INTERVAL = 1.0
_TALKATIVE = ("apprise", "urllib3", "requests_oauthlib", "oauthlib")  # Their logs repeat the addresses.
_MOST_RECORDS = 1000


class Notify(JobComponent):
    def __init__(self, crawler: Crawler, job: Job) -> None:
        if not job.options.notify:
            raise NotConfigured
        super().__init__(crawler, job)
        try:
            addresses = [each for written in job.options.notify for each in _expanded(written)]
            self._recipients = [AppriseRecipient(*each) for each in enumerate(addresses, 1)]
        except ValueError as error:
            raise bad_value(crawler, ("settings", "FOCUSED_NOTIFY"), error) from None
        with job.run.guard():
            begin_digests(job.store)
        self._timer = create_looping_call(self._send_meanwhile)
        self._thread: threading.Thread | None = None
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)

    def _opened(self) -> None:
        if self._job.plan.recrawl == "continuous":
            interval = min(max(self._job.options.revisit, _SHORTEST_INTERVAL), _LONGEST_INTERVAL)
            self._timer.start(interval, now=True)

    def _send_meanwhile(self) -> None:
        if not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._send_and_log, name="digest")
            self._thread.start()

    def _send_and_log(self) -> None:
        for warning in self._send():
            logger.warning("%s", warning)

    def _closed(self) -> None:
        if self._timer.running:
            self._timer.stop()
        if self._thread:
            self._thread.join()
        for warning in self._send() if self._job.run.may_write else ():
            self._job.run.notify(warning, logging.WARNING)

    def _send(self) -> list[str]:
        try:
            failures = send_digests(self._job.folder, self._recipients)
        except (InputError, StoreError) as error:
            failures = [str(error)]
        return [f"A digest was not sent, and will go with the next: {failure}" for failure in failures]


def _expanded(written: str) -> list[str]:
    return secrets.split_addresses(secrets.expand(written))


class AppriseRecipient:
    def __init__(self, number: int, address: str) -> None:
        try:
            import apprise
        except ImportError:
            raise ValueError("digests need Apprise: pip install apprise") from None
        self.address, self._name = address, f"address {number}"
        self._service = apprise.Apprise()
        with _library_warnings():
            if not self._service.add(address):
                raise ValueError(f"{self._name} is none that Apprise knows, such as json://HOST/PATH")

    def send(self, digest: Digest) -> str | None:
        with _library_warnings() as records:
            if self._service.notify(digest.body, digest.title, body_format="text"):
                return None
        cause = printable(records[0].getMessage()) if records else "it did not take the message"
        for part in sorted(re.findall(r"[^\s:/@?&=]{3,}", unquote(self.address))[1:], key=len, reverse=True):
            cause = re.sub(re.escape(part), secrets.BLANKED, cause, flags=re.IGNORECASE)
        return f"{self._name} of FOCUSED_NOTIFY: {cause}"


@contextmanager
def _library_warnings() -> Iterator[list[logging.LogRecord]]:
    """Keeps what the libraries log out of the crawl's log, and collects their warnings."""
    handler = BufferingHandler(_MOST_RECORDS)
    handler.setLevel(logging.WARNING)
    loggers = {(each := logging.getLogger(name)): each.propagate for name in _TALKATIVE}
    for each in loggers:
        each.propagate = False
        each.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        for each, propagate in loggers.items():
            each.removeHandler(handler)
            each.propagate = propagate
