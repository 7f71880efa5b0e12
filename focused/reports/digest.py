"""Sends digests to the FOCUSED_NOTIFY URLs, and tracks which changes each has received."""

from __future__ import annotations

import hashlib
import shlex
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from focused.errors import printable
from focused.job.folder import JobFolder, timestamp
from focused.reports.changes import KINDS, counted, remarks
from focused.store import Store
from focused.store.changes import Change

_NOTE = "digests"  # by recipient, the number of the last change that it was told of
_LISTED = 20  # of each kind of change
_ROUNDS = 100_000


class Digest(NamedTuple):
    title: str
    body: str


class Recipient(Protocol):
    address: str

    def send(self, digest: Digest) -> str | None:
        """Returns an error message without secrets, if sending failed."""


def begin_digests(store: Store) -> None:
    """Sets the starting point, so that changes from before FOCUSED_NOTIFY was set are not sent."""
    if not store.notes.read(_NOTE):
        store.notes.write(_NOTE, {"": store.changes.last_id()})


def send_digests(folder: JobFolder, recipients: Sequence[Recipient]) -> list[str]:
    """Returns the failures. A digest is noted once sent, so a kill may repeat it, but not lose it."""
    failures = []
    with folder.open_store() as store, store.database.exclusive():
        last, before = store.changes.last_id(), store.notes.read(_NOTE, {})
        # A new address may be the correction of one that failed, so it gets what that one missed.
        furthest_behind = min(before.values(), default=last)
        named = {_name(each.address): each for each in recipients}
        told = {name: before.get(name, furthest_behind) for name in named}
        for name, recipient in named.items():
            digest = digest_of(folder, store, told[name], last)
            if failure := digest and recipient.send(digest):
                failures.append(failure)
            else:
                told[name] = last
            store.notes.write(_NOTE, told)
    return failures


def digest_of(folder: JobFolder, store: Store, after: int, last: int) -> Digest | None:
    counts: Counter[str] = Counter()
    listed: dict[str, list[Change]] = {kind: [] for kind in KINDS}
    for change in store.changes.after(after):
        if change.recrawl and change.id <= last:
            counts[change.change] += 1
            if counts[change.change] <= _LISTED:
                listed[change.change].append(change)
    if not counts:
        return None
    entries = [_entry(store, change) for kind in KINDS for change in listed[kind]]
    if more := counts.total() - len(entries):
        since = timestamp(min(changes[0].time for changes in listed.values() if changes))
        entries.append(f"And {more:,} more: scrapy changes {shlex.quote(str(folder.path))} --since {since}")
    return Digest(printable(f"{folder.path.resolve().name}: {counted(counts)}"), "\n\n".join(entries))


def _entry(store: Store, change: Change) -> str:
    return "\n".join([printable(f"{change.change}: {change.title}"), change.url, *remarks(store, change)])


def _name(address: str) -> str:
    """A slow hash, since the address may hold a weak password."""
    return hashlib.pbkdf2_hmac("sha256", address.encode(errors="replace"), b"digests", _ROUNDS, 8).hex()
