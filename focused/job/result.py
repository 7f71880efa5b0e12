"""What the topic spider yields for each answer. Spider middlewares decide on it, and the job commits it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from focused import urls
from focused.frontier.frontier import Lease
from focused.records import Link, Page, Ranked, Refusal, Reply, Sighting, Verdict
from focused.scope import traps
from focused.store.links import Entry, Known
from focused.store.visits import Visit
from focused.topic.relevance import Judgement, decided


class Found(NamedTuple):
    """A page's links, set beside what the job knows of them."""

    source: Entry
    page: Page
    tunnel: int
    mentions: dict[int, tuple[Link, ...]]
    old_pages: dict[int, Refusal]  # the later pages of a list that FOCUSED_SINCE ends
    known: dict[int, Known]
    sightings: list[Sighting]  # those that may yet be fetched, and so need a priority
    refused: dict[int, Refusal]
    outside: set[int]  # those long known to be outside the domains


@dataclass(slots=True)
class Batched:
    """The links of a page that has too many for one commit."""

    page: Page
    batches: list[tuple[Found, list[Ranked]]]
    is_due: bool = False  # the page's commit has left them to be stored, with this `trap`
    trap: int | None = None
    closed: tuple[Entry, Visit] | None = None  # what to restore after the last batch

    @property
    def keys(self) -> list[int]:
        return [key for found, _ in self.batches for key in found.mentions]


@dataclass(slots=True)
class Result:
    """Public: `page`, `relevance`, `priorities`, `judge` and `prioritise`."""

    lease: Lease
    reply: Reply
    page: Page | None = None  # None for a redirect, an error, or a body that cannot be read
    refusal: Refusal | None = None  # drops the page, whatever its relevance
    is_believed: bool = True  # if not, the answer leaves the stored page as it is
    has_parts: bool = False  # a recrawl must read it whole, for the data or the next page that it asks for
    judgement: Judgement | None = None
    found: Found | None = None
    found_at: int = 0  # the run's count of writes, by which `found` is known to hold still
    ranks: list[Ranked] = field(default_factory=list)
    batched: Batched | None = None  # in place of `found` and `ranks`
    fixed: dict[int, float] = field(default_factory=dict)  # priorities that no strategy may change

    @property
    def relevance(self) -> float | None:
        return self.judgement.verdict.relevance if self.judgement else None

    @property
    def mark(self) -> bool | None:
        return self.judgement.mark if self.judgement else None

    def judge(self, relevance: float, reason: str) -> None:
        """Replace the page's relevance. `scrapy explain` shows the reason."""
        if not 0 <= relevance <= 1:
            raise ValueError(f"a relevance is from 0 to 1, not {relevance!r}")
        self.judgement = Judgement(decided(relevance, reason), mark=self.mark)

    @property
    def priorities(self) -> dict[str, float]:
        """By address, for the page's links that are yet to be fetched."""
        batches = self.batched.batches if self.batched else [(self.found, self.ranks)] if self.found else []
        now = {ranked.key: ranked.priority for _, ranks in batches for ranked in ranks} | self.fixed
        return {
            seen.links[0].url: now.get(seen.key, seen.known.priority if seen.known else 0.0)
            for found, _ in batches
            for seen in found.sightings
        }

    def prioritise(self, url: str, priority: float) -> None:
        """Give one of the page's links a priority, which it keeps until it is fetched."""
        if not abs(priority) <= 1e6:
            raise ValueError(f"a priority is from -1e6 to 1e6, not {priority!r}")
        self.fixed[urls.key(url)] = priority

    def verdict(self) -> Verdict:
        return self.judgement.verdict if self.judgement else Verdict(0.0)

    def reward(self) -> Verdict:
        """What the ranking learns. Whatever its words, a refused page or a "not found" is no find."""
        page = self.page
        is_real = page and not (self.refusal or traps.not_found(page) or traps.denied(page))
        if is_real and self.mark is not None:
            return Verdict(float(self.mark))
        return self.verdict() if is_real else Verdict(0.0)
