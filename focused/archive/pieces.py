"""Names the start of a growing file, so that it can be found again wherever the file has been moved."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple, Self

from focused.archive import fields
from focused.files import size_of

_TAIL = 4096  # Any record or line has a time in it, so two histories never end alike.


class Piece(NamedTuple):
    name: str  # the file's path in a job's folder
    length: int
    tail: str  # the digest of its last bytes

    @classmethod
    def of(cls, root: Path, name: str, length: int) -> Self | None:
        """None if the file does not reach that far."""
        if not 0 < length <= size_of(root / name):
            return None
        with (root / name).open("rb") as file:
            start = file.seek(max(0, length - _TAIL))
            return cls(name, length, fields.digest(file.read(length - start)))

    def is_in(self, root: Path) -> bool:
        return self == Piece.of(root, self.name, self.length)
