"""What each host has given, and what must be remembered of it between runs."""

from __future__ import annotations

from typing import NamedTuple

from focused.store.database import Queries


class HostRecord(NamedTuple):
    host: str
    fetched: int
    kept: int
    bytes: int
    not_before: float  # from Retry-After, which a restart must not forget
    trouble: str  # why it is set aside


class Hosts(Queries):
    def all(self) -> list[HostRecord]:
        sql = f"SELECT {', '.join(HostRecord._fields)} FROM hosts ORDER BY fetched DESC, host"
        return list(map(HostRecord._make, self._db.rows(sql)))

    def count_fetched(self) -> int:
        return self._db.value("SELECT count(*) FROM hosts WHERE fetched > 0")

    def count(self, host: str, kept: bool, size: int) -> None:
        self._db.run(
            "UPDATE hosts SET fetched = fetched + 1, kept = kept + ?, bytes = bytes + ?, trouble = '' "
            "WHERE host = ?",
            *(int(kept), size, host),
        )

    def note_trouble(self, host: str, trouble: str, not_before: float) -> None:
        self._db.run("UPDATE hosts SET trouble = ?, not_before = ? WHERE host = ?", trouble, not_before, host)
