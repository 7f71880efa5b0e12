"""Turns a page's mentions of links into evidence, and adds that to what earlier pages showed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from focused.ranking.learn import groups
from focused.ranking.learn.evidence import Evidence, Floats, Note, Slot, is_ours
from focused.ranking.mentions import address_promise, anchor_promise, context_promise, stands_in
from focused.ranking.strategy import Guide
from focused.records import Link, Queued, Region, Sighting

MOST_PARENTS = 24  # further pages that link here are not worth a write each
_LEAST_RISE = 0.05  # nor is a smaller rise in a note
_LEAST_BETTER = 0.005  # above the rounding of a stored strength
_LEAST_NEXT_PAGE = 0.1  # marks the link as a next page, however poor the list
_DEEPEST = 1000  # a note is a 16-bit float
_READ = [Note.ANCHOR, Note.CONTEXT, Note.ADDRESS, Note.NEXT_PAGE, Note.MENU, Note.BELOW, Note.DEPTH]
_PAGER = re.compile(r"\W*(?:\d{1,3}|[下后後]一?[页頁]|next(?: page)?|older\b.*|[>»›]+)\W*", re.IGNORECASE)


class Source(NamedTuple):
    """A page, as far as it speaks for all its links."""

    value: float
    scent: float  # a trace of the topic, however faint
    title: float  # the promise of its title
    company: float  # the mean value of its links that have been fetched


class Mentions(NamedTuple):
    """The best mention of each address on one page, and what the words there promise."""

    links: list[Link]
    notes: Floats

    def promise(self, new: NDArray[np.bool_]) -> float:
        return float(np.maximum(self.notes[Note.ANCHOR, new], 0).sum())


def read_mentions(topic: Guide, source: Queued, sightings: Sequence[Sighting]) -> Mentions:
    links, rows = [], []
    here = groups.folder(source.url)
    inside, is_root = here + "/", here.count("/") <= 2  # all of a site is below its root, which says nothing
    for seen in sightings:
        link = seen.links[0] if len(seen.links) == 1 else max(seen.links, key=lambda it: _merit(topic, it))
        links.append(link)
        rows.append(
            (
                anchor_promise(topic, link),
                context_promise(topic, link),
                0.0 if seen.known else address_promise(topic, link.url, source.url),
                seen.host == source.host and any(_PAGER.fullmatch(it.anchor) for it in seen.links),
                link.region is not Region.CONTENT,
                not is_root and groups.folder(link.url).startswith(inside),
                min(seen.depth, _DEEPEST),
            )
        )
    notes = np.zeros((Note.COUNT, len(links)), np.float32)
    notes[_READ] = np.array(rows).reshape(-1, len(_READ)).T
    return Mentions(links, notes)


def add_source(notes: Floats, source: Source, hub: float, weights: Floats) -> None:
    """Complete the notes with what the page says for all its links. `weights` has one for each note."""
    notes[Note.TITLE], notes[Note.COMPANY] = source.title, source.company
    notes[Note.NEXT_PAGE] *= max(hub, source.value, _LEAST_NEXT_PAGE)
    notes[Note.SCENT] = (source.scent + (notes[Note.CONTEXT] > 0)) / 2
    notes[Note.PARENTS], notes[Note.KEPT] = 1, source.value
    notes[Note.STRENGTH] = np.einsum("i,ij->j", weights, notes)


class Merged(NamedTuple):
    evidence: Evidence
    changed: NDArray[np.bool_]  # enough to be worth a write
    better: NDArray[np.bool_]  # this page's mention is the best so far


def merge(source: Queued, sightings: Sequence[Sighting], mentions: Mentions) -> Merged:
    evidence = Evidence.unpack([seen.known.evidence if seen.known else b"" for seen in sightings])
    old, new = evidence.notes, mentions.notes
    first = old[Note.PARENTS] == 0
    # A menu is on every page of its site, so meeting it again is no further vote.
    votes = first | ((new[Note.MENU] == 0) & (old[Note.PARENTS] < MOST_PARENTS))
    risen = (new[Note.PEAKS] > old[Note.PEAKS] + _LEAST_RISE).any(axis=0)
    better = first | (new[Note.STRENGTH] > old[Note.STRENGTH] + _LEAST_BETTER)
    old[Note.PEAKS] = np.where(first, new[Note.PEAKS], np.maximum(old[Note.PEAKS], new[Note.PEAKS]))
    old[Note.SUMS] += votes * new[Note.SUMS]
    old[Note.OF_BEST, better] = new[Note.OF_BEST, better]
    old[Note.DEPTH] = new[Note.DEPTH]  # the frontier has already taken the shorter path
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
    notes = evidence.notes[:, place]
    if not is_ours(source.evidence):
        notes[Note.ANCHOR] = 1  # the user vouches for a seed
        return
    parent = Evidence.unpack([source.evidence])
    peaks = np.maximum(notes[Note.PEAKS], parent.notes[Note.PEAKS, 0])
    notes[:] = parent.notes[:, 0]
    notes[Note.PEAKS] = peaks
    evidence.slots[Slot.PAGE :, place] = parent.slots[Slot.PAGE :, 0]


def _merit(topic: Guide, link: Link) -> tuple[float, bool, int]:
    promise = anchor_promise(topic, link)
    return promise, link.region is Region.CONTENT, len(link.anchor) + len(link.label)
