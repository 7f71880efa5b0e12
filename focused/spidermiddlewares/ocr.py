"""Reads scanned files and articles that are only pictures, before they are judged."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from focused.engine.context import job_of

if TYPE_CHECKING:
    from focused.ocr.reader import OcrReader


class OcrMiddleware:
    """Loads what does the work only for a job with FOCUSED_OCR."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> OcrReader:
        job = job_of(crawler)
        if not job or not job.options.ocr:
            raise NotConfigured
        from focused.ocr.reader import OcrReader

        return OcrReader(crawler, job)
