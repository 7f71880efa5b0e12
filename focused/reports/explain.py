"""Explains why a URL was kept, dropped or not fetched."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from focused import urls
from focused.errors import printable
from focused.frontier.frontier import URGENT
from focused.job.folder import timestamp
from focused.job.model import marks, stored_strategy, stored_threshold
from focused.ranking.strategy import FIXED, Strategy
from focused.records import Verdict, Via
from focused.reports.path import Hop, path_to
from focused.reports.wording import RULES
from focused.store import Store
from focused.store.links import Entry, State
from focused.store.pages import KEPT
from focused.topic.relevance import OFF_TOPIC, shown

_NEGLIGIBLE = 0.0005


@dataclass(frozen=True)
class Explanation:
    url: str
    state: str  # queued, done, refused, waiting, held or failed
    rule: str  # for a fetched address, its outcome
    detail: str
    depth: int
    chain: list[Hop]  # from the seed to the address itself
    priority: float | None  # None for seeds and the targets of redirects, which go first
    priority_reasons: list[tuple[str, float]]
    place: int | None  # in the queue, from 1
    title: str | None
    verdict: Verdict | None
    threshold: float | None
    fetched_at: str | None
    mark: bool | None = None

    def __str__(self) -> str:
        return "\n".join(lines(self))


def find(store: Store, address: str) -> Entry | None:
    """Finds a link by a typed URL, whose scheme may be missing or wrong."""
    rest = address.strip().partition("://")[2] or address.strip()
    spellings = (address, f"https://{rest}", f"http://{rest}")
    resolved = (urls.resolve(each, encoding=encoding) for encoding in ("utf-8", "gbk") for each in spellings)
    keys = (urls.key(url + route) for url in resolved if url for route in (urls.route(address), ""))
    return next(filter(None, map(store.links.get, keys)), None)


def explain(store: Store, entry: Entry) -> Explanation:
    stored = store.pages.get(entry.key)
    ranked = (
        entry.priority < URGENT
        and entry.via != Via.MEDIA
        and (entry.state != State.REFUSED or entry.evidence)
    )
    threshold, mark = stored_threshold(store), marks(store).get(entry.key)
    if (
        stored
        and threshold is not None
        and mark is None
        and (stored.verdict.relevance < threshold) != (stored.outcome == OFF_TOPIC)
    ):
        threshold = None  # The page was judged by an earlier threshold.
    chain, depth = path_to(store, entry)
    return Explanation(
        url=entry.url,
        state=State(entry.state).name.lower(),
        rule=entry.rule,
        detail=entry.detail,
        depth=depth,
        chain=chain,
        priority=entry.priority if ranked else None,
        priority_reasons=priority_reasons(stored_strategy(store), entry) if ranked else [],
        place=store.links.place(entry) if entry.state == State.QUEUED else None,
        title=stored.page.title if stored else None,
        verdict=stored.verdict if stored else None,
        threshold=threshold,
        fetched_at=timestamp(stored.fetched) if stored else None,
        mark=mark,
    )


def priority_reasons(strategy: Strategy, entry: Entry) -> list[tuple[str, float]]:
    """The parts of a link's stored priority, which add up to it.

    A strategy explains by what it knows now, which may have changed since it ranked the link.
    """
    if entry.evidence == FIXED:
        return [("set by a spider middleware", entry.priority)]
    reasons = strategy.explain(entry.queued, entry.mention)
    rest = entry.priority - sum(share for _, share in reasons)
    if abs(rest) > _NEGLIGIBLE:
        reasons.append(("what has changed since it was ranked", rest))
    return sorted(reasons, key=lambda reason: -abs(reason[1]))


def lines(explanation: Explanation) -> list[str]:
    return list(map(printable, _lines(explanation)))


def verdict_lines(verdict: Verdict, threshold: float | None) -> Iterator[str]:
    yield f"Relevance: {shown(verdict.relevance, threshold)}" + (
        "" if threshold is None else f" (the threshold is {threshold:g})"
    )
    words = ", ".join(f"{word} {weight:+.2f}" for word, weight in verdict.reasons)
    yield f"Words: {words or 'none of the topic'}"


def _lines(it: Explanation) -> Iterator[str]:
    yield it.url
    yield _headline(it)
    if it.verdict:
        yield f"Title: {it.title}"
        yield f"Fetched: {it.fetched_at}"
        yield from verdict_lines(it.verdict, it.threshold)
    if it.priority is not None:
        yield f"Priority: {it.priority:.3f}"
        yield from (f"  {share:+.3f}  {reason}" for reason, share in it.priority_reasons)
    yield f"Depth: {it.depth}"
    yield "Path:"
    for hop in it.chain:
        how = f"“{hop.anchor}”" if hop.anchor else hop.via
        relevance = "" if hop.relevance is None else f" (relevance {shown(hop.relevance, it.threshold)})"
        yield f"  {how} → {hop.url}{relevance}"


def _headline(it: Explanation) -> str:
    why = f"[{it.rule}] {it.detail or RULES.get(it.rule, '')}"
    if it.state == "done":
        return {
            KEPT: "Kept, as it is marked as relevant." if it.mark else "Kept.",
            "redirect": f"Redirects to {it.detail}",
        }.get(it.rule, f"Dropped: {why}")
    if it.state == "queued":
        return f"Queued, at place {it.place:,} by priority. A host's delay may let later links go first."
    return {
        "refused": "Refused: ",
        "held": "Held back: ",
        "waiting": "To be tried again: ",
        "failed": "Given up: ",
    }[it.state] + why
