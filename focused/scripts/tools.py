"""The interface that reading a scripted page depends on, and the records that it returns."""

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
        """The text of a URL that the page requests, or None if it is refused or missing."""

    def is_at_hand(self, url: str) -> bool: ...


@dataclass(frozen=True)
class Turn:
    """A page turn: what is needed, besides its URL, to fetch and read a list's later page."""

    number: int
    page: str  # the address of the page that shows the list
    pages: int | None = None
    digest: str = ""  # of the previous page, since some lists repeat their last page for ever
    # For a postback.
    action: str = ""
    form: str = ""
    # For data.
    previous: str = ""  # the address of the data before
    size: int = 0  # entries on a full page
    is_named: bool = False  # the previous page named this URL, so the last page will name none
    replaces: str = ""  # the request of `page` that this data answers, as the page wrote it
    now: int = 0  # the clock value given to the page, which may be part of that request


@dataclass(frozen=True)
class Findings:
    page: Page
    pages: int | None = None  # the page count that its list states
    number: int | None = None
    next: str | None = None
    turn: Turn | None = None  # for `next`, unless that is an ordinary link
    trouble: Trouble | None = None
    is_empty: bool = False  # its list or its text is still to be filled in


async def read_markup(tools: Tools, markup: str, like: Page, base: str = "") -> Page:
    """Parses markup in the original page's encoding, which its links' queries depend on."""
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
