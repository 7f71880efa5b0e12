"""The totals from which the reports are drawn. Each query reads its table once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import NamedTuple

from focused.store.database import Queries
from focused.store.links import State


class Tries(NamedTuple):
    """All the tries that ended alike. The status is 0 where there was no reply."""

    status: int
    outcome: str
    content_type: str
    total: int
    bytes: int
    seconds: float
    first: float
    last: float


class Start(NamedTuple):
    """An address at depth 0: a seed, or where a seed redirects to."""

    key: int
    url: str
    via: str
    state: int
    rule: str
    detail: str


class Statistics(Queries):
    def snapshot(self) -> AbstractContextManager[None]:
        return self._db.snapshot()

    def tries(self) -> list[Tries]:
        rows = self._db.rows(
            "SELECT status, outcome, content_type, count(*), sum(size), sum(seconds), min(time), max(time) "
            "FROM journal GROUP BY status, outcome, content_type"
        )
        return list(map(Tries._make, rows))

    def starts(self) -> list[Start]:
        sql = f"SELECT {', '.join(Start._fields)} FROM links WHERE depth = 0 ORDER BY id"
        return list(map(Start._make, self._db.rows(sql)))

    def last_tries(self, keys: Iterable[int]) -> dict[int, tuple[int, str]]:
        """The status and outcome of the last try at each of these addresses."""
        among, listed = self._db.among(keys)
        sql = f"SELECT key, status, outcome FROM journal WHERE key {among} ORDER BY id"
        return {key: (status, outcome) for key, status, outcome in self._db.stream(sql, listed)}

    def forbidden_by_host(self) -> Counter[str]:
        sql = "SELECT host, count(*) FROM links WHERE state = ? AND rule = 'robots' GROUP BY host"
        return Counter(dict(self._db.rows(sql, int(State.REFUSED))))

    def aside_by_host(self, state: State) -> Counter[str]:
        """Counts of links that are waiting, held or failed."""
        sql = "SELECT host, count(*) FROM links WHERE state > 2 AND state = ? GROUP BY host"
        return Counter(dict(self._db.rows(sql, int(state))))
