"""Tells the formats that are ZIP files apart, and reads the members of a plain archive."""

from __future__ import annotations

import re

from focused.errors import Unreadable
from focused.extract import limits, sniff
from focused.extract.documents import ofd, ooxml
from focused.extract.documents.base import ReadMember, container_of, failures_as_broken
from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Budget, Package
from focused.records import Body

_HEAD = 4096
# Resource forks, Office's lock files, and the scripts and styles beside a saved page.
_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.|~\$|Thumbs\.db$)|\.(?:js|css|svg)$", re.IGNORECASE)
_REASONS = ("too large", "encrypted", "scanned", "broken", "unsupported")  # the most specific first


def read(data: bytes, draft: Draft, read_member: ReadMember) -> str:
    return _read(Package(data, Budget()), draft, 1, read_member)


def _read(package: Package, draft: Draft, depth: int, read_member: ReadMember) -> str:
    if main := ooxml.main_part(package):
        return ooxml.read(package, main, draft)
    if ofd.ROOT in package:
        return ofd.read(package, draft)
    if "mimetype" in package or "META-INF/MANIFEST.MF" in package:
        raise Unreadable("unsupported", "an OpenDocument file, an e-book or a Java program")
    limits.check(depth, limits.MAX_ARCHIVE_DEPTH, "archives inside one another")
    _read_members(package, draft, depth, read_member)
    return "application/zip"


def _read_members(package: Package, draft: Draft, depth: int, read_member: ReadMember) -> None:
    """A member that cannot be read is left out, unless none can."""
    names = [name for name in package.names if not _LITTER.search(name)]
    failures = []
    for name in names:
        try:
            with failures_as_broken():
                _read_member(package, name, draft, depth, read_member)
        except Unreadable as error:
            if error.reason == "too large":
                raise
            failures.append(Unreadable(error.reason, f"{name[:100]}: {error.detail}"))
    if len(failures) == len(names):
        empty = Unreadable("unsupported", "an empty archive")
        raise min(failures, key=_rank, default=empty)


def _rank(error: Unreadable) -> int:
    return _REASONS.index(error.reason) if error.reason in _REASONS else 0


def _read_member(package: Package, name: str, draft: Draft, depth: int, read_member: ReadMember) -> None:
    start = package.head(name, _HEAD)
    if not container_of(start) and (kind := sniff.binary_kind(start)):
        raise Unreadable("unsupported", kind)
    body = Body(draft.url, package.read(name))
    if container_of(body.data) == "zip":  # not by `read_member`, which would start the budget afresh
        inner = Draft(draft.url)
        page = inner.page(_read(Package(body.data, package.budget), inner, depth + 1, read_member))
    else:
        page = read_member(body)
    draft.line(name)
    draft.line(page.text)
    for link in page.links:
        draft.link(link.url, link.anchor, link.context)
    draft.end_line()
