"""Checkpoints: a copy of the store, and how far the log and the archives had got at that moment."""

from __future__ import annotations

import contextlib
import errno
import json
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock

from focused.archive import fields
from focused.archive.archives import WARC, archives_in
from focused.files import flush_to_disk, size_of
from focused.job.folder import JobFolder
from focused.job.folder.writers import ARCHIVES, CRAWL_LOG, LENGTHS_NOTE, Lengths
from focused.store import StoreError, backup

TIMED, MANUAL, REPLACED = "timed", "manual", "replaced"
TIMED_KEPT = 3
DESCRIPTION = ("state.json", "config.json", "seeds.txt", "topic.toml")

_MANIFEST = "checkpoint.json"
_DRAFT = ".new"
_SPARE_BYTES = 16 * 1024**2  # A checkpoint must not be what fills the disk and stops the crawl.

SHARED_JOB = "a shared job is in PostgreSQL, so use pg_dump and pg_restore on its schema"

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


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    kind: str
    time: float
    fetched: int
    kept: int
    pieces: tuple[Piece, ...]

    @property
    def name(self) -> str:
        return self.path.name

    def __str__(self) -> str:
        return f"{self.name} (fetched {self.fetched:,}, kept {self.kept:,})"


class Checkpoints:
    """Any thread or process may use these, whether or not the job runs. Faults are OSError or StoreError."""

    def __init__(self, folder: JobFolder) -> None:
        self._folder = folder
        self.path = folder.path / "checkpoints"

    def all(self) -> list[Checkpoint]:
        """The oldest first."""
        found = (_read(manifest.parent) for manifest in self.path.glob(f"[!.]*/{_MANIFEST}"))
        return sorted(filter(None, found), key=lambda checkpoint: checkpoint.time)

    def take(self, kind: str) -> Checkpoint:
        if self._folder.shared:
            raise StoreError(SHARED_JOB)
        with self.draft() as draft:
            self._check_room()
            backup.copy_store(self._folder.store_path, draft / self._folder.store_path.name)
            for piece in self.describe(draft, kind).pieces[-2:]:  # the two files that are still growing
                with contextlib.suppress(OSError):
                    flush_to_disk(self._folder.path / piece.name)
            for file in draft.iterdir():
                flush_to_disk(file)
            path = draft.rename(self.new_path(kind))
            timed = [each for each in self.all() if each.kind == TIMED]
            timed.sort(key=lambda each: each.path == path)  # the newest, even if the clock was set back
            for old in timed[:-TIMED_KEPT]:
                shutil.rmtree(old.path.rename(draft))  # renamed first, so that none is ever half there
        checkpoint = _read(path)
        assert checkpoint
        return checkpoint

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder to work in, which also keeps others from taking or restoring a checkpoint."""
        self.path.mkdir(exist_ok=True)
        draft = self.path / _DRAFT
        with FileLock(self.path / ".lock"):
            shutil.rmtree(draft, ignore_errors=True)  # left by a kill
            draft.mkdir()
            try:
                yield draft
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def new_path(self, kind: str) -> Path:
        stamp, number = time.strftime("%Y%m%d-%H%M%S"), 1
        path = self.path / f"{stamp}-{kind}"
        while path.exists():
            number += 1
            path = self.path / f"{stamp}-{kind}-{number}"
        return path

    def describe(self, place: Path, kind: str) -> Checkpoint:
        """Make a checkpoint of the store that is in `place`."""
        for name in DESCRIPTION:
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(self._folder.path / name, place / name)
        tallies, note = backup.read_contents(place / self._folder.store_path.name, LENGTHS_NOTE)
        pieces = tuple(filter(None, self._pieces(Lengths.decode(note)))) if note else ()
        taken = Checkpoint(
            place, kind, time.time(), tallies.get("fetched", 0), tallies.get("kept", 0), pieces
        )
        facts = {"kind": kind, "time": taken.time, "fetched": taken.fetched, "kept": taken.kept}
        manifest = facts | {"files": [piece._asdict() for piece in pieces]}
        (place / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        return taken

    def _pieces(self, lengths: Lengths) -> Iterator[Piece | None]:
        root, last = self._folder.path, lengths.archive
        for archive in archives_in(root / ARCHIVES):
            if archive.serial <= last.serial:
                length = last.length if archive.name == last.name else size_of(archive.path)
                yield Piece.of(root, f"{ARCHIVES}/{archive.name}{WARC}", length)
        yield Piece.of(root, CRAWL_LOG, lengths.log)

    def _check_room(self) -> None:
        needed = _SPARE_BYTES + sum(map(size_of, backup.store_files(self._folder.store_path)))
        if (free := shutil.disk_usage(self.path).free) < needed:
            raise OSError(
                errno.ENOSPC, f"it needs {needed >> 20:,} MiB, and the disk has {free >> 20:,} free"
            )


def _read(path: Path) -> Checkpoint | None:
    try:
        facts = json.loads((path / _MANIFEST).read_text(encoding="utf-8"))
        pieces = tuple(Piece(**piece) for piece in facts["files"])
        return Checkpoint(path, facts["kind"], float(facts["time"]), facts["fetched"], facts["kept"], pieces)
    except (OSError, ValueError, KeyError, TypeError):
        return None
