"""Applies a changed topic, threshold or strategy to what a job has stored."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from focused import urls
from focused.config.options import Options
from focused.frontier.frontier import URGENT, Frontier
from focused.frontier.paths import Paths
from focused.job import outcomes
from focused.job.model import marks
from focused.ranking.strategy import FIXED
from focused.records import Page, Step, Via
from focused.siterules.rules import RULE
from focused.store import Store
from focused.store.links import State
from focused.store.pages import KEPT
from focused.topic import Topic
from focused.topic.relevance import OFF_TOPIC, Judgement, judge

_TOPICAL = (KEPT, OFF_TOPIC, outcomes.DUPLICATE, RULE)  # the outcomes that a topic decides


def rescore_queue(store: Store, topic: Topic, frontier: Frontier, paths: Paths, options: Options) -> int:
    """Rank and count every unfetched link afresh, and open tunnels through pages now on the topic."""
    marked = marks(store)
    for pages in store.pages.batches():
        with store.transaction():
            for stored in pages:
                if stored.outcome in _TOPICAL and (visit := store.visits.get(stored.key)):
                    relevance = _judge(stored.page, topic, options, marked.get(stored.key)).verdict.relevance
                    store.visits.change(stored.key, relevance=relevance)
                    if relevance >= options.threshold and visit.step == Step.DROPPED:
                        paths.reset(visit)

    @lru_cache(maxsize=256)
    def source_of(key: int | None) -> tuple[Page | None, float]:
        stored, visit = store.pages.get(key), store.visits.get(key)
        return stored.page if stored else None, visit.relevance if visit else 0.0

    count = 0
    for entries in store.links.batches(State.QUEUED, State.WAITING, State.HELD):
        ranks = [
            frontier.strategy.reassess(entry.queued, entry.mention, *source_of(entry.source))
            for entry in entries
            if entry.priority < URGENT and entry.evidence != FIXED
        ]
        with store.transaction():
            store.links.rank((ranked.priority, ranked.evidence, ranked.key) for ranked in ranks)
        count += len(ranks)
    frontier.reload()
    return count


def rescore_pages(store: Store, topic: Topic, options: Options) -> Counter[str]:
    """Judge the stored pages again. Counts them as kept, gained (kept now only) and lost."""
    counts: Counter[str] = Counter()
    marked = marks(store)
    for pages in store.pages.batches():
        with store.transaction():
            for old in pages:
                if old.outcome in _TOPICAL:
                    judgement = _judge(old.page, topic, options, marked.get(old.key))
                    outcome = rejudge(store, options, old.key, judgement)
                    counts[KEPT] += outcome == KEPT
                    counts["gained"] += outcome == KEPT != old.outcome
                    counts["lost"] += old.outcome == KEPT != outcome
    return counts


def _judge(page: Page, topic: Topic, options: Options, mark: bool | None) -> Judgement:
    return judge(page, topic, options.sites.policy(urls.host(page.url)), mark)


def rejudge(store: Store, options: Options, key: int, judgement: Judgement) -> str | None:
    """Give a stored page another verdict. Returns its outcome."""
    old, entry = store.pages.get(key), store.links.get(key)
    if old is None or entry is None or old.outcome not in _TOPICAL:
        return old.outcome if old else None
    if entry.via == Via.MEDIA:  # Pictures with one caption are not copies of one another.
        options = replace(options, duplicates="keep")
    refusal = judgement.refusal(options.threshold)
    new, detail = outcomes.keep(store, options, replace(old, verdict=judgement.verdict), refusal)
    if entry.state == State.DONE:
        store.links.move([key], State.DONE, new.outcome, detail)
    return new.outcome
