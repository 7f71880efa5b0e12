"""The best few thousand queued links, in memory, where all can be scored again after every fetch."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from focused.ranking.learn.evidence import Floats, Slot
from focused.ranking.learn.model import Prepared, Row

CAPACITY = 4096
DRIFT = 0.05  # a stored priority this near the score is left as it is
MOST_HOSTS_ASKED = 256

_ENTRY = np.dtype(
    [("key", np.int64), ("host", np.intp), ("stored", np.float32), ("live", np.bool_), ("fixed", np.bool_)],
    align=True,
)


class Head:
    """Links stay in the order added, which settles ties. Those taken leave gaps until room is needed."""

    def __init__(self, score: Callable[[Prepared], Floats], capacity: int = CAPACITY) -> None:
        self.capacity = capacity
        self.floor = -math.inf  # the best priority known to be outside
        self._score = score
        self._links = Prepared(
            np.zeros((Row.COUNT, capacity), np.float32), np.zeros((Slot.COUNT, capacity), np.intp)
        )
        self._entries = np.zeros(capacity, _ENTRY)
        self._end = 0
        self._places: dict[int, int] = {}
        self._hosts: dict[str, int] = {}
        self._scores: Floats | None = None
        self._unsaved: list[tuple[int, float]] = []

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, key: int) -> bool:
        return key in self._places

    def outdate(self) -> None:
        """The model has changed."""
        self._scores = None

    def put(self, keys: Sequence[int], hosts: Sequence[str], links: Prepared, stored: Floats) -> None:
        """Add links, or replace them. `stored` has their priorities in the frontier."""
        step = self.capacity // 4
        for start in range(0, len(keys), step):
            part = slice(start, start + step)
            if self._end + len(keys[part]) > self.capacity:
                self._make_room(self.capacity - step)
            places = np.array([self._place(key) for key in keys[part]])
            self._links.rows[:, places] = links.rows[:, part]
            self._links.slots[:, places] = links.slots[:, part]
            entries, numbers = self._entries, self._hosts
            entries["key"][places], entries["stored"][places] = keys[part], stored[part]
            entries["host"][places] = [numbers.setdefault(host, len(numbers)) for host in hosts[part]]
            entries["live"][places], entries["fixed"][places] = True, False
            self._scores = None

    def fix(self, key: int) -> None:
        """This link goes by its stored priority, whatever the model says."""
        if (place := self._places.get(key)) is not None:
            self._entries["fixed"][place], self._scores = True, None

    def discard(self, key: int) -> None:
        if (place := self._places.pop(key, None)) is not None:
            self._entries["live"][place] = False
            if self._scores is not None:
                self._scores[place] = -math.inf

    def best(self, among: Callable[[str], bool]) -> tuple[int, float] | None:
        """Key and score of the best link on these hosts, unless the frontier probably holds a better one."""
        if not self._places:
            return None
        scores, hosts, names = self._current(), self._entries["host"][: self._end], list(self._hosts)
        place = int(scores.argmax())
        if not among(names[hosts[place]]):
            host = next((host for host in self._hosts_by_score() if among(names[host])), None)
            if host is None:
                return None
            place = int(np.where(hosts == host, scores, -math.inf).argmax())
        return int(self._entries["key"][place]), float(scores[place])

    def corrections(self, count: int) -> list[tuple[int, float]]:
        """Priorities to store: those of links that were pushed out, and the `count` most wrong here."""
        corrections, self._unsaved = self._unsaved, []
        return corrections + self._correct(np.flatnonzero(self._entries["live"][: self._end]), count)

    def _place(self, key: int) -> int:
        place = self._places.setdefault(key, self._end)
        self._end += place == self._end
        return place

    def _current(self) -> Floats:
        if self._scores is None:
            used = slice(self._end)
            self._scores = self._score(Prepared(self._links.rows[:, used], self._links.slots[:, used]))
            entries = self._entries[used]
            np.copyto(self._scores, entries["stored"], where=entries["fixed"])
            self._scores[~entries["live"]] = -math.inf
        return self._scores

    def _hosts_by_score(self) -> list[int]:
        best = np.full(len(self._hosts), -math.inf, np.float32)
        np.maximum.at(best, self._entries["host"][: self._end], self._current())
        worthy = np.flatnonzero(best > self.floor - DRIFT)
        return worthy[np.argsort(-best[worthy])[:MOST_HOSTS_ASKED]].tolist()

    def _correct(self, places: NDArray[np.intp], count: int) -> list[tuple[int, float]]:
        scores, stored = self._current(), self._entries["stored"]
        drift = np.abs(scores[places] - stored[places])
        worst = np.argsort(-drift)[:count]
        places = places[worst[drift[worst] > DRIFT]]
        stored[places] = scores[places]
        return list(zip(self._entries["key"][places].tolist(), scores[places].tolist(), strict=True))

    def _make_room(self, most: int) -> None:
        scores = self._current()
        order = np.argsort(-scores, kind="stable")[: len(self)]
        kept, dropped = np.sort(order[:most]), order[most:]
        if len(dropped):
            self.floor = max(self.floor, float(scores[dropped[0]]))
            self._unsaved += self._correct(dropped, len(dropped) // 8)
        self._end, self._scores = len(kept), None
        for array in self._links:
            array[:, : self._end] = array[:, kept]
        self._entries[: self._end] = self._entries[kept]
        entries, names = self._entries[: self._end], list(self._hosts)
        hosts, entries["host"] = np.unique(entries["host"], return_inverse=True)
        self._hosts = {names[host]: number for number, host in enumerate(hosts.tolist())}
        self._places = dict(zip(entries["key"].tolist(), range(self._end), strict=True))
