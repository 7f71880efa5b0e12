"""The two classic orders, which ignore the topic."""

from __future__ import annotations

from collections.abc import Sequence

from focused.ranking.strategy import Strategy
from focused.records import Link, Page, Queued, Ranked, Sighting, Verdict


class ByDepth(Strategy):
    """Orders links by their distance from a seed."""

    per_step: float

    def rank(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        return [
            Ranked(seen.key, self.per_step * seen.depth, b"", seen.links[0])
            for seen in sightings
            if seen.known is None or seen.depth < seen.known.depth
        ]

    def reassess(self, link: Queued, mention: Link, source: Page | None, relevance: float) -> Ranked:
        return Ranked(link.key, self.per_step * link.depth, b"", None)

    def explain(self, link: Queued, mention: Link) -> list[tuple[str, float]]:
        return [(f"depth {link.depth}", self.per_step * link.depth)]


class BreadthFirst(ByDepth):
    """Nearest to a seed first."""

    per_step = -1.0


class DepthFirst(ByDepth):
    """Furthest from a seed first."""

    per_step = 1.0
