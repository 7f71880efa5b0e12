"""The store of a job on one machine."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from focused.errors import InputError
from focused.store.database import Database, Row, StoreError
from focused.store.schema import FORMAT

_BUSY_SECONDS = 60
_WRITER_CACHE = 16_000  # KiB. A connection that only reads does with SQLite's 2,000.
_PRAGMAS = (
    # Each new link dirties a page of each index, and the disk is sent whole pages, twice.
    "page_size = 1024",
    "journal_mode = WAL",
    # With WAL, NORMAL survives a kill whole. A power cut may undo the last commits, but tears none.
    "synchronous = NORMAL",
    "wal_autocheckpoint = 48000",
    "journal_size_limit = 67108864",
)


class SqliteDatabase(Database):
    def __init__(self, path: Path | str) -> None:
        super().__init__(str(path))
        self._has_written = False
        try:
            self._connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
            for pragma in _PRAGMAS:
                self._connection.execute(f"PRAGMA {pragma}")
            self._migrate()
        except (sqlite3.Error, StoreError) as error:
            raise InputError(f"the job's store cannot be opened: {error}", path) from None

    def run(self, sql: str, *values: Any) -> int:
        return self._connection.execute(sql, values).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(sql, rows)

    def rows(self, sql: str, *values: Any) -> list[Row]:
        return self._connection.execute(sql, values).fetchall()

    def stream(self, sql: str, *values: Any) -> Iterator[Row]:
        return self._connection.execute(sql, values)

    def among(self, numbers: Iterable[int]) -> tuple[str, str]:
        return "IN (SELECT value FROM json_each(?))", str(list(numbers))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self.run("BEGIN")
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(str(error)) from error
        finally:
            with suppress(sqlite3.Error):
                self._rollback()

    def close(self) -> None:
        self._connection.close()

    def _format(self) -> int:
        return self.value("PRAGMA user_version")

    def _note_format(self) -> None:
        self.run(f"PRAGMA user_version = {FORMAT}")

    def _begin(self) -> None:
        if not self._has_written:
            self._has_written = True
            self.run(f"PRAGMA cache_size = -{_WRITER_CACHE}")
        self.run("BEGIN IMMEDIATE")

    def _rollback(self) -> None:
        self._connection.rollback()

    def _is_fault(self, error: BaseException) -> bool:
        return isinstance(error, sqlite3.OperationalError | OSError)
