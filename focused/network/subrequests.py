"""Requests that a middleware makes for itself: they pass every limit and delay, but are not pages."""

from __future__ import annotations

import asyncio
import os
from http import HTTPStatus
from time import monotonic
from typing import Any
from urllib.parse import unquote_to_bytes

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from focused import urls
from focused.archive.fields import without_credentials
from focused.engine.context import job_of
from focused.engine.meta import SUBREQUEST
from focused.frontier.politeness import Host
from focused.network.faults import Throttled, retry_after

BROWSER = "browser"  # the owner of the requests that a rendered page makes
OCR = "ocr"  # and of those for pictures of text


class Delivered(IgnoreRequest):
    """Carries an answer past the engine, which would log its address and count it as a page."""

    def __init__(self, response: Response) -> None:
        self.response = response


async def subrequest(crawler: Crawler, owner: str, request: Request, has_turn: bool = False) -> Response:
    """The middleware `owner` must call `deliver` on each response. With `has_turn`, it has waited itself."""
    request.meta.update({SUBREQUEST: owner, "verbatim_url": True, "dont_redirect": True, "dont_cache": True})
    request.callback, request.errback = NO_CALLBACK, None
    job, host = job_of(crawler), urls.host(request.url)
    if job and not has_turn and host in job.frontier.hosts:
        await _turn(job.frontier.hosts[host])
    try:
        response = await crawler.engine.download_async(request)
    except Delivered as delivered:
        response = delivered.response
    if job and response.status == HTTPStatus.TOO_MANY_REQUESTS:
        job.throttle(host, retry_after(response.headers.get("Retry-After")))
    return response


async def _turn(host: Host) -> None:
    """Waits out the extra delay that the host's 429s caused. The download slot adds the usual one."""
    while not host.asked_wait(now := monotonic()):
        if not host.throttle:
            return
        if (left := (host.last_start or 0) + host.throttle - now) <= 0:
            host.last_start = now
            return
        await asyncio.sleep(left)
    raise Throttled(f"{host.name} has asked for a wait")


def deliver(owner: str, request: Request, response: Response) -> None:
    if request.meta.get(SUBREQUEST) == owner:
        raise Delivered(response)


def form_post(url: str, data: str, multipart: bool, page: str, meta: dict[str, Any]) -> Request:
    """The POST of a form on `page`. Many sites check that its Origin and Referer are their own."""
    content_type, body = (
        _multipart(data) if multipart else ("application/x-www-form-urlencoded", data.encode())
    )
    headers = {"Content-Type": content_type}
    if page.startswith("http:") or url.startswith("https:"):  # RFC 9110, 10.1.3
        headers |= {"Origin": urls.origin(page), "Referer": without_credentials(page)}
    return Request(url, method="POST", body=body, headers=headers, meta=meta | {"verbatim_url": True})


def _multipart(data: str) -> tuple[str, bytes]:
    boundary, body = os.urandom(16).hex(), b""
    for pair in data.replace("+", " ").split("&"):
        name, value = map(unquote_to_bytes, pair.partition("=")[::2])
        head = b'Content-Disposition: form-data; name="%b"' % b" ".join(
            name.replace(b'"', b"%22").splitlines()
        )
        body += b"--%b\r\n%b\r\n\r\n%b\r\n" % (boundary.encode(), head, value)
    return f"multipart/form-data; boundary={boundary}", body + b"--%b--\r\n" % boundary.encode()
