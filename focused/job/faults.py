"""Commits what follows from a failed try: a retry, a link given up, or a host set aside."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable

from focused.frontier.frontier import Lease
from focused.frontier.health import Fault, Health, Trouble
from focused.frontier.politeness import Host
from focused.frontier.recrawl import Recrawl
from focused.job.parts import Parts
from focused.job.scheme_fallback import SchemeFallback
from focused.records import Reply
from focused.store.links import Entry

logger = logging.getLogger(__name__)

_LASTING = ("certificate", "error")  # Trying again would change nothing.
_DELAY_NOTE = "lengthened delay/"
_DELAY_REMEMBERED = 86400.0  # seconds


class Faults:
    def __init__(self, parts: Parts, health: Health, fallback: SchemeFallback, recrawl: Recrawl) -> None:
        self._store, self._frontier, self._events = parts.store, parts.frontier, parts.events
        self._health, self._scheme_fallback, self._recrawl = health, fallback, recrawl
        self._slowed: set[str] = set()  # the hosts whose lengthened delay is stored

    def judge(self, lease: Lease, fault: Fault, reply: Reply | None) -> Callable[[], None]:
        """Count the try, and return the work that stores it, which may have to run more than once."""
        entry, host, was_aside = lease.entry, lease.host, lease.host.aside
        tries = self._health.tries(entry) + 1 if entry else 1
        falls_back = entry is not None and self._scheme_fallback.applies(entry, host, fault)
        may_pass = not (falls_back or (entry and fault.kind in _LASTING))
        wait = self._health.failed(lease, fault) if may_pass else None
        if host.aside and not was_aside:
            logger.info("%s is set aside, and its links stay queued: %s", host.name, host.aside)

        def work() -> None:
            # It has moved already if the database took the last try at this commit, but could not say so.
            if entry and self._store.links.queued([entry.key]):
                self._events.write(entry, fault.rule, fault.detail, reply=reply, tries=tries)
                if falls_back:
                    self._scheme_fallback.fall_back(entry)
                elif wait is None:
                    self._give_up(entry, fault)
                else:
                    self._frontier.retry(entry, wait, fault.rule, fault.detail)
            if host.aside or fault.retry_after:
                self.note(host)
            if fault.is_throttle:
                self.note_delay(host)

        return work

    def give_up(self, troubles: Iterable[Trouble]) -> None:
        for trouble in troubles:
            self._give_up(trouble.entry, trouble.fault)

    def note(self, host: Host) -> None:
        """Store what a restart, and the other workers, must know of a host."""
        self._store.hosts.note_trouble(
            host.name, host.aside, time.time() + host.asked_wait(self._frontier.clock())
        )

    def note_delay(self, host: Host) -> None:
        """Store the delay that a host's refusals have asked for, so that the next run keeps to it."""
        if host.throttle:
            note = [host.throttle, host.throttle_half_life, time.time()]
            self._store.notes.write(_DELAY_NOTE + host.name, note)
            self._slowed.add(host.name)
        elif host.name in self._slowed:
            self._store.notes.drop(_DELAY_NOTE + host.name)

    def resume_delays(self) -> None:
        for name, (throttle, half_life, noted) in self._store.notes.under(_DELAY_NOTE).items():
            if time.time() - noted < _DELAY_REMEMBERED:
                host = self._frontier.hosts[name]
                host.throttle, host.throttle_half_life = throttle, half_life
                self._slowed.add(name)

    def save_delays(self) -> None:
        """As far as they have recovered in this run."""
        with self._store.transaction():
            for host in [self._frontier.hosts[name] for name in self._slowed]:
                if host.answered_at is not None:
                    self.note_delay(host)

    def _give_up(self, entry: Entry, fault: Fault) -> None:
        self._frontier.give_up(entry, fault.rule, fault.detail)
        self._frontier.strategy.missed(entry.queued)
        self._recrawl.gave_up(entry)
        logger.info("Gave up %s: %s", entry.url, fault.detail)
