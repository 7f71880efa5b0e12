"""PageRank biased to relevant pages: as a function of a link graph, and as a strategy."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from focused.ranking.mentions import stands_in
from focused.ranking.strategy import URGENT, Guide, Queue, Strategy
from focused.records import Link, Page, Queued, Ranked, Sighting, Verdict

DAMPING = 0.85
LEAST_JUMP = 0.01  # an irrelevant page's weight, so that a graph without the topic is still ranked
_TOLERANCE = 1e-6
_MOST_ROUNDS = 100

GROWTH = 1.25  # recomputing at each such growth costs five passes over the final graph in all
MOST_LINKS = 3_000_000  # a larger graph would stall the crawl for seconds, so estimates carry on alone
REWRITES_PER_PAGE = 2  # a recomputation rewrites this many of the best priorities for each fetched page
LEAST_REWRITES = 256
_WRITE_BATCH = 256
_LEAST_GAIN = 0.02  # a smaller share of a link's rank is not worth a write
_USUAL_LINKS = 50  # on a page whose links are not at hand
_EVIDENCE = struct.Struct("<cf")
_TAG = b"P"

Row = tuple[int, float, bytes]


class Ranks(Mapping[int, float]):
    """Ranks by key, which sum to 1. The arrays are in the order of the keys."""

    def __init__(
        self, addresses: NDArray[np.int64], weights: NDArray[np.float64], fetched: NDArray[np.bool_]
    ) -> None:
        self.addresses = addresses
        self.weights = weights  # the ranks before they are scaled: a page's jump plus what flows in
        self.fetched = fetched
        self._total = float(weights.sum())

    def __getitem__(self, key: int) -> float:
        place = int(self.addresses.searchsorted(key))
        if place == len(self) or self.addresses[place] != key:
            raise KeyError(key)
        return float(self.weights[place]) / self._total

    def __iter__(self) -> Iterator[int]:
        return iter(self.addresses.tolist())

    def __len__(self) -> int:
        return len(self.addresses)


def jump(relevance: float) -> float:
    """How often the random surfer starts afresh at a page."""
    return LEAST_JUMP + relevance**2


def pagerank(rows: Iterable[Row]) -> Ranks:
    """Rank every page and every address linked to. A row is a key, a relevance and packed link keys."""
    graph = list(rows)
    pages = np.array([key for key, _, _ in graph], np.int64)
    degrees = np.array([len(links) // 8 for _, _, links in graph], np.intp)
    linked = np.frombuffer(b"".join(links for _, _, links in graph), "<i8")
    addresses, places = np.unique(np.concatenate([pages, linked]), return_inverse=True)
    sources, targets = places[: len(pages)], places[len(pages) :]
    jumps = np.zeros(len(addresses))
    jumps[sources] = [jump(relevance) for _, relevance, _ in graph]
    # What reaches a dead end would return by a jump, which only scales the result, so it is let go.
    weights, passed = jumps, DAMPING / np.maximum(degrees, 1)
    for _ in range(_MOST_ROUNDS):
        flow = np.repeat(weights[sources] * passed, degrees)
        before, weights = weights, jumps + np.bincount(targets, flow, len(addresses))
        if (weights - before).sum() <= _TOLERANCE * weights.sum():
            break
    return Ranks(addresses, weights, jumps > 0)


class PageRank(Strategy):
    """Each fetched page passes its rank on at once, and now and then the whole graph corrects that."""

    def __init__(self, topic: Guide) -> None:
        super().__init__(topic)
        self._pages = 0
        self._due: float = 0
        self._rewrites: list[tuple[int, float]] = []

    def rank(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        self._pages += 1
        return self.rank_more(source, page, verdict, sightings)

    def rank_more(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        held = _inflow(source) + jump(verdict.relevance)
        share = DAMPING * held / max(len({link.url for link in page.links}), len(sightings), 1)
        answers = []
        for seen in sightings:
            gain = held if any(map(stands_in, seen.links)) else share
            if seen.known is None:
                answers.append(_ranked(seen.key, gain, seen.links[0]))
            elif gain > _LEAST_GAIN * seen.known.priority:
                before = _inflow(seen.known)
                answers.append(_ranked(seen.key, before + gain, seen.links[0] if gain > before else None))
        return answers

    def upkeep(self, queue: Queue) -> None:
        if self._pages >= self._due:
            self._recompute(queue)
        if self._rewrites:
            batch = dict(self._rewrites[:_WRITE_BATCH])
            del self._rewrites[:_WRITE_BATCH]
            links = queue.get(batch)
            queue.reprioritise([(link.key, batch[link.key]) for link in links if link.priority < URGENT])

    def reassess(self, link: Queued, mention: Link, source: Page | None, relevance: float) -> Ranked:
        self._due = 0
        return _ranked(link.key, DAMPING * jump(relevance) / _USUAL_LINKS, None)

    def explain(self, link: Queued, mention: Link) -> list[tuple[str, float]]:
        return [("rank passed on by the pages that link here, the relevant ones above all", _inflow(link))]

    def _recompute(self, queue: Queue) -> None:
        rows, links = [], 0
        for row in queue.graph():
            rows.append(row)
            links += 1 + len(row[2]) // 8
            if links > MOST_LINKS:
                self._due = float("inf")
                return
        self._pages, self._due = len(rows), len(rows) * GROWTH + 1
        ranks = pagerank(rows)
        keys, weights = ranks.addresses[~ranks.fetched], ranks.weights[~ranks.fetched]
        best = np.argsort(-weights, kind="stable")[: max(LEAST_REWRITES, REWRITES_PER_PAGE * len(rows))]
        self._rewrites = list(zip(keys[best].tolist(), weights[best].tolist(), strict=True))


def _ranked(key: int, inflow: float, mention: Link | None) -> Ranked:
    return Ranked(key, inflow, _EVIDENCE.pack(_TAG, inflow), mention)


def _inflow(link: Queued) -> float:
    """The priority is the rank, except for a redirect's target, which has only the evidence."""
    if link.priority < URGENT:
        return max(link.priority, 0.0)
    ours = len(link.evidence) == _EVIDENCE.size and link.evidence.startswith(_TAG)
    return _EVIDENCE.unpack(link.evidence)[1] if ours else 0.0
