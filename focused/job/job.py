"""A running job: leases go out, and results, faults and refusals come back."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from focused import urls
from focused.config.options import Options, ScrapyOptions
from focused.config.plan import Plan
from focused.config.seeds import Seed
from focused.frontier.admission import Admission
from focused.frontier.backlog import has_backlog, review_backlog
from focused.frontier.frontier import Frontier, Lease
from focused.frontier.health import Fault, Health, Trouble
from focused.frontier.mirrors import Mirrors, Twin
from focused.frontier.paths import Paths
from focused.frontier.politeness import Hosts
from focused.frontier.quotas import Quotas
from focused.frontier.recrawl import Recrawl
from focused.job import outlook
from focused.job.bans import Bans, Ruling
from focused.job.batches import Batches
from focused.job.cluster import Cluster
from focused.job.commit import Committer
from focused.job.control import Control, all_seeds, ordered, ordered_spec, ordered_threshold
from focused.job.events import Events, Writer
from focused.job.faults import Faults
from focused.job.folder import FINISHED, JobFolder
from focused.job.history import History
from focused.job.lost_links import requeue_lost
from focused.job.media import record_media
from focused.job.model import Model
from focused.job.outlinks import Outlinks
from focused.job.page_parts import record_part
from focused.job.parts import Parts
from focused.job.pictures import Pictures
from focused.job.reconcile import Reconciler
from focused.job.result import Found, Result
from focused.job.robots_copies import RobotsCopies
from focused.job.run import Run
from focused.job.scheme_fallback import SchemeFallback
from focused.records import Refusal, Reply
from focused.scope.limits import Limit, Scope, step_of, tunnel_after
from focused.store import Store
from focused.store.links import Entry, State
from focused.store.pages import Stored
from focused.topic import Topic

_SAVE_INTERVAL = 10.0
_FETCHES_BETWEEN_OUTLOOKS = 20
_REFUSALS_AT_ONCE = 200  # then the event loop gets a turn
_QUOTA_WAIT = 0.2  # for the links in flight, which may yet be refused and leave room
_MIRROR_WAIT = 0.2  # for the same page, which is in flight from a mirror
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
        limits: Sequence[Limit] = (),
        writers: Sequence[Writer] = (),
    ) -> None:
        self.folder, self.store, self.scrapy, self.scope = folder, store, scrapy, scope
        self.run = Run(store, folder.path)
        stated, options = options, ordered_threshold(store, options)
        self.plan = replace(plan, spec=ordered_spec(store, plan.spec))
        topic = topic if self.plan.spec is plan.spec else Topic(self.plan.spec)
        self.model = Model(store, self.plan.spec, topic, plan.strategy, options.threshold)
        self.admission = Admission(limits, options, scrapy, ordered(store)["blocked"])
        hosts = Hosts(scrapy.concurrent_requests_per_domain, scrapy.download_delay, options.sites)
        self.frontier = Frontier(
            store,
            hosts,
            self.model.strategy,
            connections=scrapy.concurrent_requests,
            stays_up=plan.recrawl == "continuous",
        )
        self.health = Health(self.frontier, scrapy.retry_times, scrapy.download_timeout, options.patience)
        self.quotas, self._recrawl = Quotas(store, options), Recrawl(store, self.frontier, options)
        self._events, paths = Events(store, writers), Paths(store, self.frontier, self.admission)
        parts = Parts(store, self.run, self.model, self.frontier, self.admission, paths, self._events)
        self._outlinks, self._reconciler = Outlinks(parts), Reconciler(parts)
        self._mirrors = Mirrors(store, self.frontier, paths)
        self._history = History(store, bool(plan.recrawl))
        self._committer = Committer(parts, self._outlinks, self._history, self._mirrors)
        self.batches = Batches(parts, self._outlinks)
        self._scheme_fallback = SchemeFallback(store, self._outlinks)
        self._faults = Faults(parts, self.health, self._scheme_fallback, self._recrawl)
        self.bans = Bans(parts, self.health, self._history)
        self.robots_copies = RobotsCopies(parts, self.bans)
        self._control = Control(parts, plan, stated, self._add_seeds)
        self.pictures = Pictures(parts, self.quotas)
        self._saved = time.monotonic()
        # A job that ran dry gets a fresh chance when it is resumed.
        self._next_outlook = store.tallies().get("fetched", 0) + outlook.FEWEST_FETCHES
        self._cluster = Cluster(store, self.frontier, self.model) if store.shared else None
        self.frontier.claim = self._cluster.claim if self._cluster else None

    @property
    def options(self) -> Options:
        return self.admission.options

    def start(self) -> None:
        while not self.run.started and not self.run.stopping:
            with self.run.guard(), self.store.database.exclusive():
                self._history.begin_run()
                self._add_seeds(seeds := all_seeds(self.store, self.plan))
                self._reconciler.review_all(seeds, self.plan.recrawl)
                review_backlog(self.store, self.frontier, self.plan.recrawl)
                if self.plan.recrawl:
                    self._reconciler.retry_refused()
                if self.plan.recrawl and (count := self._recrawl.begin(self.plan.recrawl)) is not None:
                    self.run.notify(
                        f"recrawl={self.plan.recrawl}: {count:,} addresses will be fetched again."
                    )
                if count := requeue_lost(self.store, self.frontier, bool(self.plan.recrawl)):
                    self.run.notify(f"{count:,} links that may have been lost to a ban will be tried again.")
                self._faults.resume_delays()
                self.bans.resume(is_recrawl=bool(self.plan.recrawl))
                self._control.obey()
                self.frontier.reload()
                self.model.strategy.upkeep(self.frontier)
                self.run.begin()

    def _add_seeds(self, seeds: Iterable[Seed]) -> None:
        renders = self.options.render_mode
        seeds = [each.without_route() if renders(urls.host(each.url)) == "never" else each for each in seeds]
        addresses = list(dict.fromkeys(seed.url for seed in seeds))
        for url in addresses:
            self.scope.add_seed(url)
        with self.store.transaction():
            self._outlinks.seed(addresses)
            self._scheme_fallback.add(seeds)

    def lease_sample(self, url: str) -> Lease | None:
        """Take in a relevant sample that has been fetched, unless a limit that the user stated refuses it."""
        refusal = self.admission.refusal(url, 0, "")
        if refusal and (refusal.rule != "domain" or self.options.domains):
            return None
        entry = self.run.commit(lambda: self._outlinks.sample(url))
        return self.frontier.lease_link(entry) if entry and not self.frontier.is_leased(entry.key) else None

    def lease(self) -> Lease | None:
        """The next request to make, if one may start now."""
        with self.run.guard():
            for _ in range(_REFUSALS_AT_ONCE):
                lease = self.frontier.lease() if self._may_lease() else None
                if lease is None or lease.entry is None:
                    return lease
                if refusal := self._late_refusal(lease.entry):
                    self.refuse(lease, refusal)
                elif twin := self._mirrors.twin(lease.entry):
                    self._leave_to(twin, lease)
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
        return self._events.referrer(entry)

    def find_links(self, result: Result) -> Found | None:
        """The links of a result's page, for a middleware to rank. None if there is nothing to learn from."""
        lease, page, found = result.lease, result.page, None
        with self.run.guard():
            entry = lease.entry and self.store.links.get(lease.entry.key)  # Its path may have improved.
            if page and entry and entry.state == State.QUEUED:
                step = step_of(page, result.verdict().relevance >= self.options.threshold)
                found = self._outlinks.find(entry, page, tunnel_after(entry.depth == 0, entry.tunnel, step))
        result.found, result.found_at = found, self.run.writes
        return found

    def record(self, result: Result) -> list[Stored]:
        """Commit an answer. Returns the pages that become items. A batched one needs `record_rest` too."""
        lease, ruling = result.lease, None
        if result.found_at != self.run.writes:  # A middleware took its time.
            result.found = None
        with self.run.guard():
            ruling = self.bans.screen(result)
        if ruling is None:  # The store could not be read, and the link is still queued.
            self._release(lease)
            return []
        if ruling.fault:
            self.run.commit(lambda: self._store_ruling(result, ruling))
            self.fail(lease, ruling.fault, result.reply)
            return []
        tries = self.health.tries(lease.entry) + 1 if lease.entry else 1
        worked = result.reply.status in (200, 304) and not ruling.second_look
        spent = self.health.answered(lease, worked)
        kept = self.run.commit(lambda: self._record(result, ruling, tries, spent))
        if lease.entry:
            self.quotas.count(lease.host.name, len(result.reply.body), self.frontier.clock())
        if kept is None or not (result.batched and result.batched.closed):
            result.batched = None
            self._release(lease, used=not result.reply.cached)
        return kept or []

    def record_rest(self, result: Result) -> Iterator[None]:
        """Store the links that `record` has left, and yield after each batch."""
        if result.batched and result.batched.closed and (entry := result.lease.entry):
            yield from self.batches.store(result)
            self.run.commit(lambda: self._follow_list(entry, result))
            self._release(result.lease, used=not result.reply.cached)

    def fail(self, lease: Lease, fault: Fault, reply: Reply | None = None) -> None:
        """A try failed in a way that may pass."""
        with self.run.guard():
            work = self._faults.judge(lease, fault, reply)
            if self._cluster and fault.retry_after:
                self._cluster.keep_others_away(lease.host)
            self.run.commit(work)
        if lease.entry and reply:
            self.quotas.count(lease.host.name, len(reply.body), self.frontier.clock())
        self._release(lease)

    def throttle(self, name: str, retry_after: float | None) -> None:
        """A request that is no link, such as one of a rendered page, was answered with 429."""
        self.health.throttle(host := self.frontier.hosts[name], retry_after)
        self.run.commit(lambda: self._faults.note_delay(host))
        if retry_after:
            with self.run.guard():
                if self._cluster:
                    self._cluster.keep_others_away(host)
                self.run.commit(lambda: self._faults.note(host))

    def refuse(self, lease: Lease, refusal: Refusal) -> None:
        # Rules are an answer only from a host that has given no page. Later they come from the cache.
        answered = lease.entry is None or (refusal.rule == "robots" and not lease.host.good_url)
        spent = self.health.answered(lease, worked=False) if answered else []
        self.run.commit(lambda: self._refuse(lease, refusal, spent))
        self._release(lease, used=refusal.rule in _AFTER_A_REQUEST)

    def put_back(self, lease: Lease) -> None:
        with self.run.guard():
            self.frontier.put_back(lease)

    def park(self, lease: Lease) -> None:
        with self.run.guard():
            self.frontier.park(lease)

    def abandon(self, lease: Lease) -> None:
        """The crawl stops before this answer is read, so its link stays queued."""
        self._release(lease)

    def record_part(self, page: Entry, url: str, outcome: Reply | Refusal) -> None:
        """Commit the fetch of a script or of data that a page has asked for."""
        self.run.commit(lambda: record_part(self.store, self._events, page, url, outcome))

    def add_sitemaps(self, host: str, addresses: list[str]) -> None:
        near = [each.entry for each in self.frontier.leases if each.entry and each.host.name == host]
        if near and addresses:
            self.run.commit(lambda: self._outlinks.sitemaps(near[0], addresses))

    def tick(self) -> None:
        """Housekeeping, a few times a second."""
        if not self.run.may_write:
            return
        with self.run.guard():
            if self._cluster and self._cluster.keep_up():
                self.quotas.recount(self.store)
            self._control.obey()
            if self.plan.recrawl == "continuous" and self._recrawl.queue_due():
                self.model.strategy.upkeep(self.frontier)
            if self.options.stop_when_dry and self._has_run_dry():
                self.run.stop(outlook.DRY)
            if self.model.taught or time.monotonic() - self._saved > _SAVE_INTERVAL:
                self.model.save()
                self._saved = time.monotonic()

    def pending(self) -> bool:
        if not self.run.started or self.plan.recrawl == "continuous" or self.frontier.pending():
            return True
        with self.run.guard():
            return bool(self._cluster and self._cluster.pending())
        return True

    def finish(self, reason: str) -> None:
        """The crawl has ended, and nothing is in flight."""
        if self.run.may_write:
            with self.run.guard():
                if self._cluster:
                    self._cluster.leave()
                self.model.save()
                self._faults.save_delays()
                self._history.end_run()
                if reason == FINISHED:
                    self._recrawl.end()
                elif reason != "shutdown":
                    self._recrawl.stop()
        with self.run.guard():
            self._events.close()

    def note_ending(self, reason: str) -> None:
        state = "failed" if self.run.failure else FINISHED if reason == FINISHED else "stopped"
        links_left = state != FINISHED or self.store.links.any_left() or has_backlog(self.store)
        self.folder.note_state(state=state, reason=self.run.failure or reason, resumable=links_left)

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
            not self.run.started
            or self.run.paused
            or self.run.stopping
            or 0 < self.scrapy.concurrent_requests <= in_flight
        ):
            return False
        in_flight += len(self.frontier.parked)
        if (reason := self.quotas.spent()) and not in_flight and self.frontier.pending():
            self.run.stop(reason)
        return not self.quotas.spent(in_flight) and not self.quotas.bandwidth_wait(self.frontier.clock())

    def _late_refusal(self, entry: Entry) -> Refusal | None:
        """Limits that depend on what has happened since the link was queued."""
        quota = None if entry.visited else self.quotas.refusal(entry.host)
        return quota or self.admission.late_refusal(entry)

    def _leave_to(self, twin: Twin, lease: Lease) -> None:
        """A mirror gives the link's page."""
        if not (twin.refusal and (entry := lease.entry)):
            lease.host.hold(self.frontier.clock() + _MIRROR_WAIT, "its mirror")
            self.put_back(lease)
            return
        if not twin.is_fetched:
            self.run.commit(lambda: self._outlinks.redirect(entry, twin.url))
        self.refuse(lease, twin.refusal)

    def _is_booked(self, lease: Lease) -> bool:
        others = (
            other.host.name for other in self.frontier.leases | self.frontier.parked if other is not lease
        )
        return self.quotas.is_booked(lease.host.name, others)

    def _record(self, result: Result, ruling: Ruling, tries: int, spent: list[Trouble]) -> list[Stored]:
        # The links were looked up before this try at the commit, and may not hold for another.
        lease, kept, found, result.found = result.lease, [], None if spent else result.found, None
        entry = found.source if found else lease.entry and self.store.links.get(lease.entry.key)
        self._faults.give_up(spent)
        # It is done already if the database took the last try at this commit, but could not say so.
        if entry and entry.state == State.QUEUED and not ruling.second_look:
            kept = self._committer.record(entry, result, tries, found)
            if result.batched and result.batched.is_due:
                self.batches.reopen(entry, result.batched)
            else:
                self._follow_list(entry, result)
            if self.options.media and result.page and not result.page.noindex:
                media = record_media(self.store, self.model.topic, self.options, entry, result.page)
                kept += [self._history.replaced(None, each) for each in media]
            self.model.strategy.upkeep(self.frontier)
            if self._cluster:
                self._cluster.fetched(entry.key)
        self._store_ruling(result, ruling)
        if lease.host.aside:  # Counting the answer has cleared that in the store.
            self._faults.note(lease.host)
        return kept

    def _follow_list(self, entry: Entry, result: Result) -> None:
        if self.plan.recrawl == "new" and entry.visited and result.page:
            self._recrawl.follow_list(entry, result.page)

    def _store_ruling(self, result: Result, ruling: Ruling) -> None:
        self.bans.store(result, ruling)
        if ruling.slows:
            self._faults.note_delay(result.lease.host)

    def _refuse(self, lease: Lease, refusal: Refusal, spent: list[Trouble]) -> None:
        self._faults.give_up(spent)
        if entry := lease.entry:
            self.health.forget(entry)
            self.store.links.move([entry.key], State.REFUSED, refusal.rule, refusal.detail)
            self._events.write(entry, refusal.rule, refusal.detail)
            if refusal.rule in _AFTER_A_REQUEST:
                self.model.strategy.missed(entry.queued)

    def _release(self, lease: Lease, used: bool = True) -> None:
        with self.run.guard():
            self.frontier.release(lease, used)
            if not lease.host.failures:
                self.bans.follow_up(lease.host)
