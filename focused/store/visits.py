"""What the crawl must remember of each fetched address: where it leads, and when to come back."""

from __future__ import annotations

import struct
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from focused.records import Step
from focused.store.database import Queries


class Visit(NamedTuple):
    key: int
    relevance: float = 0.0
    step: int = Step.NEUTRAL
    leads_on: int = 0
    template: int | None = None
    digest: bytes = b""  # of its words, so that a new advert or counter is not a change
    etag: str = ""
    modified: str = ""
    checked: float = 0.0
    pace: float = 1.0  # its time between visits, as a multiple of the job's
    due: float | None = None  # None while it is queued for a revisit, or is not to have one
    targets: bytes = b""

    @property
    def is_redirect(self) -> bool:
        """Whether it answered with no page, but with a Location."""
        return self.template is None and not self.digest and bool(self.targets)

    @property
    def target_keys(self) -> tuple[int, ...]:
        return struct.unpack(f"<{len(self.targets) // 8}q", self.targets)


def pack(keys: Collection[int]) -> bytes:
    return struct.pack(f"<{len(keys)}q", *keys)


_FIELDS = ", ".join(Visit._fields)
_SAVE = (
    f"INSERT INTO visits ({_FIELDS}) VALUES ({', '.join('?' * len(Visit._fields))}) "
    f"ON CONFLICT (key) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in Visit._fields[1:])}"
)
_BATCH = 1000


class Visits(Queries):
    def save(self, visit: Visit) -> None:
        self._db.run(_SAVE, *visit)

    def get(self, key: int | None) -> Visit | None:
        row = self._db.row(f"SELECT {_FIELDS} FROM visits WHERE key = ?", key)
        return Visit(*row) if row else None

    def change(self, key: int, **fields: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in fields)
        self._db.run(f"UPDATE visits SET {assignments} WHERE key = ?", *fields.values(), key)

    def drop(self, key: int) -> None:
        self._db.run("DELETE FROM visits WHERE key = ?", key)

    def batches(self) -> Iterator[list[Visit]]:
        position = 0
        sql = f"SELECT id, {_FIELDS} FROM visits WHERE id > ? ORDER BY id LIMIT ?"
        while rows := self._db.rows(sql, position, _BATCH):
            position = rows[-1][0]
            yield [Visit._make(row[1:]) for row in rows]

    def last_id(self) -> int:
        return self._db.value("SELECT max(id) FROM visits") or 0

    def latest(self, after: int, count: int) -> tuple[int, list[Visit]]:
        """The newest visit's number, and the last few after the one numbered `after`, oldest first."""
        rows = self._db.rows(
            f"SELECT id, {_FIELDS} FROM visits WHERE id > ? ORDER BY id DESC LIMIT ?", after, count
        )
        return rows[0][0] if rows else after, [Visit._make(row[1:]) for row in reversed(rows)]

    def graph(self) -> Iterator[tuple[int, float, bytes]]:
        for batch in self.batches():
            yield from ((visit.key, visit.relevance, visit.targets) for visit in batch)

    def leading_to(self, key: int, depth: int) -> list[Visit]:
        """The visits within `depth` that link or redirect to `key`, the deepest first. It reads them all."""
        fields, packed = ", ".join(f"visits.{name}" for name in Visit._fields), pack([key])
        rows = self._db.stream(
            f"SELECT links.depth, {fields} FROM visits CROSS JOIN links "
            "WHERE links.key = visits.key AND links.depth <= ?",
            depth,
        )
        found = sorted((row for row in rows if packed in row[-1]), key=lambda row: -row[0])
        return [visit for row in found if key in (visit := Visit._make(row[1:])).target_keys]

    def due(self, now: float) -> list[int]:
        sql = "SELECT key FROM visits WHERE due IS NOT NULL AND due <= ? ORDER BY due LIMIT ?"
        return [key for (key,) in self._db.rows(sql, now, _BATCH)]

    def next_due(self) -> float | None:
        return self._db.value("SELECT min(due) FROM visits WHERE due IS NOT NULL")

    def template(self, key: int) -> tuple[int, bytes] | None:
        """How much a template has repeated since it last led to something new, and its last page's digest."""
        return self._db.row("SELECT repeats, digest FROM templates WHERE key = ?", key)

    def save_template(self, key: int, repeats: int, digest: bytes) -> None:
        self._db.run(
            "INSERT INTO templates VALUES (?, ?, ?) "
            "ON CONFLICT (key) DO UPDATE SET repeats = excluded.repeats, digest = excluded.digest",
            *(key, repeats, digest),
        )
