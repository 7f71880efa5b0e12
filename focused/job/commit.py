"""Turns the result of one fetch into one commit: its verdict, its links and its "done" mark."""

from __future__ import annotations

import time
from dataclasses import replace

from focused import urls
from focused.frontier import recrawl
from focused.frontier.cookie_redirects import CookieRedirects
from focused.frontier.lists import LIST_SHARE
from focused.frontier.mirrors import Mirrors
from focused.job import inheritance, outcomes, reconcile
from focused.job.attachments import Attachments
from focused.job.copies import Copies
from focused.job.history import History, has_same_words
from focused.job.matches import count_matches
from focused.job.outlinks import Outlinks
from focused.job.parts import Parts
from focused.job.result import Found, Result
from focused.records import LIST, REDIRECTS, Page, Refusal, Step
from focused.scope import traps
from focused.scope.limits import step_of, tunnel_after
from focused.scope.robots_tags import NOINDEX
from focused.store.links import Entry, State
from focused.store.pages import GONE, KEPT, Stored
from focused.store.visits import Visit, pack
from focused.text import duplicates

REDIRECT, UNCHANGED, NO_TEXT = "redirect", "unchanged", "no-text"

_MOVED = (301, 308)
_GONE = (404, 410)
_LIST_LINKS = 3


class Committer:
    def __init__(self, parts: Parts, outlinks: Outlinks, history: History, mirrors: Mirrors) -> None:
        self._store, self._frontier, self._admission = parts.store, parts.frontier, parts.admission
        self._paths, self._events, self._outlinks = parts.paths, parts.events, outlinks
        self._cookie_redirects = CookieRedirects(parts.store, parts.frontier)
        self._history, self._attachments = history, Attachments(parts, history)
        self._mirrors, self._copies = mirrors, Copies(parts.store)

    def record(self, entry: Entry, result: Result, tries: int, found: Found | None) -> list[Stored]:
        """Returns the page if it is kept and is new or changed, and any files that are now kept with it."""
        before = self._store.visits.get(entry.key) if entry.visited else None
        reply, stored = result.reply, None
        target = (
            urls.resolve_location(reply.header("Location"), entry.url) if reply.status in REDIRECTS else None
        )
        if reply.status == 304 and before:
            if reconcile.was_in_flight(before, reply):  # It stays queued, to be fetched whole.
                self._events.write(entry, UNCHANGED, reply=reply, tries=tries)
                return []
            visit, outcome, detail = before, UNCHANGED, ""
        elif target and reply.header("Location"):
            if reply.status in _MOVED and result.is_believed:
                self._mark_gone(entry, f"moved to {target}")
            visit = Visit(
                entry.key, leads_on=entry.depth == 0, targets=pack([self._outlinks.redirect(entry, target)])
            )
            outcome, detail = REDIRECT, target
        elif result.page is None or (before and traps.denied(result.page)):
            visit, outcome, detail = self._record_miss(entry, result, before)
        else:
            visit, outcome, detail, stored = self._record_page(entry, result, result.page, before, found)
        self._schedule(entry, visit, before)
        rule = (self._store.pages.outcome(entry.key) or NO_TEXT) if outcome == UNCHANGED else outcome
        self._store.links.move([entry.key], State.DONE, rule, detail)
        if outcome == REDIRECT:
            self._cookie_redirects.redirected(
                entry, before, visit.target_keys[0], bool(reply.header("Set-Cookie"))
            )
        if self._admission.options.duplicates == "drop":
            self._mirrors.learn(entry, result.page if stored or outcome == UNCHANGED else None, target)
        self._events.write(
            entry, outcome, detail, reply=reply, page=result.page, relevance=result.relevance, tries=tries
        )
        if outcome == REDIRECT:
            return self._attachments.redirected(entry.key, visit.target_keys[0])
        return [stored] * (outcome == KEPT) + self._attachments.pass_on(stored) if stored else []

    def _record_miss(self, entry: Entry, result: Result, before: Visit | None) -> tuple[Visit, str, str]:
        denial = result.page and traps.denied(result.page)
        if not denial:  # The strategy has learned from that page already.
            self._frontier.strategy.missed(entry.queued)
        refusal = result.refusal or denial or Refusal("status", f"HTTP {result.reply.status}")
        if (
            result.reply.status in _GONE
            and result.is_believed
            and self._mark_gone(entry, f"HTTP {result.reply.status}")
        ):
            return Visit(entry.key), GONE, refusal.detail
        # After any other error, the version already stored is still the latest.
        return before or Visit(entry.key, leads_on=entry.depth == 0), refusal.rule, refusal.detail

    def _record_page(
        self, entry: Entry, result: Result, page: Page, before: Visit | None, found: Found | None
    ) -> tuple[Visit, str, str, Stored | None]:
        prints = duplicates.prints(page)
        digest, template = prints.digest, prints.template
        missing, sites = traps.not_found(page), self._admission.options.sites
        is_list = bool(sites) and sites.policy(entry.host).is_list(entry.url)
        if before and before.is_redirect:
            before = self._before_the_redirect(before)
        if page.fields and not missing:
            count_matches(self._store, sites, page)
        outcome, detail, stored, repeats = NO_TEXT, "", None, 0
        if before and self._is_unchanged(before, page, digest):
            outcome, step = UNCHANGED, Step(before.step)
            template = before.template or template
        else:
            if missing and self._mark_gone(entry, missing.detail):
                outcome, detail = GONE, missing.detail
            elif page.text or page.listed:
                stored, detail = self._keep(entry, result, page, missing)
                outcome = stored.outcome
                if before:
                    reconcile.refetch_copies(self._store, self._frontier, entry.key, stored)
                template = self._copies.template_of(entry, stored) or template
            is_on_topic = is_list or outcome in (*outcomes.ON_TOPIC, NOINDEX)
            step = step_of(page, is_on_topic, is_copy=outcome == outcomes.DUPLICATE)
            template = duplicates.template(f"{entry.host}\nnot found") if missing else template
            content = digest
            if is_list and (listed := sites.policy(entry.host).entries(page.links)):
                # A list is no trap while its entries differ, however alike their words are.
                content = duplicates.digest(" ".join(sorted(listed)))
                template = int.from_bytes(content[:8], signed=True)
            repeats = 0 if before else self._count_repeat(template, content, has_words=outcome != NO_TEXT)
        tunnel = tunnel_after(entry.depth == 0, entry.tunnel, step)
        trap = template if repeats > traps.ALLOWANCE else None
        if (batched := result.batched) and batched.page is page:
            batched.is_due, batched.trap, targets, leads_on = True, trap, batched.keys, True
        else:
            if not (found and found.page is page and found.tunnel <= tunnel):
                found = self._outlinks.find(entry, page, tunnel)
            targets, fresh = self._outlinks.merge(found, result.ranks, result.fixed, tunnel, trap)
            leads_on = is_list or page.kind == LIST or _leads_on(entry, page, fresh)
        if outcome != UNCHANGED:
            self._credit_source(entry, kept=outcome in outcomes.ON_TOPIC, novel=not repeats)
        etag, modified = (_ascii(result.reply.header(name)) for name in ("ETag", "Last-Modified"))
        etag, modified = ("", "") if result.has_parts else (etag, modified)
        relevance = result.reward().relevance
        digest = before.digest if before and outcome == UNCHANGED else digest  # whatever its counters say
        visit = Visit(entry.key, relevance, int(step), leads_on, template, digest, etag, modified)
        return visit._replace(targets=pack(targets)), outcome, detail, stored

    def _is_unchanged(self, before: Visit, page: Page, digest: bytes) -> bool:
        """A visit without a digest asks for the page to be judged again."""
        if before.digest == digest or not before.digest:
            return before.digest == digest
        earlier = self._store.pages.get(before.key)
        return has_same_words(earlier, page) or outcomes.stays(earlier, page, self._admission.options)

    def _before_the_redirect(self, visit: Visit) -> Visit:
        """A page that is back as it was, after a redirect to a notice or a login, has not changed."""
        stored = self._store.pages.get(visit.key)
        if stored is None or stored.outcome != KEPT:
            return visit
        return visit._replace(digest=duplicates.prints(stored.page).digest, step=int(Step.RESET))

    def _keep(self, entry: Entry, result: Result, page: Page, missing: Refusal | None) -> tuple[Stored, str]:
        options, refusal = self._admission.options, missing or result.refusal or traps.denied(page)
        page = self._attachments.note(entry, outcomes.dated(self._store, entry, page))
        page, notice = inheritance.with_parent(self._store, entry, page)
        judgement = result.judgement = result.judgement and inheritance.inherited(result.judgement, notice)
        refusal = refusal or (judgement.refusal(options.threshold) if judgement else None)
        anchor, referrer = entry.anchor or entry.label, self._events.referrer(entry)
        stored = Stored(
            entry.key, page, result.verdict(), "", time.time(), None, 0, entry.depth, anchor, referrer
        )
        earlier = self._store.pages.get(entry.key) if entry.visited else None
        stored, detail = outcomes.keep(self._store, options, stored, refusal, marked=result.mark is not None)
        return self._history.replaced(earlier, stored), detail

    def _mark_gone(self, entry: Entry, reason: str) -> bool:
        stored = self._store.pages.get(entry.key) if entry.visited else None
        if stored and stored.outcome != GONE:
            self._store.pages.save(replace(stored, outcome=GONE))
            self._history.gone(stored, reason)
            reconcile.refetch_copies(self._store, self._frontier, entry.key, None)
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
        now, options = time.time(), self._admission.options
        if before and (before.leads_on or entry.depth == 0):  # whatever it has answered this time
            visit = visit._replace(leads_on=1)
        changed = before is not None and (before.digest, before.targets) != (visit.digest, visit.targets)
        pace = recrawl.next_pace(before.pace if before else None, changed, bool(visit.leads_on))
        due = now + recrawl.interval(pace, options.revisit, options.sites.policy(entry.host))
        self._store.visits.save(visit._replace(leads_on=int(visit.leads_on), checked=now, pace=pace, due=due))


def _leads_on(entry: Entry, page: Page, fresh: list[Entry]) -> bool:
    """Whether new links may be expected here, unlike on an article with its neighbours and attachments."""
    if entry.depth == 0 or (bool(page.links) and len(page.listed) >= LIST_SHARE * len(page.text)):
        return True
    pages = [link for link in fresh if urls.suffix(link.url) not in urls.ATTACHMENT_SUFFIXES]
    return len(pages) >= _LIST_LINKS or any(urls.shape(link.url) != urls.shape(entry.url) for link in pages)


def _ascii(header: bytes) -> str:
    """A validator that is not plain ASCII could not be sent back unchanged."""
    text = header.decode("latin-1")
    return text if text.isascii() and text.isprintable() else ""
