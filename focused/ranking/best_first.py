"""Priority from guide words alone: in the anchor, around the link, in its address and on its page."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

from focused.ranking.mentions import address_promise, anchor_promise, context_promise, stands_in
from focused.ranking.strategy import Scale, Strategy
from focused.records import Link, Page, Queued, Ranked, Region, Sighting, Verdict


class Features(NamedTuple):
    anchor: float = 0.0
    context: float = 0.0
    address: float = 0.0
    page: float = 0.0


WEIGHTS = Features(anchor=1.0, context=0.3, address=0.2, page=0.5)
MENU_SHARE = 0.5  # a menu is the same on every page, so the page says less about its links

_REASONS = (
    "guide words in the anchor",
    "guide words around the link",
    "guide words in the address",
    "relevance of the page that links here",
)
_EVIDENCE = struct.Struct("<c4f")
_TAG = b"B"
_LEAST_GAIN = 0.01  # a smaller rise is not worth a write


class BestFirst(Strategy):
    """A link is as good as its best mention."""

    scale = Scale(margin=0.1, sure=0.8, likely=0.3)

    def rank(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        answers = []
        for seen in sightings:
            known = _unpack(seen.known.evidence) if seen.known else None
            address = known.address if known else address_promise(self.topic, seen.links[0].url, source.url)
            offers = [(self._features(link, address, verdict.relevance, source), link) for link in seen.links]
            features, mention = max(offers, key=lambda offer: _priority(offer[0]))
            if seen.known is None or _priority(features) > seen.known.priority + _LEAST_GAIN:
                answers.append(_ranked(seen.key, features, mention))
        return answers

    def reassess(self, link: Queued, mention: Link, source: Page | None, relevance: float) -> Ranked:
        address = address_promise(self.topic, link.url, source.url if source else "")
        return _ranked(link.key, self._features(mention, address, relevance, None), None)

    def explain(self, link: Queued, mention: Link) -> list[tuple[str, float]]:
        shares = zip(_REASONS, WEIGHTS, _unpack(link.evidence) or Features(), strict=True)
        reasons = [(reason, weight * value) for reason, weight, value in shares if value]
        return sorted(reasons, key=lambda reason: -abs(reason[1]))

    def _features(self, link: Link, address: float, relevance: float, source: Queued | None) -> Features:
        page = relevance if link.region is Region.CONTENT else relevance * MENU_SHARE
        own = Features(anchor_promise(self.topic, link), context_promise(self.topic, link), address, page)
        if source and stands_in(link):
            # Only a seed has no evidence, and the user vouches for a seed.
            return max(own, _unpack(source.evidence) or Features(page=1.0), key=_priority)
        return own


def _priority(features: Features) -> float:
    return sum(weight * value for weight, value in zip(WEIGHTS, features, strict=True))


def _ranked(key: int, features: Features, mention: Link | None) -> Ranked:
    return Ranked(key, _priority(features), _EVIDENCE.pack(_TAG, *features), mention)


def _unpack(evidence: bytes) -> Features | None:
    if len(evidence) != _EVIDENCE.size or not evidence.startswith(_TAG):
        return None
    return Features._make(_EVIDENCE.unpack(evidence)[1:])
