"""Which worker may fetch from which host. Times are the database's, so workers' clocks need not agree."""

from __future__ import annotations

import time
import uuid
from collections.abc import Mapping

from focused.store.database import Database
from focused.store.links import State

LEASE = 10.0  # seconds that a claim outlasts its last renewal

_NOW = "extract(epoch FROM clock_timestamp())::float8"
_UPTIME = f"{_NOW} - extract(epoch FROM pg_postmaster_start_time())::float8"


class Claims:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._me = uuid.uuid4().hex  # of the process: a worker that restarts waits for its old claims to end

    @property
    def _lapsed(self) -> str:
        """Nobody can renew while the database is down, so no claim lapses just after it has come back."""
        just_back = time.monotonic() - self._db.reconnected < LEASE
        return (
            "worker = ''" if just_back else f"(worker = '' OR claimed_until < {_NOW} AND {_UPTIME} > {LEASE})"
        )

    def take(self, host: str, seconds: float) -> bool:
        return bool(
            self._db.run(
                f"UPDATE hosts SET worker = ?, claimed_until = {_NOW} + ? WHERE host = "
                f"(SELECT host FROM hosts WHERE host = ? AND (worker = ? OR {self._lapsed}) "
                "FOR UPDATE SKIP LOCKED)",
                *(self._me, seconds, host, self._me),
            )
        )

    def extend(self, seconds: Mapping[str, float]) -> set[str]:
        """Make each claim end that many seconds from now. Returns the hosts that were still ours."""
        rows = self._db.rows(
            f"UPDATE hosts SET claimed_until = {_NOW} + wanted.seconds "
            "FROM unnest(?::text[], ?::float8[]) AS wanted (host, seconds) "
            "WHERE hosts.host = wanted.host AND worker = ? RETURNING hosts.host",
            *(list(seconds), list(map(float, seconds.values())), self._me),
        )
        return {host for (host,) in rows}

    def of_others(self) -> dict[str, tuple[str, float]]:
        """The hosts that other workers hold: why, if they have set one aside, and how long it must rest."""
        rows = self._db.rows(
            f"SELECT host, trouble, claimed_until - {_NOW} - {LEASE} FROM hosts "
            f"WHERE worker != ? AND NOT ({self._lapsed})",
            self._me,
        )
        return {host: (trouble, rest) for host, trouble, rest in rows}

    def waiting(self) -> list[tuple[int, str, float, bool]]:
        """Key, host and priority of each link that awaits a retry, and whether another holds its host."""
        return self._db.rows(
            f"SELECT key, host, priority, worker != ? AND NOT ({self._lapsed}) "
            f"FROM links JOIN hosts USING (host) WHERE state > 2 AND state = {State.WAITING.value}",
            self._me,
        )
