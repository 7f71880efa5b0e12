"""Every address the job has met, with its state and the rule that put it there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum
from operator import itemgetter
from typing import Any, NamedTuple

from focused.records import Link, Queued, Region, Via
from focused.store.database import Queries

_BATCH = 2000


class State(IntEnum):
    """A lease is not a state: a link stays queued until its result commits, so a kill cannot strand it."""

    QUEUED = 0
    DONE = 1  # fetched; the rule is the outcome, such as kept or off-topic
    REFUSED = 2  # outside a limit, until the limit is widened or a shorter path turns up
    WAITING = 3  # failed, and will be tried again shortly
    HELD = 4  # too far down a tunnel, or in a trap; a better path releases it
    FAILED = 5  # given up, until a recrawl queues it

    def tally(self, rule: str = "") -> str:
        return f"{self.name.lower()}/{rule}"


class Entry(NamedTuple):
    key: int
    url: str
    host: str
    depth: int
    priority: float = 0.0
    evidence: bytes = b""
    source: int | None = None
    state: int = State.QUEUED
    rule: str = ""
    tunnel: int = 0  # dropped pages in a row on the best path to it
    visited: int = 0  # 1 once it has been fetched, even while it is queued for a revisit
    via: str = Via.LINK
    detail: str = ""
    trap: int | None = None  # the template whose repeats hold it
    hops: str = ""  # a letter for each step from the seed
    seed: int = 0
    moved_from: int | None = None
    anchor: str = ""
    label: str = ""
    context: str = ""
    region: str = Region.CONTENT

    @property
    def queued(self) -> Queued:
        return Queued(*self[:7])

    @property
    def mention(self) -> Link:
        return Link(self.url, self.anchor, self.label, self.context, Via(self.via), Region(self.region))


class Known(NamedTuple):
    """The part of an entry that is needed for every link on every page."""

    key: int
    url: str
    host: str
    depth: int
    priority: float
    evidence: bytes
    source: int | None
    state: int
    rule: str
    tunnel: int
    visited: int
    via: str


_ENTRY, _KNOWN, _QUEUED = (", ".join(record._fields) for record in (Entry, Known, Queued))
_INSERT = f"INSERT INTO links ({_ENTRY}) VALUES ({', '.join('?' * len(Entry._fields))})"
_FATE = itemgetter(*map(Entry._fields.index, ("state", "rule", "host")))


class Links(Queries):
    def add(self, entries: Sequence[Entry]) -> None:
        """Add links that are not known yet."""
        with self._db.transaction():
            added = Counter(map(_FATE, self._db.insert_new(_INSERT, entries)))
            for (state, rule, _), count in added.items():
                self._db.counts[State(state).tally(rule)] += count
            self._add_hosts({host for state, _, host in added if state != State.REFUSED})

    def _add_hosts(self, hosts: set[str]) -> None:
        # Asked first, since the insert alone would wait for the worker that is counting a fetch there.
        self._db.run_many(
            "INSERT INTO hosts (host) SELECT ? WHERE NOT EXISTS (SELECT 1 FROM hosts WHERE host = ?) "
            "ON CONFLICT DO NOTHING",
            [(host, host) for host in sorted(hosts)],
        )

    def get(self, key: int | None) -> Entry | None:
        row = self._db.row(f"SELECT {_ENTRY} FROM links WHERE key = ?", key)
        return Entry(*row) if row else None

    def url(self, key: int | None) -> str | None:
        return None if key is None else self._db.value("SELECT url FROM links WHERE key = ?", key)

    def known(self, keys: Iterable[int]) -> dict[int, Known]:
        among, listed = self._db.among(keys)
        rows = self._db.rows(f"SELECT {_KNOWN} FROM links WHERE key {among}", listed)
        return {row[0]: Known._make(row) for row in rows}

    def change(self, key: int, **fields: Any) -> None:
        """Set any fields but the state and rule, which `move` counts."""
        assignments = ", ".join(f"{name} = ?" for name in fields)
        self._db.run(f"UPDATE links SET {assignments} WHERE key = ?", *fields.values(), key)

    def rank(self, ranks: Iterable[tuple[float, bytes, int]]) -> Collection[int]:
        """Set priority and evidence by key. Returns the keys, but for those that others have locked."""
        by_key = {row[2]: row for row in ranks}
        with self._db.transaction():
            keys = self._db.lock_links(by_key)
            self._db.run_many(
                "UPDATE links SET priority = ?, evidence = ? WHERE key = ?", map(by_key.__getitem__, keys)
            )
        return keys

    def reprioritise(self, priorities: Iterable[tuple[int, float]]) -> None:
        wanted = dict(priorities)
        with self._db.transaction():
            rows = [(wanted[key], key) for key in self._db.lock_links(wanted)]
            self._db.run_many("UPDATE links SET priority = ? WHERE key = ?", rows)

    def move(self, keys: Collection[int], state: State, rule: str = "", detail: str = "") -> None:
        if not keys:
            return
        among, listed = self._db.among(keys)
        with self._db.transaction():
            before = self._db.rows(
                f"SELECT state, rule, host FROM links WHERE key {among}{self._db.for_update}", listed
            )
            for old_state, old_rule, _ in before:
                self._db.counts[State(old_state).tally(old_rule)] -= 1
            self._add_hosts({host for old_state, _, host in before if old_state == State.REFUSED})
            self._db.counts[state.tally(rule)] += len(before)
            visited = ", visited = 1" if state == State.DONE else ""
            self._db.run(
                f"UPDATE links SET state = ?, rule = ?, detail = ?, trap = NULL{visited} WHERE key {among}",
                *(int(state), rule, detail, listed),
            )

    def head_of(self, host: str, count: int) -> list[tuple[int, float, int]]:
        """Key, priority and order found of a host's best queued links."""
        return self._db.rows(
            "SELECT key, priority, id FROM links WHERE state = 0 AND host = ? "
            "ORDER BY priority DESC, id LIMIT ?",
            *(host, count),
        )

    def addresses_of(self, host: str, count: int) -> list[tuple[int, str]]:
        """Key and address of a host's best queued links."""
        return self._db.rows(
            "SELECT key, url FROM links WHERE state = 0 AND host = ? ORDER BY priority DESC, id LIMIT ?",
            *(host, count),
        )

    def revisit_of(self, host: str, but: Collection[int]) -> int | None:
        """The key of a host's best queued link that has been fetched before."""
        rows = self._db.rows(
            "SELECT key FROM links WHERE state = 0 AND host = ? AND visited = 1 "
            "ORDER BY priority DESC, id LIMIT ?",
            *(host, len(but) + 1),
        )
        return next((key for (key,) in rows if key not in but), None)

    def heads(self) -> list[tuple[str, float]]:
        """The best priority of each host that has a queued link: one index look-up a host."""
        rows = self._db.rows(
            "SELECT host, (SELECT max(priority) FROM links WHERE state = 0 AND links.host = hosts.host) "
            "FROM hosts"
        )
        return [row for row in rows if row[1] is not None]

    def best(self, count: int) -> list[Queued]:
        sql = f"SELECT {_QUEUED} FROM links WHERE state = 0 ORDER BY priority DESC, id LIMIT ?"
        return list(map(Queued._make, self._db.rows(sql, count)))

    def queued(self, keys: Iterable[int]) -> list[Queued]:
        among, listed = self._db.among(keys)
        sql = f"SELECT {_QUEUED} FROM links WHERE key {among} AND state + 0 = 0"
        return list(map(Queued._make, self._db.rows(sql, listed)))

    def queued_after(self, position: int, count: int, span: int) -> tuple[list[Queued], int]:
        """Queued links among the `span` found after `position`, and where to go on (0 after the last)."""
        rows = self._db.rows(
            f"SELECT id, {_QUEUED} FROM links WHERE id > ? AND id <= ? AND state + 0 = 0 ORDER BY id LIMIT ?",
            *(position, position + span, count),
        )
        end = rows[-1][0] if len(rows) == count and rows else position + span
        return [Queued._make(row[1:]) for row in rows], end if end < self.last_id() else 0

    def place(self, entry: Entry) -> int:
        """Where a queued link stands in the whole queue, from 1."""
        return 1 + self._db.value(
            "SELECT count(*) FROM links WHERE state = 0 AND priority >= ? "
            "AND (priority > ? OR id < (SELECT id FROM links WHERE key = ?))",
            *(entry.priority, entry.priority, entry.key),
        )

    def count_above(self, priority: float, most: int) -> int:
        """Queued links of at least this priority, on hosts that are not set aside."""
        return self._db.value(
            "SELECT count(*) FROM (SELECT host FROM links WHERE state = 0 AND priority >= ? "
            "ORDER BY priority DESC LIMIT ?) AS best JOIN hosts USING (host) WHERE trouble = ''",
            *(priority, most),
        )

    def queued_by_host(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT host, count(*) FROM links WHERE state = 0 GROUP BY host"))

    def count_revisits(self) -> dict[str, int]:
        """By host, the links that have been fetched and are queued or waiting to be fetched again."""
        counts: Counter[str] = Counter()
        for state in ("state = 0", f"state > 2 AND state = {State.WAITING.value}"):
            sql = f"SELECT host, count(*) FROM links WHERE {state} AND visited = 1 GROUP BY host"
            counts.update(dict(self._db.rows(sql)))
        return counts

    def last_id(self) -> int:
        """Links are numbered in the order found."""
        return self._db.value("SELECT max(id) FROM links") or 0

    def found_after(self, number: int, keys: Iterable[int]) -> set[int]:
        among, listed = self._db.among(keys)
        sql = f"SELECT key FROM links WHERE key {among} AND id + 0 > ? AND state != {State.REFUSED.value}"
        return {key for (key,) in self._db.rows(sql, listed, number)}

    def unfetched(self, after: int, last: int, below: float, count: int) -> list[tuple[int, int]]:
        """Number and key of queued links that have never been fetched, with a priority below `below`."""
        return self._db.rows(
            "SELECT id, key FROM links WHERE id > ? AND id <= ? AND state + 0 = 0 AND visited = 0 "
            "AND priority + 0 < ? ORDER BY id LIMIT ?",
            *(after, last, below, count),
        )

    def sources_of_kept(self) -> set[int]:
        sql = "SELECT DISTINCT source FROM links WHERE rule = 'kept' AND source IS NOT NULL"
        return {key for (key,) in self._db.rows(sql)}

    def any_left(self) -> bool:
        """Whether a link is queued or waiting."""
        return bool(self.best(1) or self.aside(State.WAITING))

    def aside(self, state: State, trap: int | None = None) -> list[Known]:
        """Links that are waiting, held or failed; with `trap`, those that this template holds."""
        sql = f"SELECT {_KNOWN} FROM links WHERE state > 2 AND state = ?"
        rows = (
            self._db.rows(sql, int(state))
            if trap is None
            else self._db.rows(f"{sql} AND trap = ?", int(state), trap)
        )
        return list(map(Known._make, rows))

    def batches(self, *states: State) -> Iterator[list[Entry]]:
        """Links in the order found. The caller may write between batches."""
        among, listed = self._db.among(map(int, states or State))
        position = 0
        while rows := self._db.rows(
            f"SELECT id, {_ENTRY} FROM links WHERE id > ? AND state + 0 {among} ORDER BY id LIMIT ?",
            *(position, listed, _BATCH),
        ):
            position = rows[-1][0]
            yield [Entry._make(row[1:]) for row in rows]
