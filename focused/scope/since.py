"""The dates that a list shows beside its links, and where FOCUSED_SINCE ends a list."""

from __future__ import annotations

import re
from itertools import pairwise

from focused.extract.dates import date_beside
from focused.records import LIST, Page, Refusal, Region, Via
from focused.text import pager

TOO_OLD = "too-old"

_LAST_ENTRIES = 3
_LATER_PAGE = re.compile(
    rf"\W*(?:第?\s?(?!1\b|1{pager.PAGE})\d{{1,5}}\s?{pager.PAGE}?"
    rf"|{pager.NEXT}|{pager.PREVIOUS}|{pager.LAST}|{pager.RARE_LAST}|{pager.OLDER}\b.*|[>»›<«‹]+)\W*",
    re.IGNORECASE,
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def too_old(page: Page, since: str | None) -> Refusal | None:
    if since and page.published and page.published < since and page.kind != LIST:
        return Refusal(TOO_OLD, f"published on {page.published}, before FOCUSED_SINCE={since}")
    return None


def later_pages(page: Page, since: str | None) -> dict[int, Refusal]:
    """By key, the other pages of a list that runs from new to old, once its last entries are too old.

    Its first entries say nothing, since old notices are often pinned to the top.
    """
    if not since or page.kind != LIST:
        return {}
    links = [it for it in zip(page.link_keys, page.links, strict=True) if it[1].via is not Via.MEDIA]
    beside = {
        key: date_beside(link.anchor, link.context)
        for key, link in links
        if link.region is Region.CONTENT and link.anchor
    }
    days = [day for day in beside.values() if day]
    rises = sum(earlier < later for earlier, later in pairwise(days))
    falls = sum(earlier > later for earlier, later in pairwise(days))
    if len(days) < _LAST_ENTRIES or rises > falls or max(days[-2:]) >= since:
        return {}
    refusal = Refusal(TOO_OLD, f"its list has reached {max(days[-2:])}, before FOCUSED_SINCE={since}")
    return {key: refusal for key, link in links if _LATER_PAGE.fullmatch(link.anchor) and not beside.get(key)}


def reached(detail: str) -> str:
    """The day that a list had reached: the earliest that `later_pages` named, in whatever words."""
    return min(_DAY.findall(detail), default="")


def still_too_old(detail: str, since: str | None) -> bool:
    """Whether a page that `later_pages` refused with this detail stays refused."""
    return bool(since and "" < reached(detail) < since)
