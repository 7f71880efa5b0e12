"""WARC 1.1 records (ISO 28500:2017), each a gzip member of its own."""

from __future__ import annotations

import random
import uuid
from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from focused import __version__
from focused.archive import fields, messages
from focused.archive.crawl_log import media_type
from focused.records import Event, Reply

try:
    from isal import isal_zlib as zlib  # several times as fast as zlib at its fastest
except ImportError:  # ISA-L is built for x86-64 and ARM64 only.
    import zlib  # type: ignore[no-redef]

_LEVEL = 1
_GZIP_FRAME = 31
_PROFILES = "http://netpreserve.org/warc/1.1/revisit/"
_IDENTICAL = "identical-payload-digest"
_SPECIFICATION = "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/"
_CHANCE = random.Random()  # seeded by the system once, where uuid4 asks it every time


class Original(NamedTuple):
    """The record that holds an address's latest payload, to which a revisit record refers."""

    record_id: str
    date: str
    digest: str


class Capture(NamedTuple):
    """The records of one fetch, and what the index says of them."""

    request: bytes  # empty for FTP
    answer: bytes  # the response, revisit or resource record
    url: str
    date: str
    mime: str
    status: int
    digest: str
    original: Original | None  # None for a revisit, which holds no payload


def warcinfo(filename: str, now: float, about: Mapping[str, str]) -> bytes:
    facts = {
        "software": f"focused/{__version__}",
        "format": "WARC File Format 1.1",
        "conformsTo": _SPECIFICATION,
        **about,
    }
    block = "".join(f"{name}: {' '.join(value.split())}\r\n" for name, value in facts.items())
    headers = f"WARC-Date: {fields.iso_time(now)}\r\nWARC-Filename: {filename}\r\n"
    return _record("warcinfo", _new_id(), headers, "application/warc-fields", block.encode(errors="replace"))


def capture(event: Event, reply: Reply, digest: str, earlier: Original | None) -> Capture | None:
    """With `earlier`, a payload that repeats it becomes a revisit. None if there is nothing to record."""
    url, date, record_id = fields.address(event.url), fields.iso_time(reply.started), _new_id()
    common = f"WARC-Date: {date}\r\nWARC-Target-URI: {url}\r\n"
    if reply.address:
        common += f"WARC-IP-Address: {reply.address}\r\n"
    is_ftp = url.startswith("ftp:")
    if is_ftp and reply.status != HTTPStatus.OK:
        return None  # The status is our own translation, and there is no resource.
    head = b"" if is_ftp else messages.response_head(reply)
    mime, original = media_type(event.content_type), None
    block_type = mime if is_ftp else "application/http; msgtype=response"
    if profile := _revisit_profile(reply, digest, earlier):
        mime, digest = "warc/revisit", earlier.digest if earlier else ""
        if profile != _IDENTICAL:
            head = b""  # pywb would replay a 304 as it is, with no body. Section 6.7.3 allows an empty block.
        answer = _record("revisit", record_id, common + _refers_to(url, profile, earlier), block_type, head)
    else:
        kind, headers = "resource" if is_ftp else "response", f"{common}WARC-Payload-Digest: {digest}\r\n"
        answer = _record(kind, record_id, headers, block_type, head, reply.body)
        original = Original(record_id, date, digest)
    request = b"" if is_ftp else _request(url, reply, f"{common}WARC-Concurrent-To: {record_id}\r\n")
    return Capture(request, answer, url, date, mime, reply.status, digest, original)


def _request(url: str, reply: Reply, headers: str) -> bytes:
    head = messages.request_head(url, reply)
    return _record("request", _new_id(), headers, "application/http; msgtype=request", head)


def _revisit_profile(reply: Reply, digest: str, earlier: Original | None) -> str | None:
    if reply.status == HTTPStatus.NOT_MODIFIED:
        return "server-not-modified"
    return _IDENTICAL if earlier and earlier.digest == digest else None


def _refers_to(url: str, profile: str, earlier: Original | None) -> str:
    headers = f"WARC-Profile: {_PROFILES}{profile}\r\n"
    if profile == _IDENTICAL:
        headers += "WARC-Truncated: length\r\n"  # section 6.7.2
    if earlier:
        headers += (
            f"WARC-Refers-To: {earlier.record_id}\r\nWARC-Refers-To-Target-URI: {url}\r\n"
            f"WARC-Refers-To-Date: {earlier.date}\r\nWARC-Payload-Digest: {earlier.digest}\r\n"
        )
    return headers


def _record(kind: str, record_id: str, headers: str, block_type: str, *block: bytes) -> bytes:
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: {record_id}\r\n{headers}"
        f"WARC-Block-Digest: {fields.digest(*block)}\r\nContent-Type: {block_type}\r\n"
        f"Content-Length: {sum(map(len, block))}\r\n\r\n"
    )
    return zlib.compress(b"".join((head.encode(), *block, b"\r\n\r\n")), _LEVEL, _GZIP_FRAME)


def _new_id() -> str:
    return f"<urn:uuid:{uuid.UUID(int=_CHANCE.getrandbits(128), version=4)}>"
