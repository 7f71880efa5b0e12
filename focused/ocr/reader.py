"""Chooses the results that are worth OCR, and reads them in another process while the crawl goes on."""

from __future__ import annotations

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused.engine.headers import with_robots_tags
from focused.engine.internals import is_running
from focused.engine.reading import body_of
from focused.errors import Unreadable
from focused.extract import Reader
from focused.extract.documents.base import container_of
from focused.extract.filenames import filename
from focused.extract.ocr import OcrExtractor
from focused.extract.pictures import pictures_of
from focused.extract.sandbox import Sandbox
from focused.job import inheritance
from focused.job.job import Job
from focused.job.result import Result
from focused.ocr.downloads import Downloads
from focused.records import ATTACHMENT, Body, Page, Refusal
from focused.store.links import Entry
from focused.text.language import detect
from focused.topic.relevance import judge

logger = logging.getLogger(__name__)

SECONDS, MEGABYTES = 600, 2048  # for one picture or file
MAX_WAITING, MAX_WAITING_BYTES = 64, 64 * 1024**2  # Beyond these, a page keeps its connection while it waits.

_LOOK_EVERY = 0.25


class OcrReader:
    """A spider middleware. Nothing is committed until a page is read, so after a kill it is still queued."""

    def __init__(self, crawler: Crawler, job: Job) -> None:
        self._crawler, self._job = crawler, job
        self._sandbox = Sandbox(Reader([OcrExtractor()]), seconds=SECONDS, megabytes=MEGABYTES)
        self._waiting_bytes = 0
        crawler.signals.connect(self._close, signals.spider_closed)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            entry = output.lease.entry if isinstance(output, Result) else None
            page = _unread(output, response) if entry else None
            if entry and page and self._is_promising(entry, page):
                reading = asyncio.ensure_future(self._read(output, entry, page, response))
                if not await self._finishes(reading):
                    self._job.abandon(output.lease)
                    continue
            yield output

    def _close(self) -> None:
        self._sandbox.close()

    async def _finishes(self, reading: asyncio.Future[None]) -> bool:
        """False if the crawl stops first."""
        while not reading.done():
            if self._job.run.stopping or not is_running(self._crawler):
                reading.cancel()
            await asyncio.wait([reading], timeout=_LOOK_EVERY)
        if not reading.cancelled():
            reading.result()  # raises what it raised
        return not reading.cancelled()

    def _is_promising(self, entry: Entry, page: Page) -> bool:
        job, topic = self._job, self._job.model.topic
        page, notice = inheritance.with_parent(job.store, entry, page)
        own = judge(page, topic, job.options.sites.policy(entry.host), job.model.mark_of(entry.key))
        if entry.depth == 0 or inheritance.inherited(own, notice).worth >= job.options.threshold:
            return True
        return not own.ruling and any(
            topic.promise(words) > 0 for words in (page.title, entry.anchor, entry.label)
        )

    async def _read(self, result: Result, entry: Entry, page: Page, response: Response) -> None:
        addresses = pictures_of(page)
        source = "\n".join([page.text, *addresses]).encode() if result.page else response.body
        digest = hashlib.blake2b(source, digest_size=16).hexdigest()
        before = self._job.store.pages.get(entry.key) if entry.visited else None
        if before and before.page.ocr == digest:
            known = before.page
            read = replace(
                page, text=known.text, markdown=known.markdown, language=known.language, order=known.order
            )
            read = read if result.page else replace(read, title=known.own.get("title", known.title))
        elif result.page:
            downloads = Downloads(self._crawler, self._job, entry)
            bodies = await downloads.fetch(addresses)
            parts = [part for part in await self._recognise(result, bodies) if isinstance(part, Page)]
            if not parts:
                return
            read = _with_parts(page, parts)
            digest = "" if downloads.has_failed else digest  # Then a recrawl tries again.
        else:
            (outcome,) = await self._recognise(result, [body_of(response)])
            if isinstance(outcome, Unreadable):
                result.refusal = Refusal("unreadable", f"scanned: OCR read nothing ({outcome})")
                return
            read = outcome
        assert response.request
        read = replace(read, scanned=True, ocr=digest)
        result.page = (
            read if result.page else with_robots_tags(self._crawler, response.request, response, read)
        )
        result.refusal = None
        self._crawler.stats.inc_value("focused/ocr/pages")

    async def _recognise(self, result: Result, bodies: list[Body]) -> list[Page | Unreadable]:
        frontier, size = self._job.frontier, sum(len(body.data) for body in bodies)
        outcomes: list[Page | Unreadable] = []
        if len(frontier.parked) < MAX_WAITING and self._waiting_bytes < MAX_WAITING_BYTES:
            self._job.park(result.lease)
        self._waiting_bytes += size
        try:
            for body in bodies:
                try:
                    outcomes.append(await self._sandbox.read(body))
                except Unreadable as error:
                    logger.info("OCR read nothing in %s (%s)", body.url, error)
                    outcomes.append(error)
        finally:
            self._waiting_bytes -= size
            frontier.unpark(result.lease)
        return outcomes


def _unread(result: Result, response: Response) -> Page | None:
    """An article that is only pictures, or a blank page in the place of a scanned PDF."""
    if result.page:
        return result.page if result.page.scanned and not (result.refusal or result.page.noindex) else None
    if not (
        result.refusal
        and result.refusal.detail.startswith("scanned")
        and container_of(response.body) == "pdf"
    ):
        return None
    name = filename(response.url, body_of(response).disposition)
    return Page(response.url, "application/pdf", name or "", filename=name, kind=ATTACHMENT)


def _with_parts(page: Page, parts: list[Page]) -> Page:
    text = "\n".join(filter(None, [page.text, *(part.text for part in parts)]))
    written = "\n\n".join(filter(None, [page.markdown, *(part.markdown for part in parts)]))
    links = (*page.links, *(link for part in parts for link in part.links))
    return replace(page, text=text, markdown=written, links=links, language=detect(text), order="")
