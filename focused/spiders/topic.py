"""The spider: it makes a request of each lease, and a result of each answer."""

from __future__ import annotations

import difflib
import logging
from collections.abc import AsyncIterator
from functools import cached_property
from http import HTTPStatus
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from focused import urls
from focused.addon import SCHEDULER, configure_topic_spider, leave_out_unused_consoles
from focused.config.plan import ARGUMENTS
from focused.downloadermiddlewares.server import ServerBusy
from focused.engine.context import Refused, warn
from focused.engine.ignored import warn_of_meta
from focused.engine.internals import ReferrerPolicy, keep_cookie_bytes, referrer_policy
from focused.engine.meta import LEASE, REFUSAL, REPLAY, ROBOTS, SAMPLE
from focused.engine.reading import READABLE, reading_of, reply_of
from focused.errors import InputError, Unreadable
from focused.extract.sandbox import KILLED
from focused.frontier.frontier import Lease
from focused.frontier.health import Fault
from focused.job.job import Job
from focused.job.result import Result
from focused.network.faults import RobotsUnreachable, Throttled, fault_of, retry_after
from focused.records import Refusal
from focused.spiders.opening import open_job
from focused.spiders.samples import fetch_sample

logger = logging.getLogger(__name__)


_PLAIN_FAULTS = {"dns": "unknown host name", "connect": "no connection", "timeout": "no answer in time"}


class TopicSpider(Spider):
    name = "topic"
    job: Job

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        own = {
            name: arguments.pop(name) for name in list(arguments) if cls is not TopicSpider and _is_own(name)
        }
        spider = super().from_crawler(crawler, *args, **own)
        defaults = {name: getattr(spider, name) for name in ARGUMENTS if hasattr(spider, name)}
        own_scheduler = crawler.settings.getpriority("SCHEDULER") and crawler.settings["SCHEDULER"]
        # Not in update_settings: the runner copies the project's tables over the crawler's after that.
        configure_topic_spider(crawler.settings)
        spider.job = open_job(crawler, defaults | arguments)
        leave_out_unused_consoles(crawler.settings)  # now that the topic file's settings are in
        if own_scheduler and own_scheduler != SCHEDULER == crawler.settings["SCHEDULER"]:
            warn(crawler, "SCHEDULER has no effect on the topic spider, which has its own.")
        crawler.signals.connect(lambda: keep_cookie_bytes(crawler), signals.spider_opened, weak=False)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """Fetch the samples that are addresses, then open the frontier, from which all requests come."""
        spec, model, relevant = self.job.plan.spec, self.job.model, {}
        try:
            for url in spec.addresses if model.is_new_topic else ():
                response, page = await fetch_sample(self.crawler, url)
                model.teach(page, url in spec.relevant)
                if url in spec.relevant:
                    relevant[urls.key(response.url)] = response
        except InputError as error:
            self.job.run.fail(str(InputError(str(error), spec.source, spec.line_of("samples"))))
            raise CloseSpider("bad_sample") from None
        self.job.start()
        for lease in [lease for each in relevant.values() if (lease := self.job.lease_sample(each.url))]:
            request = self.request_for(lease)
            request.meta.update({SAMPLE: lease.host.name, REPLAY: relevant[urls.key(lease.url)]})
            yield request

    def request_for(self, lease: Lease) -> Request:
        entry, headers = lease.entry, {}
        meta = {LEASE: lease, "depth": entry.depth if entry else 0, "verbatim_url": True}
        if entry is None and lease.url.endswith("/robots.txt"):
            meta |= {"dont_obey_robotstxt": True, ROBOTS: True}
        if lease.host.site.delay is not None:
            meta["autothrottle_dont_adjust_delay"] = True
        if entry and (referrer := self._referrer(self.job.referrer(entry), lease.url)):
            headers["Referer"] = referrer  # Many sites give an attachment only to their own pages' visitors.
        if entry and entry.visited and (visit := self.job.store.visits.get(entry.key)):
            validators = {"If-None-Match": visit.etag, "If-Modified-Since": visit.modified}
            headers |= {name: value for name, value in validators.items() if value}
        return Request(
            lease.url, self.parse, headers=headers, meta=meta, errback=self.failed, dont_filter=True
        )

    def _referrer(self, source: str | None, url: str) -> str | None:
        """Each of Scrapy's policies leaves out a user and password."""
        policy = self._referrer_policy
        return policy.referrer(source, url) if policy and source and source.startswith("http") else None

    @cached_property
    def _referrer_policy(self) -> ReferrerPolicy | None:
        return referrer_policy(self.settings)

    async def parse(self, response: Response) -> AsyncIterator[Result]:
        request = response.request
        assert request
        lease: Lease = request.meta[LEASE]
        warn_of_meta(self.crawler, request)
        reply = reply_of(request, response)
        if (
            reply.status in self.job.scrapy.retry_http_codes
            or reply.status == HTTPStatus.TOO_MANY_REQUESTS
            or 500 <= reply.status < 600
        ):
            wait = retry_after(reply.header("Retry-After"))
            self.job.fail(lease, Fault.of_status(reply.status, wait), reply)
        elif request.meta.get(ROBOTS) or reply.status not in READABLE:
            yield Result(lease, reply)
        else:
            try:
                page = await reading_of(self.crawler).page(request, response)
            except Unreadable as error:
                if error.reason == KILLED:  # The file is not at fault, so it is not closed as unreadable.
                    self.job.fail(lease, Fault("broken", error.detail), reply)
                else:
                    yield Result(lease, reply, refusal=Refusal("unreadable", str(error)))
            else:
                yield Result(lease, reply, page, refusal=request.meta.get(REFUSAL))

    def failed(self, failure: Failure) -> None:
        lease, error = failure.request.meta[LEASE], failure.value  # type: ignore[attr-defined]
        if isinstance(error, Refused):
            self.job.refuse(lease, error.refusal)
        elif isinstance(error, ServerBusy):
            self.job.put_back(lease)
        elif isinstance(error, RobotsUnreachable):
            wait = retry_after(error.retry_after)
            fault = (
                _fault(error.cause)
                if error.cause
                else Fault("status", f"robots.txt gave HTTP {error.status}")
            )
            is_throttle = error.status == HTTPStatus.TOO_MANY_REQUESTS
            self.job.fail(lease, Fault(fault.kind, fault.detail, wait, robots=True, is_throttle=is_throttle))
        elif isinstance(error, Throttled):
            self.job.fail(lease, Fault("status", str(error)[:400], is_throttle=True))
        elif isinstance(error, IgnoreRequest):
            self.job.refuse(lease, Refusal("middleware", str(error)))
        else:
            self.job.fail(lease, _fault(error))


def _is_own(argument: str) -> bool:
    """Whether it may be a subclass's: it is not ours, nor a slip for one of ours or for a setting."""
    is_ours = difflib.get_close_matches(argument.lower(), (*ARGUMENTS, "job"), cutoff=0.85)
    return not (is_ours or argument.isupper() or argument.startswith("_"))


def _fault(error: BaseException) -> Fault:
    kind = fault_of(error)
    if kind == "error":
        logger.error("Unexpected error in a download", exc_info=error)
    return Fault(kind, _PLAIN_FAULTS.get(kind) or " ".join(str(error).split())[:400] or type(error).__name__)
