"""Submits search forms that need a POST, or fresh tokens from their page."""

from __future__ import annotations

import asyncio
from collections import defaultdict

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused.engine.meta import LEASE, SUBREQUEST
from focused.engine.reading import body_of
from focused.forms.detection import SearchForm, Submission
from focused.forms.html import read_forms
from focused.forms.searches import form_for
from focused.network.faults import is_passing_fault
from focused.network.subrequests import deliver, form_post, subrequest
from focused.store import Store

_OWNER = "search"
# Depth and FOCUSED_ALLOW were checked on the link. The other limits are checked again on the real URL.
_META = {"depth": 0, "verbatim_url": True}


class Submitter:
    """Passes a GET without tokens through, since its URL is already the whole request."""

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self._crawler, self._store = crawler, store
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def process_request(self, request: Request) -> Response | None:
        if "?" not in request.url or LEASE not in request.meta or SUBREQUEST in request.meta:
            return None
        submission = Submission.from_address(request.url)
        if not (form := form_for(self._store, submission)):
            return None
        request.meta["dont_merge_cookies"] = True  # The subrequests handle the cookies.
        send = self._submit_with_tokens if form.tokens else self._submit
        return (await send(request, form, submission)).replace(url=request.url)

    def process_response(self, request: Request, response: Response) -> Response:
        deliver(_OWNER, request, response)
        return response

    async def _submit_with_tokens(self, link: Request, form: SearchForm, submission: Submission) -> Response:
        async with self._turns[form.action]:  # On many sites, a new token invalidates the last.
            page = await subrequest(self._crawler, _OWNER, Request(form.page, meta=_META))
            if is_passing_fault(page.status):
                return page  # The job backs off, and retries the link.
            data = f"{submission.data}&{form.fresh_tokens(read_forms(body_of(page)))}".rstrip("&")
            return await self._submit(link, form, submission._replace(data=data))

    async def _submit(self, link: Request, form: SearchForm, submission: Submission) -> Response:
        if submission.method == "POST":
            real = form_post(submission.action, submission.data, form.multipart, form.page, _META)
        else:
            real = Request(
                submission.address, headers={"Referer": link.headers.getlist("Referer")}, meta=_META
            )
        response = await subrequest(self._crawler, _OWNER, real)
        link.meta["download_latency"] = real.meta.get("download_latency", 0.0)
        return response
