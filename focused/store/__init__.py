"""Everything a job knows, in one database. All SQL lives in this package."""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from focused.errors import InputError
from focused.store.attachments import Attachments
from focused.store.changes import Changes
from focused.store.database import Damaged, Database, Interrupted, StoreError
from focused.store.hosts import Hosts
from focused.store.journal import Journal
from focused.store.links import Links
from focused.store.notes import Notes
from focused.store.pages import Pages
from focused.store.sqlite import SqliteDatabase
from focused.store.visits import Visits

__all__ = ["Damaged", "Interrupted", "Store", "StoreError"]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.links = Links(database)
        self.visits = Visits(database)
        self.pages = Pages(database)
        self.changes = Changes(database)
        self.attachments = Attachments(database)
        self.hosts = Hosts(database)
        self.journal = Journal(database)
        self.notes = Notes(database)
        self.own_notes = Notes(database, database.worker)  # about the files in this worker's folder
        self.shared = database.shared

    @classmethod
    def open(cls, path: Path | str) -> Self:
        return cls(SqliteDatabase(path))

    @classmethod
    def connect(cls, address: str, job: str, worker: str) -> Self:
        try:
            from focused.store.postgres import PostgresDatabase
        except ImportError:
            raise InputError("a shared store needs psycopg: pip install 'psycopg[binary]'") from None
        return cls(PostgresDatabase(address, job, worker))

    def transaction(self) -> AbstractContextManager[None]:
        """Everything written inside commits together, or not at all. Transactions may nest."""
        return self.database.transaction()

    def tallies(self) -> dict[str, int]:
        """Running counts, which cost the same to read however large the job is."""
        return self.database.tallies()

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
