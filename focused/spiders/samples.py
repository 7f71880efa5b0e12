"""Fetches a page that the user named, outside the frontier."""

from __future__ import annotations

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused import urls
from focused.engine.context import Refused
from focused.engine.meta import SAMPLE
from focused.engine.reading import READABLE, Reading
from focused.errors import InputError, Unreadable
from focused.records import Page

_MOST_REDIRECTS = 10


async def fetch_sample(crawler: Crawler, address: str) -> tuple[Response, Page]:
    """robots.txt and FOCUSED_NETWORKS hold, but not the crawl's other limits: the user chose this page."""
    url = urls.resolve(address)
    named = url and urls.host(url)
    try:
        for _ in range(_MOST_REDIRECTS):
            if url is None:
                raise InputError("not a usable address", address)
            request = Request(url, meta={"verbatim_url": True, SAMPLE: named})
            response = await crawler.engine.download_async(request)
            if response.status in READABLE:
                return response, await Reading.of(crawler).page(request, response)
            if not (300 <= response.status < 400 and (location := response.headers.get("Location"))):
                raise InputError(f"the sample cannot be fetched: HTTP {response.status}", address)
            url = urls.resolve_location(location, url)
    except InputError:
        raise
    except Exception as error:
        cause = error.refusal if isinstance(error, Refused) else str(error) or type(error).__name__
        verb = "read" if isinstance(error, Unreadable) else "fetched"
        raise InputError(f"the sample cannot be {verb}: {cause}", address) from None
    raise InputError("the sample redirects for ever", address)
