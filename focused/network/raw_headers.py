"""Lets a header that is not UTF-8, such as a cookie in GBK, leave aiohttp byte for byte.

aiohttp writes every header as UTF-8 and has no option for that, so its private writer is wrapped.
Only values made here are affected.
"""

from __future__ import annotations

from typing import Any

from aiohttp import http_writer

_write_as_utf8 = http_writer._serialize_headers


class _Raw(str):
    """Each character stands for one byte."""


def header_text(value: bytes) -> str:
    """What to give aiohttp, so that it sends `value`."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        http_writer._serialize_headers = _write
        return _Raw(value.decode("latin-1"))


def _write(status_line: str, headers: Any) -> bytes:
    head = _write_as_utf8(status_line, headers)
    for value in headers.values():
        if isinstance(value, _Raw):
            head = head.replace(f": {value}\r\n".encode(), f": {value}\r\n".encode("latin-1"))
    return head
