"""Keeps what a host says during a ban or maintenance from closing links and from replacing pages.

Each answer is screened before its commit. One answer at many addresses sends a probe to a witness.
If witnesses fail, the links spent since the last real answer are queued again, and the host is
backed off from like any that is down. An answer that would erase a stored page is believed only if
it comes twice, with a real answer from another address in between.
"""

from __future__ import annotations

import logging
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from focused import urls
from focused.frontier import answers
from focused.frontier.answers import Answer, Kind
from focused.frontier.evidence import Doubt, Evidence, Seen
from focused.frontier.health import Fault, Health
from focused.frontier.lists import is_next_page
from focused.frontier.politeness import Host
from focused.job.history import History
from focused.job.parts import Parts
from focused.job.result import Result
from focused.job.spent_links import SpentLinks
from focused.job.witnesses import Witnesses
from focused.records import LIST, Page, Refusal
from focused.store.links import Entry
from focused.store.pages import GONE, Stored

logger = logging.getLogger(__name__)

TURNED_AWAY, UNCONFIRMED, PLACEHOLDER = "turned-away", "unconfirmed", "placeholder"

_NOTE = "answers/"
_WITNESSES_TO_FAIL = 2  # One may really have gone.
_RECENT = 600.0  # seconds; a page that worked so lately has hardly been removed since
_SECOND_LOOK, _DELAYS_TO_SECOND_LOOK = 1.0, 3
_SECOND_LOOK_AT_A_NOTICE = 5.0  # by when it may have come in place of other pages too
_LATEST_SECOND_LOOK = 60.0
_LOOKS_AT_A_CHANGING_PAGE, _MOST_LOOKS = 3, 6
_MOST_ASKS = 2
_MOST_REFUSALS = 3  # of one link, which a rate limit explains
_LONGEST_PAUSE = 20.0
_PLACEHOLDERS_REMEMBERED = 1000


@dataclass(slots=True)
class Ruling:
    """What to do with an answer, other than to commit it."""

    fault: Fault | None = None  # it is no answer, but the host's fault
    second_look: float | None = None  # seconds after which its link is fetched again
    detail: str = ""
    is_real: bool = False
    requeued: list[Seen] = field(default_factory=list)
    false_mark: str = ""  # of what those links were given
    slows: bool = False  # the host's delay has been lengthened
    note: dict[str, Any] | None = None  # what a restart must know, if that has changed


class Bans:
    def __init__(self, parts: Parts, health: Health, history: History) -> None:
        self._store, self._frontier, self._events = parts.store, parts.frontier, parts.events
        self._hosts: defaultdict[str, Evidence] = defaultdict(Evidence)
        self.witnesses = Witnesses(parts.store)
        self._health, self._spent = health, SpentLinks(parts.store, parts.frontier, history)
        self.met: dict[str, str] = {}  # the hosts that have turned this run away, and with what
        self.current: set[str] = set()
        self._ended: set[str] = set()

    def resume(self, is_recrawl: bool) -> None:
        """Take up what the last run left unsettled."""
        tries_again = is_recrawl or not self._store.tallies().get("kept")
        for name, note in self._store.own_notes.under(_NOTE).items():
            evidence = self._hosts[name] = Evidence.from_note(note)
            if evidence.ban:
                self.met[name] = evidence.ban
                self.current.add(name)
            if tries_again:  # Nothing real came after these, so they may be the start of a ban.
                self._spent.requeue([each for each in evidence.suspects() if each.kind == Kind.STATUS])
            evidence.wants_witness = any(evidence.is_run(each.kind, each.mark) for each in evidence.seen)
            self.follow_up(self._frontier.hosts[name])

    def screen(self, result: Result) -> Ruling:
        """Weigh an answer. One that must not replace the stored page loses its own page here."""
        lease, ruling = result.lease, Ruling()
        evidence, key = self._hosts[lease.host.name], lease.entry.key if lease.entry else urls.key(lease.url)
        answer = answers.answer_of(lease.url, result.reply, result.page)
        is_asked = lease.entry is None and key == evidence.asked
        if is_asked:
            evidence.asked, evidence.asks = None, 0
        if is_asked and evidence.retest and not evidence.ban and key == evidence.sample.key:
            self._settle_retest(lease.host, evidence, answer, ruling)
        elif lease.entry or is_asked or evidence.ban:
            self._weigh(evidence, key, result, answer, ruling)
        if (note := evidence.note()) != evidence.noted:
            ruling.note = evidence.noted = note
        return ruling

    def store(self, result: Result, ruling: Ruling) -> None:
        """Called in the answer's commit."""
        entry, name = result.lease.entry, result.lease.host.name
        if entry and ruling.second_look and self._store.links.queued([entry.key]):
            self._events.write(entry, UNCONFIRMED, ruling.detail, reply=result.reply)
            self._frontier.retry(entry, ruling.second_look, UNCONFIRMED, ruling.detail)
        self._spent.requeue(ruling.requeued, ruling.false_mark)
        if ruling.note:
            self._store.own_notes.write(_NOTE + name, ruling.note)
        elif ruling.note is not None:
            self._store.own_notes.drop(_NOTE + name)

    def real_answers(self, name: str) -> int:
        """How often the host has been seen to be healthy in this run."""
        return self._hosts[name].real_answers

    def take_ended(self, name: str) -> bool:
        """Whether a spell of this host's refusals has ended since this was last asked."""
        has_ended = name in self._ended
        self._ended.discard(name)
        return has_ended

    def follow_up(self, host: Host) -> None:
        """Send the probe that the host's answers call for, unless one is about to go."""
        evidence = self._hosts[host.name]
        if not host.active and (mark := evidence.open_end()) and not self._frontier.addresses(host.name, 1):
            evidence.wants_witness = True  # No run can form, and the crawl would end as if all were well.
            evidence.ends_tested.add(mark)
        if host.probe or not (evidence.ban or evidence.wants_witness or evidence.retest):
            return
        evidence.asks += not host.active
        if evidence.asks > _MOST_ASKS:  # That address gives only faults, or a limit now refuses it.
            if evidence.asked is not None:
                evidence.failed.append(evidence.asked)
            evidence.retest = [each for each in evidence.retest if each.key != evidence.asked]
            evidence.asks, evidence.awaited = 0, None
        key = self.witnesses.next(host.name, evidence) if evidence.ban or evidence.wants_witness else None
        if key is None:
            evidence.wants_witness = False
            key = evidence.sample.key if evidence.retest and not evidence.ban else None
            if key is not None and evidence.sample.may_be_a_limit:
                # Sent straight after a real answer, it would meet the same rate limit.
                pause = min(_SECOND_LOOK + 2 * max(evidence.latest_gap(), host.delay), _LONGEST_PAUSE)
                host.hold(self._frontier.clock() + pause, "a pause, to tell a rate limit from closed pages")
        if url := self._store.links.url(key):
            evidence.asked = key
            self._frontier.probe(host, url)

    def _weigh(
        self, evidence: Evidence, key: int, result: Result, answer: Answer | None, ruling: Ruling
    ) -> None:
        lease, host, entry = result.lease, result.lease.host, result.lease.entry
        if entry:
            evidence.forget_refusal(key)
        stored = self._store.pages.get(key) if entry is None or entry.visited else None
        is_edit = bool(stored and result.page and answers.is_edit(stored.page, result.page))
        # A notice may pass for an edit, in the site's template or under its one title. But it repeats.
        is_change = bool(is_edit and stored and answer and answer.mark != answers.mark_of(stored.page))
        if is_change and answer:
            is_edit = evidence.is_novel(key, answer.mark)
        is_first_move = not any(each.kind == Kind.MOVED for each in evidence.seen)
        if answer is None:
            ruling.is_real = result.reply.status == 304
        elif answer.mark in (*evidence.ban_marks, evidence.rate_limit) or self._is_target(result):
            ruling.is_real = False
        elif answer.kind == Kind.PAGE and result.page:
            is_full = _is_full(result.page, stored)
            ruling.is_real = is_edit or (is_full and evidence.is_novel(key, answer.mark))
        elif answer.kind == Kind.MOVED:
            ruling.is_real = not is_first_move and evidence.is_novel(key, answer.mark)
        else:
            ruling.is_real = answer.kind == Kind.MIRRORED
        if ruling.is_real:
            evidence.vouch(key, lease)
            evidence.may_slow |= bool(evidence.limited.pop(key, 0))
            if entry is None and (mark := evidence.refusal_of(key)):
                ruling.requeued += self._spent.allow(evidence.take_spent(mark))
            self._recover(host, evidence, lease, ruling)
        if answer is None or is_edit or answer.kind == Kind.MIRRORED:
            if ruling.is_real and stored:
                evidence.add_witness(key, self._frontier.clock())
                if doubt := evidence.doubts.pop(key, None):
                    self._disprove(evidence, doubt, ruling)
                if answer and is_change:
                    evidence.add(Seen(key, answer.kind, answer.mark, entry is not None, False, True))
            if answer is None or ruling.is_real:
                if entry is None and not ruling.is_real:
                    self._witness_failed(evidence, key, result, answer, ruling)
                return
        others = self._frontier.leases if host.active > 1 else ()
        beside = tuple(each for each in others if each.host is host and each is not lease)
        seen = Seen(key, answer.kind, answer.mark, False, stored is None, ruling.is_real, beside)
        if entry is None and not ruling.is_real:
            self._witness_failed(evidence, key, result, answer, ruling)
        elif entry and evidence.ban:
            evidence.add(seen)
            ruling.fault = Fault(TURNED_AWAY, evidence.ban, is_hosts=True)
            if evidence.is_varied():
                self._recover(host, evidence, lease, ruling)
        elif entry:
            if answer.mark == evidence.rate_limit and self._wait_out_the_limit(host, evidence, seen, ruling):
                ruling.detail = answer.detail
            elif stored and _would_erase(stored, answer):
                self._doubt(evidence, entry, stored, result, answer, beside, ruling)
            elif answer.kind == Kind.STATUS and is_next_page(entry) and key not in evidence.looked_again:
                evidence.looked_again.add(key)  # The rest of its list would be lost with it.
                ruling.second_look = _second_look(_SECOND_LOOK_AT_A_NOTICE, host.delay)
                ruling.detail = answer.detail
            self._count(evidence, seen._replace(is_spent=not ruling.second_look), result, ruling)

    def _disprove(self, evidence: Evidence, doubt: Doubt, ruling: Ruling) -> None:
        """A page that seemed to have gone is back. Others may have met that answer twice by chance."""
        if doubt.kind != Kind.PAGE:
            evidence.rate_limit = doubt.mark
            ruling.requeued += self._spent.allow(evidence.take_erased(doubt.mark))

    def _count(self, evidence: Evidence, seen: Seen, result: Result, ruling: Ruling) -> None:
        page = result.page
        is_own_page = seen.kind == Kind.PAGE and evidence.is_novel(seen.key, seen.mark)
        if page and is_own_page and seen.is_spent and answers.size(page) and not page.filename:
            evidence.add_witness(seen.key, self._frontier.clock(), is_list=page.kind == LIST)
        evidence.add(seen)
        if seen.kind == Kind.REDIRECT and result.reply.header("Set-Cookie") and self._is_target(result):
            evidence.seen = []  # A cookie setter, which lets the visitor in.
        elif evidence.is_varied():
            evidence.clear(result.lease)
            evidence.add(seen)
        elif evidence.is_run(seen.kind, seen.mark):
            evidence.wants_witness |= seen.kind != Kind.REDIRECT or self._was_followed(evidence, seen.mark)

    def _is_target(self, result: Result) -> bool:
        return self._hosts[result.lease.host.name].has_mark(answers.place_of(result.lease.url))

    def _was_followed(self, evidence: Evidence, mark: str) -> bool:
        """Until then, the redirects may be leading to a cookie setter."""
        visit = self._store.visits.get(next(each.key for each in evidence.seen if each.mark == mark))
        return not (visit and self._store.links.queued(visit.target_keys[:1]))

    def _doubt(
        self,
        evidence: Evidence,
        entry: Entry,
        stored: Stored,
        result: Result,
        answer: Answer,
        beside: tuple[object, ...],
        ruling: Ruling,
    ) -> None:
        host, before = result.lease.host, evidence.doubts.pop(entry.key, None)
        is_shared = answer.kind == Kind.PAGE and _count_replaced(evidence, stored, result, answer)
        looks, is_same = before.looks + 1 if before else 1, bool(before and before.mark == answer.mark)
        if before and before.is_vouched and is_same:
            if is_shared:
                _keep_stored(result, Refusal(PLACEHOLDER, f"{answer.detail} stands in for several pages"))
            elif answer.kind != Kind.PAGE:
                evidence.note_erased(Seen(entry.key, answer.kind, answer.mark, True, False))
            return
        if before and before.is_vouched and ruling.is_real and looks >= _LOOKS_AT_A_CHANGING_PAGE:
            return
        if looks > _MOST_LOOKS or not self.witnesses.has_another(host.name, evidence, entry.key):
            # Nothing can vouch for the host, so only a full page is believed before the next visit.
            if not (ruling.is_real or evidence.lone == answer.mark):
                evidence.lone = answer.mark
                _keep_stored(result, Refusal(UNCONFIRMED, f"{answer.detail}, and no other page works"))
            return
        evidence.doubts[entry.key] = Doubt(answer.kind, answer.mark, beside, looks)
        least = _SECOND_LOOK_AT_A_NOTICE if answer.kind == Kind.PAGE and not ruling.is_real else _SECOND_LOOK
        ruling.second_look = _second_look(least, host.delay)
        ruling.detail = answer.detail
        evidence.wants_witness |= looks > 1 or not self._frontier.addresses(host.name, host.active + 1)

    def _witness_failed(
        self, evidence: Evidence, key: int, result: Result, answer: Answer | None, ruling: Ruling
    ) -> None:
        host, now = result.lease.host, self._frontier.clock()
        evidence.failed = [*(each for each in evidence.failed if each != key), key]
        if answer and not evidence.ban:
            # If a page that has just worked now answers like the rest, a cached home page proves nothing.
            has_just_worked = now - evidence.witnesses.get(key, -_RECENT - 1) < _RECENT
            is_like_the_rest = has_just_worked and evidence.is_run(answer.kind, answer.mark)
            evidence.add(Seen(key, answer.kind, answer.mark, bool(evidence.refusal_of(key)), False))
            if (
                is_like_the_rest
                or len(evidence.failed) >= _WITNESSES_TO_FAIL
                or self.witnesses.next(host.name, evidence) is None
            ):
                evidence.awaited = key if is_like_the_rest else None
                self._declare(host, evidence, answer, ruling)
        if evidence.ban:
            ruling.fault = Fault(TURNED_AWAY, evidence.ban, is_hosts=True)
            evidence.asked = self.witnesses.next(host.name, evidence)
            host.good_url = host.probe = self._store.links.url(evidence.asked) or result.lease.url

    def _declare(self, host: Host, evidence: Evidence, answer: Answer, ruling: Ruling) -> None:
        evidence.ban, evidence.ban_marks = f"{answer.detail} at every address", [answer.mark]
        spent = evidence.suspects() + evidence.retest + evidence.take_spent(answer.mark)
        if any(each.may_be_a_limit and each.mark == answer.mark for each in spent):
            evidence.rate_limit = answer.mark
        ruling.requeued = self._spent.allow(spent)
        ruling.false_mark, ruling.slows = answer.mark, True
        self._health.slow_after_ban(host)
        evidence.seen = [each._replace(is_spent=False) for each in evidence.seen if each.kind != Kind.PAGE]
        evidence.retest, evidence.doubts, evidence.replaced = [], {}, {}
        self.met[host.name] = evidence.ban
        self.current.add(host.name)
        logger.warning(
            "%s gives %s even at addresses that worked before, so it has banned the crawler or is down for "
            "maintenance. The crawl waits for it, keeps its stored pages, and has queued %d links again.",
            *(host.name, answer.detail, len(ruling.requeued)),
        )

    def _recover(self, host: Host, evidence: Evidence, lease: object, ruling: Ruling) -> None:
        if evidence.ban:
            ruling.requeued += self._spent_by_neighbours(host, evidence)
            ruling.false_mark = evidence.ban_marks[0]
            logger.info("%s gives real answers again.", host.name)
            self.current.discard(host.name)
            self._ended.add(host.name)
        evidence.clear(lease)

    def _settle_retest(self, host: Host, evidence: Evidence, answer: Answer | None, ruling: Ruling) -> None:
        mark, has_spare, evidence.has_spare_retest = evidence.sample.mark, evidence.has_spare_retest, False
        if answer and answer.mark == mark:
            if has_spare:
                evidence.retest.append(evidence.retest.pop(0))  # Its neighbour is the next sample.
                return
            evidence.ordinary[mark] = evidence.ordinary.get(mark, 0) + 1
        else:
            ruling.requeued = self._spent.allow(evidence.retest + evidence.take_spent(mark))
            self._ended.add(host.name)
            logger.info(
                "%s refused %d links for a while. They are queued again.", host.name, len(ruling.requeued)
            )
            if answer and answer.kind == Kind.PAGE and evidence.sample.may_be_a_limit:
                evidence.rate_limit = ruling.false_mark = mark
                self._slow(host, evidence, ruling)
        evidence.retest = []

    def _wait_out_the_limit(self, host: Host, evidence: Evidence, seen: Seen, ruling: Ruling) -> bool:
        """Slow down as for a 429, and try the link again. Returns False if it seems closed after all."""
        evidence.limited[seen.key] += 1
        if (refusals := evidence.limited[seen.key]) > _MOST_REFUSALS:
            evidence.rate_limit, evidence.limited = "", Counter()
            return False
        if evidence.may_slow and seen.kind in (Kind.PAGE, Kind.STATUS):  # 404s come from a broken server.
            self._slow(host, evidence, ruling)
        wait = refusals * _second_look(_SECOND_LOOK, host.throttle)
        ruling.second_look = min(wait, _LATEST_SECOND_LOOK)
        return True

    def _slow(self, host: Host, evidence: Evidence, ruling: Ruling) -> None:
        self._health.throttle(host, None)
        evidence.may_slow, ruling.slows = False, True

    def _spent_by_neighbours(self, host: Host, evidence: Evidence) -> list[Seen]:
        """One firewall guards many hosts. Those with few links, or no page yet, cannot show its ban."""
        began, spent = max(evidence.witnesses.values(), default=-math.inf), []
        for name, other in self._hosts.items():
            doubtful = [each for each in other.seen if not each.is_real or each.mark in evidence.ban_marks]
            if other.ban or not (doubtful := [each for each in doubtful if each.is_spent]):
                continue
            answered_at = self._frontier.hosts[name].answered_at
            if (answered_at is None or answered_at >= began) and self._are_neighbours(host.name, name):
                spent += doubtful
                other.seen, other.wants_witness = [], False
        return self._spent.allow(spent)

    def _are_neighbours(self, name: str, other: str) -> bool:
        share_a_domain = urls.registrable(name) == urls.registrable(other)
        return share_a_domain or self._frontier.pools.share_a_server(name, other)


def _second_look(least: float, delay: float) -> float:
    return least + _DELAYS_TO_SECOND_LOOK * delay


def _is_full(page: Page, stored: Stored | None) -> bool:
    least = min(answers.SUBSTANTIAL, answers.size(stored.page) / 2) if stored else answers.SUBSTANTIAL
    return answers.size(page) >= max(least, 1)


def _would_erase(stored: Stored, answer: Answer) -> bool:
    if stored.outcome in (GONE, "not-found"):
        return answer.kind == Kind.PAGE
    return answer.kind in (Kind.PAGE, Kind.MISSING, Kind.MOVED)


def _count_replaced(evidence: Evidence, stored: Stored, result: Result, answer: Answer) -> bool:
    """Whether this text has come in place of several different pages. Two may really have been merged."""
    if len(evidence.replaced) > _PLACEHOLDERS_REMEMBERED:
        del evidence.replaced[next(iter(evidence.replaced))]
    pages = evidence.replaced.setdefault(answer.mark, set())
    pages.add(answers.mark_of(stored.page))
    return len(pages) > (2 if result.page and answers.size(result.page) >= answers.SUBSTANTIAL else 1)


def _keep_stored(result: Result, refusal: Refusal) -> None:
    result.page, result.refusal, result.found, result.is_believed = None, refusal, None, False
