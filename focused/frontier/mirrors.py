"""Learns which of a site's origins, with www or without and by http or https, give the same pages.

No origin is chosen as the real one. A link is skipped only when its page has been fetched from a
mirror, or is about to be, so a page that only one of them has is not lost.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from typing import NamedTuple

from focused import urls
from focused.frontier.frontier import Frontier
from focused.frontier.paths import Paths
from focused.records import Page, Refusal
from focused.store import Store
from focused.store.links import Entry, Known, State
from focused.text import duplicates

MIRROR = "mirror"

MATCHES_NEEDED = 8  # in a row
_GROWTH = 4  # of that, when a page that differs follows matches, since more may be scattered
# Only a part of a site may be mirrored. So the first link of each section is fetched all the same, and
CHECKED_ONE_IN = 32  # of the others
_MOST_ORIGINS = 8  # of one site, which may have many ports
_NOTE = "mirrors/"
_NO_PAGE = ("not-found", "denied")


@dataclass(slots=True)
class Likeness:
    """The evidence that one origin's addresses can be fetched from another."""

    origin: str
    other: str
    matches: int = 0
    needed: int = MATCHES_NEEDED
    redirects: int = 0  # of the latest matches
    last: str = ""  # what matched last, since one notice at every address proves nothing

    @property
    def holds(self) -> bool:
        return self.matches >= self.needed


class Twin(NamedTuple):
    """A link's address on a mirror. Without a refusal it is in flight, and the link waits for it."""

    url: str
    refusal: Refusal | None = None
    is_fetched: bool = False


class Mirrors:
    def __init__(self, store: Store, frontier: Frontier, paths: Paths) -> None:
        self._store, self._frontier, self._paths = store, frontier, paths
        self._sites: dict[str, dict[str, dict[str, Likeness]]] = {}  # by site, origin and other origin
        self._sections: set[str] = set()  # those in which a page has matched in this run
        self._skipped: Counter[str] = Counter()  # by origin

    def twin(self, entry: Entry) -> Twin | None:
        """What can stand in for a link that is about to be fetched."""
        if entry.visited or not entry.depth:
            return None
        for likeness, url, link in self._twins(entry, learned=True):
            if (twin := self._stand_in(entry, likeness, url, link)) is None:
                continue
            if self._store.attachments.notices(entry.key):  # It takes its verdict from them, by this address.
                return None
            if twin.refusal:
                self._skipped[likeness.origin] += 1
                is_due = not self._skipped[likeness.origin] % CHECKED_ONE_IN
                if is_due or _section(entry.url) not in self._sections:
                    return None
            if link and twin.is_fetched:
                self._paths.improve([(link, entry.depth, entry.tunnel)])
            return twin
        return None

    def _stand_in(self, entry: Entry, likeness: Likeness, url: str, link: Known | None) -> Twin | None:
        if link and link.visited and (visit := self._store.visits.get(link.key)) and visit.digest:
            if link.rule in _NO_PAGE or self._is_named_otherwise(entry, link):
                return None
            return Twin(url, Refusal(MIRROR, f"it was fetched as {url}"), is_fetched=True)
        if link and self._frontier.is_leased(link.key):
            return Twin(url)
        is_untried = link is None or (link.state == State.QUEUED and not link.visited)
        if is_untried and likeness.redirects >= MATCHES_NEEDED and not entry.hops.endswith("R"):
            return Twin(url, Refusal(MIRROR, f"its site redirects such addresses to {url}"))
        return None

    def _is_named_otherwise(self, entry: Entry, link: Known) -> bool:
        """Whether the link's anchor promises another page than the one that the mirror gave."""
        anchor, other = entry.anchor.rstrip(".…"), self._store.links.get(link.key)
        if other is None or anchor in other.anchor:
            return False
        stored = self._store.pages.get(link.key)
        return stored is None or anchor not in stored.page.title

    def learn(self, entry: Entry, page: Page | None, location: str | None) -> None:
        """Take in a link's answer, in its commit. `location` is where it redirects to."""
        if location and _site(urls.host(location)) == _site(entry.host):
            self._origin(location)
        for likeness, url, link in self._twins(entry, learned=False):
            if link and link.rule == MIRROR and page is None:  # It must speak for itself after all.
                self._paths.reconsider(link.key)
            if entry.visited:
                continue
            if location and urls.key(location) == urls.key(url):
                self._count(likeness, str(entry.key), is_redirect=True)
                self._sections.add(_section(entry.url))
            elif page and (page.text or page.listed):
                likeness.redirects = 0
                if link and link.visited and (other := self._store.pages.get(link.key)):
                    match = duplicates.prints(page).digest.hex() if _are_same(page, other.page) else None
                    self._count(likeness, match)
                    self._count(self._origin(url)[likeness.origin], match)
                    self._sections.update(map(_section, (entry.url, url) if match else ()))

    def _count(self, likeness: Likeness, match: str | None, is_redirect: bool = False) -> None:
        before = likeness.holds, likeness.redirects >= MATCHES_NEEDED
        if match is None:
            likeness.needed *= _GROWTH if likeness.matches else 1
            likeness.matches = likeness.redirects = 0
        elif match != likeness.last:
            likeness.matches, likeness.last = likeness.matches + 1, match
            likeness.redirects += is_redirect
        if before == (likeness.holds, likeness.redirects >= MATCHES_NEEDED):
            return
        site = _site(urls.host(likeness.origin))
        pairs = [astuple(each) for others in self._sites[site].values() for each in others.values()]
        self._store.notes.write(_NOTE + site, pairs)
        if not likeness.holds:
            self._release(likeness.origin)

    def _release(self, origin: str) -> None:
        for entries in self._store.links.batches(State.REFUSED):
            for entry in entries:
                if entry.rule == MIRROR and urls.origin(entry.url) == origin:
                    self._paths.reconsider(entry.key)

    def _twins(self, entry: Entry, learned: bool) -> Iterator[tuple[Likeness, str, Known | None]]:
        for likeness in list(self._origin(entry.url).values()):
            if likeness.holds or not learned:
                url = f"{likeness.other}/{entry.url.split('/', 3)[3]}"
                yield likeness, url, self._store.links.known([key := urls.key(url)]).get(key)

    def _origin(self, url: str) -> dict[str, Likeness]:
        """The other origins of the address's site, among which its own is entered."""
        site, origin = _site(urls.host(url)), urls.origin(url)
        if (origins := self._sites.get(site)) is None:
            noted = [Likeness(*each) for each in self._store.notes.read(_NOTE + site, [])]
            origins = self._sites[site] = {}
            for likeness in noted:
                origins.setdefault(likeness.origin, {})[likeness.other] = likeness
        if origin not in origins and len(origins) < _MOST_ORIGINS:
            for other, others in origins.items():
                others[origin] = Likeness(other, origin)
            origins[origin] = {other: Likeness(origin, other) for other in origins}
        return origins.get(origin, {})


def _site(host: str) -> str:
    return host.removeprefix("www.")


def _section(url: str) -> str:
    """The origin, with the address's first folder or else the script that takes its query."""
    first = re.match(r"[^/?]*[/?]|", urls.shape(url).partition("/")[2])
    return f"{urls.origin(url)}/{first and first[0]}"


def _are_same(page: Page, other: Page) -> bool:
    """Give or take a counter or an added line."""
    one, another = duplicates.signature_of(page), duplicates.signature_of(other)
    return bool(one and another and duplicates.alike(one, another))
