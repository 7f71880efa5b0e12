"""Turns the result of one fetch into one commit: its verdict, its links and its "done" mark."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from focused import urls
from focused.job import keeper, reprieves
from focused.job.cookie_gates import CookieGates
from focused.job.frontier import Frontier, Lease
from focused.job.gate import Gate
from focused.job.ledger import Ledger
from focused.job.linker import Linker
from focused.job.matches import count_matches
from focused.job.paths import Paths, tunnel_after
from focused.policy import duplicates, revisits, traps
from focused.records import REDIRECTS, Page, Refusal, Reply, Verdict
from focused.store import Store
from focused.store.links import Entry, State
from focused.store.pages import GONE, KEPT, Stored
from focused.store.visits import Step, Visit, pack

REDIRECT, UNCHANGED, NO_TEXT = "redirect", "unchanged", "no-text"

_MOVED = (301, 308)
_GONE = (404, 410)
_ENTRY_PAGE = 30  # characters of anchors, on a page with no other text
_LIST_SHARE = 0.3  # of anchors to other text
_LIST_LINKS = 3


@dataclass(frozen=True, slots=True)
class Result:
    """What the spider yields for each answer, and the spider middlewares add to."""

    lease: Lease
    reply: Reply
    page: Page | None = None
    verdict: Verdict | None = None
    refusal: Refusal | None = None


class Recorder:
    def __init__(
        self, store: Store, frontier: Frontier, gate: Gate, paths: Paths, linker: Linker, ledger: Ledger
    ) -> None:
        self._store, self._frontier, self._gate = store, frontier, gate
        self._paths, self._linker, self._ledger = paths, linker, ledger
        self._cookie_gates = CookieGates(store, frontier)

    def record(self, entry: Entry, result: Result, tries: int) -> Stored | None:
        """Returns the page if it is kept, and is new or changed."""
        before = self._store.visits.get(entry.key) if entry.visited else None
        reply, stored = result.reply, None
        target = (
            urls.resolve_location(reply.header("Location"), entry.url) if reply.status in REDIRECTS else None
        )
        if reply.status == 304 and before:
            if reprieves.was_in_flight(before, reply):  # It stays queued, to be fetched whole.
                self._ledger.write(entry, UNCHANGED, reply=reply, tries=tries)
                return None
            visit, outcome, detail = before, UNCHANGED, ""
        elif target and reply.header("Location"):
            if reply.status in _MOVED:
                self._mark_gone(entry)
            visit = Visit(
                entry.key, leads_on=entry.depth == 0, targets=pack([self._linker.redirect(entry, target)])
            )
            outcome, detail = REDIRECT, target
        elif result.page is None:
            visit, outcome, detail = self._record_miss(entry, result, before)
        else:
            visit, outcome, detail, stored = self._record_page(entry, result, result.page, before)
        self._schedule(entry, visit, before)
        rule = (self._store.pages.outcome(entry.key) or NO_TEXT) if outcome == UNCHANGED else outcome
        self._store.links.move([entry.key], State.DONE, rule, detail)
        if outcome == REDIRECT:
            self._cookie_gates.redirected(
                entry, before, visit.target_keys[0], bool(reply.header("Set-Cookie"))
            )
        relevance = result.verdict.relevance if result.verdict else None
        self._ledger.write(
            entry, outcome, detail, reply=reply, page=result.page, relevance=relevance, tries=tries
        )
        return stored if outcome == KEPT else None

    def _record_miss(self, entry: Entry, result: Result, before: Visit | None) -> tuple[Visit, str, str]:
        self._frontier.strategy.missed(entry.queued)
        refusal = result.refusal or Refusal("status", f"HTTP {result.reply.status}")
        if result.reply.status in _GONE and self._mark_gone(entry):
            return Visit(entry.key), GONE, refusal.detail
        # After any other error, the version already stored is still the latest.
        return before or Visit(entry.key, leads_on=entry.depth == 0), refusal.rule, refusal.detail

    def _record_page(
        self, entry: Entry, result: Result, page: Page, before: Visit | None
    ) -> tuple[Visit, str, str, Stored | None]:
        (digest, template, _), verdict = duplicates.prints(page), result.verdict or Verdict(0.0)
        missing, sites = traps.not_found(page), self._gate.options.sites
        is_list = bool(sites) and sites.policy(entry.host).is_list(entry.url)
        if page.fields and not missing:
            count_matches(self._store, sites, page)
        outcome, detail, stored = NO_TEXT, "", None
        if before and before.digest == digest:
            outcome, step, trap = UNCHANGED, Step(before.step), None
            template = before.template or template
        else:
            if missing and self._mark_gone(entry):
                outcome, detail = GONE, missing.detail
            elif page.text or page.listed:
                stored = Stored(entry.key, page, verdict, "", time.time(), None, 0, entry.depth)
                stored = replace(
                    stored, anchor=entry.anchor or entry.label, referrer=self._ledger.referrer(entry)
                )
                stored, detail = keeper.keep(
                    self._store, self._gate.options, stored, missing or result.refusal
                )
                outcome = stored.outcome
                if before:
                    reprieves.reprieve_copies(self._store, self._frontier, entry.key, stored)
            step = Step.RESET if is_list else _step(page, outcome)
            template = duplicates.template(f"{entry.host}\nnot found") if missing else template
            content = digest
            if is_list and (listed := sites.policy(entry.host).entries(page.links)):
                # A list is no trap while its entries differ, however alike their words are.
                content = duplicates.digest(" ".join(sorted(listed)))
                template = int.from_bytes(content[:8], signed=True)
            repeats = 0 if before else self._count_repeat(template, content, has_words=outcome != NO_TEXT)
            trap = template if repeats > traps.ALLOWANCE else None
            self._credit_source(entry, kept=outcome == KEPT, novel=not repeats)
        if missing or (result.refusal and result.refusal.rule != keeper.OFF_TOPIC):
            verdict = Verdict(0.0)  # Whatever its words, such a page is no reward.
        targets, fresh = self._linker.follow(entry, page, verdict, tunnel_after(entry, step), trap)
        leads_on = is_list or _leads_on(entry, page, fresh)
        etag, modified = (_ascii(result.reply.header(name)) for name in ("ETag", "Last-Modified"))
        visit = Visit(entry.key, verdict.relevance, int(step), leads_on, template, digest, etag, modified)
        return visit._replace(targets=pack(targets)), outcome, detail, stored

    def _mark_gone(self, entry: Entry) -> bool:
        stored = self._store.pages.get(entry.key) if entry.visited else None
        if stored and stored.outcome != GONE:
            self._store.pages.save(replace(stored, outcome=GONE))
            reprieves.reprieve_copies(self._store, self._frontier, entry.key, None)
        return stored is not None

    def _count_repeat(self, template: int, digest: bytes, has_words: bool) -> int:
        repeats = 0
        if seen := self._store.visits.template(template):
            repeats = seen[0] + (traps.EXACT_REPEAT if has_words and seen[1] == digest else 1)
        self._store.visits.save_template(template, repeats, digest)
        return repeats

    def _credit_source(self, entry: Entry, kept: bool, novel: bool) -> None:
        """A page that leads to the topic is not a dropped one, and one that leads to news is no trap."""
        source = self._store.visits.get(entry.source) if kept or novel else None
        if source is None:
            return
        if kept and source.step == Step.DROPPED:
            self._paths.reset(source)
        seen = self._store.visits.template(source.template) if novel and source.template is not None else None
        if seen and seen[0] and source.template is not None:
            self._store.visits.save_template(source.template, 0, seen[1])
            for link in self._store.links.aside(State.HELD, source.template):
                self._paths.reconsider(link.key, untrap=True)

    def _schedule(self, entry: Entry, visit: Visit, before: Visit | None) -> None:
        now, options = time.time(), self._gate.options
        if before and (before.leads_on or entry.depth == 0):  # whatever it has answered this time
            visit = visit._replace(leads_on=1)
        changed = before is not None and (before.digest, before.targets) != (visit.digest, visit.targets)
        pace = revisits.next_pace(before.pace if before else None, changed, bool(visit.leads_on))
        due = now + revisits.interval(pace, options.revisit, options.sites.policy(entry.host))
        self._store.visits.save(visit._replace(leads_on=int(visit.leads_on), checked=now, pace=pace, due=due))


def _step(page: Page, outcome: str) -> Step:
    if outcome == KEPT:
        return Step.RESET
    is_entry_page = not page.text and len(page.listed) <= _ENTRY_PAGE
    return Step.NEUTRAL if is_entry_page or outcome == keeper.DUPLICATE else Step.DROPPED


def _leads_on(entry: Entry, page: Page, fresh: list[Entry]) -> bool:
    """Whether new links may be expected here, unlike on an article with its neighbours and attachments."""
    if entry.depth == 0 or (bool(page.links) and len(page.listed) >= _LIST_SHARE * len(page.text)):
        return True
    pages = [link for link in fresh if not link.url.lower().endswith(_ATTACHMENTS)]
    return len(pages) >= _LIST_LINKS or any(urls.shape(link.url) != urls.shape(entry.url) for link in pages)


_ATTACHMENTS = tuple(
    f".{ending}"
    for ending in ["pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "rtf", "ofd", "zip", "rar", "wps"]
)


def _ascii(header: bytes) -> str:
    """A validator that is not plain ASCII could not be sent back unchanged."""
    text = header.decode("latin-1")
    return text if text.isascii() and text.isprintable() else ""
