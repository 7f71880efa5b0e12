"""Completes each page with what its scripts list, and sends the postbacks of ASP.NET pagers."""

from __future__ import annotations

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused import urls
from focused.engine.context import JobComponent, refuse
from focused.engine.meta import LEASE, ROBOTS, SCRIPTED, SUBREQUEST
from focused.engine.reading import READABLE, body_of, reading_of
from focused.errors import Unreadable
from focused.job.job import Job
from focused.network.subrequests import deliver, form_post, subrequest
from focused.records import Refusal, Via
from focused.scripts.downloads import DATA_HEADERS, OWNER
from focused.scripts.reading import ScriptReader
from focused.scripts.tools import Turn
from focused.scripts.turns import turn_for
from focused.store.links import Entry


class ScriptsMiddleware(JobComponent):
    """The response stays as it was fetched. Only the page that is read from it changes."""

    def __init__(self, crawler: Crawler, job: Job) -> None:
        super().__init__(crawler, job)
        self._reader = ScriptReader(crawler, job)
        crawler.signals.connect(self._reader.close, signals.spider_closed)

    async def process_request(self, request: Request) -> Response | None:
        entry = self._entry(request)
        if not entry or not (turn := self._turn(entry)):
            return None
        if not turn.form:
            request.headers.update(DATA_HEADERS)
            return None
        if not self._reader.is_on(entry.host):
            raise refuse(self._crawler, request, Refusal("rule", "a postback, and scripts are turned off"))
        request.meta["dont_merge_cookies"] = True  # The subrequest sends and takes them.
        # Depth and FOCUSED_ALLOW were checked on the link.
        postback = form_post(turn.action, turn.form, False, turn.page, {"depth": 0})
        response = await subrequest(self._crawler, OWNER, postback)
        request.meta["download_latency"] = postback.meta.get("download_latency", 0.0)
        return response.replace(url=request.url)

    async def process_response(self, request: Request, response: Response) -> Response:
        deliver(OWNER, request, response)
        if response.status not in READABLE or not (entry := self._entry(request)):
            return response
        reading = reading_of(self._crawler)
        try:
            page = await reading.page(request, response)
        except Unreadable:
            return response
        scripted = await self._reader.complete(entry, body_of(response), page, self._turn(entry))
        if scripted and scripted.findings:
            request.meta[SCRIPTED] = scripted
            reading.amend(request, response, scripted.findings.page)
        return response

    def _turn(self, entry: Entry) -> Turn | None:
        return turn_for(self._job.store, entry.url) if entry.via == Via.SCRIPT else None

    def _entry(self, request: Request) -> Entry | None:
        """A probe is completed too, or it would not match its stored page and would look like a ban."""
        if LEASE not in request.meta or request.meta.keys() & {SUBREQUEST, ROBOTS}:
            return None
        if entry := request.meta[LEASE].entry:
            return entry
        with self._job.run.guard():
            return self._job.store.links.get(urls.key(request.meta[LEASE].url))
        return None
