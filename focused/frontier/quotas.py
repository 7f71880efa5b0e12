"""Limits on how much is fetched: from each site, by the whole job, and in a second."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from focused.config.options import Options
from focused.records import Refusal
from focused.store import Store

_JOB = ""


class Quotas:
    def __init__(self, store: Store, options: Options) -> None:
        self._options = options
        stated = {domain: options.sites.stated(domain) for domain in options.sites}
        self._limited = {
            domain: site
            for domain, site in stated.items()
            if (site.max_pages, site.max_bytes) != (None, None)
        }
        self.by_site = bool(self._limited)
        self._paid_until = 0.0
        self.recount(store)

    def recount(self, store: Store) -> None:
        tallies = store.tallies()
        self._pages = Counter({_JOB: tallies.get("fetched", 0)})
        self._bytes = Counter({_JOB: tallies.get("bytes", 0)})
        for host in store.hosts.all() if self._limited else ():
            for domain in self._domains(host.host):
                self._pages[domain] += host.fetched
                self._bytes[domain] += host.bytes

    def count(self, host: str, size: int, now: float, pages: int = 1) -> None:
        for domain in (_JOB, *self._domains(host)):
            self._pages[domain] += pages
            self._bytes[domain] += size
        if self._options.bandwidth:
            self._paid_until = max(self._paid_until, now) + size / self._options.bandwidth

    def refusal(self, host: str) -> Refusal | None:
        for domain in self._domains(host):
            site = self._limited[domain]
            if site.max_pages is not None and self._pages[domain] >= site.max_pages:
                return Refusal("quota", f"{domain} has max_pages = {site.max_pages}")
            if site.max_bytes is not None and self._bytes[domain] >= site.max_bytes:
                return Refusal("quota", f"{domain} has max_bytes = {site.max_bytes}")
        return None

    def is_booked(self, host: str, in_flight: Iterable[str]) -> bool:
        """Whether the fetches under way, given by their hosts, would fill a quota if all were answered."""
        if not (domains := self._domains(host)):
            return False
        coming = Counter(domain for other in in_flight for domain in self._domains(other))
        limits = ((domain, self._limited[domain].max_pages) for domain in domains)
        return any(most is not None and self._pages[each] + coming[each] >= most for each, most in limits)

    def spent(self, in_flight: int = 0) -> str | None:
        """The reason to end the crawl, if the job's own budget is used up."""
        if 0 < self._options.max_pages <= self._pages[_JOB] + in_flight:
            return "max_pages"
        return "max_bytes" if 0 < self._options.max_bytes <= self._bytes[_JOB] else None

    def bandwidth_wait(self, now: float) -> float:
        return max(0.0, self._paid_until - now)

    def _domains(self, host: str) -> list[str]:
        return (
            [each for each in self._options.sites.domains(host) if each in self._limited]
            if self._limited
            else []
        )
