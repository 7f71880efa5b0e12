"""Fetches an article's pictures, under the limits, quotas and delays of any link."""

from __future__ import annotations

import asyncio
import logging
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler

from focused import urls
from focused.engine.context import Refused
from focused.engine.internals import configure_slot
from focused.engine.meta import FOREIGN
from focused.engine.reading import reply_of
from focused.frontier.admission import hop
from focused.job.job import Job
from focused.network.faults import is_passing_fault, retry_after
from focused.network.subrequests import OCR, subrequest
from focused.records import REDIRECTS, Body, Reply, Via
from focused.store.links import Entry

logger = logging.getLogger(__name__)

MAX_PICTURES = 20  # of one article
MAX_BYTES = 16 * 1024**2  # of all of them

_LONGEST_WAIT = 60.0  # for a host's turn
_MOST_REQUESTS = 4  # for one picture, with its redirects and 429s


class Downloads:
    """The pictures of one article, whose lease keeps a connection to its host for them."""

    def __init__(self, crawler: Crawler, job: Job, article: Entry) -> None:
        self._crawler, self._job, self._article = crawler, job, article
        self.has_failed = False  # in a way that may pass
        self._room = min(MAX_BYTES, job.scrapy.download_maxsize or MAX_BYTES)

    async def fetch(self, addresses: list[str]) -> list[Body]:
        """Those that could be had, in order."""
        bodies = []
        for url in addresses[:MAX_PICTURES]:
            if self._room > 0 and (data := await self._picture(url)):
                bodies.append(Body(url, data))
                self._room -= len(data)
        return bodies

    async def _picture(self, url: str | None) -> bytes | None:
        article = self._article
        hops = hop(article.hops, Via.MEDIA)
        for _ in range(_MOST_REQUESTS):
            if not url or not url.startswith("http"):
                break
            place = Entry(urls.key(url), url, urls.host(url), article.depth + 1, source=article.key)
            reply = await self._ask(place._replace(via=Via.MEDIA, hops=hops, seed=article.seed))
            if reply and reply.status == HTTPStatus.TOO_MANY_REQUESTS:
                continue
            if reply is None or reply.status not in REDIRECTS:
                return reply.body if reply and reply.status == 200 else None
            url, hops = urls.resolve_location(reply.header("Location"), url), hop(hops, Via.REDIRECT)
        return None

    async def _ask(self, entry: Entry) -> Reply | None:
        job, pictures = self._job, self._job.pictures
        if refusal := pictures.refusal(entry):
            pictures.refused(entry, refusal)
            return None
        host = job.frontier.hosts[entry.host]
        if (wait := pictures.book(host, _LONGEST_WAIT)) is None:
            self.has_failed = True
            return None
        await asyncio.sleep(wait)
        if host.site.delay is not None or host.site.connections:
            configure_slot(self._crawler, host.name, host.site)
        request = self._request(entry, keeps_delay=host.site.delay is not None)
        try:
            reply = reply_of(request, await subrequest(self._crawler, OCR, request, has_turn=True))
        except Refused as refused:
            pictures.refused(entry, refused.refusal)
            return None
        except Exception as error:
            self.has_failed = True
            logger.info("A picture of %s was not fetched: %s", self._article.url, repr(error))
            return None
        self.has_failed |= is_passing_fault(reply.status)
        pictures.fetched(entry, reply, retry_after(reply.header("Retry-After")))
        return reply

    def _request(self, entry: Entry, keeps_delay: bool) -> Request:
        page = self._article
        may_refer = page.url.startswith("http:") or entry.url.startswith("https:")  # RFC 9110, 10.1.3
        meta = {
            "depth": entry.depth,
            "download_maxsize": self._room,
            "autothrottle_dont_adjust_delay": keeps_delay,
            FOREIGN: urls.registrable(entry.host) != urls.registrable(page.host),
        }
        return Request(entry.url, headers={"Referer": page.url} if may_refer else {}, meta=meta)
