"""Tells the formats that are ZIP files apart, and reads the members of a plain archive."""

from __future__ import annotations

import re

from focused.errors import Unreadable
from focused.extract import Reader, sniff
from focused.extract.documents import EXTRACTORS, ZipExtractor, limits, ofd, ooxml
from focused.extract.documents.base import failures_as_broken
from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Budget, Package
from focused.records import Body

_HEAD = 4096
# Resource forks, Office's lock files, and the scripts and styles beside a saved page.
_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.|~\$|Thumbs\.db$)|\.(?:js|css|svg)$", re.IGNORECASE)
_REASONS = ("too large", "encrypted", "scanned", "broken", "unsupported")  # the most specific first


def read(data: bytes, draft: Draft) -> str:
    return _read(Package(data, Budget()), draft, 1)


def _read(package: Package, draft: Draft, depth: int) -> str:
    if main := ooxml.main_part(package):
        return ooxml.read(package, main, draft)
    if ofd.ROOT in package:
        return ofd.read(package, draft)
    if "mimetype" in package or "META-INF/MANIFEST.MF" in package:
        raise Unreadable("unsupported", "an OpenDocument file, an e-book or a Java program")
    limits.check(depth, limits.MAX_ARCHIVE_DEPTH, "archives inside one another")
    _read_members(package, draft, depth)
    return "application/zip"


def _read_members(package: Package, draft: Draft, depth: int) -> None:
    """A member that cannot be read is left out, unless none can."""
    names = [name for name in package.names if not _LITTER.search(name)]
    failures = []
    for name in names:
        try:
            with failures_as_broken():
                _read_member(package, name, draft, depth)
        except Unreadable as error:
            if error.reason == "too large":
                raise
            failures.append(Unreadable(error.reason, f"{name[:100]}: {error.detail}"))
    if len(failures) == len(names):
        empty = Unreadable("unsupported", "an empty archive")
        raise min(failures, key=_rank, default=empty)


def _rank(error: Unreadable) -> int:
    return _REASONS.index(error.reason) if error.reason in _REASONS else 0


def _read_member(package: Package, name: str, draft: Draft, depth: int) -> None:
    start = Body(draft.url, package.head(name, _HEAD))
    if not any(extractor.accepts(start) for extractor in EXTRACTORS) and (
        kind := sniff.binary_kind(start.data)
    ):
        raise Unreadable("unsupported", kind)
    body = Body(draft.url, package.read(name))
    if ZipExtractor().accepts(body):  # not through Reader, which would start the budget afresh
        inner = Draft(draft.url)
        page = inner.page(_read(Package(body.data, package.budget), inner, depth + 1))
    else:
        page = Reader().read(body)
    draft.line(name)
    draft.line(page.text)
    for link in page.links:
        draft.link(link.url, link.anchor, link.context)
    draft.end_line()
