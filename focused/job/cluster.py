"""Keeps one worker in step with the others on a shared job. There is no coordinator but the database.

A worker claims a host when it first picks one of its links, and lets go when it has stopped using
it. So every worker sees the whole frontier, and hosts flow to whichever has a connection free.
"""

from __future__ import annotations

from collections import deque

from focused.frontier.frontier import Frontier
from focused.frontier.politeness import Host
from focused.job.model import Model
from focused.records import Step, Verdict
from focused.store import Store
from focused.store.claims import LEASE, Claims

_RENEW_EVERY = 2.0
_TRUSTED_FOR = LEASE / 2  # after which a claim that was not renewed is checked before it is used
_ASK_AGAIN = 0.3
_LONGEST_KEPT_WAIT = 20.0
_LESSONS_AT_ONCE = 25
_OWN_REMEMBERED = 2000
_SHARE_OF_TIME = 0.1  # that looking at every host may take

ANOTHER_WORKER = "another worker, which holds it"


class Cluster:
    def __init__(self, store: Store, frontier: Frontier, model: Model) -> None:
        self._store, self._frontier, self._model = store, frontier, model
        self._claims = Claims(store.database)
        self._held: dict[str, float] = {}  # when each claim was last confirmed
        self._others: dict[str, tuple[str, float]] = {}
        self._own: deque[int] = deque(maxlen=_OWN_REMEMBERED)
        self._last_lesson = store.visits.last_id()
        self._next_look = 0.0

    def claim(self, host: Host) -> bool:
        now = self._frontier.clock()
        if host.name in self._held and now - self._held[host.name] < _TRUSTED_FOR:
            return True
        if self._claims.take(host.name, LEASE + host.delay):
            self._held[host.name] = now
            return True
        self._held.pop(host.name, None)
        host.hold(now + _ASK_AGAIN, ANOTHER_WORKER)
        return False

    def keep_others_away(self, host: Host) -> None:
        """Until the host's wait is over, even if this worker dies before its next renewal."""
        self._claims.extend({host.name: LEASE + self._rest(host)})

    def fetched(self, key: int) -> None:
        self._own.append(key)

    def keep_up(self) -> bool:
        """Returns whether it looked at the shared state, which is rarer the more hosts there are."""
        self._renew()
        started = self._frontier.clock()
        if started < self._next_look:
            return False
        self._look()
        self._next_look = started + (self._frontier.clock() - started) / _SHARE_OF_TIME
        self._learn_from_others()
        return True

    def pending(self) -> bool:
        """Whether the job has work left. What another worker has in flight is still queued."""
        return self._look() or self._frontier.pending()

    def leave(self) -> None:
        """Hosts keep the waits that they asked for, but not our back-off: the next run tries them anew."""
        now, hosts = self._frontier.clock(), (self._frontier.hosts[name] for name in self._held)
        self._claims.extend({host.name: max(host.asked_wait(now), host.delay) for host in hosts})
        self._held.clear()

    def _renew(self) -> None:
        now, retrying, seconds, freed = self._frontier.clock(), self._frontier.retrying(), {}, set()
        for name, confirmed in self._held.items():
            host = self._frontier.hosts[name]
            is_next = self._frontier.has_queue(name) and 0 < host.wait(now)[0] < _LONGEST_KEPT_WAIT
            if not (host.active or is_next or name in retrying):
                seconds[name] = self._rest(host)
                freed.add(name)
            elif now - confirmed > _RENEW_EVERY:
                seconds[name] = LEASE + self._rest(host)
        ours = self._claims.extend(seconds) if seconds else set()
        for name in seconds:
            if name in ours - freed:
                self._held[name] = now
            else:
                del self._held[name]

    def _rest(self, host: Host) -> float:
        """How long another worker must keep away: it knows nothing of our last request."""
        return max(host.wait(self._frontier.clock())[0], host.delay)

    def _look(self) -> bool:
        """Returns whether a link awaits its retry with another worker."""
        frontier, others, waiting = self._frontier, self._claims.of_others(), self._claims.waiting()
        # A retry's time is only in the memory of the worker that set it, which may have gone.
        frontier.requeue(
            (key, host, priority)
            for key, host, priority, is_anothers in waiting
            if not (is_anothers or frontier.will_retry(key))
        )
        for name in self._others.keys() - others.keys():
            frontier.hosts[name].elsewhere_for = 0.0
            if self._others[name][0]:
                frontier.hosts[name].aside = ""
        self._others = others
        for name, (trouble, rest) in others.items():
            host = frontier.hosts[name]
            host.aside, host.elsewhere_for = trouble, rest
            host.hold(frontier.clock() + _ASK_AGAIN, ANOTHER_WORKER)
        frontier.reload()
        return any(host in others and not others[host][0] for _, host, _, _ in waiting)

    def _learn_from_others(self) -> None:
        """Take only the latest fetches of other workers, so that the cost does not grow with the cluster."""
        self._last_lesson, visits = self._store.visits.latest(self._last_lesson, _LESSONS_AT_ONCE)
        strategy, own = self._model.strategy, set(self._own)
        for visit in visits:
            if visit.key in own or not (entry := self._store.links.get(visit.key)):
                continue
            strategy.leased(visit.key)
            if stored := self._store.pages.get(visit.key):
                if entry.depth == 0 and self._model.spec.from_seeds:
                    self._model.teach(stored.page, True)
                strategy.rank(entry.queued, stored.page, Verdict(visit.relevance), [])
            elif visit.step == Step.NEUTRAL and not visit.targets:
                strategy.missed(entry.queued)
            strategy.notice(self._frontier.get(visit.target_keys))
            strategy.upkeep(self._frontier)
