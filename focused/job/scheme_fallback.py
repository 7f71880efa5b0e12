"""A seed without a scheme is tried by https and then by http.

The address whose turn it is not is closed as a redirect to the other. It has no visit, since it has
never answered, and so `Outlinks.redirect` queues it again when anything redirects to it.
"""

from __future__ import annotations

from collections.abc import Iterable

from focused import urls
from focused.config.seeds import Seed
from focused.frontier.health import Fault
from focused.frontier.politeness import Host
from focused.job.commit import NO_TEXT, REDIRECT
from focused.job.outlinks import Outlinks
from focused.store import Store
from focused.store.links import Entry, State

_NO_HTTPS = ("connect", "timeout", "certificate", "broken", "error")
_UNANSWERED = (State.QUEUED, State.WAITING, State.FAILED)
_STEPS_BACK = 5


class SchemeFallback:
    def __init__(self, store: Store, outlinks: Outlinks) -> None:
        self._store, self._outlinks = store, outlinks
        self._plain: dict[int, str] = {}  # the http address, by the key of the https one

    def add(self, seeds: Iterable[Seed]) -> None:
        """Give https its turn again wherever http has led nowhere, since the fault may have passed."""
        for seed in seeds:
            if seed.fallback:
                self._plain[key := urls.key(seed.url)] = seed.fallback
                if self._outlinks.never_answered(key):
                    self._start_again(key, seed.url)

    def applies(self, entry: Entry, host: Host, fault: Fault) -> bool:
        if entry.key not in self._plain or fault.kind not in _NO_HTTPS:
            return False
        has_worked = (host.good_url or "").startswith(f"{urls.origin(entry.url)}/")
        return not (has_worked or self._store.visits.get(entry.key) or self._is_sent_back(entry.key))

    def fall_back(self, entry: Entry) -> None:
        self._give_way(entry, self._plain[entry.key])

    def _start_again(self, key: int, url: str) -> None:
        plain = self._store.links.get(urls.key(self._plain[key]))
        if plain and plain.state in _UNANSWERED and not self._store.visits.get(plain.key):
            self._give_way(plain, url)
        elif plain and (plain.state == State.REFUSED or plain.rule == "status" or self._is_sent_back(key)):
            self._outlinks.redirect(plain, url)

    def _give_way(self, entry: Entry, url: str) -> None:
        self._outlinks.redirect(entry, url)
        self._store.links.move([entry.key], State.DONE, REDIRECT, url)

    def _is_sent_back(self, key: int) -> bool:
        """Whether the http address does no more than lead to the https one."""
        step = urls.key(self._plain[key])
        for _ in range(_STEPS_BACK):
            link, visit = self._store.links.get(step), self._store.visits.get(step)
            if not (link and visit and visit.targets and (visit.is_redirect or link.rule == NO_TEXT)):
                break
            if key in visit.target_keys:
                return True
            step = visit.target_keys[0]
        return False
