"""What has happened to the kept pages, and the earlier versions of stored pages."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import NamedTuple

from focused.records import Page
from focused.store.database import Queries
from focused.store.pages import KEPT, Stored, page_json

# For each page. Dropped versions are counted apart, so that error pages cannot push out the real one.
MOST_CHANGES, MOST_KEPT_VERSIONS, MOST_DROPPED_VERSIONS = 20, 5, 1

_IDS = 1  # the name of a lock


class Change(NamedTuple):
    key: int
    time: float  # for a new or changed page, when that version was fetched
    change: str  # new, changed or gone
    title: str
    reason: str = ""  # why it is gone
    earlier: float | None = None  # when the version before was fetched
    recrawl: int = 0  # 1 if it was found by coming back, and not by the first crawl
    id: int = 0
    url: str = ""


class Version(NamedTuple):
    fetched: float
    outcome: str
    page: Page


_STORED = Change._fields[:-2]
_SELECT = (
    f"SELECT {', '.join(f'changes.{name}' for name in _STORED)}, changes.id, url "
    "FROM changes JOIN links ON links.key = changes.key"
)


class Changes(Queries):
    def add(self, change: Change) -> None:
        with self._db.transaction():
            self._db.lock([_IDS], together=True)
            self._db.run(
                f"INSERT INTO changes ({', '.join(_STORED)}) VALUES ({', '.join('?' * len(_STORED))})",
                *change[: len(_STORED)],
            )
            if change.earlier is not None:
                self._db.run(
                    "DELETE FROM changes WHERE key = ? AND id <= "
                    "(SELECT id FROM changes WHERE key = ? ORDER BY id DESC LIMIT 1 OFFSET ?)",
                    *(change.key, change.key, MOST_CHANGES),
                )

    def last_id(self) -> int:
        """Every change up to this one has committed."""
        last = self._db.value("SELECT max(id) FROM changes") or 0
        self._db.lock([_IDS])  # Another worker may have drawn a lower one, and not committed yet.
        return last

    def get(self, number: int) -> Change | None:
        row = self._db.row(f"{_SELECT} WHERE changes.id = ?", number)
        return Change(*row) if row else None

    def after(self, number: int = 0, since: float = 0.0) -> Iterator[Change]:
        """Those after the one numbered `number`, and no older than `since`, the oldest first."""
        sql = f"{_SELECT} WHERE changes.id > ? AND time >= ? ORDER BY changes.id"
        return map(Change._make, self._db.stream(sql, number, since))

    def latest(self, number: int, since: float, limit: int, offset: int = 0) -> list[Change]:
        """A stretch of what `after` gives, the newest first."""
        sql = f"{_SELECT} WHERE changes.id > ? AND time >= ? ORDER BY changes.id DESC LIMIT ? OFFSET ?"
        return list(map(Change._make, self._db.rows(sql, number, since, limit, offset)))

    def counts(self, number: int = 0, since: float = 0.0) -> dict[str, int]:
        sql = "SELECT change, count(*) FROM changes WHERE id > ? AND time >= ? GROUP BY change"
        return dict(self._db.rows(sql, number, since))

    def add_version(self, stored: Stored) -> None:
        """Remember a version that is being replaced, and forget the oldest of its sort."""
        is_kept = stored.outcome == KEPT
        alike = f"key = ? AND outcome {'=' if is_kept else '!='} '{KEPT}'"
        with self._db.transaction():
            self._db.run(
                "INSERT INTO versions VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                *(stored.key, stored.fetched, stored.outcome, page_json(stored.page)),
            )
            self._db.run(
                f"DELETE FROM versions WHERE {alike} AND fetched <= "
                f"(SELECT fetched FROM versions WHERE {alike} ORDER BY fetched DESC LIMIT 1 OFFSET ?)",
                *(stored.key, stored.key, MOST_KEPT_VERSIONS if is_kept else MOST_DROPPED_VERSIONS),
            )

    def versions(self, key: int) -> list[Version]:
        """A page's earlier versions, the newest first."""
        sql = "SELECT fetched, outcome, page FROM versions WHERE key = ? ORDER BY fetched DESC"
        rows = self._db.rows(sql, key)
        return [Version(fetched, outcome, Page(**json.loads(page))) for fetched, outcome, page in rows]
