"""Whether going on is likely to find more, by the recent harvest and by what the frontier predicts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from focused.job.model import stored_strategy_name
from focused.ranking import STRATEGIES
from focused.store import Store
from focused.store.pages import KEPT

GOOD, DOUBTFUL, DRY, UNKNOWN = "good", "doubtful", "dry", "unknown"

FEWEST_FETCHES, MOST_FETCHES = 200, 2000  # over which a harvest is judged
FETCHES_FOR_A_HOST = 10  # so that a crawl of many sites has tried each
SHARE_OF_THE_JOB = 0.1  # so that a large job outlasts a long dull section
BARREN = 0.01  # a harvest below this is none
LATELY = 50  # fetches
JUST_NOW = 20  # fetches; with nothing promising queued, a find before these says little
PATIENCE = 3  # times as many barren fetches outweigh any prediction, and end a search that found nothing
_MOST_COUNTED = 1000


@dataclass(frozen=True, slots=True)
class Outlook:
    verdict: str
    fetched: int  # the latest fetches, by which it was judged
    kept: int  # of those
    promising: int | None  # queued links, if the strategy predicts

    def __str__(self) -> str:
        facts = f"{self.kept:,} of the last {self.fetched:,} fetches were kept"
        if self.promising is not None:
            count = f"{_MOST_COUNTED:,} or more" if self.promising >= _MOST_COUNTED else f"{self.promising:,}"
            facts += f"; promising links in the queue: {count}"
        return f"{_VERDICTS[self.verdict]} ({facts})"


_VERDICTS = {
    GOOD: "Going on is likely to find more",
    DOUBTFUL: "Going on may find little",
    DRY: "Going on is unlikely to find more",
    UNKNOWN: "It is too early to say whether going on will find more",
}


def span(fetched: int, hosts: int) -> int:
    """How many barren fetches in a row show that a job has run dry."""
    wanted = max(FEWEST_FETCHES, FETCHES_FOR_A_HOST * hosts, int(SHARE_OF_THE_JOB * fetched))
    return min(wanted, MOST_FETCHES)


def foresee(finds: Sequence[bool], span: int, promising: int | None, has_found: bool) -> Outlook:
    """`finds` says of each fetch, the latest first, whether its page was kept."""
    needed = span * (PATIENCE if promising or not has_found else 1)
    if len(finds) >= needed and sum(finds[:needed]) < BARREN * needed:
        return Outlook(DRY, needed, sum(finds[:needed]), promising)
    lately = finds[:LATELY]
    if promising == 0 and len(lately) == LATELY and not any(finds[:JUST_NOW]):
        return Outlook(DOUBTFUL, JUST_NOW, 0, promising)
    if sum(lately) > 1 or (promising and sum(finds[:span]) >= BARREN * min(len(finds), span)):
        return Outlook(GOOD, len(lately), sum(lately), promising)
    return Outlook(DOUBTFUL if len(lately) == LATELY else UNKNOWN, len(lately), sum(lately), promising)


def outlook_of(store: Store) -> Outlook:
    tallies, scale = store.tallies(), STRATEGIES[stored_strategy_name(store)].scale
    length = span(tallies.get("fetched", 0), store.hosts.count_fetched())
    finds = [outcome == KEPT for outcome in store.journal.latest_outcomes(PATIENCE * length)]
    promising = store.links.count_above(scale.likely, _MOST_COUNTED) if scale else None
    return foresee(finds, length, promising, tallies.get(KEPT, 0) > 0)
