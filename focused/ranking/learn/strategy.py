"""Puts the learner together: evidence from each page, a lesson from each fetch, and the head's best link."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from focused.ranking.learn import features
from focused.ranking.learn.evidence import is_ours
from focused.ranking.learn.exchange import Exchange
from focused.ranking.learn.head import CAPACITY, Head
from focused.ranking.learn.history import History
from focused.ranking.learn.model import Model, prepare
from focused.ranking.learn.tuning import Tuning
from focused.ranking.mentions import stands_in
from focused.ranking.strategy import Guide, Queue, Scale, Strategy
from focused.records import Link, Page, Queued, Ranked, Sighting, Verdict

SCENT_POWER = 0.3  # lifts a passing mention of the topic well clear of none
_NEGLIGIBLE = 0.0005


class Learn(Strategy):
    """Starts from guide words, and learns which features, places and anchors lead to the topic."""

    scale = Scale(margin=0.1, sure=0.8, likely=0.3)

    def __init__(self, topic: Guide, tuning: Tuning | None = None, capacity: int = CAPACITY) -> None:
        super().__init__(topic)
        self._tuning = tuning or Tuning()
        self._model = Model(self._tuning)
        self._history = History()
        self._head = Head(self._model.score, capacity)
        self._exchange = Exchange(self._head)

    def rank(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        about = self._about(page, verdict.relevance)
        # A frameset or a redirecting page is judged by the page that stands in for it.
        if page.text or not any(map(stands_in, page.links)):
            self._learn(source, about.value)
        return self._rank(source, about, sightings)

    def rank_more(
        self, source: Queued, page: Page, verdict: Verdict, sightings: Sequence[Sighting]
    ) -> list[Ranked]:
        return self._rank(source, self._about(page, verdict.relevance), sightings)

    def _rank(self, source: Queued, about: features.Source, sightings: Sequence[Sighting]) -> list[Ranked]:
        if not sightings:
            return []
        mentions = features.read_mentions(self.topic, source, sightings)
        promise = mentions.promise(np.array([seen.known is None for seen in sightings]))
        hub = promise / (promise + self._tuning.hub_half)
        features.add_source(mentions.features, about, hub, self._model.mention_weights)
        return self._answer(sightings, mentions.links, features.merge(source, sightings, mentions))

    def missed(self, source: Queued) -> None:
        self._learn(source, self._tuning.miss)

    def pick(self, among: Callable[[str], bool]) -> tuple[int, float] | None:
        return self._head.best(among)

    def skipped(self, key: int) -> None:
        self._head.discard(key)
        self._exchange.skipped(key)

    def leased(self, key: int) -> None:
        self._head.discard(key)
        self._exchange.leased(key)

    def notice(self, links: list[Queued]) -> None:
        for link in links:
            self._head.discard(link.key)
        self._exchange.admit(links)

    def upkeep(self, queue: Queue) -> None:
        self._exchange.step(queue)

    def reassess(self, link: Queued, mention: Link, source: Page | None, relevance: float) -> Ranked:
        page = source or Page("")
        parent = Queued(link.source or 0, page.url, link.host, link.depth - 1, 0.0)
        sightings = [Sighting(link.key, link.host, link.depth, (mention,))]
        mentions = features.read_mentions(self.topic, parent, sightings)
        features.add_source(mentions.features, self._about(page, relevance), 0.0, self._model.mention_weights)
        evidence = features.merge(parent, sightings, mentions).evidence
        if is_ours(link.evidence):  # Groups do not depend on the topic, and these know the link's place.
            evidence = evidence._replace(slots=features.recall([link]).slots)
        self._head.discard(link.key)
        self._exchange.refill_soon()
        return Ranked(link.key, float(self._model.score(prepare(evidence))[0]), evidence.pack()[0], None)

    def explain(self, link: Queued, mention: Link) -> list[tuple[str, float]]:
        reasons = self._model.reasons(prepare(features.recall([link])))
        return sorted((it for it in reasons if abs(it[1]) > _NEGLIGIBLE), key=lambda it: -abs(it[1]))

    def state(self) -> bytes:
        return self._model.dump()

    def restore(self, data: bytes) -> None:
        with suppress(ValueError):
            self._model.load(data)
        self._head.outdate()

    def _about(self, page: Page, relevance: float) -> features.Source:
        title = max(self.topic.promise(page.title), self.topic.promise(page.full_title))
        value, scent = self._model.value(relevance), relevance**SCENT_POWER
        return features.Source(value, scent, title, self._history.company(page.link_keys))

    def _learn(self, source: Queued, value: float) -> None:
        if source.depth:  # A seed was not chosen by its features, so it says nothing of them.
            self._model.learn(prepare(features.recall([source])), value)
        self._history.add(source.key, max(value, 0))
        self._head.outdate()

    def _answer(
        self, sightings: Sequence[Sighting], links: list[Link], merged: features.Merged
    ) -> list[Ranked]:
        places = np.flatnonzero(merged.changed).tolist()
        evidence, better = merged.evidence.columns(merged.changed), merged.better.tolist()
        prepared = prepare(evidence)
        scores, keys = self._model.score(prepared), [sightings[place].key for place in places]
        self._head.put(keys, [sightings[place].host for place in places], prepared, scores)
        mentions = [links[place] if better[place] else None for place in places]
        return list(map(Ranked, keys, scores.tolist(), evidence.pack(), mentions))
