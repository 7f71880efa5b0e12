"""The heads of HTTP messages, rebuilt so that they agree with the stored body and hold no secret."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from http import HTTPStatus

from focused.archive import fields
from focused.records import Reply

REDACTED = b"[redacted]"

_SECRET = re.compile(rb"authorization|cookie|token|secret|password|api-?key|(?:^|-)auth$")
_is_secret = lru_cache(256)(_SECRET.search)
_ADDRESSES = frozenset((b"referer", b"location", b"content-location"))
# These describe the bytes on the wire. Like Common Crawl, we keep them under another name.
_OF_THE_WIRE = frozenset(
    (b"content-length", b"transfer-encoding", b"content-encoding", b"content-md5", b"content-digest")
)
_RENAMED = b"X-Crawler-"
_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_LINE_BREAKS = bytes.maketrans(b"\r\n\0", b"   ")
_GZIP = b"\x1f\x8b"

Header = tuple[bytes, bytes]


def request_head(url: str, reply: Reply) -> bytes:
    host, _, target = url.partition("://")[2].partition("/")
    others = (header for header in reply.request_headers if header[0].lower() != b"host")
    return _head(f"GET /{target} HTTP/1.1", [(b"Host", host.encode()), *others])


def response_head(reply: Reply) -> bytes:
    length, headers = b"%d" % len(reply.body), []
    for name, value in reply.headers:
        lower = name.lower()
        if lower not in _OF_THE_WIRE or (lower == b"content-encoding" and _is_still_packed(reply, value)):
            headers.append((name, value))
        elif (lower, value) != (b"content-length", length):
            headers.append((_RENAMED + name, value))
    if reply.status != HTTPStatus.NOT_MODIFIED:
        headers.append((b"Content-Length", length))
    # Readers of archives know only these two versions.
    protocol = "HTTP/1.0" if reply.protocol == "HTTP/1.0" else "HTTP/1.1"
    return _head(f"{protocol} {reply.status} {_PHRASES.get(reply.status, 'Unknown')}", headers)


def _is_still_packed(reply: Reply, coding: bytes) -> bool:
    """As it is when COMPRESSION_ENABLED is off, and the server compresses unasked."""
    return b"gzip" in coding.lower() and reply.body.startswith(_GZIP)


def _head(first_line: str, headers: Iterable[Header]) -> bytes:
    lines = [first_line.encode()]
    for name, value in headers:
        lower = name.lower()
        if _is_secret(lower):
            value = REDACTED
        elif lower in _ADDRESSES:
            value = fields.without_credentials(value.decode("latin-1")).encode("latin-1")
        lines.append((b"%b: %b" % (name, value)).translate(_LINE_BREAKS))
    return b"\r\n".join(lines) + b"\r\n\r\n"
