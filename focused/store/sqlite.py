"""The store of a job on one machine."""

from __future__ import annotations

import os
import shlex
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from focused.errors import InputError
from focused.store.database import Damaged, Database, Row, StoreError
from focused.store.schema import FORMAT

_BUSY_SECONDS = 60
# KiB. A connection that only reads does with SQLite's 2,000. A writer's cache grows with the links, since
# it always fills up, and what their indexes do not need goes to pages that nobody reads again.
_LEAST_CACHE, _MOST_CACHE = 4_000, 32_000
_CACHE_FOR_A_LINK = 0.16  # twice what it takes in the indexes
_TRANSACTIONS_BETWEEN_SIZINGS = 500
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_PRAGMAS = (
    # Each new link dirties a page of each index, and the disk is sent whole pages, twice.
    "page_size = 1024",
    "journal_mode = WAL",
    # With WAL, NORMAL survives a kill whole. A power cut may undo the last commits, but tears none.
    "synchronous = NORMAL",
    "wal_autocheckpoint = 48000",
    "journal_size_limit = 67108864",
)


def _connect(path: Path) -> sqlite3.Connection:
    # To read, SQLite makes files beside the store. Where it cannot and no crawl has, the store is at rest.
    may_add_files = os.access(path.parent, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
    if not may_add_files and path.is_file() and not Path(f"{path}-wal").exists():
        return sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True, isolation_level=None)
    return sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)


class SqliteDatabase(Database):
    def __init__(self, path: Path | str) -> None:
        super().__init__(str(path))
        self._transactions = 0
        self._group = 0  # Those before it have committed.
        self._joins = self._is_owed = self._in_savepoint = False
        self._fault = "a commit has failed"
        try:
            self._connection = _connect(Path(path))
            for pragma in _PRAGMAS:
                self.run(f"PRAGMA {pragma}")
            self._migrate()
        except Damaged:
            raise
        except (sqlite3.Error, StoreError) as error:
            raise InputError(f"the job's store cannot be opened: {error}", path) from None

    def run(self, sql: str, *values: Any) -> int:
        try:
            return self._connection.execute(sql, values).rowcount
        except sqlite3.DatabaseError as error:
            self._check_damage(error)
            raise

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except sqlite3.DatabaseError as error:
            self._check_damage(error)
            raise

    def rows(self, sql: str, *values: Any) -> list[Row]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            self._check_damage(error)
            raise

    def stream(self, sql: str, *values: Any) -> Iterator[Row]:
        try:
            yield from iter(self._connection.execute(sql, values).fetchone, None)
        except sqlite3.DatabaseError as error:
            self._check_damage(error)
            raise

    def among(self, numbers: Iterable[int]) -> tuple[str, str]:
        return "IN (SELECT value FROM json_each(?))", str(list(numbers))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self.flush(self._group)
        self.run("BEGIN")
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(str(error)) from error
        finally:
            with suppress(sqlite3.Error):
                self._rollback()

    @contextmanager
    def grouped(self) -> Iterator[int]:
        self._joins = True
        try:
            yield self._group
        finally:
            self._joins = False

    def flush(self, group: int) -> None:
        if group < self._group or not self._is_owed:
            return
        self._check_group()
        try:
            super()._commit()
        except sqlite3.Error as error:
            self._fault = str(error)
            self._connection.rollback()
            raise StoreError(self._fault) from error
        self._group, self._is_owed = self._group + 1, False
        self.run("PRAGMA temp_store = DEFAULT")  # so that a large sort can spill to disk

    def close(self) -> None:
        self._connection.close()

    def _check_damage(self, error: sqlite3.DatabaseError) -> None:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            remedy = f"to go back to a checkpoint: scrapy restore {shlex.quote(str(Path(self.name).parent))}"
            raise Damaged(f"the job's store is damaged ({error}); {remedy}", self.name) from None

    def _format(self) -> int:
        return self.value("PRAGMA user_version")

    def _note_format(self) -> None:
        self.run(f"PRAGMA user_version = {FORMAT}")

    def _is_read_only(self, error: BaseException) -> bool:
        return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_READONLY

    def _size_cache(self) -> None:
        links = self.value("SELECT coalesce(max(id), 0) FROM links") if self._format() else 0
        wanted = int(links * _CACHE_FOR_A_LINK)
        if (size := min(max(wanted, _LEAST_CACHE), _MOST_CACHE)) > -self.value("PRAGMA cache_size"):
            self.run(f"PRAGMA cache_size = -{size}")

    def _begin(self) -> None:
        if self._transactions % _TRANSACTIONS_BETWEEN_SIZINGS == 0:
            self._size_cache()
        self._transactions += 1
        if not self._joins:
            self.flush(self._group)
        if self._is_owed:
            self._check_group()
            self.run("SAVEPOINT member")
            self._in_savepoint = True
        else:
            if self._joins:  # In a file, the savepoints' journal would cost more than the group saves.
                self.run("PRAGMA temp_store = MEMORY")
            self.run("BEGIN IMMEDIATE")

    def _commit(self) -> None:
        if self._in_savepoint:
            self.run("RELEASE member")
            self._in_savepoint = False
        elif self._joins:
            self._is_owed = True
        else:
            super()._commit()

    def _rollback(self) -> None:
        in_savepoint, self._in_savepoint = self._in_savepoint, False
        if in_savepoint and self._connection.in_transaction:
            with suppress(sqlite3.Error):
                self._connection.execute("ROLLBACK TO member")
                self._connection.execute("RELEASE member")
                return
        self._connection.rollback()

    def _check_group(self) -> None:
        """The crawl has gone on from a group that was lost, so it must write nothing more."""
        if not self._connection.in_transaction:
            raise StoreError(self._fault)

    def _is_fault(self, error: BaseException) -> bool:
        return isinstance(error, sqlite3.OperationalError | OSError)
