"""When each host may be asked next."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from focused.config.sites import Site, Sites

RETRY_AFTER = "its Retry-After"
ADDED_DELAY = "its delay, which refusals lengthened"
THROTTLE_HALF_LIFE = 60.0  # seconds of answers


@dataclass(slots=True, eq=False)
class Host:
    """Times are on the frontier's clock."""

    name: str
    site: Site
    connections: int
    delay: float
    rests: bool = False  # the delay is the site's or the user's word, so it runs from the end of each fetch
    active: int = 0
    parked: int = 0  # leases that have their answer, and hold no connection
    last_start: float | None = None
    not_before: float = 0.0
    waiting_for: str = ""  # what set `not_before`

    answered_at: float | None = None
    good_url: str | None = None  # its last page that worked
    failures: int = 0  # in a row
    rounds: int = 0  # back-offs in a row
    failing_since: float = 0.0
    failed_at: float = 0.0
    throttle: float = 0.0  # the longer delay that its 429s, or its bans, have asked for
    throttle_half_life: float = THROTTLE_HALF_LIFE
    throttled_at: float = 0.0
    probe: str | None = None  # to be asked for before any link, to learn whether the host is up
    trial: int | None = None  # a link that takes the probe's next turn, in case only that page is broken
    elsewhere_for: float = 0.0  # the rest that another worker, which holds it, must give it
    aside: str = ""  # why the crawl may end without it

    @property
    def full(self) -> bool:
        # One at a time until it has answered: its Crawl-delay is not known yet, or it may be down.
        trusted = self.answered_at is not None and not self.rounds and not self.probe
        alone = not trusted or (self.rests and not self.site.connections)
        return self.active >= (1 if alone else self.connections)

    def wait(self, now: float) -> tuple[float, str]:
        """Seconds until it may be asked, and what for."""
        waits = [(0.0, ""), (self.not_before - now, self.waiting_for)]
        if self.last_start is not None:
            waits.append((self.last_start + self.delay - now, "its delay"))
            if self.throttle:
                waits.append((self.last_start + self.throttle - now, ADDED_DELAY))
        if self.site.hours:
            waits.append((self.site.opens_in(datetime.now()), "its hours"))
        return max(waits, key=lambda wait: wait[0])

    def asked_wait(self, now: float) -> float:
        """What is left of its Retry-After."""
        return max(0.0, self.not_before - now) if self.waiting_for == RETRY_AFTER else 0.0

    def hold(self, until: float, reason: str) -> None:
        if until > self.not_before:
            self.not_before, self.waiting_for = until, reason


class Hosts(dict[str, Host]):
    """Makes each host, with its site's policy, when it is first named."""

    def __init__(self, connections: int, delay: float, sites: Sites) -> None:
        super().__init__()
        self._connections, self.delay, self._sites = connections, delay, sites

    def __missing__(self, name: str) -> Host:
        site = self._sites.policy(name)
        delay = self.delay if site.delay is None else site.delay
        host = self[name] = Host(name, site, site.connections or self._connections, delay, bool(site.delay))
        return host
