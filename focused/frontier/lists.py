"""Chooses what `recrawl=new` fetches again: the pages on which a link to something new shows first."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator

from focused.config.options import Options
from focused.records import LIST, Page, Via
from focused.store import Store
from focused.store.links import Entry
from focused.store.visits import Visit
from focused.text import pager

LIST_SHARE = 0.3  # of anchors to other text

_NOTE = "round of new"  # when it began, and the number of the last link that was known then
_UNLIKELY_PACE = 7.0  # Later pages of lists, and articles, get a turn this many times more rarely than due.
_NEXT = rf"{pager.NEXT}|{pager.OLDER}(?: \w+)?"
_NEXT_PAGE = re.compile(rf"\W*(?:{_NEXT})\W*|\s*[>›]\s*", re.IGNORECASE)
_ANY_PAGE = re.compile(
    rf"\W*(?:{_NEXT}|第?\s?\d{{1,3}}\s?{pager.PAGE}?|{pager.PREVIOUS}|{pager.LAST})\W*|\s*[>»›|.…]+\s*",
    re.IGNORECASE,
)


def is_next_page(entry: Entry) -> bool:
    return bool(_NEXT_PAGE.fullmatch(entry.anchor or entry.label))


class Lists:
    def __init__(self, store: Store, options: Options) -> None:
        self._store, self._options = store, options
        self._news_before: dict[int, set[int]] = {}  # by later page, what the pages before it have shown

    def first_pages(self) -> Iterator[list[int]]:
        """Begins a round, and gives the keys to queue in batches."""
        store, now = self._store, time.time()
        store.notes.write(_NOTE, [now, store.links.last_id()])
        productive = store.links.sources_of_kept()
        for visits in store.visits.batches():
            leading = ((visit, store.links.get(visit.key)) for visit in visits if visit.leads_on)
            yield [
                entry.key
                for visit, entry in leading
                if entry and (self._shows_news(entry, productive) or self._is_overdue(entry, visit, now))
            ]

    def next_pages(self, entry: Entry, page: Page) -> list[int]:
        """News on one page of a list may have pushed more on to the next."""
        began, last_link = self._store.notes.read(_NOTE) or (0.0, 0)
        news = self._store.links.found_after(last_link, page.link_keys)
        before = self._news_before.pop(entry.key, set())
        if not news - before:  # A box of the latest news is the same on every page.
            return []
        links = [
            (key, link.anchor or link.label) for key, link in zip(page.link_keys, page.links, strict=True)
        ]
        keys = {key for key, words in links if _NEXT_PAGE.fullmatch(words)}
        keys = keys or {key for key, words in links if _ANY_PAGE.fullmatch(words)}
        visits = filter(None, map(self._store.visits.get, keys))
        later = [visit.key for visit in visits if visit.leads_on and visit.checked < began]
        self._news_before |= dict.fromkeys(later, news | before)
        return later

    def _shows_news(self, entry: Entry, productive: set[int]) -> bool:
        if entry.depth == 0 or entry.via in (Via.SITEMAP, Via.FRAME):
            return True
        if _ANY_PAGE.fullmatch(entry.anchor or entry.label):
            return False
        if entry.key in productive or self._options.sites.policy(entry.host).is_list(entry.url):
            return True
        stored = self._store.pages.get(entry.key)
        if stored is None or stored.page.kind == LIST:
            return True
        return len(stored.page.listed) >= LIST_SHARE * len(stored.page.text)

    def _is_overdue(self, entry: Entry, visit: Visit, now: float) -> bool:
        stated = self._options.sites.policy(entry.host).revisit
        return now - visit.checked > _UNLIKELY_PACE * (stated or visit.pace * self._options.revisit)
