"""What reading a scripted page needs from outside, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from html import escape
from typing import Protocol

from focused.job.lists import Trouble
from focused.records import Body, Page, Region, Via
from focused.scripts.engine import Outcome, Task


class Tools(Protocol):
    async def read(self, body: Body) -> Page:
        """Raises Unreadable."""

    async def run(self, task: Task) -> Outcome:
        """Raises Unreadable."""

    async def fetch(self, url: str, is_script: bool) -> str | None:
        """The text at an address that the page asks for, if it may be fetched and is there."""

    def is_at_hand(self, url: str) -> bool: ...


@dataclass(frozen=True)
class Turn:
    """What is needed to fetch and read a list's later page, besides its address."""

    number: int
    page: str  # the address of the page that shows the list
    pages: int | None = None
    digest: str = ""  # of the page before, since some lists give their last page for ever
    # For a postback.
    action: str = ""
    form: str = ""
    # For data.
    previous: str = ""  # the address of the data before
    size: int = 0  # entries on a full page
    is_named: bool = False  # the data before gave this address, so its last page will give none
    replaces: str = ""  # the request of `page` that this data is to answer, as the page spells it
    now: int = 0  # the time that the page was told, which may be part of that request


@dataclass(frozen=True)
class Findings:
    page: Page
    pages: int | None = None  # that its list says it has
    number: int | None = None
    next: str | None = None
    turn: Turn | None = None  # for `next`, unless that is an ordinary link
    trouble: Trouble | None = None
    is_empty: bool = False  # its list or its text is still to be filled in


async def read_markup(tools: Tools, markup: str, like: Page, base: str = "") -> Page:
    """In the page's own encoding, which the queries of its links are in too."""
    encoding = {"gb18030": "gb18030", "cp950": "big5"}.get(like.encoding or "", "utf-8")
    markup = f'<html><base href="{escape(base)}">{markup}' if base else markup
    data = markup.encode(encoding, "xmlcharrefreplace")
    return await tools.read(Body(like.url, data, f"text/html; charset={encoding}"))


def with_links(page: Page, other: Page) -> Page:
    """The page, with those links of the other that it lacks."""
    known, named = {link.url for link in page.links}, {link.url for link in page.links if link.anchor}
    links = tuple(link for link in other.links if link.url not in (named if link.anchor else known))
    if not links:
        return page
    entries = (link for link in links if other.listed and link.anchor and link.region is Region.CONTENT)
    anchors = "\n".join(link.anchor for link in entries)
    return replace(page, links=page.links + links, listed=f"{page.listed}\n{anchors}".strip("\n"))


def credited(page: Page, plain: Page) -> Page:
    """Marks the links that the page as fetched did not have."""
    known = {link.url for link in plain.links if link.via is Via.LINK}
    marked = (
        link._replace(via=Via.SCRIPT) if link.via is Via.LINK and link.url not in known else link
        for link in page.links
    )
    return replace(page, links=tuple(marked))
