"""Removes content codings as leniently as a browser does, and refuses bombs."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured, ResponseDataLossError
from scrapy.http import Response

from focused.engine.context import another_try, refuse, too_large
from focused.engine.internals import responsetypes
from focused.engine.meta import ROBOTS
from focused.network import codings

# Scrapy's default DOWNLOAD_MAXSIZE is a gigabyte, which a megabyte of gzip can fill.
MAX_UNPACKED = 128 * 1024 * 1024


class LenientCompressionMiddleware:
    """Takes the place of Scrapy's HttpCompressionMiddleware."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._fail_on_loss = crawler.settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS")
        stated = crawler.settings.getpriority("DOWNLOAD_MAXSIZE")
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE") if stated else MAX_UNPACKED

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COMPRESSION_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        request.headers.setdefault(b"Accept-Encoding", codings.ACCEPTED)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        labels = response.headers.getlist(b"Content-Encoding")
        if not labels or not response.body:
            return response
        limit, flags = request.meta.get("download_maxsize", self._max_size), response.flags
        try:
            body = codings.unpack(response.body, b",".join(labels), limit)
        except codings.TooLarge as error:
            if not request.meta.get(ROBOTS):
                raise refuse(self.crawler, request, too_large(limit)) from None
            body = error.head
        except codings.Damaged as error:
            # The status of a redirect or an error is the answer, whatever its body.
            if response.status < 300 and request.meta.get("download_fail_on_dataloss", self._fail_on_loss):
                if again := another_try(self.crawler, request, "damaged compression"):
                    return again
                raise ResponseDataLossError(str(error)) from None
            body, flags = error.head, [*flags, "dataloss"]
        headers = response.headers.copy()
        del headers[b"Content-Encoding"]
        cls = responsetypes.from_args(headers=headers, url=response.url, body=body)
        # Not `replace`, which would keep an encoding that was guessed from the packed bytes.
        fields = {name: getattr(response, name) for name in Response.attributes}
        fields.update(headers=headers, body=body, flags=flags)
        return cls(**fields)
