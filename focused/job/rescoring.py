"""Applies a changed topic, threshold or strategy to what a job has stored."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from focused.job import keeper
from focused.job.frontier import URGENT, Frontier
from focused.job.model import marked_verdict, marks
from focused.job.options import Options
from focused.job.paths import Paths
from focused.policy.rules import RULE
from focused.policy.rulings import rule_on
from focused.records import Page, Refusal, Verdict, Via
from focused.store import Store
from focused.store.links import State
from focused.store.pages import KEPT
from focused.store.visits import Step
from focused.topic import Topic

_TOPICAL = (KEPT, keeper.OFF_TOPIC, keeper.DUPLICATE, RULE)  # the outcomes that a topic decides


def rescore_queue(store: Store, topic: Topic, frontier: Frontier, paths: Paths, options: Options) -> int:
    """Rank and count every unfetched link afresh, and open tunnels through pages now on the topic."""
    for pages in store.pages.batches():
        with store.transaction():
            for stored in pages:
                if stored.outcome in _TOPICAL and (visit := store.visits.get(stored.key)):
                    ruling = rule_on(stored.page, options.sites, topic.spec.by_rules)
                    relevance = (ruling.verdict if ruling else topic.judge(stored.page)).relevance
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
            if entry.priority < URGENT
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
                    if old.key in marked:
                        outcome = rejudge(store, options, old.key, marked_verdict(marked[old.key]))
                    elif ruling := rule_on(old.page, options.sites, topic.spec.by_rules):
                        refusal = ruling.refusal(options.threshold)
                        outcome = rejudge(store, options, old.key, ruling.verdict, refusal)
                    else:
                        outcome = rejudge(store, options, old.key, topic.judge(old.page))
                    counts[KEPT] += outcome == KEPT
                    counts["gained"] += outcome == KEPT != old.outcome
                    counts["lost"] += old.outcome == KEPT != outcome
    return counts


def rejudge(
    store: Store, options: Options, key: int, verdict: Verdict, refusal: Refusal | None = None
) -> str | None:
    """Give a stored page another verdict. Returns its outcome."""
    old, entry = store.pages.get(key), store.links.get(key)
    if old is None or entry is None or old.outcome not in _TOPICAL:
        return old.outcome if old else None
    if entry.via == Via.MEDIA:  # Pictures with one caption are not copies of one another.
        options = replace(options, duplicates="keep")
    refusal = refusal or keeper.judge(verdict, options.threshold)
    new, detail = keeper.keep(store, options, replace(old, verdict=verdict), refusal)
    if entry.state == State.DONE:
        store.links.move([key], State.DONE, new.outcome, detail)
    return new.outcome
