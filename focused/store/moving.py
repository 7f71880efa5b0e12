"""Copies a whole job from one database to another."""

from __future__ import annotations

import re
from itertools import islice

from focused.store.database import Database
from focused.store.schema import MIGRATIONS

_BATCH = 2000


def copy_job(source: Database, target: Database) -> None:
    """All or nothing. The target is an empty job in PostgreSQL."""
    with source.snapshot(), target.transaction():
        for table in re.findall(r"CREATE TABLE (\w+)", "".join(MIGRATIONS)):
            rows = source.stream(f"SELECT * FROM {table}")
            while batch := list(islice(rows, _BATCH)):
                target.run_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(batch[0]))})", batch)
        for table, column in re.findall(
            r"CREATE TABLE (\w+) \(\s*(\w+) INTEGER PRIMARY KEY", "".join(MIGRATIONS)
        ):
            target.rows(
                f"SELECT setval(pg_get_serial_sequence(?, ?), max({column})) FROM {table}", table, column
            )
