"""Which notices link to which files."""

from __future__ import annotations

from collections.abc import Iterable

from focused.store.database import Queries
from focused.store.pages import KEPT

_NOTICES_COMPARED = 20
_OWN_ROW = "SELECT 1 FROM attachments WHERE file = links.key AND notice = links.key"


class Attachments(Queries):
    """A file that has been read also has a row with itself as the notice, by which it is known as a file."""

    def add(self, file: int, notice: int, name: str = "") -> None:
        self._db.lock([file])  # Of two workers that store a file and its notice, the second sees the first.
        self._db.run(
            "INSERT INTO attachments VALUES (?, ?, ?) "
            "ON CONFLICT (file, notice) DO UPDATE SET name = excluded.name",
            *(file, notice, name),
        )

    def has(self, file: int, notice: int) -> bool:
        return bool(self._db.row("SELECT 1 FROM attachments WHERE file = ? AND notice = ?", file, notice))

    def read_among(self, keys: Iterable[int]) -> set[int]:
        """Those of the keys that have been read as files."""
        among, listed = self._db.among(keys)
        sql = f"SELECT key FROM links WHERE key {among} AND EXISTS ({_OWN_ROW})"
        return {key for (key,) in self._db.rows(sql, listed)}

    def notices(self, file: int) -> dict[int, str]:
        """The keys of a file's best notices, with the name that each gives it."""
        rows = self._db.rows(
            "SELECT notice, name FROM attachments CROSS JOIN pages "
            "WHERE file = ? AND notice != file AND pages.key = notice "
            f"ORDER BY outcome = ? DESC, pages.relevance DESC, notice LIMIT {_NOTICES_COMPARED}",
            *(file, KEPT),
        )
        return dict(rows)
