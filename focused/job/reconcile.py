"""Brings what a job has stored into line with a run whose topic or limits have changed."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterable

from focused.config.options import Options
from focused.config.seeds import Seed
from focused.config.sites import Sites
from focused.frontier.frontier import Frontier
from focused.frontier.politeness import RETRY_AFTER
from focused.job import rescoring
from focused.job.matches import forget_matches
from focused.job.outcomes import DUPLICATE
from focused.job.parts import Parts
from focused.records import Reply
from focused.store import Store
from focused.store.links import State
from focused.store.pages import KEPT, Stored
from focused.store.visits import Visit
from focused.text import duplicates

_DROPPING_NOTE, _RULES_NOTE = "dropping", "rules"
_CONDITIONS = (b"if-none-match", b"if-modified-since")
_READING_KEYS = ("read", "ignore", "links", "fields", "list", "next", "detail", "keep", "robots_tags")


class Reconciler:
    def __init__(self, parts: Parts) -> None:
        self._store, self._run, self._model = parts.store, parts.run, parts.model
        self._frontier, self._admission, self._paths = parts.frontier, parts.admission, parts.paths

    def review_all(self, seeds: Iterable[Seed], recrawl: str | None) -> None:
        store, options = self._store, self._admission.options
        self.review_model()
        self.review_limits(seeds)
        if count := refetch_by_limits(store, self._frontier, options):
            self._run.notify(
                f"{count:,} pages that were dropped for their language or region will be fetched again."
            )
        if review_rules(store, options.sites) and recrawl != "all":
            self._run.notify("A site's rules changed. To read its pages again, add -a recrawl=all.")
        self._review_faults()

    def review_model(self) -> None:
        model, options = self._model, self._admission.options
        # Where every page is wanted, no link is worth waiting for.
        waits = bool(options.threshold) and not (model.spec.by_rules or options.fill_connections)
        self._frontier.rank_by(model.strategy, waits, self._store.tallies().get("fetched", 0))
        if changes := model.changes():
            count = rescoring.rescore_queue(self._store, model.topic, self._frontier, self._paths, options)
            self._run.notify(
                f"The {' and '.join(changes)} changed, so the queue of {count:,} links was re-scored."
            )
            if not model.fits_pages():
                self._run.notify(
                    f"Fetched pages keep their verdicts until: scrapy rescore {self._run.folder}"
                )
        model.save()

    def review_limits(self, seeds: Iterable[Seed]) -> None:
        """Let in the links that only an earlier limit kept out."""
        notes = self._store.notes
        before, now = notes.read("limits"), self._admission.fingerprints(seed.url for seed in seeds)
        if before:
            refusing, holding = (old != new for old, new in zip(before, now, strict=True))
            if count := self._paths.review(refused=refusing, held=holding):
                self._run.notify(
                    f"{count:,} links that were refused or held before are now within the limits."
                )
        notes.write("limits", now)

    def retry_refused(self) -> None:
        """A site may have changed its robots.txt, or its address."""
        self._paths.review(refused=True)

    def _review_faults(self) -> None:
        frontier, patience = self._frontier, self._admission.options.patience
        for record in self._store.hosts.all():
            if (left := record.not_before - time.time()) > 0:
                host = frontier.hosts[record.host]
                host.hold(frontier.clock() + left, RETRY_AFTER)
                host.aside = (record.trouble or "it asked for a long wait") if left > patience else ""
        # The user may have added the opt-out since.
        failed = [link for link in self._store.links.aside(State.FAILED) if link.rule == "certificate"]
        frontier.requeue((link.key, link.host, link.priority) for link in failed)


def refetch_copies(store: Store, frontier: Frontier, original: int, now: Stored | None) -> None:
    """A page has gone, or has changed into `now`, so one of its copies may take its place."""
    signature = now.signature if now and now.outcome == KEPT else None
    for key, outcome, other in store.pages.copies(original):
        if outcome != DUPLICATE or not (signature and other and duplicates.alike(signature, other)):
            store.pages.drop_copy(original, key)
            if outcome == DUPLICATE:
                _refetch(store, frontier, [key])


def refetch_by_limits(store: Store, frontier: Frontier, options: Options) -> int:
    """Returns how many pages a change of the languages or regions may let in."""
    now = {"language": [*options.languages], "region": [*options.regions, options.region_addresses]}
    before, count = store.notes.read(_DROPPING_NOTE, now), 0
    changed = [rule for rule in now if now[rule] != before[rule]]
    for pages in store.pages.batches() if changed else ():
        keys = [each.key for each in pages if each.outcome in changed and _may_pass(each, options)]
        _refetch(store, frontier, keys)
        count += len(keys)
    store.notes.write(_DROPPING_NOTE, now)
    return count


def was_in_flight(visit: Visit, reply: Reply) -> bool:
    """Whether a 304 answers a request that was made before its page was queued to be fetched whole."""
    is_conditional = any(name.lower() in _CONDITIONS for name, _ in reply.request_headers)
    return is_conditional and not (visit.etag or visit.modified)


def _may_pass(stored: Stored, options: Options) -> bool:
    return stored.outcome != "language" or not options.languages or stored.page.language in options.languages


def _refetch(store: Store, frontier: Frontier, keys: list[int]) -> None:
    with store.transaction():
        for key in keys:
            store.visits.change(key, digest=b"", etag="", modified="")
        links = store.links.known(keys).values()
        frontier.requeue((link.key, link.host, link.priority) for link in links if link.state == State.DONE)


def ruled_domains(store: Store) -> list[str]:
    """The domains that had rules for reading in the job's last run."""
    return list(store.notes.read(_RULES_NOTE, {}))


def review_rules(store: Store, sites: Sites) -> bool:
    """Returns whether any page was read by other rules than these."""
    before, now = store.notes.read(_RULES_NOTE, {}), _fingerprints(sites)
    changed = {domain for domain in before | now if before.get(domain) != now.get(domain)}
    if not changed:
        return False
    with store.transaction():
        store.notes.write(_RULES_NOTE, now)
        for domain in changed:
            forget_matches(store, domain)
        return _forget_validators(store, Sites({domain: {} for domain in changed})) > 0


def _fingerprints(sites: Sites) -> dict[str, str]:
    stated = {
        domain: [(key, table[key]) for key in _READING_KEYS if key in table]
        for domain, table in sites.written.items()
    }
    return {
        domain: hashlib.sha256(repr(keys).encode()).hexdigest() for domain, keys in stated.items() if keys
    }


def _forget_validators(store: Store, changed: Sites) -> int:
    """Else the server would answer a recrawl with 304, and send nothing to read."""
    count = 0
    for visits in store.visits.batches():
        for link in store.links.known(visit.key for visit in visits).values():
            if changed.domains(link.host):
                store.visits.change(link.key, etag="", modified="")
                count += 1
    return count
