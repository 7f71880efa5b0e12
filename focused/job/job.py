"""A running job: leases go out, and results, faults and refusals come back."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from focused.job import outlook, reviews
from focused.job.crew import Crew
from focused.job.fallbacks import Fallbacks
from focused.job.faults import Faults
from focused.job.focus import Focus
from focused.job.folder import FINISHED, JobFolder
from focused.job.frontier import Frontier, Lease
from focused.job.gate import Gate
from focused.job.health import Fault, Health, Trouble
from focused.job.ledger import Ledger, Writer
from focused.job.linker import Linker
from focused.job.media import record_media
from focused.job.model import Model
from focused.job.options import Options, ScrapyOptions
from focused.job.pacing import Hosts
from focused.job.paths import Paths
from focused.job.plan import Plan
from focused.job.quotas import Quotas
from focused.job.recorder import Recorder, Result
from focused.job.recrawl import Recrawl
from focused.job.seeds import Seed
from focused.job.steering import Steering, steered, steered_spec, steered_threshold
from focused.policy.scope import Scope
from focused.records import Refusal, Reply
from focused.store import Damaged, Interrupted, Store, StoreError
from focused.store.links import Entry, State
from focused.store.pages import Stored
from focused.topic import Topic

logger = logging.getLogger(__name__)

T = TypeVar("T")

_SAVE_INTERVAL = 10.0
_FETCHES_BETWEEN_OUTLOOKS = 20
_TRIES_AT_A_COMMIT = 5
_REFUSALS_AT_ONCE = 200  # then the event loop gets a turn
_QUOTA_WAIT = 0.2  # for the links in flight, which may yet be refused and leave room
_AFTER_A_REQUEST = ("too-large", "media")


class Job:
    def __init__(
        self,
        folder: JobFolder,
        store: Store,
        plan: Plan,
        topic: Topic,
        options: Options,
        scrapy: ScrapyOptions,
        scope: Scope,
        writers: Sequence[Writer] = (),
    ) -> None:
        self.folder, self.store, self.scrapy = folder, store, scrapy
        self._steering = Steering(self, plan, options)
        self.plan, options = (
            replace(plan, spec=steered_spec(store, plan.spec)),
            steered_threshold(store, options),
        )
        topic = topic if self.plan.spec is plan.spec else Topic(self.plan.spec)
        self.model = Model(store, self.plan.spec, topic, plan.strategy, options.threshold)
        self.gate = Gate(scope, options, scrapy, steered(store)["blocked"])
        hosts = Hosts(scrapy.concurrent_requests_per_domain, scrapy.download_delay, options.sites)
        self.frontier = Frontier(store, hosts, self.model.strategy)
        self.health = Health(self.frontier, scrapy.retry_times, scrapy.download_timeout, options.patience)
        self.paths = Paths(store, self.frontier, self.gate)
        self.quotas = Quotas(store, options)
        self._ledger = Ledger(store, writers)
        self._linker = Linker(store, self.frontier, self.gate, self.paths, self._ledger)
        self._recorder = Recorder(store, self.frontier, self.gate, self.paths, self._linker, self._ledger)
        self._recrawl = Recrawl(store, self.frontier, options)
        self._fallbacks = Fallbacks(store, self._linker)
        self._faults = Faults(store, self.frontier, self.health, self._ledger, self._fallbacks, self._recrawl)
        self._saved = time.monotonic()
        # A job that ran dry gets a fresh chance when it is resumed.
        self._next_outlook = store.tallies().get("fetched", 0) + outlook.FEWEST_FETCHES
        self._crew = Crew(store, self.frontier, self.model) if store.shared else None
        self.frontier.claim = self._crew.claim if self._crew else None

        self.skip: Callable[[Entry], Refusal | None] = lambda entry: None
        self.notices: list[str] = []  # what the user must see again in the summary
        self.started = self.paused = self.checkpoint_wanted = False
        self.stopping: str | None = None  # the reason, once the crawl is to end early
        self.failure: str | None = None  # what makes this run a failed one

    @property
    def options(self) -> Options:
        return self.gate.options

    def seeds(self) -> list[Seed]:
        return [*self.plan.seeds.seeds, *map(Seed.from_stored, steered(self.store)["seeds"])]

    def start(self) -> None:
        while not self.started and not self.stopping:
            with self._guard(), self.store.database.exclusive():
                self.add_seeds(self.seeds())
                reviews.review_all(self)
                if self.plan.recrawl and (count := self._recrawl.begin(self.plan.recrawl)) is not None:
                    self.notify(f"recrawl={self.plan.recrawl}: {count:,} addresses will be fetched again.")
                self._steering.obey()
                self.refocus()
                self.frontier.reload()
                self.model.strategy.upkeep(self.frontier)
                self.started = True

    def refocus(self) -> None:
        """Where every page is wanted, no link is worth waiting for."""
        wants_all = not self.options.threshold or self.plan.spec.by_rules or self.options.fill_connections
        fetched = self.store.tallies().get("fetched", 0)
        self.frontier.focus = None if wants_all else Focus(self.scrapy.download_delay, fetched)

    def notify(self, message: str, level: int = logging.INFO) -> None:
        logger.log(level, "%s", message)
        self.notices.append(message)

    def add_seeds(self, seeds: Iterable[Seed]) -> None:
        seeds = list(seeds)
        addresses = list(dict.fromkeys(seed.url for seed in seeds))
        for url in addresses:
            self.gate.scope.add_seed(url)
        with self.store.transaction():
            self._linker.seed(addresses)
            self._fallbacks.add(seeds)

    def lease_sample(self, url: str) -> Lease | None:
        """Take in a relevant sample that has been fetched, unless a limit that the user stated refuses it."""
        refusal = self.gate.refusal(url, 0, "")
        if refusal and (refusal.rule != "domain" or self.options.domains):
            return None
        entry = self._commit(lambda: self._linker.sample(url))
        return self.frontier.lease_link(entry) if entry and not self.frontier.is_leased(entry.key) else None

    def lease(self) -> Lease | None:
        """The next request to make, if one may start now."""
        with self._guard():
            for _ in range(_REFUSALS_AT_ONCE):
                lease = self.frontier.lease() if self._may_lease() else None
                if lease is None or lease.entry is None:
                    return lease
                if refusal := self._late_refusal(lease.entry):
                    self.refuse(lease, refusal)
                elif self.quotas.by_site and not lease.entry.visited and self._is_booked(lease):
                    lease.host.hold(self.frontier.clock() + _QUOTA_WAIT, "its quota")
                    self.frontier.release(lease, used=False)
                else:
                    return lease
        return None

    def next_wake(self) -> float | None:
        """After a None from `lease`: seconds until time alone may change that."""
        return self.quotas.bandwidth_wait(self.frontier.clock()) or (
            self.frontier.next_wake() if self._may_lease() else None
        )

    def referrer(self, entry: Entry) -> str | None:
        return self._ledger.referrer(entry)

    def record(self, result: Result) -> list[Stored]:
        """Commit an answer. Returns the pages that become items."""
        lease = result.lease
        tries = self.health.tries(lease.entry) + 1 if lease.entry else 1
        spent = self.health.answered(lease, worked=result.reply.status in (200, 304))
        kept = self._commit(lambda: self._record(result, tries, spent))
        if lease.entry:
            self.quotas.count(lease.host.name, len(result.reply.body), self.frontier.clock())
        self._release(lease)
        return kept or []

    def fail(self, lease: Lease, fault: Fault, reply: Reply | None = None) -> None:
        """A try failed in a way that may pass."""
        with self._guard():
            work = self._faults.judge(lease, fault, reply)
            if self._crew and fault.retry_after:
                self._crew.keep_others_away(lease.host)
            self._commit(work)
        if lease.entry and reply:
            self.quotas.count(lease.host.name, len(reply.body), self.frontier.clock())
        self._release(lease)

    def refuse(self, lease: Lease, refusal: Refusal) -> None:
        answered = lease.entry is None or refusal.rule == "robots"  # if only with rules
        spent = self.health.answered(lease, worked=False) if answered else []
        self._commit(lambda: self._refuse(lease, refusal, spent))
        self._release(lease, used=refusal.rule in _AFTER_A_REQUEST)

    def add_sitemaps(self, host: str, addresses: list[str]) -> None:
        near = [each.entry for each in self.frontier.leases if each.entry and each.host.name == host]
        if near and addresses:
            self._commit(lambda: self._linker.sitemaps(near[0], addresses))

    def tick(self) -> None:
        """Housekeeping, a few times a second."""
        if not self.started or self.stopping == "store":
            return
        with self._guard():
            if self._crew and self._crew.keep_up():
                self.quotas.recount(self.store)
            self._steering.obey()
            if self.plan.recrawl == "continuous" and self._recrawl.queue_due():
                self.model.strategy.upkeep(self.frontier)
            if self.options.stop_when_dry and self._has_run_dry():
                self.stopping = self.stopping or outlook.DRY
            if self.model.taught or time.monotonic() - self._saved > _SAVE_INTERVAL:
                self.model.save()
                self._saved = time.monotonic()

    def pending(self) -> bool:
        if not self.started or self.plan.recrawl == "continuous" or self.frontier.pending():
            return True
        with self._guard():
            return bool(self._crew and self._crew.pending())
        return True

    def finish(self, reason: str) -> None:
        """The crawl has ended, and nothing is in flight."""
        if self.started and self.stopping != "store":
            with self._guard():
                if self._crew:
                    self._crew.leave()
                self.model.save()
                if reason == FINISHED:
                    self._recrawl.end()
                elif reason != "shutdown":
                    self._recrawl.stop()
        with self._guard():
            self._ledger.close()

    def note_ending(self, reason: str) -> None:
        state = "failed" if self.failure else FINISHED if reason == FINISHED else "stopped"
        links_left = state != FINISHED or self.store.links.any_left()
        self.folder.note_state(state=state, reason=self.failure or reason, resumable=links_left)

    def _has_run_dry(self) -> bool:
        fetched = self.store.tallies().get("fetched", 0)
        has_revisits = any(not self.frontier.hosts[host].aside for host in self.frontier.revisits)
        if fetched < self._next_outlook or has_revisits or self.plan.recrawl == "continuous":
            return False
        self._next_outlook = fetched + _FETCHES_BETWEEN_OUTLOOKS
        return outlook.outlook_of(self.store).verdict == outlook.DRY

    def _may_lease(self) -> bool:
        in_flight = len(self.frontier.leases)
        if (
            not self.started
            or self.paused
            or self.stopping
            or 0 < self.scrapy.concurrent_requests <= in_flight
        ):
            return False
        if (reason := self.quotas.spent()) and not in_flight and self.frontier.pending():
            self.stopping = reason
        return not self.quotas.spent(in_flight) and not self.quotas.bandwidth_wait(self.frontier.clock())

    def _late_refusal(self, entry: Entry) -> Refusal | None:
        """Limits that depend on what has happened since the link was queued."""
        quota = None if entry.visited else self.quotas.refusal(entry.host)
        barred = self.gate.block(entry.host) or self.gate.rule_refusal(entry.url, entry.hops)
        return barred or quota or self.skip(entry)

    def _is_booked(self, lease: Lease) -> bool:
        others = (other.host.name for other in self.frontier.leases if other is not lease)
        return self.quotas.is_booked(lease.host.name, others)

    def _record(self, result: Result, tries: int, spent: list[Trouble]) -> list[Stored]:
        lease, kept = result.lease, []
        entry = lease.entry and self.store.links.get(lease.entry.key)  # Its path may have improved.
        if spent:
            self._faults.give_up(spent)
        # It is done already if the database took the last try at this commit, but could not say so.
        if entry and entry.state == State.QUEUED:
            if stored := self._recorder.record(entry, result, tries):
                kept.append(stored)
            if self.options.media and result.page:
                kept += record_media(self.store, self.model.topic, self.options, entry, result.page)
            self.model.strategy.upkeep(self.frontier)
            if self._crew:
                self._crew.fetched(entry.key)
        if lease.host.aside:  # Counting the answer has cleared that in the store.
            self._faults.note(lease.host)
        return kept

    def _refuse(self, lease: Lease, refusal: Refusal, spent: list[Trouble]) -> None:
        self._faults.give_up(spent)
        if entry := lease.entry:
            self.health.forget(entry)
            self.store.links.move([entry.key], State.REFUSED, refusal.rule, refusal.detail)
            self._ledger.write(entry, refusal.rule, refusal.detail)
            if refusal.rule in _AFTER_A_REQUEST:
                self.model.strategy.missed(entry.queued)

    def _release(self, lease: Lease, used: bool = True) -> None:
        with self._guard():
            self.frontier.release(lease, used)

    def _commit(self, work: Callable[[], T]) -> T | None:
        """Run `work` as one transaction, again if interrupted. If that fails, its link is still queued."""
        for _ in range(_TRIES_AT_A_COMMIT):
            with self._guard(), self.store.transaction():
                return work()
            if self.stopping == "store":
                break
        return None

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """Stop the crawl when the job cannot be written."""
        try:
            yield
        except Interrupted as error:
            logger.debug("A transaction was interrupted: %s", error)
        except Damaged as error:
            self.stopping, self.failure = "store", self.failure or str(error)
        except (StoreError, OSError) as error:
            self.stopping = "store"
            remedy = "when that is mended, " if self.store.shared else "free some space and "
            self.failure = self.failure or (
                f"{self.folder.path}: cannot write the job ({error}); {remedy}run the same command again"
            )
