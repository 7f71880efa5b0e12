"""Named values that a job keeps between runs, and orders left for it by other processes."""

from __future__ import annotations

import json
from typing import Any

from focused.store.database import Database


class Notes:
    def __init__(self, database: Database) -> None:
        self._db = database

    def read_bytes(self, name: str) -> bytes | None:
        return self._db.value("SELECT value FROM notes WHERE name = ?", name)

    def write_bytes(self, name: str, value: bytes) -> None:
        with self._db.transaction():
            self._db.run(
                "INSERT INTO notes VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                *(name, value),
            )

    def read(self, name: str, default: Any = None) -> Any:
        value = self.read_bytes(name)
        return default if value is None else json.loads(value)

    def write(self, name: str, value: Any) -> None:
        self.write_bytes(name, json.dumps(value).encode())

    def order(self, kind: str, value: Any = None) -> None:
        with self._db.transaction():
            self._db.run("INSERT INTO orders (kind, value) VALUES (?, ?)", kind, json.dumps(value))

    def orders(self) -> list[tuple[int, str, Any]]:
        rows = self._db.rows("SELECT id, kind, value FROM orders ORDER BY id")
        return [(number, kind, json.loads(value)) for number, kind, value in rows]

    def obeyed(self, number: int) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM orders WHERE id = ?", number)
