"""What the HTTP and FTP handlers have in common."""

from __future__ import annotations

import re

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError

from focused.network.resolver import resolver_of

CONNECT_TIMEOUT = 15.0  # a host that is silent for so long is down, whatever DOWNLOAD_TIMEOUT allows a body
MEDIA_MARK_BYTES = 16

_MEDIA_MARK = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|\0\0\x01[\0\xb3\xba]|8BPS"
    rb"|RIFF....(?:WEBP|WAVE|AVI )|....(?:ftyp|moov|mdat)|\x1a\x45\xdf\xa3|FLV\x01|\x30\x26\xb2\x75|\.RMF"
    rb"|ID3[\x02-\x04]|\xff[\xf1-\xf3\xf9-\xfb]|OggS|fLaC|MThd|#!AMR",
    re.DOTALL,
)


def starts_like_media(head: bytes) -> bool:
    """Whether the first bytes are those of an image, a sound or a video."""
    return bool(_MEDIA_MARK.match(head))


class Handler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.resolver = resolver_of(crawler)
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        bound = crawler.settings.get("DOWNLOAD_BIND_ADDRESS")
        self.local_address = (bound, 0) if isinstance(bound, str) else tuple(bound) if bound else None

    def max_size(self, request: Request) -> int:
        return request.meta.get("download_maxsize", self._max_size)

    def timeout(self, request: Request) -> float | None:
        return request.meta.get("download_timeout", self._timeout) or None

    def timed_out(self, request: Request) -> DownloadTimeoutError:
        return DownloadTimeoutError(
            f"no whole reply within DOWNLOAD_TIMEOUT = {self.timeout(request) or 0:g} s"
        )
