"""A folder of WARC files. One is open and grows; the rest are sealed, and never change again."""

from __future__ import annotations

import logging
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from focused.archive import cdxj, fields, warc
from focused.files import AppendFile, cut, size_of

logger = logging.getLogger(__name__)

WARC = ".warc.gz"

_INDEX, _OPEN_INDEX = ".cdxj", ".cdxj.open"
_NAME = re.compile(r"(focused-\d{17}-\d{5,})\.(?:warc\.gz|cdxj|cdxj\.open)")


class Position(NamedTuple):
    """The end of the last record written: its archive's name, and that archive's length."""

    name: str = ""
    length: int = 0

    @property
    def serial(self) -> int:
        return _serial(self.name)


@dataclass(frozen=True)
class Archive:
    folder: Path
    name: str

    @property
    def serial(self) -> int:
        return _serial(self.name)

    @property
    def path(self) -> Path:
        return self.folder / (self.name + WARC)

    @property
    def index(self) -> Path:
        return self.folder / (self.name + _INDEX)

    @property
    def open_index(self) -> Path:
        """The index in the order written. While it exists, the archive's end may be torn."""
        return self.folder / (self.name + _OPEN_INDEX)

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.path, self.index, self.open_index) if path.exists()]

    @property
    def any_index(self) -> Path | None:
        return next((path for path in (self.open_index, self.index) if path.exists()), None)

    def seal(self, committed: int | None) -> None:
        """Cut the archive to `committed`, or to its last whole record, and sort its index. Safe to repeat."""
        index, size = self.any_index, size_of(self.path)
        if index is None:
            return
        length = cdxj.last_end(index, size) if committed is None or size < committed else committed
        if committed and length < committed:
            logger.warning(
                "%s has lost its last %d bytes since it was written", self.path, committed - length
            )
        index.replace(self.open_index)  # If the rest fails, the next run finds the archive unsealed.
        if length:
            cut(self.path, length)
            cdxj.write_sorted(self.open_index, self.index, length)
        else:
            self.path.unlink(missing_ok=True)
            self.index.unlink(missing_ok=True)
        self.open_index.unlink(missing_ok=True)


def archives_in(folder: Path) -> list[Archive]:
    """In the order written."""
    names = {match[1] for path in folder.glob("focused-*") if (match := _NAME.fullmatch(path.name))}
    return [Archive(folder, name) for name in sorted(names, key=lambda name: (_serial(name), name))]


class Archives:
    def __init__(self, folder: Path, size: int, about: Mapping[str, str]) -> None:
        """A new archive begins when one has reached `size` bytes, unless that is 0."""
        self._folder, self._size, self._about = folder, size, about
        self._open: tuple[AppendFile, AppendFile] | None = None
        self._first_own: int | None = None  # the serial of the first archive begun by this object
        self.position = Position()

    def write(self, capture: warc.Capture, may_seal: bool) -> None:
        """`may_seal` says that all earlier records have committed, so that no later run must cut them."""
        if may_seal and self._open and 0 < self._size <= self.position.length:
            self._close()
            Archive(self._folder, self.position.name).seal(self.position.length)
        records, index = self._open or self._begin()
        name, offset = self.position.name, records.length + len(capture.request)
        records.append(capture.request + capture.answer)
        index.append(cdxj.line(capture, name + WARC, offset))
        self.position = Position(name, records.length)

    def settle(self, committed: Position | None) -> None:
        """Seal every archive, without what was written after `committed`. With None, whole records stay."""
        self._close()
        self.position = committed or Position()
        for archive in archives_in(self._folder):
            is_open = archive.open_index.exists()
            # A sealed archive of an earlier run is never cut, even if the store has not heard of it.
            may_cut = is_open or (self._first_own is not None and archive.serial >= self._first_own)
            if committed and may_cut and archive.serial > committed.serial:
                archive.seal(0)
            elif committed and may_cut and archive.name == committed.name:
                if is_open or size_of(archive.path) > committed.length:
                    archive.seal(committed.length)
            elif is_open:
                archive.seal(None)

    def _begin(self) -> tuple[AppendFile, AppendFile]:
        self._folder.mkdir(exist_ok=True)
        serial = 1 + max([self.position.serial, *(each.serial for each in archives_in(self._folder))])
        self._first_own = self._first_own or serial
        now = time.time()
        archive = Archive(self._folder, f"focused-{fields.digits(fields.iso_time(now))}-{serial:05d}")
        index = AppendFile(archive.open_index)  # first, so that no unsealed archive is ever without it
        try:
            records = AppendFile(archive.path)
        except OSError:
            index.close()
            raise
        self._open = records, index
        records.append(warc.warcinfo(archive.path.name, now, self._about))
        self.position = Position(archive.name, records.length)
        return self._open

    def _close(self) -> None:
        files, self._open = self._open or (), None
        for file in files:
            file.close()


def _serial(name: str) -> int:
    return int(name.rpartition("-")[2] or 0)
