"""The SQLite connection: transactions, running counts, and the format's version."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from focused.errors import InputError
from focused.store.schema import FORMAT, MIGRATIONS

Row = tuple[Any, ...]

_BUSY_SECONDS = 60
_PRAGMAS = (
    "journal_mode = WAL",
    # With WAL, NORMAL survives a kill whole. A power cut may undo the last commits, but tears none.
    "synchronous = NORMAL",
    "cache_size = -16000",
    "wal_autocheckpoint = 8000",
    "journal_size_limit = 67108864",
)


class StoreError(Exception):
    """The job's files cannot be written, most often because the disk is full."""


class Database:
    def __init__(self, path: Path | str) -> None:
        self.path = path
        self.counts: Counter[str] = Counter()  # added to the tallies when the transaction commits
        self._open = False
        try:
            self._connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
            for pragma in _PRAGMAS:
                self._connection.execute(f"PRAGMA {pragma}")
            self._migrate()
        except (sqlite3.Error, StoreError) as error:
            raise InputError(f"the job's store cannot be opened: {error}", path) from None

    def _migrate(self) -> None:
        found = self.value("PRAGMA user_version")
        if found > FORMAT:
            raise InputError(f"this job has format {found}; upgrade focused, which reads {FORMAT}", self.path)
        if found == FORMAT:
            return
        with self.transaction():
            for script in MIGRATIONS[self.value("PRAGMA user_version") :]:
                for statement in script.split(";"):
                    self.run(statement)
            self.run(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._open:
            yield
            return
        self._open = True
        try:
            self._connection.execute("BEGIN IMMEDIATE")
            yield
            self.run_many(
                "INSERT INTO tallies VALUES (?, ?) "
                "ON CONFLICT (name) DO UPDATE SET count = tallies.count + excluded.count",
                [pair for pair in self.counts.items() if pair[1]],
            )
            self._connection.execute("COMMIT")
        except BaseException as error:
            self._connection.rollback()
            if isinstance(error, sqlite3.OperationalError | OSError):
                raise StoreError(str(error)) from error
            raise
        finally:
            self._open = False
            self.counts.clear()

    def run(self, sql: str, *values: Any) -> int:
        return self._connection.execute(sql, values).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(sql, rows)

    def rows(self, sql: str, *values: Any) -> list[Row]:
        return self._connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def stream(self, sql: str, *values: Any) -> Iterator[Row]:
        """Rows of one snapshot, read as they are needed. Do not write while this is open."""
        return self._connection.execute(sql, values)

    @staticmethod
    def among(numbers: Iterable[int]) -> tuple[str, str]:
        """SQL that tests for one of `numbers`, and its one parameter, so the statement is compiled once."""
        return "IN (SELECT value FROM json_each(?))", str(list(numbers))

    def tallies(self) -> dict[str, int]:
        return dict(self.rows("SELECT name, count FROM tallies WHERE count != 0"))

    def close(self) -> None:
        self._connection.close()
