"""Reduces an answer to what it says, so that those of different addresses and visits can be compared."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from focused import urls
from focused.records import REDIRECTS, Page, Reply
from focused.scope import traps
from focused.text import duplicates

SUBSTANTIAL = 300  # characters, which few block pages and maintenance notices reach
LONGEST_NOTICE = 1500
BLANK = "blank"  # the mark of a page without title or text

_SHINGLE = 6
_SAMPLES = 100
_SHARE_KEPT = 0.4  # of a page's text, by any edit that is not a rewrite
# Block pages name the address asked for, the visitor's address, the time and a number for the incident.
_PARTICULARS = re.compile(r"[!-~]{16,}|[!-~]{0,15}[0-9/][!-~]*")
_SERIAL = re.compile(r"(?<![!-~])[0-9]{1,3}(?![!-~])")  # in a title or an anchor, it tells real pages apart


class Kind(StrEnum):
    PAGE = "page"
    MISSING = "missing"  # 404, 410, or a page that says so
    STATUS = "status"  # any other error
    REDIRECT = "redirect"
    MOVED = "moved"  # for good
    MIRRORED = "mirrored"  # to the same path, under another scheme or name


class Answer(NamedTuple):
    kind: Kind
    mark: str  # equal for answers that say the same
    detail: str  # for the user


def answer_of(url: str, reply: Reply, page: Page | None) -> Answer | None:
    """None for what tells nothing: a 304, or a body that could not be read."""
    location = reply.header("Location") if reply.status in REDIRECTS else None
    if location and (target := urls.resolve_location(location, url)):
        return _redirect(url, target, reply.status in (301, 308))
    if page and (page.text or not page.filename):
        text = f"the page {(page.title or page.text)[:40]!r}" if size(page) else "a page without text"
        return Answer(Kind.MISSING if traps.not_found(page) else Kind.PAGE, mark_of(page), text)
    if reply.status < 400:
        return None
    status = f"HTTP {reply.status}"
    return Answer(Kind.MISSING if reply.status in (404, 410) else Kind.STATUS, status, status)


def mark_of(page: Page) -> str:
    if not (size(page) or page.title):
        return BLANK
    if size(page) > LONGEST_NOTICE:
        return str(duplicates.prints(page).template)
    words = _PARTICULARS.sub("", f"{page.title} {page.text} {page.listed}")
    serials = " ".join(_SERIAL.findall(f"{page.title} {page.listed}"))
    return duplicates.digest(f"{words} {serials}")[:8].hex()


def place_of(url: str) -> str:
    """The mark of a redirect to this address. Its query may well name the address that was turned away."""
    return url.partition("?")[0].partition(";")[0]


def size(page: Page) -> int:
    return len(page.text) + len(page.listed)


def is_edit(old: Page, new: Page) -> bool:
    """Whether `new` is plainly a version of `old`, rather than something that stands in its place."""
    if old.title == new.title and size(new) * 2 >= size(old) and size(new) >= SUBSTANTIAL:
        return True
    if old.title == new.title and old.ocr and new.scanned and not new.ocr:  # A probe's pictures are not read.
        return True
    before, after = old.text + old.listed, new.text + new.listed
    starts = range(0, max(1, len(before) - _SHINGLE + 1), max(1, len(before) // _SAMPLES))
    return sum(before[at : at + _SHINGLE] in after for at in starts) >= _SHARE_KEPT * len(starts)


def _redirect(url: str, target: str, for_good: bool) -> Answer:
    source, goal, place = urlsplit(url), urlsplit(target), place_of(target)
    detail = f"a redirect to {place}"
    is_same_path = (source.path.rstrip("/"), source.query) == (goal.path.rstrip("/"), goal.query)
    is_same_name = urls.host(url).removeprefix("www.") == urls.host(target).removeprefix("www.")
    if is_same_path and (is_same_name or source.path.strip("/")) and target != url:
        return Answer(Kind.MIRRORED, target, detail)
    names_source = unquote(source.path) in unquote(goal.query)
    if for_good:
        return Answer(Kind.MOVED, place if names_source else target, detail)
    return Answer(Kind.REDIRECT, place, detail)
