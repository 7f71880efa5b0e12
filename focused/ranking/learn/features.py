"""Turns a page's mentions of links into evidence, and adds that to what earlier pages showed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from focused.ranking.learn import groups
from focused.ranking.learn.evidence import Evidence, Feature, Floats, Slot, is_ours
from focused.ranking.mentions import address_promise, anchor_promise, context_promise, stands_in
from focused.ranking.strategy import Guide
from focused.records import Link, Queued, Region, Sighting, Via
from focused.text import pager

MOST_PARENTS = 24  # further pages that link here are not worth a write each
_LEAST_RISE = 0.05  # nor is a smaller rise in a feature
_LEAST_BETTER = 0.005  # above the rounding of a stored strength
_LEAST_NEXT_PAGE = 0.1  # marks the link as a next page, however poor the list
_DEEPEST = 1000  # a feature is a 16-bit float
_PROMISES = [Feature.ANCHOR, Feature.CONTEXT, Feature.ADDRESS, Feature.SECTION]
_READ = [*_PROMISES, Feature.NEXT_PAGE, Feature.MENU, Feature.LEAF, Feature.DEPTH]
HEADLINE_WORTH = 0.7
_FEED = 2  # A feed mostly repeats the links of its page.
_NAME = re.compile(r".{1,8}|[^\s\u4e00-\u9fff]+(?: [^\s\u4e00-\u9fff]+){0,2}")  # or up to three words
_PAGER = re.compile(rf"\W*(?:\d{{1,3}}|{pager.NEXT}|{pager.OLDER}\b.*|[>»›]+)\W*", re.IGNORECASE)


class Source(NamedTuple):
    """A page, as far as it speaks for all its links."""

    value: float
    scent: float  # a trace of the topic, however faint
    title: float  # the promise of its title
    company: float  # the mean value of its links that have been fetched


class Mentions(NamedTuple):
    """The best mention of each address on one page, and what the words there promise."""

    links: list[Link]
    features: Floats

    def promise(self, new: NDArray[np.bool_]) -> float:
        return float(np.maximum(self.features[Feature.ANCHOR, new], 0).sum())


def read_mentions(topic: Guide, source: Queued, sightings: Sequence[Sighting]) -> Mentions:
    links, rows = [], []
    here = groups.folder(source.url)
    inside, is_root = here + "/", here.count("/") <= 2  # all of a site is below its root, which says nothing
    for seen in sightings:
        link = seen.links[0] if len(seen.links) == 1 else max(seen.links, key=lambda it: _merit(topic, it))
        links.append(link)
        rows.append(
            (
                _anchor(topic, link),
                context_promise(topic, link),
                0.0 if seen.known else address_promise(topic, link.url, source.url),
                0.0 if seen.known and is_ours(seen.known.evidence) else address_promise(topic, link.url),
                seen.host == source.host and any(_PAGER.fullmatch(it.anchor) for it in seen.links),
                link.region is not Region.CONTENT,
                _FEED * (link.via is Via.SITEMAP)
                + (not is_root and groups.folder(link.url).startswith(inside)),
                min(seen.depth, _DEEPEST),
            )
        )
    features = np.zeros((Feature.COUNT, len(links)), np.float32)
    features[_READ] = np.array(rows).reshape(-1, len(_READ)).T
    return Mentions(links, features)


def add_source(features: Floats, source: Source, hub: float, weights: Floats) -> None:
    """Complete the features with what the page says for all its links. `weights` has one for each feature."""
    features[Feature.TITLE], features[Feature.COMPANY] = source.title, source.company
    features[Feature.NEXT_PAGE] *= max(hub, source.value, _LEAST_NEXT_PAGE)
    features[Feature.SCENT] = (source.scent + (features[Feature.CONTEXT] > 0)) / 2
    features[Feature.PARENTS], features[Feature.KEPT] = 1, source.value
    features[Feature.STRENGTH] = np.einsum("i,ij->j", weights, features)


class Merged(NamedTuple):
    evidence: Evidence
    changed: NDArray[np.bool_]  # enough to be worth a write
    better: NDArray[np.bool_]  # this page's mention is the best so far


def merge(source: Queued, sightings: Sequence[Sighting], mentions: Mentions) -> Merged:
    evidence = Evidence.unpack([seen.known.evidence if seen.known else b"" for seen in sightings])
    old, new = evidence.features, mentions.features
    first = old[Feature.PARENTS] == 0
    # A menu is on every page of its site, so meeting it again is no further vote.
    votes = first | ((new[Feature.MENU] == 0) & (old[Feature.PARENTS] < MOST_PARENTS))
    risen = (new[Feature.PEAKS] > old[Feature.PEAKS] + _LEAST_RISE).any(axis=0)
    better = first | (new[Feature.STRENGTH] > old[Feature.STRENGTH] + _LEAST_BETTER)
    peaks = new[Feature.PEAKS]
    old[Feature.PEAKS] = np.where(first, peaks, np.maximum(old[Feature.PEAKS], peaks))
    old[Feature.SUMS] += votes * new[Feature.SUMS]
    old[Feature.OF_BEST, better] = new[Feature.OF_BEST, better]
    old[Feature.SECTION, first] = new[Feature.SECTION, first]
    old[Feature.DEPTH] = new[Feature.DEPTH]  # the frontier has already taken the shorter path
    _regroup(evidence, source.key, sightings, mentions.links, better)
    for place in np.flatnonzero(first).tolist():
        if any(map(stands_in, sightings[place].links)):
            _inherit(evidence, place, source)
    return Merged(evidence, votes | risen | better, better)


def recall(links: Sequence[Queued]) -> Evidence:
    """Stored evidence. A link that has none, such as a sitemap, is known by its address alone."""
    evidence = Evidence.unpack([link.evidence for link in links])
    for place, link in enumerate(links):
        if not is_ours(link.evidence):
            evidence.slots[: Slot.PAGE, place] = groups.address_slots(link.url, link.host)
    return evidence


def _regroup(
    evidence: Evidence,
    source: int,
    sightings: Sequence[Sighting],
    links: list[Link],
    better: NDArray[np.bool_],
) -> None:
    """A link's groups are those of its best mention. Its other page is the latest of the rest."""
    other_pages = np.where(better, evidence.slots[Slot.PAGE], groups.page_slot(source))
    if places := np.flatnonzero(better).tolist():
        slots = [
            groups.address_slots(links[place].url, sightings[place].host)
            + groups.mention_slots(links[place], source, place)
            for place in places
        ]
        evidence.slots[:, places] = np.array(slots).T
    evidence.slots[Slot.OTHER_PAGE] = other_pages


def _inherit(evidence: Evidence, place: int, source: Queued) -> None:
    """A frame or a redirect has no anchor of its own, so it takes what spoke for its page."""
    features = evidence.features[:, place]
    if not is_ours(source.evidence):
        features[Feature.ANCHOR] = 1  # the user vouches for a seed
        return
    parent = Evidence.unpack([source.evidence])
    peaks = np.maximum(features[Feature.PEAKS], parent.features[Feature.PEAKS, 0])
    features[:] = parent.features[:, 0]
    features[Feature.PEAKS] = peaks
    evidence.slots[Slot.PAGE :, place] = parent.slots[Slot.PAGE :, 0]


def _anchor(topic: Guide, link: Link) -> float:
    """The name of a section speaks for many pages, and a headline for one."""
    promise = anchor_promise(topic, link)
    if _NAME.fullmatch(text := link.anchor or link.label):
        return promise or topic.name_promise(text)
    return HEADLINE_WORTH * promise if promise > 0 else promise


def _merit(topic: Guide, link: Link) -> tuple[float, bool, int]:
    promise = anchor_promise(topic, link)
    return promise, link.region is Region.CONTENT, len(link.anchor) + len(link.label)
