"""Decides when a connection is better left idle, since a fetch is scarcer than time.

With a delay for each host, the host that has the topic is nearly always resting. Taking the best link
of whichever host is free would spend the budget on all the others.
"""

from __future__ import annotations

from focused.frontier.politeness import Host
from focused.ranking.strategy import Scale

EXPLORING_SHARE = 0.08  # fetches of poorer links, for each fetch of a link that is good enough
MOST_SAVED = 2.0  # of those, so that a long good stretch is not followed by a long poor one
FIRST_WIDTH = 2  # unpromising links in flight at the start, when all links look alike
FETCHES_TO_WIDEN = 8  # by one more
LONGEST_WAIT = 10.0  # seconds; a host that takes longer for a fetch is not waited for
DELAYS_WAITED = 3  # or this many times DOWNLOAD_DELAY, if that is longer
STRANGER_WAIT = 2.0  # for the first answer of a host, on top of its delay


class Focus:
    def __init__(self, delay: float, fetched: int = 0) -> None:
        self._longest_wait = max(LONGEST_WAIT, DELAYS_WAITED * delay)
        self._fetched, self._allowance = fetched, 0.0

    @property
    def width(self) -> int:
        return FIRST_WIDTH + self._fetched // FETCHES_TO_WIDEN

    def is_worth_waiting_for(self, host: Host, now: float) -> bool:
        """Whether the host is about to be free, or to answer. A mere doubt about it costs one probe."""
        if host.failures or host.rounds or host.aside or host.elsewhere_for > self._longest_wait:
            return False
        if max(host.delay, host.wait(now)[0]) > self._longest_wait:
            return False
        patience = STRANGER_WAIT if host.answered_at is None else self._longest_wait
        return not host.active or host.last_start is None or now - host.last_start <= host.delay + patience

    def least(self, scale: Scale, awaited: float, in_flight: int) -> float:
        """The least priority worth a fetch, while a link of priority `awaited` waits or is in flight."""
        if in_flight >= self.width:
            return scale.sure
        return min(awaited - scale.margin, scale.sure)

    def may_explore(self, in_flight: int) -> bool:
        return self._allowance >= 1 and in_flight < self.width

    def count(self, explores: bool) -> None:
        self._fetched += 1
        self._allowance = min(self._allowance + (-1 if explores else EXPLORING_SHARE), MOST_SAVED)
