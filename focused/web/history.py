"""A crawl's progress over time, as a bounded number of points for charts."""

from __future__ import annotations

import threading
from dataclasses import asdict, dataclass
from typing import Any

from focused.store import Store, views

MOST_POINTS = 120
LONGEST_GAP = 60  # seconds; a longer pause, or the time between runs, counts as this

_ROWS_AT_ONCE = 50_000


@dataclass
class Point:
    time: int  # of its first response; 0 if it has none
    fetched: int = 0
    kept: int = 0
    bytes: int = 0

    def add(self, other: Point | views.Second) -> None:
        self.time = self.time or other.time
        self.fetched += other.fetched
        self.kept += other.kept
        self.bytes += other.bytes


class History:
    """Reads a job's journal incrementally, so that each request costs only the new rows."""

    def __init__(self) -> None:
        self._reading = threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self._points: list[Point] = []
        self._step = 1  # seconds a point
        self._position = self._elapsed = 0
        self._last: int | None = None
        self._mark: list[views.Second] = []

    def read(self, store: Store) -> dict[str, Any]:
        with self._reading:
            if self._mark != self._mark_in(store):  # The folder was restored, or now holds another job.
                self._forget()
            end = views.journal_end(store)
            while self._position < end:
                until = min(end, self._position + _ROWS_AT_ONCE)
                for second in views.seconds(store, self._position, until):
                    self._add(second)
                self._position = until
            self._mark = self._mark_in(store)
            return {"step": self._step, "points": [self._shown(index) for index in range(len(self._points))]}

    def _mark_in(self, store: Store) -> list[views.Second]:
        return views.seconds(store, self._position - MOST_POINTS, self._position)

    def _add(self, second: views.Second) -> None:
        if self._last is not None:  # A clock that is set back adds nothing.
            self._elapsed += max(0, min(second.time - self._last, LONGEST_GAP))
        self._last = second.time
        while self._elapsed // self._step >= MOST_POINTS:
            self._halve()
        self._points += [Point(0) for _ in range(self._elapsed // self._step + 1 - len(self._points))]
        self._points[-1].add(second)

    def _halve(self) -> None:
        for first, second in zip(self._points[::2], self._points[1::2], strict=False):
            first.add(second)
        self._points, self._step = self._points[::2], self._step * 2

    def _shown(self, index: int) -> dict[str, Any]:
        point, start = self._points[index], index * self._step
        seconds = min(self._step, self._elapsed - start + 1)
        return asdict(point) | {"time": point.time or None, "elapsed": start, "seconds": seconds}
