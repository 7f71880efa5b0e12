"""Named values that a job keeps between runs, and orders left for it by other processes."""

from __future__ import annotations

import json
from typing import Any

from focused.store.database import Database

SIGN_OF_LIFE = 3.0  # seconds since a worker last published its status

_OBEYED = "obeyed"


class Notes:
    def __init__(self, database: Database, owner: str = "") -> None:
        self._db, self._prefix = database, owner and f"{owner}/"
        self._obeyed: int | None = None

    def read_bytes(self, name: str) -> bytes | None:
        return self._db.value("SELECT value FROM notes WHERE name = ?", self._prefix + name)

    def write_bytes(self, name: str, value: bytes) -> None:
        with self._db.transaction():
            self._db.run(
                "INSERT INTO notes VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                *(self._prefix + name, value),
            )

    def read(self, name: str, default: Any = None) -> Any:
        value = self.read_bytes(name)
        return default if value is None else json.loads(value)

    def write(self, name: str, value: Any) -> None:
        self.write_bytes(name, json.dumps(value).encode())

    def drop(self, name: str) -> None:
        self._db.run("DELETE FROM notes WHERE name = ?", self._prefix + name)

    def under(self, prefix: str) -> dict[str, Any]:
        """The values whose names start with `prefix`, by the rest of the name."""
        start = self._prefix + prefix
        rows = self._db.rows("SELECT name, value FROM notes WHERE substr(name, 1, ?) = ?", len(start), start)
        return {name.removeprefix(start): json.loads(value) for name, value in rows}

    def order(self, kind: str, value: Any = None) -> None:
        with self._db.transaction():
            self._db.run("INSERT INTO orders (kind, value) VALUES (?, ?)", kind, json.dumps(value))

    def withdraw(self, number: int) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM orders WHERE id = ?", number)

    def orders(self) -> list[tuple[int, str, Any]]:
        """Those that no worker had obeyed when this one first asked, and that it has not obeyed itself."""
        if self._obeyed is None:
            self._obeyed = self.read(_OBEYED, 0)
        rows = self._db.rows("SELECT id, kind, value FROM orders WHERE id > ? ORDER BY id", self._obeyed)
        return [(number, kind, json.loads(value)) for number, kind, value in rows]

    def obeyed(self, number: int) -> None:
        self.write(_OBEYED, max(number, self.read(_OBEYED, 0)))
        self._obeyed = number

    def pending_orders(self) -> list[tuple[int, str, Any]]:
        """Those that no worker has obeyed yet."""
        self._obeyed = None
        return self.orders()
