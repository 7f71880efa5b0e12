"""Stands between a connection and aiohttp's parser, which rejects replies that every browser reads."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable
from typing import NamedTuple

MAX_HEAD = 256 * 1024  # as in Chromium

_HEAD_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"HTTP/(\d(?:\.\d)?)[ \t]+([1-9]\d\d)(?!\d)", re.IGNORECASE)
_FIELD = re.compile(rb"^([!#-'*+.^_`|~\w-]+)[ \t]*:[ \t]*([^\r\n]*)", re.MULTILINE)
_FOLD = re.compile(rb"\r?\n[ \t]+")
_LENGTH = re.compile(rb"\d{1,18}(?![\d.])")
_LEADING_JUNK = b"\r\n\t \0\xef\xbb\xbf"


class BadReply(Exception):
    """What came back is not HTTP."""


class Head(NamedTuple):
    protocol: str
    status: int
    fields: list[tuple[bytes, bytes]]  # as sent
    length: int | None  # None if the body is chunked, or runs until the connection closes
    chunked: bool
    connection: bytes

    def framing(self) -> bytes:
        """A faultless head that tells the parser only where the body ends and whether the connection does."""
        lines = [b"HTTP/1.%d %d -" % (self.protocol == "HTTP/1.1", self.status)]
        if self.chunked:
            lines.append(b"Transfer-Encoding: chunked")
        elif self.length is not None:
            lines.append(b"Content-Length: %d" % self.length)
        if b"close" in self.connection:
            lines.append(b"Connection: close")
        elif b"keep-alive" in self.connection:
            lines.append(b"Connection: keep-alive")
        return b"\r\n".join(lines) + b"\r\n\r\n"


def read_head(data: bytes) -> Head:
    """Lines that are no field are skipped, and a length that is unreadable or in doubt is not believed."""
    status = _STATUS.match(data)
    if not status:
        raise BadReply(f"the reply is not HTTP: it starts with {data[:40]!r}")
    if b"\n " in data or b"\n\t" in data:
        data = _FOLD.sub(b" ", data)
    fields = [(name, value.rstrip()) for name, value in _FIELD.findall(data)]
    lengths, chunked, connection = set(), False, b""
    for name, value in fields:
        name = name.lower()
        if name == b"content-length" and (digits := _LENGTH.match(value)):
            lengths.add(int(digits[0]))
        elif name == b"transfer-encoding":
            chunked |= b"chunked" in value.lower()
        elif name == b"connection":
            connection += value.lower()
    length = lengths.pop() if len(lengths) == 1 and not chunked else None
    return Head(f"HTTP/{status[1].decode()}", int(status[2]), fields, length, chunked, connection)


def _check_size(head_bytes: int) -> None:
    if head_bytes > MAX_HEAD:
        raise BadReply(f"the reply's headers are beyond {MAX_HEAD} bytes")


class TidyProtocol(asyncio.Protocol):
    """Keeps each reply's real head for the handler, and cuts off what follows the end of its body."""

    def __init__(self, transport: asyncio.Transport, parser: asyncio.Protocol) -> None:
        self._transport, self._parser = transport, parser
        self.expect(bodiless=False)

    def expect(self, bodiless: bool) -> None:
        """Get ready for the reply to a new request."""
        self.head: Head | None = None
        self.fault: BadReply | None = None
        self._bodiless, self._buffer, self._head_bytes = bodiless, b"", 0
        self._left: int | None = None
        self.on_fault: Callable[[], None] | None = None

    def data_received(self, data: bytes) -> None:
        framing = b""
        if self.head is None:
            try:
                data = self._take_head(data)
            except BadReply as fault:
                self.fault = fault
                self._transport.abort()
                return
            if self.head is None:
                return
            framing = self.head.framing()
        surplus = False
        if self._left is not None:
            surplus, data = len(data) > self._left, data[: self._left]
            self._left -= len(data)
        # Apart, since the parser drops a head along with any fault that it finds in the same bytes.
        for part in filter(None, (framing, data)):
            self._parser.data_received(part)
        if surplus:
            self._transport.close()
        elif self.head.chunked and self._transport.is_closing():
            # The parser hangs up at a malformed chunk, but leaves the body's reader waiting.
            self.fault = BadReply("a chunk of the body is malformed")
            if self.on_fault:
                self.on_fault()

    def _take_head(self, data: bytes) -> bytes:
        """Set `head` once it is whole, and return the bytes after it."""
        self._head_bytes += len(data)
        searched = max(0, len(self._buffer) - 2)
        data = (self._buffer + data).lstrip(_LEADING_JUNK)
        while end := _HEAD_END.search(data, searched):
            _check_size(self._head_bytes - (len(data) - end.end()))
            head, data, searched = read_head(data[: end.start()]), data[end.end() :], 0
            if head.status >= 200:
                self.head, self._buffer = head, b""
                self._left = 0 if self._bodiless or head.status in (204, 304) else head.length
                return data
            data = data.lstrip(_LEADING_JUNK)
        _check_size(self._head_bytes)
        if not b"HTTP/".startswith(data[:5].upper()):
            read_head(data)
        self._buffer = data
        return b""

    def eof_received(self) -> bool | None:
        return self._parser.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._parser.connection_lost(exc)

    def pause_writing(self) -> None:
        self._parser.pause_writing()

    def resume_writing(self) -> None:
        self._parser.resume_writing()
