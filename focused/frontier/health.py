"""Tells a failing page from a failing host from a failing network, and waits out the last two.

A page is given up only when its host is seen to be up, and a host is set aside only when the
network is. Where no other fetch shows that, a probe asks again for an address that has worked.
That page may have broken since, so probes that fail take turns with links unlike those that failed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from itertools import accumulate

from focused import urls
from focused.frontier.frontier import Frontier, Lease
from focused.frontier.politeness import RETRY_AFTER, Host
from focused.store.links import Entry

_FIRST_RETRY = 2.0
_RETRY_GROWTH = 4
_GIVE_UP_WITHIN = 110.0
_FAILURES_TO_SUSPECT_HOST = 3
_LONGEST_BACK_OFF = 60.0
_LONGEST_RETRY_AFTER = 86400.0
_STRANGER_ROUNDS = 2  # for a host that has never taken a connection
_STRANGER_PATIENCE = 100.0  # for one that has, but has never given an answer
_LONGEST_ASIDE = 3600.0
_TRIAL_CANDIDATES = 1000
_MOST_THROTTLES = 8  # of one link, while its host answers at other addresses
_SHORTEST_THROTTLE, _LONGEST_THROTTLE = 0.25, 60.0
_HALF_LIFE_GROWTH, _LONGEST_HALF_LIFE = 4, 3600.0  # with each ban, which costs a site far more than a 429
_FASTEST_RECOVERY = 0.95  # for each answer
_NEGLIGIBLE_THROTTLE = 0.05

UNREACHED = ("dns", "connect")


@dataclass(frozen=True, slots=True)
class Fault:
    """A try that may work later. The kind is dns, connect, timeout, certificate, broken, status or error."""

    kind: str
    detail: str
    retry_after: float | None = None
    robots: bool = False  # it was robots.txt that failed, and the link itself was not asked for
    is_hosts: bool = False  # the host gives it whatever is asked for, so it costs the link no try
    is_throttle: bool = False  # the host asks for fewer requests

    @classmethod
    def of_status(cls, status: int, retry_after: float | None) -> Fault:
        return cls(
            "status", f"HTTP {status}", retry_after, is_throttle=status == HTTPStatus.TOO_MANY_REQUESTS
        )

    @property
    def rule(self) -> str:
        return (
            "robots-unreachable"
            if self.robots and self.kind not in (*UNREACHED, "certificate")
            else self.kind
        )


@dataclass(slots=True)
class Trouble:
    entry: Entry
    fault: Fault
    since: float
    last: float
    tries: int = 0
    throttles: int = 0
    spent: bool = False  # it is given up as soon as the host is seen to be up


class Health:
    def __init__(self, frontier: Frontier, retries: int, timeout: float, patience: float) -> None:
        self._frontier, self._retries, self._timeout, self._patience = frontier, retries, timeout, patience
        self._troubles: dict[str, dict[int, Trouble]] = {}
        self._failing: dict[str, Counter[str]] = {}  # by host: its failures in a row, under each folder
        self.last_answer: float | None = None

    def tries(self, entry: Entry) -> int:
        """How often it has failed."""
        trouble = self._troubles.get(entry.host, {}).get(entry.key)
        return trouble.tries if trouble else 0

    def has_tries(self, entry: Entry, fault: Fault) -> bool:
        """Whether it can afford this fault, and still have a try to spare."""
        if not fault.is_throttle:
            return self.tries(entry) + 1 < self._retries
        trouble = self._troubles.get(entry.host, {}).get(entry.key)
        return not trouble or trouble.throttles + 1 < _MOST_THROTTLES

    def forget(self, entry: Entry) -> None:
        self._troubles.get(entry.host, {}).pop(entry.key, None)

    def answered(self, lease: Lease, worked: bool) -> list[Trouble]:
        """The host gave a final answer. Returns the links that are therefore given up."""
        host = lease.host
        host.answered_at = self.last_answer = self._frontier.clock()
        host.failures = host.rounds = 0
        host.probe = None
        if host.throttle:
            host.throttle *= max(_FASTEST_RECOVERY, 0.5 ** (host.throttle / host.throttle_half_life))
            host.throttle *= host.throttle > max(host.delay, _NEGLIGIBLE_THROTTLE)
        # An answer that was already on its way does not take back a long Retry-After.
        if host.aside and host.asked_wait(host.answered_at) <= self._patience:
            host.aside = ""
        if lease.entry:
            self.forget(lease.entry)
            host.good_url = lease.url if worked else host.good_url
        troubles = self._troubles.get(host.name, {})
        spent = [
            key for key, trouble in troubles.items() if trouble.spent and not self._frontier.is_leased(key)
        ]
        return [troubles.pop(key) for key in spent]

    def failed(self, lease: Lease, fault: Fault) -> float | None:
        """Seconds until the link's next try, or None if it is given up or this was a probe."""
        host, now = lease.host, self._frontier.clock()
        was_up = not host.failures
        on_trial = bool(host.probe and lease.entry and lease.entry.key == host.trial)
        host.trial = None
        if was_up:
            self._failing[host.name] = Counter()
        self._failing[host.name].update(_folders(lease.url))
        # A link that is refused again and again says nothing of the rate.
        earlier = self._troubles.get(host.name, {}).get(lease.entry.key) if lease.entry else None
        if fault.is_throttle and was_up and not (earlier and earlier.throttles > 1):
            self.throttle(host, fault.retry_after)
        self._back_off(host, fault, now, probed=on_trial or fault.is_hosts or lease.entry is None)
        if lease.entry is None:
            # The fault was the host's, so the tries so far do not count against its links.
            self._troubles.pop(host.name, None)
            host.probe = host.probe if host.good_url and self._frontier.has_links(host.name) else None
            host.trial = self._least_like_the_failures(host) if host.probe else None
            return None
        if on_trial or fault.is_hosts:  # Its host may well be down, so this try does not count either.
            return host.not_before - now + 0.05
        troubles = self._troubles.setdefault(host.name, {})
        trouble = troubles.setdefault(lease.entry.key, Trouble(lease.entry, fault, now, now))
        answered_since = was_up and host.answered_at is not None and host.answered_at > trouble.last
        trouble.fault, trouble.last = fault, now
        if fault.is_throttle:
            trouble.throttles, trouble.since = trouble.throttles + 1, now
        else:
            trouble.tries += 1
        trouble.since += fault.retry_after or 0
        count = trouble.throttles if fault.is_throttle else trouble.tries
        wait = min(_FIRST_RETRY * _RETRY_GROWTH ** min(count - 1, 9), _LONGEST_BACK_OFF)
        if fault.robots and not host.good_url:
            wait = 0.0  # Nothing is known against the link, so the host's back-off alone decides.
        elif self._is_spent(trouble, now + wait, fault):
            if answered_since:
                del troubles[lease.entry.key]
                return None
            trouble.spent = True
            self._frontier.probe(host, host.good_url or _robots(lease.url))
        # It comes back just after its host does, so that an untried link has the first turn.
        return max(wait, host.not_before - now + 0.05)

    def throttle(self, host: Host, retry_after: float | None) -> None:
        """The host has answered 429. Requests that were sent together lengthen its delay once."""
        now = self._frontier.clock()
        if not host.throttle or now - host.throttled_at >= host.throttle / 2:
            longer = max(2 * host.throttle, 2 * host.delay, _SHORTEST_THROTTLE)
            host.throttle, host.throttled_at = min(longer, max(_LONGEST_THROTTLE, 2 * host.delay)), now
        self._obey(host, retry_after, now)

    def slow_after_ban(self, host: Host) -> None:
        """The rate that brought a ban would bring the next. A user who set no delay is given none."""
        if host.delay:
            host.throttle = min(2 * max(host.throttle, host.delay), max(_LONGEST_THROTTLE, 2 * host.delay))
            host.throttle_half_life = min(_HALF_LIFE_GROWTH * host.throttle_half_life, _LONGEST_HALF_LIFE)

    def _least_like_the_failures(self, host: Host) -> int | None:
        failing, links = self._failing[host.name], self._frontier.addresses(host.name, _TRIAL_CANDIDATES)
        best = min(links, key=lambda link: sum(failing[each] for each in _folders(link[1])), default=None)
        return best[0] if best else None

    def _is_spent(self, trouble: Trouble, next_try: float, fault: Fault) -> bool:
        if fault.is_throttle:
            return trouble.throttles > _MOST_THROTTLES
        may_take = self._timeout if fault.kind == "timeout" else 0
        too_late = next_try + may_take - (trouble.since - may_take) > _GIVE_UP_WITHIN
        return trouble.tries > self._retries or (trouble.tries > 1 and too_late)

    def _back_off(self, host: Host, fault: Fault, now: float, probed: bool) -> None:
        if not host.failures:
            host.failing_since = host.failed_at = now
        host.failures += 1
        suspect = probed or host.answered_at is None or host.failures >= _FAILURES_TO_SUSPECT_HOST
        # Requests that were in flight together fail together, and count as one round.
        if suspect and now >= host.not_before:
            host.rounds += 1
            host.hold(
                now + min(2.0 ** min(host.rounds - 1, 9), _LONGEST_BACK_OFF), f"back-off ({fault.detail})"
            )
            if host.good_url:
                self._frontier.probe(host, host.good_url)
            if self._is_hopeless(host, fault, now) and self._network_is_up(host):
                host.aside = fault.detail
                rest = min(max(now - host.failing_since, _LONGEST_BACK_OFF / 2), _LONGEST_ASIDE)
                host.hold(now + rest, f"another try, as it is set aside ({fault.detail})")
            host.failed_at = now
        self._obey(host, fault.retry_after, now)

    def _obey(self, host: Host, retry_after: float | None, now: float) -> None:
        if retry_after:
            host.hold(now + min(retry_after, _LONGEST_RETRY_AFTER), RETRY_AFTER)
            if retry_after > self._patience:
                host.aside = f"it asked for a wait of {retry_after:.0f} s"

    def _is_hopeless(self, host: Host, fault: Fault, now: float) -> bool:
        failing_for = now - host.failing_since
        if host.answered_at is None and fault.kind in UNREACHED:
            return host.rounds >= _STRANGER_ROUNDS
        if host.answered_at is None and self.last_answer is not None:
            return failing_for >= min(self._patience, _STRANGER_PATIENCE)
        return failing_for >= self._patience

    def _network_is_up(self, host: Host) -> bool:
        """Whether another host has answered since this one last failed. If not, ask one."""
        if host.aside or (self.last_answer is not None and self.last_answer > host.failed_at):
            return True
        others = [each for each in self._frontier.hosts.values() if each.good_url and each is not host]
        witness = min(others, key=lambda each: (bool(each.aside), each.rounds), default=None)
        if witness is None or witness.aside or witness.good_url is None:
            return True
        self._frontier.probe(witness, witness.probe or _robots(witness.good_url))
        return False


def _folders(url: str) -> Iterator[str]:
    """The address, after each folder that it lies under."""
    return accumulate(url.replace("?", "/").split("/")[2:], "{}/{}".format)


def _robots(url: str) -> str:
    return f"{urls.origin(url)}/robots.txt"
