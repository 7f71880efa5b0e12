"""Admits and counts the pictures that are fetched for OCR. They are parts of a page, and not queued."""

from __future__ import annotations

from focused.frontier.politeness import RETRY_AFTER, Host
from focused.frontier.quotas import Quotas
from focused.job.parts import Parts
from focused.records import Refusal, Reply
from focused.store.links import Entry

PICTURE = "picture"


class Pictures:
    def __init__(self, parts: Parts, quotas: Quotas) -> None:
        self._frontier, self._admission, self._quotas = parts.frontier, parts.admission, quotas
        self._run, self._events = parts.run, parts.events

    def refusal(self, entry: Entry) -> Refusal | None:
        frontier = self._frontier
        if reason := self._quotas.spent(len(frontier.leases) + len(frontier.parked)):
            return Refusal("quota", f"the job has reached FOCUSED_{reason.upper()}")
        refusal = self._admission.refusal(entry.url, entry.depth, entry.hops)
        return refusal or self._quotas.refusal(entry.host)

    def book(self, host: Host, longest: float) -> float | None:
        """Take the host's next turn, and return the seconds until it. None if that is too far off."""
        now, claim = self._frontier.clock(), self._frontier.claim
        wait = max(host.wait(now)[0], self._quotas.bandwidth_wait(now))
        if wait > longest or host.aside or (claim and not claim(host)):
            return None
        host.last_start = now + wait
        return wait

    def fetched(self, entry: Entry, reply: Reply, retry_after: float | None) -> None:
        now = self._frontier.clock()
        self._quotas.count(entry.host, len(reply.body), now)
        if retry_after and reply.status >= 400:
            self._frontier.hosts[entry.host].hold(now + retry_after, RETRY_AFTER)
        self._run.commit(lambda: self._events.write(entry, PICTURE, reply=reply))

    def refused(self, entry: Entry, refusal: Refusal) -> None:
        self._run.commit(
            lambda: self._events.write_refused([entry._replace(rule=refusal.rule, detail=refusal.detail)])
        )
