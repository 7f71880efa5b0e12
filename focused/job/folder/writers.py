"""The files that a job writes beside its store, kept in step with what the store has committed.

Each event is written to the files first. Their new lengths then commit with the event, so whatever
lies beyond the committed lengths belongs to a transaction that never ended, and is cut off.
"""

from __future__ import annotations

import json
from http import HTTPStatus
from typing import NamedTuple, Self

from focused.archive import fields, warc
from focused.archive.archives import Archives, Position
from focused.archive.crawl_log import CrawlLog
from focused.archive.mirror import Mirror
from focused.config.options import Options
from focused.job.commit import UNCHANGED
from focused.job.events import Writer
from focused.job.folder import JobFolder
from focused.records import Event, Reply
from focused.store import Store
from focused.store.pages import KEPT

CRAWL_LOG, ARCHIVES, MIRROR = "logs/crawl.log", "archives", "mirror"
LENGTHS_NOTE = "lengths"


class Lengths(NamedTuple):
    log: int
    archive: Position

    def encode(self) -> bytes:
        return b'[%d, "%b", %d]' % (self.log, self.archive.name.encode(), self.archive.length)

    @classmethod
    def decode(cls, note: bytes) -> Self:
        log, name, length = json.loads(note)
        return cls(log, Position(name, length))


class JobFiles:
    def __init__(self, folder: JobFolder, store: Store, options: Options) -> None:
        self._store, self._options = store, options
        self._log = CrawlLog(folder.path / CRAWL_LOG)
        about = {"isPartOf": folder.path.resolve().name, "description": f"FOCUSED_ARCHIVE={options.archive}"}
        self._archives = Archives(folder.path / ARCHIVES, options.archive_size, about)
        self._mirror = Mirror(folder.path / MIRROR, store.own_notes)
        self._noted: bytes | None = None  # None while the files may hold more than was noted
        self._archived_at = 0  # the store's commits, when the last record was written
        self._settle()
        self._note()

    def write(self, *events: Event) -> None:
        # Nobody tells us of a rollback, but it takes our last note with it.
        if self._noted is None or self._noted != self._store.own_notes.read_bytes(LENGTHS_NOTE):
            self._settle()
        self._noted = None
        self._log.write([(event, self._save(event, event.reply) if event.reply else "") for event in events])
        self._note()

    def close(self) -> None:
        self._settle()

    def _save(self, event: Event, reply: Reply) -> str:
        """Returns the body's digest."""
        digest = fields.digest(reply.body)
        if event.page and event.page.noarchive:
            return digest
        if self._covers(self._options.archive, event):
            self._archive(event, reply, digest)
        if reply.status == HTTPStatus.OK and self._covers(self._options.mirror, event):
            self._mirror.write(event, reply)
        return digest

    def _covers(self, choice: str, event: Event) -> bool:
        if choice in ("all", "none"):
            return choice == "all"
        if choice == "attachments" and not (event.page and event.page.filename):
            return False
        return (self._store.pages.outcome(event.key) if event.outcome == UNCHANGED else event.outcome) == KEPT

    def _archive(self, event: Event, reply: Reply, digest: str) -> None:
        note = f"archived/{event.key}"
        earlier = self._store.own_notes.read(note) if event.outcome == UNCHANGED else None
        if capture := warc.capture(event, reply, digest, earlier and warc.Original(*earlier)):
            commits = self._store.database.commits
            self._archives.write(capture, may_seal=commits > self._archived_at)
            self._archived_at = commits
            if capture.original and event.page:  # An error page is not what a later 304 refers to.
                self._store.own_notes.write(note, capture.original)

    def _settle(self) -> None:
        self._noted = None
        note = self._store.own_notes.read_bytes(LENGTHS_NOTE)
        lengths = Lengths.decode(note) if note else None
        self._log.settle(lengths.log if lengths else None)
        self._archives.settle(lengths.archive if lengths else None)

    def _note(self) -> None:
        note = Lengths(self._log.length, self._archives.position).encode()
        self._store.own_notes.write_bytes(LENGTHS_NOTE, note)
        self._noted = note


def open_writers(folder: JobFolder, store: Store, options: Options) -> list[Writer]:
    return [JobFiles(folder, store, options)]
