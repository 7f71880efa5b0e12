"""Tells the formats that are ZIP files apart, and reads the members of a ZIP, RAR or 7z archive."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial

from focused.errors import Unreadable
from focused.extract import limits, sniff
from focused.extract.documents import ofd, ooxml, packed
from focused.extract.documents.base import ReadMember, container_of, failures_as_broken, unpadded
from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Budget, Package
from focused.records import Body, Page

_HEAD = 4096
# Resource forks, Office's lock files, and the scripts and styles beside a saved page.
_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.|~\$|Thumbs\.db$)|\.(?:js|css|svg)$", re.IGNORECASE)
_REASONS = ("too large", "encrypted", "scanned", "broken", "unsupported")  # the most specific first

Member = tuple[str, Callable[[], bytes]]  # its name, and how to unpack it


def read(data: bytes, draft: Draft, read_member: ReadMember) -> str:
    return _Archives(read_member).read(data, draft, 1)


class _Archives:
    """An archive with all those inside it, which share one budget."""

    def __init__(self, read_member: ReadMember) -> None:
        self._read_other, self._budget = read_member, Budget()

    def read(self, data: bytes, draft: Draft, depth: int) -> str:
        if container_of(data) == "packed":
            data = unpadded(data)
            members = ((name, partial(_readable, each)) for name, each in packed.members(data, self._budget))
            self._read_members(members, draft, depth)
            return packed.content_type(data)
        package = Package(data, self._budget)
        if main := ooxml.main_part(package):
            return ooxml.read(package, main, draft)
        if ofd.ROOT in package:
            return ofd.read(package, draft)
        if "mimetype" in package or "META-INF/MANIFEST.MF" in package:
            raise Unreadable("unsupported", "an OpenDocument file, an e-book or a Java program")
        self._read_members(
            ((name, partial(_unzipped, package, name)) for name in package.names), draft, depth
        )
        return "application/zip"

    def _read_members(self, members: Iterable[Member], draft: Draft, depth: int) -> None:
        """A member that cannot be read is left out, unless none can."""
        limits.check(depth, limits.MAX_ARCHIVE_DEPTH, "archives inside one another")
        failures, is_read = [], False
        try:
            for name, unpack in (member for member in members if not _LITTER.search(member[0])):
                try:
                    with failures_as_broken():
                        draft.include(name, self._page(Body(draft.url, unpack()), depth), depth)
                    is_read = True
                except Unreadable as error:
                    if error.reason == "too large":
                        raise
                    failures.append(Unreadable(error.reason, f"{name[:100]}: {error.detail}"))
        except Unreadable as error:  # The rest of the archive is lost too.
            if error.reason == "too large":
                raise
            failures.append(error)
        if not is_read:
            raise min(failures, key=_rank, default=Unreadable("unsupported", "an empty archive"))

    def _page(self, body: Body, depth: int) -> Page:
        if container_of(body.data) not in ("zip", "packed"):
            return self._read_other(body)
        inner = Draft(body.url)  # not by `read_member`, which would start the budget afresh
        return inner.page(self.read(body.data, inner, depth + 1))


def _rank(error: Unreadable) -> int:
    return _REASONS.index(error.reason) if error.reason in _REASONS else 0


def _unzipped(package: Package, name: str) -> bytes:
    _readable(package.head(name, _HEAD))
    return package.read(name)


def _readable(data: bytes) -> bytes:
    if not container_of(data) and (kind := sniff.binary_kind(data)):
        raise Unreadable("unsupported", kind)
    return data
