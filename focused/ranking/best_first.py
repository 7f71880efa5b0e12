"""Priority from guide words alone: in the anchor, around the link, in its address and on its page."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

from focused.ranking.mentions import address_promise, anchor_promise, context_promise, stands_in
from focused.ranking.strategy import Scale, Strategy
from focused.records import Link, Page, Queued, Ranked, Region, Sighting, Verdict


class Cues(NamedTuple):
    anchor: float = 0.0
    context: float = 0.0
    address: float = 0.0
    page: float = 0.0


WEIGHTS = Cues(anchor=1.0, context=0.3, address=0.2, page=0.5)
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
            offers = [(self._cues(link, address, verdict.relevance, source), link) for link in seen.links]
            cues, mention = max(offers, key=lambda offer: _priority(offer[0]))
            if seen.known is None or _priority(cues) > seen.known.priority + _LEAST_GAIN:
                answers.append(_ranked(seen.key, cues, mention))
        return answers

    def reassess(self, link: Queued, mention: Link, source: Page | None, relevance: float) -> Ranked:
        cues = self._cues(
            mention, address_promise(self.topic, link.url, source.url if source else ""), relevance, None
        )
        return _ranked(link.key, cues, None)

    def explain(self, link: Queued, mention: Link) -> list[tuple[str, float]]:
        shares = zip(_REASONS, WEIGHTS, _unpack(link.evidence) or Cues(), strict=True)
        reasons = [(reason, weight * cue) for reason, weight, cue in shares if cue]
        return sorted(reasons, key=lambda reason: -abs(reason[1]))

    def _cues(self, link: Link, address: float, relevance: float, source: Queued | None) -> Cues:
        page = relevance if link.region is Region.CONTENT else relevance * MENU_SHARE
        cues = Cues(anchor_promise(self.topic, link), context_promise(self.topic, link), address, page)
        if source and stands_in(link):
            # Only a seed has no evidence, and the user vouches for a seed.
            return max(cues, _unpack(source.evidence) or Cues(page=1.0), key=_priority)
        return cues


def _priority(cues: Cues) -> float:
    anchor, context, address, page = WEIGHTS
    return anchor * cues.anchor + context * cues.context + address * cues.address + page * cues.page


def _ranked(key: int, cues: Cues, mention: Link | None) -> Ranked:
    return Ranked(key, _priority(cues), _EVIDENCE.pack(_TAG, *cues), mention)


def _unpack(evidence: bytes) -> Cues | None:
    if len(evidence) != _EVIDENCE.size or not evidence.startswith(_TAG):
        return None
    return Cues._make(_EVIDENCE.unpack(evidence)[1:])
