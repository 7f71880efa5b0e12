"""A row for each try at an address, from which reports and charts are drawn."""

from __future__ import annotations

from focused.records import Event
from focused.store.database import Queries

_ROWS_FOR_AN_ANSWER = 10  # at most, or a job of refusals and revisits would be read to its start


class Journal(Queries):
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

    def latest_outcomes(self, count: int) -> list[str]:
        """Of the last answers, the latest first.

        A revisit that found no change is neither a find nor a miss, and nor is a list on the topic.
        """
        rows = self._db.rows(
            "SELECT outcome FROM journal WHERE id > (SELECT max(id) FROM journal) - ? "
            "AND status > 0 AND outcome NOT IN ('unchanged', 'kind', 'picture') ORDER BY id DESC LIMIT ?",
            *(_ROWS_FOR_AN_ANSWER * count, count),
        )
        return [outcome for (outcome,) in rows]
