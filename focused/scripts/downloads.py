"""Fetches and caches the script files and data that pages request, subject to the crawl's limits."""

from __future__ import annotations

import asyncio
import time
from collections import Counter, OrderedDict
from dataclasses import dataclass, replace
from http import HTTPStatus

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from focused import urls
from focused.engine.context import Refused
from focused.engine.internals import configure_slot
from focused.engine.meta import FOREIGN
from focused.engine.reading import reply_of
from focused.frontier.health import Fault
from focused.job.job import Job
from focused.network.faults import fault_of, is_passing_fault, retry_after
from focused.network.subrequests import subrequest
from focused.records import REDIRECTS, Refusal, Reply
from focused.store.links import Entry
from focused.text.decode import decode

OWNER = "scripts"
DATA_HEADERS = {
    "Accept": "application/json, */*",
    "X-Requested-With": "XMLHttpRequest",
}  # as jQuery sends them

MOST_SCRIPT_BYTES = 256 * 1024  # a bigger one is a library or a whole application
MOST_DATA_BYTES = 4 * 1024**2
_CHARACTERS_KEPT = 16_000_000
_PARTS_KEPT = 20_000
_MOST_REDIRECTS = 3
_MOST_TRIES = 3
_MOST_IN_VAIN = 3  # useless fetches from one host or URL shape before it is given up
_LONGEST_WAIT = 120.0  # for a host that is not the page's


@dataclass(frozen=True)
class Part:
    text: str | None = None
    cause: str = ""  # why there is no text: a rule or a fault, and the address
    fault: Fault | None = None  # a temporary failure, so the page is worth retrying
    tries: int = 0
    time: float = 0.0


class Downloads:
    def __init__(self, crawler: Crawler, job: Job) -> None:
        self._crawler, self._job = crawler, job
        self._parts: OrderedDict[str, Part] = OrderedDict()
        self._characters = 0
        self._running: dict[str, asyncio.Task[Part]] = {}
        self._in_vain: Counter[str] = Counter()
        self._doubts: Counter[str] = Counter()
        self._useful: set[str] = set()

    def is_at_hand(self, url: str) -> bool:
        return url in self._parts and self._parts[url].text is not None

    async def get(self, url: str, is_script: bool, page: Entry, since: float) -> Part:
        """Refetches a copy cached before `since`. Concurrent requests for a URL share one download."""
        part = self._parts.get(url)
        if part and part.time >= since and not (part.fault and part.tries < _MOST_TRIES):
            self._parts.move_to_end(url)
            return replace(part, fault=None)
        if part is None and any(map(self._is_given_up, (urls.host(url), urls.shape(url)))):
            return Part()
        if url not in self._running:
            self._running[url] = task = asyncio.create_task(self._keep(url, is_script, page))
            task.add_done_callback(lambda _: self._running.pop(url))
        return await asyncio.shield(self._running[url])

    def judge(self, fetched: list[str], were_of_use: bool) -> None:
        """Records whether the fetches helped, so that useless per-page URLs stop being fetched."""
        for shape in set(map(urls.shape, fetched)):
            self._count(shape, were_of_use)

    def doubt(self, host: str, fetched: list[str]) -> bool:
        """Forgets answers that look like errors. Returns False once too many of the host's have."""
        self._doubts[host] += 1
        if self._doubts[host] > _MOST_IN_VAIN:
            return False
        for url in fetched:
            self._characters -= len(self._parts.pop(url, Part()).text or "")
        return True

    def _count(self, name: str, is_of_use: bool) -> None:
        self._useful.add(name) if is_of_use else self._in_vain.update([name])

    def _is_given_up(self, name: str) -> bool:
        return self._in_vain[name] >= _MOST_IN_VAIN and name not in self._useful

    async def _keep(self, url: str, is_script: bool, page: Entry) -> Part:
        old, part = self._parts.get(url, Part()), await self._follow(url, is_script, page)
        if part.fault and part.fault.kind == "budget":
            return part
        self._parts[url] = part = replace(part, tries=old.tries + 1 if part.fault else 0, time=time.time())
        self._characters += len(part.text or "") - len(old.text or "")
        while self._characters > _CHARACTERS_KEPT or len(self._parts) > _PARTS_KEPT:
            self._characters -= len(self._parts.popitem(last=False)[1].text or "")
        return part if part.tries < _MOST_TRIES else replace(part, fault=None)

    async def _follow(self, url: str, is_script: bool, page: Entry) -> Part:
        target: str | None = url
        for _ in range(1 + _MOST_REDIRECTS):
            if not target or not target.startswith("http"):
                break
            reply = await self._download(target, is_script, page)
            if isinstance(reply, Part):
                return reply
            if reply.status not in REDIRECTS:
                return self._part(url, reply, is_own=urls.host(target) == page.host)
            target = urls.resolve_location(reply.header("Location"), target)
        return Part(cause=f"redirects {url}")

    def _part(self, url: str, reply: Reply, is_own: bool) -> Part:
        if is_passing_fault(reply.status):
            wait = retry_after(reply.header("Retry-After"))
            is_throttle = is_own and reply.status == HTTPStatus.TOO_MANY_REQUESTS
            fault = Fault("status", f"HTTP {reply.status} for {url}", wait, is_throttle=is_throttle)
            return Part(None, f"status {url}", fault)
        self._count(urls.host(url), reply.status == 200)
        if reply.status != 200:
            return Part(cause=f"status {url}")
        return Part(decode(reply.body, reply.header("Content-Type").decode("latin-1"))[0])

    async def _download(self, url: str, is_script: bool, page: Entry) -> Reply | Part:
        job, host = self._job, urls.host(url)
        # A page's resources add no depth, and need not match FOCUSED_ALLOW or `follow`.
        if refusal := job.admission.refusal(url, 0, "") or job.quotas.refusal(host):
            job.record_part(page, url, refusal)
            return Part(cause=f"{refusal.rule} {url}")
        if job.quotas.spent(len(job.frontier.leases)):
            return Part(None, f"quota {url}", Fault("budget", f"the job's budget has no room for {url}"))
        if not await self._wait_turn(host):
            return Part(cause=f"timeout {url}")
        request, clock = self._request(url, is_script, page), job.frontier.clock
        job.quotas.count(host, 0, clock())  # Count it first, to reserve its place in the budget.
        try:
            response = await subrequest(self._crawler, OWNER, request, has_turn=True)
        except Exception as error:
            job.quotas.count(host, 0, clock(), pages=-1)
            refusal = error.refusal if isinstance(error, Refused) else Refusal(fault_of(error))
            job.record_part(page, url, refusal)
            may_pass = not isinstance(error, IgnoreRequest) and refusal.rule in ("timeout", "broken")
            return Part(None, f"{refusal.rule} {url}", Fault(refusal.rule, url) if may_pass else None)
        reply = reply_of(request, response)
        job.quotas.count(host, len(reply.body), clock(), pages=0)
        job.record_part(page, url, reply)
        self._crawler.signals.send_catch_log(  # for CLOSESPIDER_PAGECOUNT
            signals.response_received, response=response, request=request, spider=self._crawler.spider
        )
        return reply

    async def _wait_turn(self, name: str) -> bool:
        """Waits for the host's crawl hours and back-off, which the downloader does not know about."""
        frontier = self._job.frontier
        host = frontier.hosts[name]
        wait = max(host.wait(frontier.clock())[0], host.delay if host.rests else 0.0)
        if wait > max(_LONGEST_WAIT, host.delay):
            return False
        host.last_start = frontier.clock() + wait
        await asyncio.sleep(wait)
        if host.site.delay is not None or host.site.connections:
            configure_slot(self._crawler, name, host.site)
        return True

    def _request(self, url: str, is_script: bool, page: Entry) -> Request:
        host, most = urls.host(url), MOST_SCRIPT_BYTES if is_script else MOST_DATA_BYTES
        is_foreign = urls.registrable(host) != urls.registrable(page.host)
        headers = {"Accept": "*/*"} if is_script else dict(DATA_HEADERS)
        if page.url.startswith("http:") or url.startswith("https:"):  # RFC 9110, 10.1.3
            headers["Referer"] = page.url
        meta = {
            "depth": 0,
            FOREIGN: is_foreign,  # A script must not use another site's login.
            "dont_merge_cookies": is_foreign,
            "download_maxsize": min(self._job.scrapy.download_maxsize or most, most),
            "autothrottle_dont_adjust_delay": self._job.options.sites.policy(host).delay is not None,
        }
        return Request(url, headers=headers, meta=meta)
