"""Read-only questions for whoever watches a job. None reads more of a page than an index holds."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from focused.store import Store
from focused.store.links import State
from focused.store.pages import KEPT

MOST_COUNTED = 1000  # queued links of one host; counting millions would take the crawl's CPU
_KEYS_AT_ONCE = 500


class Second(NamedTuple):
    """What the answers of one second came to."""

    time: int
    fetched: int
    kept: int
    bytes: int


class HostView(NamedTuple):
    host: str
    fetched: int
    kept: int
    bytes: int
    trouble: str
    not_before: float  # from Retry-After
    queued: int  # at most MOST_COUNTED


def journal_end(store: Store) -> int:
    return store.database.value("SELECT max(id) FROM journal") or 0


def seconds(store: Store, after: int, until: int) -> list[Second]:
    """The journal's rows from `after` to `until`, summed by the second."""
    rows = store.database.rows(
        "SELECT CAST(time AS BIGINT), count(*), sum(CASE WHEN outcome = ? THEN 1 ELSE 0 END), sum(size) "
        "FROM journal WHERE id > ? AND id <= ? AND status != 0 GROUP BY 1 ORDER BY 1",
        *(KEPT, after, until),
    )
    return [Second(*map(int, row)) for row in rows]


def hosts(store: Store, containing: str, limit: int, offset: int) -> tuple[int, list[HostView]]:
    """How many hosts have `containing` in their name, and a stretch of them, the most fetched first."""
    pattern = "%" + "".join(f"!{char}" if char in "%_!" else char for char in containing) + "%"
    matching = "FROM hosts WHERE host LIKE ? ESCAPE '!'"
    rows = store.database.rows(
        f"SELECT host, fetched, kept, bytes, trouble, not_before {matching} "
        "ORDER BY fetched DESC, host LIMIT ? OFFSET ?",
        *(pattern, limit, offset),
    )
    total = store.database.value(f"SELECT count(*) {matching}", pattern)
    return total, [HostView._make((*row, _queued_at(store, row[0]))) for row in rows]


def _queued_at(store: Store, host: str) -> int:
    return store.database.value(
        "SELECT count(*) FROM (SELECT 1 FROM links WHERE state = 0 AND host = ? LIMIT ?) AS first",
        *(host, MOST_COUNTED),
    )


def hosts_aside(store: Store, limit: int) -> list[tuple[str, str]]:
    """The hosts that are set aside, and why."""
    return store.database.rows(
        "SELECT host, trouble FROM hosts WHERE trouble != '' ORDER BY host LIMIT ?", limit
    )


def refused_among(store: Store, keys: Sequence[int]) -> Iterator[int]:
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        some = keys[start : start + _KEYS_AT_ONCE]
        sql = f"SELECT key, state FROM links WHERE key IN ({', '.join('?' * len(some))})"
        yield from (key for key, state in store.database.rows(sql, *some) if state == State.REFUSED)


def best_pages(store: Store, limit: int, offset: int) -> list[int]:
    """Keys of kept pages, the most relevant first."""
    sql = "SELECT key FROM pages WHERE outcome = ? ORDER BY relevance DESC, serial LIMIT ? OFFSET ?"
    return [key for (key,) in store.database.rows(sql, KEPT, limit, offset)]


def page_counts(store: Store) -> dict[str, int]:
    """Stored pages by outcome."""
    return dict(store.database.rows("SELECT outcome, count(*) FROM pages GROUP BY outcome"))


def best_of(store: Store, outcomes: Collection[str], limit: int, offset: int) -> list[int]:
    """Keys of the pages with any of these outcomes, the most relevant first."""
    sql = (
        "SELECT -relevance, serial, key FROM pages WHERE outcome = ? ORDER BY relevance DESC, serial LIMIT ?"
    )
    rows = (row for outcome in outcomes for row in store.database.rows(sql, outcome, offset + limit))
    return [key for _, _, key in sorted(rows)[offset:][:limit]]


def latest_pages(store: Store, limit: int, offset: int) -> list[int]:
    """Keys of pages, kept or not, the last stored first."""
    sql = "SELECT key FROM pages ORDER BY serial DESC LIMIT ? OFFSET ?"
    return [key for (key,) in store.database.rows(sql, limit, offset)]


def pages_near(
    store: Store, relevance: float, outcomes: Sequence[str], without: Collection[int], limit: int
) -> list[int]:
    """Keys of the pages whose relevance is nearest to `relevance`, on either side."""
    found = [
        (abs(value - relevance), key)
        for outcome in outcomes
        for side in ("relevance >= ? ORDER BY relevance", "relevance < ? ORDER BY relevance DESC")
        for key, value in store.database.rows(
            f"SELECT key, relevance FROM pages WHERE outcome = ? AND {side} LIMIT ?",
            *(outcome, relevance, limit + len(without)),
        )
        if key not in without
    ]
    return [key for _, key in sorted(found)[:limit]]
