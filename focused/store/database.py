"""What the tables ask of a database. SQL is written once, with `?` for each parameter."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, ClassVar

from focused.errors import InputError
from focused.store.schema import FORMAT, MIGRATIONS

Row = tuple[Any, ...]
_NESTED = nullcontext()


class StoreError(Exception):
    """The job cannot be written, most often because the disk is full."""


class Interrupted(StoreError):
    """A transaction met another worker's, or a restart of the database. It may be run again."""


class Damaged(InputError, StoreError):
    """The store's file is corrupt, so running the command again will not help."""


class Database(ABC):
    shared: ClassVar[bool] = False  # whether other workers write at the same time
    for_update: ClassVar[str] = ""

    def __init__(self, name: str, worker: str = "") -> None:
        self.name, self.worker = name, worker
        self.counts: Counter[str] = Counter()  # added to the tallies when the transaction commits
        self.reconnected = -math.inf  # when a lost connection was last made again
        self.commits = 0  # A group of transactions counts once, when it commits.
        self._open = False

    def transaction(self) -> AbstractContextManager[None]:
        return _NESTED if self._open else self._outermost()

    @contextmanager
    def _outermost(self) -> Iterator[None]:
        try:
            self._begin()
            self._open = True
            yield
            # Each worker has rows of its own, so that none waits for another's.
            self.run_many(
                "INSERT INTO tallies VALUES (?, ?, ?) "
                "ON CONFLICT (name, worker) DO UPDATE SET count = tallies.count + excluded.count",
                [(name, self.worker, count) for name, count in self.counts.items() if count],
            )
            self._commit()
        except BaseException as error:
            self._rollback()
            if self._is_fault(error):
                raise StoreError(str(error)) from error
            raise
        finally:
            self._open = False
            self.counts.clear()

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def tallies(self) -> dict[str, int]:
        return dict(self.rows("SELECT name, sum(count) FROM tallies GROUP BY name HAVING sum(count) != 0"))

    @abstractmethod
    def run(self, sql: str, *values: Any) -> int: ...

    @abstractmethod
    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None: ...

    @abstractmethod
    def rows(self, sql: str, *values: Any) -> list[Row]: ...

    @abstractmethod
    def stream(self, sql: str, *values: Any) -> Iterator[Row]:
        """Rows of one snapshot, read as they are needed. Do not write while this is open."""

    @abstractmethod
    def among(self, numbers: Iterable[int]) -> tuple[str, str]:
        """SQL that tests for one of `numbers`, and its one parameter, so the statement is compiled once."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Everything read inside shows one moment, and holds up no writer."""

    @abstractmethod
    def close(self) -> None: ...

    # With a single writer, the rest have nothing to guard against.

    def insert_new(self, sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
        """Insert rows that were not there a moment ago. Returns those that no other worker added first."""
        self.run_many(sql, rows)
        return rows

    def lock_links(self, keys: Collection[int]) -> Collection[int]:
        """Lock and return those of the links that no other worker is changing."""
        return keys

    def lock(self, numbers: Iterable[int], together: bool = False) -> None:  # noqa: B027
        """Hold named locks until the transaction ends; `together` shares them with others who say so."""

    def exclusive(self) -> AbstractContextManager[None]:
        """Only one worker at a time is inside."""
        return nullcontext()

    # Workers that share a database hold locks until they commit, so there each transaction commits alone.

    def grouped(self) -> AbstractContextManager[int]:
        """Transactions inside may wait for `flush`, or for any other, to commit them. Gives their group."""
        return nullcontext(0)

    def flush(self, group: int) -> None:  # noqa: B027
        """See that this group has committed."""

    def _commit(self) -> None:
        self.run("COMMIT")
        self.commits += 1

    def _migrate(self) -> None:
        found = self._format()
        if found > FORMAT:
            raise InputError(f"this job has format {found}; upgrade focused, which reads {FORMAT}", self.name)
        if found == FORMAT:
            return
        try:
            with self.exclusive(), self.transaction():
                for script in MIGRATIONS[self._format() :]:
                    for statement in self._dialect(script).split(";"):
                        self.run(statement)
                self._note_format()
        except Exception as error:
            if not (found and self._is_read_only(error.__cause__ or error)):
                raise
            self._add_temporary_tables(MIGRATIONS[found:])

    def _add_temporary_tables(self, scripts: Iterable[str]) -> None:
        """A job that cannot be migrated is still read, with nothing in the tables that it lacks."""
        for script in scripts:
            for statement in self._dialect(script).split(";"):
                if "CREATE TABLE" in statement:
                    self.run(statement.replace("CREATE TABLE", "CREATE TEMPORARY TABLE"))

    def _dialect(self, script: str) -> str:
        return script

    @abstractmethod
    def _format(self) -> int: ...

    @abstractmethod
    def _note_format(self) -> None: ...

    @abstractmethod
    def _is_read_only(self, error: BaseException) -> bool: ...

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _rollback(self) -> None: ...

    def _is_fault(self, error: BaseException) -> bool:
        return isinstance(error, OSError)


class Queries:
    """The base of the classes that each hold the SQL for one part of a job."""

    def __init__(self, database: Database) -> None:
        self._db = database
