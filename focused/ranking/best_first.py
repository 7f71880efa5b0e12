"""Priority from guide words alone: in the anchor, in the address, around the link, and on its page."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from operator import mul

from focused.ranking.strategy import Strategy
from focused.records import Link, Page, Queued, Ranked, Sighting, Verdict, Via

WEIGHTS = {"anchor": 1.0, "context": 0.2, "page": 0.3}
_EVIDENCE = struct.Struct("<c3e")


class BestFirst(Strategy):
    """A link is as good as its best mention."""

    def rank(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        answers = []
        for seen in sightings:
            ranked = max(
                (self._rank(seen.key, link, verdict.relevance) for link in seen.links),
                key=lambda r: r.priority,
            )
            if seen.links[0].via in (Via.REDIRECT, Via.FRAME):
                ranked = ranked._replace(priority=max(ranked.priority, min(source.priority, 2.0)))
            if seen.known is None or ranked.priority > seen.known.priority:
                answers.append(ranked)
        return answers

    def reassess(self, link: Queued, mention: Link, source: Page | None, relevance: float) -> Ranked:
        return self._rank(link.key, mention, relevance)

    def explain(self, link: Queued, mention: Link) -> list[tuple[str, float]]:
        if len(link.evidence) != _EVIDENCE.size:
            return []
        return list(zip(WEIGHTS, map(mul, WEIGHTS.values(), _EVIDENCE.unpack(link.evidence)[1:])))

    def _rank(self, key: int, link: Link, relevance: float) -> Ranked:
        promise = self.topic.promise
        cues = (promise(f"{link.anchor} {link.label}"), promise(link.context), relevance)
        return Ranked(key, sum(map(mul, WEIGHTS.values(), cues)), _EVIDENCE.pack(b"b", *cues), link)
