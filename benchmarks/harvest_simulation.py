"""A real job on a simulated network: pages come from memory, and time passes on a clock of its own."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from focused.addon import TOPIC_DEFAULTS
from focused.config.options import Options, ScrapyOptions
from focused.config.plan import DEFAULT_STRATEGY, Plan
from focused.config.seeds import Seed, Seeds
from focused.frontier.frontier import Lease
from focused.job.folder import JobFolder
from focused.job.job import Job
from focused.job.result import Result
from focused.ranking import Strategy
from focused.records import Page, Refusal, Reply
from focused.scope.limits import Scope
from focused.spidermiddlewares.priority import rank_links
from focused.spidermiddlewares.relevance import judge_page
from focused.store import Store
from focused.topic import Topic

_TICK = 0.25


@dataclass(frozen=True)
class Pace:
    """By default, the shipped settings against servers that answer in a fifth of a second."""

    connections: int = TOPIC_DEFAULTS["CONCURRENT_REQUESTS"]
    delay: float = TOPIC_DEFAULTS["DOWNLOAD_DELAY"]
    latency: float = 0.2
    work: float = 0.007  # seconds of the processor for each page
    fill_connections: bool = False


SHIPPED = Pace()
PACES = {
    "shipped": SHIPPED,
    "filled": Pace(fill_connections=True),
    "serial": Pace(connections=2, delay=0.0),  # the best case: nearly every answer is known before the next
}


@dataclass(frozen=True)
class _Domains:
    scope: Scope

    def refusal(self, url: str, host: str, depth: int) -> Refusal | None:
        return self.scope.domain_refusal(host)


def simulate(
    topic: Topic, strategy: Strategy, seeds: Sequence[str], read: Callable[[str], Page | None], pace: Pace
) -> Iterator[tuple[float, str]]:
    """Yields the time and address of each request. `read` gives None for a dead link."""
    plan = Plan("", {}, Seeds(tuple(map(Seed, seeds)), ()), topic.spec, DEFAULT_STRATEGY, None)
    options = replace(Options(), fill_connections=pace.fill_connections)
    scrapy = ScrapyOptions(concurrent_requests=pace.connections, download_delay=pace.delay)
    now, order, flying = 0.0, count(), list[tuple[float, int, Lease]]()
    scope = Scope()
    with Store.open(":memory:") as store:
        job = Job(JobFolder(""), store, plan, topic, options, scrapy, scope, [_Domains(scope)])
        job.model.strategy, job.frontier.clock = strategy, lambda: now
        job.start()
        while job.pending():
            while lease := job.lease():
                if lease.previous_start is None:  # robots.txt takes the host's first turn
                    lease.host.last_start = now + pace.delay
                sent = lease.host.last_start or now
                heapq.heappush(flying, (sent + pace.latency, next(order), lease))
                yield sent, lease.url
            wake = now + (job.next_wake() or _TICK) + 1e-6
            if flying and flying[0][0] <= wake:
                arrival, _, lease = heapq.heappop(flying)
                now = max(now, arrival) + pace.work
                page = read(lease.url)
                result = Result(lease, Reply(200 if page else 404), page)
                judge_page(job, result)
                rank_links(job, result)
                job.record(result)
            else:
                now = wake
