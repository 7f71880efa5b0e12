"""The store of a job that many workers share. Each job is a schema."""

from __future__ import annotations

import hashlib
import logging
import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

import psycopg
from psycopg import errors
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict

from focused.errors import InputError
from focused.store.database import Database, Interrupted, Row, StoreError
from focused.store.schema import FORMAT

logger = logging.getLogger(__name__)

T = TypeVar("T")

_OUTAGE = 300.0  # seconds for which a lost database is waited for
_RECONNECT_EVERY = 0.5
_EXCLUSIVE = "exclusive"
_CONNECTION = {
    "connect_timeout": 10,
    "keepalives_idle": 20,
    "keepalives_interval": 5,
    "tcp_user_timeout": 60_000,  # Keep-alives do not run while a statement is unacknowledged.
    "application_name": "focused",
}
_ENCODING = {"client_encoding": "UTF8"}
_DATABASE_ENCODINGS = ("UTF8", "SQL_ASCII")  # The second stores whatever bytes it is sent.
_SESSION = (
    # Two workers that add the same links in different orders would otherwise stand still for a second.
    "lock_timeout = '250ms'",
    # A worker that hangs must not keep its locks.
    "idle_in_transaction_session_timeout = '120s'",
    # A statement is planned once, while its table is still tiny, and used as the table grows.
    "enable_seqscan = off",
    "enable_bitmapscan = off",
    "jit = off",
)
# libpq ends a password at its first @ or /, and would look a part of it up as the host.
_STRAY_AT = re.compile(r"\w+://[^/@]*[/@][^?]*@")
_CONFLICTS = (errors.LockNotAvailable, errors.DeadlockDetected, errors.UniqueViolation)


class _Whole(Loader):
    """The sum of integers is `numeric`, which would come as a Decimal."""

    def load(self, data: Any) -> int:
        return int(bytes(data))


def schema_name(job: str) -> str:
    plain = re.sub("[^a-z0-9]", "_", job.lower())[:40]
    return f"focused_{plain}" + ("" if plain == job else f"_{hashlib.sha256(job.encode()).hexdigest()[:8]}")


class PostgresDatabase(Database):
    shared = True
    for_update = " FOR UPDATE"

    def __init__(self, address: str, job: str, worker: str) -> None:
        super().__init__(f"job {job} in PostgreSQL", worker)
        self._schema, self._lost, self._cursors = schema_name(job), False, count()
        if _STRAY_AT.match(address):
            raise InputError("setting FOCUSED_STORE: in a name or password, write @ as %40 and / as %2F")
        try:
            self._parameters: dict[str, Any] = _CONNECTION | conninfo_to_dict(address) | _ENCODING
        except psycopg.Error:  # whose message would repeat the password
            raise InputError("setting FOCUSED_STORE: expected postgresql://USER@HOST/DATABASE") from None
        try:
            self._connection = self._connect(check=True)
            self._migrate()
        except (psycopg.Error, StoreError) as error:
            raise InputError(f"the store cannot be opened: {_one_line(error)}", self.name) from None

    def run(self, sql: str, *values: Any) -> int:
        return self._call(lambda: self._connection.execute(_translate(sql), _plain(values)).rowcount)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        if rows := list(map(_plain, rows)):
            self._call(lambda: self._connection.cursor().executemany(_translate(sql), rows))

    def rows(self, sql: str, *values: Any) -> list[Row]:
        return self._call(lambda: self._connection.execute(_translate(sql), _plain(values)).fetchall())

    def stream(self, sql: str, *values: Any) -> Iterator[Row]:
        try:
            with self._connection.cursor(f"stream{next(self._cursors)}", withhold=True) as cursor:
                yield from cursor.execute(_translate(sql), _plain(values))
        except psycopg.OperationalError as error:
            raise StoreError(_one_line(error)) from error

    def among(self, numbers: Iterable[int]) -> tuple[str, str]:
        return "= ANY (?::bigint[])", "{" + ",".join(map(str, numbers)) + "}"

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self.transaction():
            self.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield

    def close(self) -> None:
        self._connection.close()

    def insert_new(self, sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
        def insert() -> list[Sequence[Any]]:
            cursor = self._connection.cursor()
            cursor.executemany(_translate(f"{sql} ON CONFLICT DO NOTHING"), map(_plain, rows), returning=True)
            return [row for row, result in zip(rows, cursor.results(), strict=True) if result.rowcount]

        return self._call(insert) if rows else rows

    def lock_links(self, keys: Collection[int]) -> Collection[int]:
        among, listed = self.among(keys)
        sql = f"SELECT key FROM links WHERE key {among} FOR UPDATE SKIP LOCKED"
        return {key for (key,) in self.rows(sql, listed)} if keys else keys

    def lock(self, numbers: Iterable[int], together: bool = False) -> None:
        function = "pg_advisory_xact_lock_shared" if together else "pg_advisory_xact_lock"
        sql = f"SELECT {function}(number # hashtextextended(?, 0)) FROM unnest(?::bigint[]) AS number"
        self.rows(sql, self._schema, self.among(sorted(numbers))[1])

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        name = f"{self._schema}/{_EXCLUSIVE}"
        while not self.value("SELECT pg_try_advisory_lock(hashtextextended(?, 0))", name):
            time.sleep(0.05)
        try:
            yield
        finally:
            self.value("SELECT pg_advisory_unlock(hashtextextended(?, 0))", name)

    def _connect(self, check: bool = False) -> psycopg.Connection[Row]:
        connection = psycopg.connect(**self._parameters, autocommit=True)
        # Before anything is set, which in a shared session would reach other programs.
        if check and (objection := self._objection(connection)):
            connection.close()
            raise StoreError(objection)
        connection.adapters.register_loader("numeric", _Whole)
        connection.execute("".join(f"SET {each};" for each in (f"search_path = {self._schema}", *_SESSION)))
        return connection

    def _objection(self, connection: psycopg.Connection[Row]) -> str | None:
        if (encoding := connection.info.parameter_status("server_encoding")) not in _DATABASE_ENCODINGS:
            return (
                f"the database's encoding is {encoding}, which cannot hold every page's text; "
                "make one with: createdb --encoding=UTF8 --template=template0 NAME"
            )
        if _session_of(connection) == connection.info.backend_pid:  # A pooler makes that number up.
            return None
        with psycopg.connect(**self._parameters, autocommit=True) as other:
            # A pool hands out either the session used last, or each in turn.
            first, again, others = map(_session_of, (connection, connection, other))
        if first == again != others:
            return None
        return (
            "its connections share sessions, as behind PgBouncer in transaction mode, and a job needs its "
            "own; connect to PostgreSQL directly, or give this database pool_mode=session"
        )

    def _call(self, statement: Callable[[], T]) -> T:
        """Outside a transaction a statement is simply run again; inside one, that is the caller's to do."""
        while True:
            try:
                return statement()
            except psycopg.Error as error:
                if self._connection.closed:
                    self._reconnect(error)
                elif not isinstance(error, _CONFLICTS):
                    if isinstance(error, psycopg.OperationalError):
                        raise StoreError(_one_line(error)) from error
                    raise
                if self._open:
                    raise Interrupted(_one_line(error)) from error

    def _reconnect(self, cause: Exception) -> None:
        """The whole worker waits here, since it may fetch nothing that it cannot lease and commit."""
        deadline = time.monotonic() + _OUTAGE
        if not self._lost:
            logger.warning("Waiting for the database: %s", _one_line(cause))
        while not self._lost:
            with suppress(psycopg.OperationalError):
                self._connection, self.reconnected = self._connect(), time.monotonic()
                logger.info("The database is back.")
                return
            time.sleep(_RECONNECT_EVERY)
            self._lost = time.monotonic() > deadline
        raise StoreError(f"the database has been unreachable for {_OUTAGE:.0f} s")

    def _dialect(self, script: str) -> str:
        script = re.sub("INTEGER PRIMARY KEY( AUTOINCREMENT)?", "BIGSERIAL PRIMARY KEY", script)
        script = script.replace("BLOB", "BYTEA").replace(" WITHOUT ROWID", "")
        return f"CREATE SCHEMA IF NOT EXISTS {self._schema};{script}"

    def _format(self) -> int:
        sql = "SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace WHERE nspname = ?"
        return int((self.value(sql, self._schema) or "0").rpartition(" ")[2])

    def _note_format(self) -> None:
        self.run(f"COMMENT ON SCHEMA {self._schema} IS 'a job of focused, format {FORMAT}'")

    def _is_read_only(self, error: BaseException) -> bool:
        return isinstance(error, errors.InsufficientPrivilege)

    def _begin(self) -> None:
        self.run("BEGIN")

    def _rollback(self) -> None:
        with suppress(psycopg.Error):
            self._connection.rollback()


def _session_of(connection: psycopg.Connection[Row]) -> int:
    return connection.execute("SELECT pg_backend_pid()", prepare=False).fetchall()[0][0]


@lru_cache(maxsize=512)
def _translate(sql: str) -> Any:
    return sql.replace("%", "%%").replace("?", "%s")


def _plain(values: Sequence[Any]) -> list[Any]:
    """As SQLite would store them, but for NUL, which PostgreSQL's text cannot hold."""
    plain = (value.value if isinstance(value, Enum) else value for value in values)
    return [
        value.replace("\0", "") if type(value) is str else int(value) if type(value) is bool else value
        for value in plain
    ]


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())
