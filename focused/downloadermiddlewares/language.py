"""Drops pages in languages that were not asked for."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from focused.engine.context import is_file_request, options_of, refuse, warn
from focused.engine.meta import LEASE, REFUSAL, ROBOTS, SAMPLE
from focused.engine.reading import READABLE, reading_of
from focused.errors import Unreadable
from focused.records import Refusal
from focused.text.language import HAS_MODEL


class LanguageLimitMiddleware:
    def __init__(self, crawler: Crawler, languages: tuple[str, ...]) -> None:
        self._crawler, self._languages = crawler, languages

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (languages := options_of(crawler).languages):
            raise NotConfigured
        if not HAS_MODEL:
            warn(
                crawler,
                "Only Chinese, Japanese and Korean are recognised, so pages in any other language pass "
                "FOCUSED_LANGUAGES. To recognise them too: pip install pycld2 (it needs a C++ compiler).",
            )
        return cls(crawler, languages)

    async def process_response(self, request: Request, response: Response) -> Response:
        if (
            response.status not in READABLE
            or request.meta.keys() & {ROBOTS, SAMPLE}
            or is_file_request(request)
        ):
            return response
        try:
            language = (await reading_of(self._crawler).page(request, response)).language
        except Unreadable:
            return response
        if language is None or language in self._languages:
            return response
        refusal = Refusal("language", f"{language} is not in FOCUSED_LANGUAGES={','.join(self._languages)}")
        refused = refuse(self._crawler, request, refusal)
        if LEASE not in request.meta:
            raise refused
        request.meta[REFUSAL] = refusal
        return response
