"""What the frontier asks of a strategy, and what a strategy may ask of the frontier."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from focused.records import Link, Page, Queued, Ranked, Sighting, Verdict

URGENT = 1e9  # the stored priority of seeds and of redirects' targets, which no strategy may lower
FIXED = b"F"  # the evidence of a link whose priority a user's middleware set


class Scale(NamedTuple):
    """What the priorities of a strategy mean, if they predict how a fetch will turn out."""

    margin: float  # a link this far below another is about as good
    sure: float  # a link of this priority is worth a fetch, whatever else is queued
    likely: float  # a link of this priority is a reason to go on


class Guide(Protocol):
    """The part of a topic that ranking needs."""

    def promise(self, text: str) -> float:
        """How strongly a short text speaks for the topic or against it, from -1 to 1."""

    def address_promise(self, words: str) -> float:
        """The same for the words of an address."""

    def name_promise(self, name: str) -> float:
        """The same for the name of a section."""


class Queue(Protocol):
    """The frontier, as a strategy sees it."""

    def best(self, count: int) -> list[Queued]:
        """The queued links with the highest stored priority."""

    def sweep(self, count: int) -> list[Queued]:
        """The next links of an endless pass over everything queued."""

    def get(self, keys: Iterable[int]) -> list[Queued]:
        """Those of the keys that are still queued."""

    def reprioritise(self, priorities: Iterable[tuple[int, float]]) -> None:
        """Store new priorities, by key."""

    def graph(self) -> Iterator[tuple[int, float, bytes]]:
        """Each fetched page: its key, its relevance, and its links' keys as little-endian int64."""


class Strategy:
    """Decides the order of fetches. Evidence may be empty, or another strategy's, wherever it is read."""

    scale: Scale | None = None  # Without one, the frontier never waits for a better link.

    def __init__(self, topic: Guide) -> None:
        self.topic = topic

    def rank(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        """Learn from the fetch of `source`, and rank the unfetched addresses that it links to.

        Every new address is answered, and a known one only if that is worth a write.
        """
        raise NotImplementedError

    def rank_more(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        """Rank a further batch of a huge page's links, without learning from its fetch again."""
        return self.rank(source, page, verdict, sightings)

    def missed(self, source: Queued) -> None:
        """`source` was fetched for nothing: it failed, was unreadable, or repeats a kept page."""

    def pick(self, among: Callable[[str], bool]) -> tuple[int, float] | None:
        """Key and priority of the best link on these hosts, or None to go by stored priorities."""
        return None

    def skipped(self, key: int) -> None:
        """The link that was picked is not queued."""

    def leased(self, key: int) -> None:
        """The frontier handed this link out, by whichever route."""

    def notice(self, links: list[Queued]) -> None:
        """Another worker, or a user's middleware, has queued these links or ranked them again."""

    def upkeep(self, queue: Queue) -> None:
        """Called at the start and after each page's commit. Its amortised cost is bounded."""

    def reassess(self, link: Queued, mention: Link, source: Page | None, relevance: float) -> Ranked:
        """Rank a link afresh after a change of topic or strategy, from its best mention and that page."""
        raise NotImplementedError

    def explain(self, link: Queued, mention: Link) -> list[tuple[str, float]]:
        """Reasons in plain words, each with its share of the priority."""
        raise NotImplementedError

    def state(self) -> bytes:
        """What has been learned, for `restore`."""
        return b""

    def restore(self, data: bytes) -> None:
        """Resume from `state`. Data of another strategy or version is ignored."""
