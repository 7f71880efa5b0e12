"""Copies of a store: into a file while the job goes on writing, or into another database."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from focused.store.database import Database, StoreError
from focused.store.schema import MIGRATIONS

_BUSY_SECONDS = 60
_COMPANIONS = ("-wal", "-shm", "-journal")

_BATCH = 2000


class Contents(NamedTuple):
    tallies: dict[str, int]
    note: bytes | None


def store_files(path: Path) -> list[Path]:
    """The store, and the files that SQLite keeps beside it, which must move with it."""
    paths = (path.with_name(path.name + ending) for ending in ("", *_COMPANIONS))
    return [each for each in paths if each.exists()]


def copy_store(source: Path, target: Path) -> None:
    """Copy one moment of `source` into a single file."""
    with _connect(source, "rw") as reader, _connect(target, "rwc") as writer:
        writer.execute("PRAGMA journal_mode = OFF")  # A copy that fails is thrown away.
        # In one step, which reads one snapshot. In several, each commit of the job would restart it.
        reader.backup(writer)
        writer.execute("PRAGMA journal_mode = DELETE")


def check_store(path: Path) -> None:
    """Raise StoreError unless every page of the file is sound."""
    with _connect(path, "rw") as connection:
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise StoreError(" ".join(verdict.split()))


def read_contents(path: Path, note: str) -> Contents:
    """A store's running counts and one of its notes, read without migrating it."""
    with _connect(path, "rw") as connection:
        tallies = dict(connection.execute("SELECT name, sum(count) FROM tallies GROUP BY name"))
        row = connection.execute("SELECT value FROM notes WHERE name = ?", (note,)).fetchone()
    return Contents(tallies, row[0] if row else None)


@contextmanager
def _connect(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)) as opened:
            yield opened
    except sqlite3.Error as error:
        raise StoreError(str(error)) from error


def copy_job(source: Database, target: Database) -> None:
    """All or nothing. The target is an empty job."""
    with source.snapshot(), target.transaction():
        for table in re.findall(r"CREATE TABLE (\w+)", "".join(MIGRATIONS)):
            rows = source.stream(f"SELECT * FROM {table}")
            while batch := list(islice(rows, _BATCH)):
                target.run_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(batch[0]))})", batch)
        if not target.shared:  # SQLite has no sequences to move on.
            return
        for table, column in re.findall(
            r"CREATE TABLE (\w+) \(\s*(\w+) INTEGER PRIMARY KEY", "".join(MIGRATIONS)
        ):
            target.rows(
                f"SELECT setval(pg_get_serial_sequence(?, ?), max({column})) FROM {table}", table, column
            )
