"""crawl.log: a line for each event, in the twelve columns and with the codes of Heritrix 3."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import starmap
from pathlib import Path

from focused.archive import fields
from focused.files import AppendFile, cut, size_of
from focused.records import Event

# From Heritrix's FetchStatusCodes.
CODES = {
    "dns": -1,
    "connect": -2,
    "certificate": -2,
    "broken": -3,
    "timeout": -4,
    "error": -5,
    "url-length": -7,
    "robots-unreachable": -61,
    "trap": -4000,
    "depth": -4001,
    "tunnel": -4001,
    "redirects": -4002,
    "domain": -5000,
    "address": -5000,
    "pattern": -5000,
    "path-depth": -5000,
    "region": -5000,
    "rule": -5000,
    "blocked": -5001,
    "quota": -5003,
    "robots": -9998,
}
BLOCKED_BY_PROCESSOR = -5002  # any other rule, such as too-large, media or somebody's middleware

_NONE = "-"
_WORKER = "#001"  # One event loop does the work of Heritrix's threads.
_LONGEST_DETAIL = 300
_LONGEST_TYPE = 100
_TORN_WITHIN = 1024**2
_BREAKS = re.compile(r"[\s,\x00-\x1f\x7f-\x9f\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def code_of(rule: str) -> int:
    """The status of an event that has no reply."""
    return CODES.get(rule, BLOCKED_BY_PROCESSOR)


def word(text: str) -> str:
    """Crawled text as one word, which can end neither a line, a column nor an annotation."""
    return _BREAKS.sub("_", text)


def media_type(content_type: str) -> str:
    return word(content_type[:_LONGEST_TYPE]) or "unknown"


def line(event: Event, digest: str) -> str:
    if reply := event.reply:
        status, size = reply.status, str(len(reply.body))
        fetch = f"{fields.digits(fields.iso_time(reply.started))}+{round(reply.seconds * 1000)}"
    else:
        status, size, fetch = code_of(event.outcome), _NONE, _NONE
    return (
        f"{fields.iso_time(event.time)} {status:5d} {size:>10} {fields.address(event.url)} "
        f"{event.hops or _NONE} {fields.address(event.referrer or _NONE)} {media_type(event.content_type)} "
        f"{_WORKER} {fetch} {digest or _NONE} {fields.address(event.seed or _NONE)} {_annotations(event)}\n"
    )


def _annotations(event: Event) -> str:
    notes = word(event.outcome) or _NONE
    if event.tries > 1:
        notes += f",{event.tries}t"
    if event.relevance is not None:
        notes += f",relevance:{event.relevance:.2f}"
    if event.detail:
        notes += f",detail:{word(fields.without_credentials(event.detail)[:_LONGEST_DETAIL])}"
    return notes


class CrawlLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: AppendFile | None = None
        self._length = 0

    @property
    def length(self) -> int:
        return self._file.length if self._file else self._length

    def write(self, events: Iterable[tuple[Event, str]]) -> None:
        """Each event comes with the digest of its body, if it has one."""
        self._file = self._file or AppendFile(self._path)
        self._file.append("".join(starmap(line, events)).encode())

    def settle(self, committed: int | None) -> None:
        """Close the log, and cut off what was not committed. With None, all its whole lines stay."""
        if self._file:
            self._file.close()
            self._file = None
        size = size_of(self._path)
        # It is shorter than committed if somebody has rotated it, or after a power cut.
        self._length = self._end_of_line(size if committed is None else min(size, committed))
        cut(self._path, self._length)

    def _end_of_line(self, length: int) -> int:
        if not length:
            return 0
        with self._path.open("rb") as file:
            start = file.seek(max(0, length - _TORN_WITHIN))
            return start + file.read(length - start).rfind(b"\n") + 1
