"""How a running job is doing, and how its run ended."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from focused.job.job import Job
from focused.store import Store
from focused.store.links import State

NOTE = "status"

_RATE_WINDOW = 10.0
_WAITS_SHOWN = 200
_SLOW_ANSWER = 3.0


@dataclass(frozen=True)
class Status:
    time: float
    fetched: int
    kept: int
    queued: int
    bytes: int
    rate: float  # pages a second, lately
    in_flight: dict[str, int]  # by host
    paused: bool
    idle: str  # why nothing is being fetched, if nothing is
    waits: dict[str, tuple[float, str]]  # by host: seconds, and what for
    turned_away: Sequence[str] = ()  # the hosts that are giving no real answers

    @property
    def harvest(self) -> float:
        return min(1.0, self.kept / self.fetched) if self.fetched else 0.0


def queued(tallies: dict[str, int]) -> int:
    return sum(
        count
        for name, count in tallies.items()
        if name.startswith((State.QUEUED.tally(), State.WAITING.tally()))
    )


def last_status(store: Store) -> Status | None:
    """What the job last published, which is current only while it runs."""
    noted = store.notes.read(NOTE)
    return Status(**noted) if noted else None


class Watch:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._history: deque[tuple[float, int]] = deque()

    def look(self) -> Status:
        job, now, tallies = self._job, time.monotonic(), self._job.store.tallies()
        fetched = tallies.get("fetched", 0)
        self._history.append((now, fetched))
        while len(self._history) > 2 and now - self._history[0][0] > _RATE_WINDOW:
            self._history.popleft()
        then, before = self._history[0]
        waits = job.frontier.waits(_WAITS_SHOWN)
        return Status(
            time=time.time(),
            fetched=fetched,
            kept=tallies.get("kept", 0),
            queued=queued(tallies),
            bytes=tallies.get("bytes", 0),
            rate=(fetched - before) / (now - then) if now > then else 0.0,
            in_flight={lease.host.name: lease.host.active for lease in job.frontier.leases},
            paused=job.run.paused,
            idle=self._idle(waits),
            waits=waits,
            turned_away=sorted(job.bans.current)[:_WAITS_SHOWN],
        )

    def publish(self, status: Status) -> None:
        self._job.store.notes.write(NOTE, asdict(status))

    def _idle(self, waits: dict[str, tuple[float, str]]) -> str:
        job, now = self._job, self._job.frontier.clock()
        if job.run.paused or not job.run.started:
            return "paused" if job.run.paused else "reading the samples"
        if (host := job.frontier.awaited) and not host.active:
            return f"waiting for {host.name}, whose links are better than those of the free hosts"
        if job.frontier.leases:
            host = max((lease.host for lease in job.frontier.leases), key=lambda host: host.last_start or 0)
            seconds = now - (host.last_start or now)
            return (
                f"waiting {seconds:.0f} s so far for {host.name} to answer" if seconds > _SLOW_ANSWER else ""
            )
        if seconds := job.quotas.bandwidth_wait(now):
            return f"waiting {seconds:.0f} s to keep to FOCUSED_BANDWIDTH"
        for name, (seconds, reason) in waits.items():
            return f"{name} waits {max(seconds, 0):.0f} s for {reason or 'its turn'}"
        if job.frontier.parked:
            return f"waiting for OCR, with {len(job.frontier.parked)} to read"
        due = job.store.visits.next_due() if job.plan.recrawl == "continuous" else None
        return f"the next revisit is due in {max(due - time.time(), 0):.0f} s" if due else ""


def unreached(job: Job) -> str | None:
    """Why the run is a failure, if it had hosts to ask and none of them answered."""
    if job.health.last_answer is not None:
        return None
    causes = {host.name: host.aside for host in job.frontier.hosts.values() if host.aside}
    fetched = {record.host for record in job.store.hosts.all() if record.fetched}
    if not fetched:
        for link in job.store.links.aside(State.FAILED):
            entry = job.store.links.get(link.key)
            causes[link.host] = entry.detail if entry else link.rule
    if not causes or (fetched and not fetched & causes.keys()):
        return None
    host, cause = next(iter(causes.items()))
    others = f", and {len(causes) - 1} more" if len(causes) > 1 else ""
    return f"no {'host' if fetched else 'seed'} could be reached: {host} ({cause}){others}"
