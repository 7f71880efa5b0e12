"""Files that survive a kill: those that only grow and can be cut back, and those that are replaced whole."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

_CHUNK = 1024**2


class AppendFile:
    """Unbuffered, so that whatever `append` has returned from outlives the process."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("ab", buffering=0)
        self.length = self._file.seek(0, os.SEEK_END)

    def append(self, data: bytes) -> None:
        written = self._file.write(data)
        while written < len(data):  # A disk that is filling takes a part, and fails at the next call.
            written += self._file.write(memoryview(data)[written:])
        self.length += written

    def close(self) -> None:
        self._file.close()


def size_of(path: Path) -> int:
    """0 if there is no such file."""
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def cut(path: Path, length: int) -> None:
    if size_of(path) > length:
        os.truncate(path, length)


def copy_start(source: Path, target: Path, length: int) -> None:
    with source.open("rb") as reader, target.open("wb") as writer:
        while chunk := reader.read(min(_CHUNK, length)):
            writer.write(chunk)
            length -= len(chunk)


def flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:  # Windows flushes only what is open for writing.
        os.fsync(file.fileno())


@contextlib.contextmanager
def replacing(path: Path, draft: Path | None = None) -> Iterator[IO[bytes]]:
    """Write a file whole, so that a kill or a full disk leaves the old one or the new."""
    draft = draft or path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
