"""Hands each picture that is fetched for OCR back to the article that waits for it."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from focused.engine.context import options_of
from focused.network.subrequests import OCR, deliver


class PictureMiddleware:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not options_of(crawler).ocr:
            raise NotConfigured
        return cls()

    def process_response(self, request: Request, response: Response) -> Response:
        deliver(OCR, request, response)
        return response
