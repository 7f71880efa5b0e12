"""A row for each try at an address, from which reports and charts are drawn."""

from __future__ import annotations

from focused.records import Event
from focused.store.database import Database


class Journal:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, event: Event) -> None:
        reply = event.reply
        status, size, seconds = (reply.status, len(reply.body), reply.seconds) if reply else (0, 0, 0.0)
        with self._db.transaction():
            self._db.run(
                "INSERT INTO journal (time, key, outcome, status, size, content_type, seconds) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(event.time, event.key, event.outcome, status, size, event.content_type, seconds),
            )
            if reply:
                self._db.counts.update({"fetched": 1, "bytes": size, f"status/{status}": 1})
