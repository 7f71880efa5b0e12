"""Applies a changed topic, threshold or strategy to what a job has stored."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from focused import urls
from focused.config.options import Options
from focused.extract import attached
from focused.frontier.frontier import URGENT, Frontier
from focused.frontier.paths import Paths
from focused.job import inheritance, outcomes
from focused.job.model import marks
from focused.ranking.strategy import FIXED
from focused.records import Page, Step, Via
from focused.scope.since import TOO_OLD
from focused.siterules.rules import RULE
from focused.siterules.rulings import rule_on
from focused.store import Store
from focused.store.links import State
from focused.store.pages import KEPT, Stored
from focused.topic import Topic
from focused.topic.relevance import MARKED, OFF_TOPIC, OLD_MARK, Judgement, decision, judge
from focused.topic.scorer import SCORED

Judge = Callable[[Stored], Judgement]  # which leaves marks to its caller

# The outcomes that a topic and its settings decide.
TOPICAL = (KEPT, OFF_TOPIC, outcomes.DUPLICATE, RULE, MARKED, outcomes.MARKED_COPY, outcomes.KIND, TOO_OLD)
_FOLDS = 5
_FILES_AT_ONCE = 20


def rescore_queue(store: Store, topic: Topic, frontier: Frontier, paths: Paths, options: Options) -> int:
    """Rank and count every unfetched link afresh, and open tunnels through pages now on the topic."""
    marked = marks(store)
    for pages in store.pages.batches():
        with store.transaction():
            for stored in pages:
                if stored.outcome in TOPICAL and (visit := store.visits.get(stored.key)):
                    relevance = _judge(stored, topic, options)._replace(mark=marked.get(stored.key)).worth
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


def by_topic(store: Store, options: Options, topic: Topic, scored: bool = True) -> Judge:
    """`scored`: the scorer's answers stand. A marked page is judged by what the other marks teach."""
    marked = list(filter(None, map(store.pages.get, marks(store))))
    state = topic.state()
    held_out: dict[int, Judgement] = {}
    for fold in (marked[start::_FOLDS] for start in range(min(_FOLDS, len(marked)))):
        for stored in fold:
            topic.forget(stored.page)
        held_out |= {stored.key: _judge(stored, topic, options, scored) for stored in fold}
        topic.restore(state)
    return lambda stored: held_out.get(stored.key) or _judge(stored, topic, options, scored)


def as_stored(options: Options) -> Judge:
    def standing(stored: Stored) -> Judgement:
        ruling = rule_on(stored.page, options.sites.policy(urls.host(stored.page.url)), alone=True)
        return Judgement(
            stored.verdict, ruling.reason if ruling and ruling.reason == decision(stored.verdict) else ""
        )

    return standing


def rescore_pages(store: Store, options: Options, judge: Judge) -> None:
    marked, originals = marks(store), []
    for pages in _notices_first(store):
        # Outside the transaction, since a scorer may take its time.
        judged = [(old, judge(old)) for old in pages if old.outcome in TOPICAL]
        with store.transaction():
            for old, judgement in judged:
                outcome = rejudge(store, options, old.key, judgement._replace(mark=marked.get(old.key)))
                if old.outcome in (KEPT, MARKED) and outcome != old.outcome:
                    originals.append(old.key)
    _review_copies(store, options, originals)


def _notices_first(store: Store) -> Iterator[list[Stored]]:
    """Every page in batches, with the attachments last, since they inherit their notices' verdicts."""
    files = []
    for pages in store.pages.batches():
        files += [each.key for each in pages if attached.is_attachment(each.page)]
        yield [each for each in pages if not attached.is_attachment(each.page)]
    for start in range(0, len(files), _FILES_AT_ONCE):
        yield list(filter(None, map(store.pages.get, files[start : start + _FILES_AT_ONCE])))


def review_file(store: Store, options: Options, file: Stored) -> str | None:
    """One of an attachment's notices is new, or has changed. Returns its outcome."""
    return rejudge(
        store, options, file.key, as_stored(options)(file)._replace(mark=marks(store).get(file.key))
    )


def apply_mark(store: Store, options: Options, topic: Topic, stored: Stored, mark: bool | None) -> float:
    """Keep or drop a page, which keeps its own verdict, and its copies with it. Returns its worth."""
    has_own = decision(stored.verdict) != OLD_MARK or mark is not None
    judgement = (as_stored(options)(stored) if has_own else _judge(stored, topic, options))._replace(
        mark=mark
    )
    rejudge(store, options, stored.key, judgement, afresh=True)
    _review_copies(store, options, [stored.key])
    for url, _ in attached.listed(stored.page):
        file = store.pages.get(inheritance.redirect_chain(store, urls.key(url))[-1])
        if file and attached.is_attachment(file.page):
            review_file(store, options, file)
    return judgement.worth


def _review_copies(store: Store, options: Options, originals: Iterable[int]) -> None:
    marked, standing = marks(store), as_stored(options)
    for original in originals:
        with store.transaction():
            for key, outcome, _ in store.pages.copies(original):
                store.pages.drop_copy(original, key)
                if outcome in (outcomes.DUPLICATE, outcomes.MARKED_COPY) and (copy := store.pages.get(key)):
                    rejudge(store, options, key, standing(copy)._replace(mark=marked.get(key)))


def _judge(stored: Stored, topic: Topic, options: Options, scored: bool = True) -> Judgement:
    judgement = judge(stored.page, topic, options.sites.policy(urls.host(stored.page.url)))
    is_scored = scored and decision(stored.verdict) == SCORED and not decision(judgement.verdict)
    return Judgement(stored.verdict) if is_scored else judgement


def rejudge(
    store: Store, options: Options, key: int, judgement: Judgement, afresh: bool = False
) -> str | None:
    """Give a stored page another verdict. Returns its outcome.

    Unless `afresh`, a kept page does not become the copy of another, such as one that a mark has let in.
    """
    old, entry = store.pages.get(key), store.links.get(key)
    if old is None or entry is None or old.outcome not in TOPICAL:
        return old.outcome if old else None
    if entry.via == Via.MEDIA:  # Pictures with one caption are not copies of one another.
        options = replace(options, duplicates="keep")
    page, notice = inheritance.with_parent(store, entry, old.page)
    old, judgement = replace(old, page=page), inheritance.inherited(judgement, notice)
    refusal = judgement.refusal(options.threshold)
    marked, exempt = judgement.mark is not None, not afresh and old.outcome == KEPT and bool(old.signature)
    new, detail = outcomes.keep(
        store, options, replace(old, verdict=judgement.verdict), refusal, marked, exempt
    )
    if entry.state == State.DONE:
        store.links.move([key], State.DONE, new.outcome, detail)
    return new.outcome
