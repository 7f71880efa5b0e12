"""Content codings, unpacked piece by piece so that a bomb never fills the memory."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable, Iterator

import brotli

from focused.text.decode import is_binary

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPTED = b"gzip, deflate, br, zstd"

_PIECE = 256 * 1024
_HELD = 4 * 1024 * 1024  # a larger body is measured to its end before any more of it is kept
_MAX_LAYERS = 4
_GZIP, _ZSTD = b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd"
_GZIP_TRAILER = 8
_PLAIN_FILES = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ERRORS = (zlib.error, brotli.error, zstd.ZstdError, EOFError)

Unpacker = Callable[[bytes], Iterator[bytes]]


class TooLarge(Exception):
    def __init__(self, head: bytes) -> None:
        super().__init__()
        self.head = head


class Damaged(Exception):
    """The body is packed, but cut short or corrupt."""


def unpack(body: bytes, labels: bytes, limit: int = 0) -> bytes:
    """The body without the codings that a Content-Encoding header names. A limit of 0 is no limit."""
    for label in labels.lower().split(b",")[::-1][:_MAX_LAYERS]:
        body = _unpack_layer(body, label.strip(), limit or sys.maxsize)
    return body


def _unpack_layer(body: bytes, label: bytes, limit: int) -> bytes:
    if label not in (b"gzip", b"x-gzip", b"deflate", b"br", b"zstd"):
        return body  # such as "none" or "UTF-8"
    # A script that prints a blank line or a byte order mark before it starts to compress.
    packed = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if packed.startswith((_GZIP, _ZSTD)):
        try:
            return _collect(_gunzip if packed.startswith(_GZIP) else _unzstd, packed, limit)
        except _ERRORS as error:
            raise Damaged(f"the {label.decode()} body is damaged: {error}") from None
    # The other codings have no mark to tell them by.
    for unpacker in (_unbrotli,) if label == b"br" else (_unzlib, _inflate):
        try:
            if unpacked := _collect(unpacker, body, limit):
                return unpacked
            if len(body) <= _GZIP_TRAILER and is_binary(body * 2):
                return b""
        except _ERRORS:
            continue
    if is_binary(body) and not body.startswith(_PLAIN_FILES):
        raise Damaged(f"the body is neither {label.decode()} nor plain")
    return body


def _collect(unpacker: Unpacker, body: bytes, limit: int) -> bytes:
    pieces, size = [], 0
    for piece in unpacker(body):
        if size <= _HELD:
            pieces.append(piece)
        size += len(piece)
        if size > limit:
            raise TooLarge(b"".join(pieces)[:limit])
    return b"".join(pieces if size <= _HELD else unpacker(body))


def _inflate(body: bytes, start: int = 0, window: int = -zlib.MAX_WBITS) -> Iterator[bytes]:
    yield from _Stream(body, window).inflate(start)


def _unzlib(body: bytes) -> Iterator[bytes]:
    return _inflate(body, window=zlib.MAX_WBITS)


def _gunzip(body: bytes) -> Iterator[bytes]:
    """Every member. Checksums are not read, as old scripts get them wrong or leave them out."""
    start = 0
    while body.startswith(_GZIP, start):
        stream = _Stream(body, -zlib.MAX_WBITS)
        yield from stream.inflate(_after_gzip_header(body, start))
        start = stream.end + _GZIP_TRAILER


def _after_gzip_header(body: bytes, start: int) -> int:
    """RFC 1952, section 2.3."""
    flags, position = int.from_bytes(body[start + 3 : start + 4]), start + 10
    if flags & 4:
        position += 2 + int.from_bytes(body[position : position + 2], "little")
    for text_field in (8, 16):
        if flags & text_field:
            position = body.find(b"\0", position) + 1 or len(body)
    return position + (flags & 2)


class _Stream:
    """One deflate stream inside a body. `end` is where it stopped."""

    def __init__(self, body: bytes, window: int) -> None:
        self._body, self._inflater, self.end = memoryview(body), zlib.decompressobj(window), 0

    def inflate(self, start: int) -> Iterator[bytes]:
        inflater, position, step = self._inflater, start, 1024
        while not inflater.eof:
            # Fed in growing slices, since zlib copies what it leaves over at every call.
            data: bytes | memoryview = inflater.unconsumed_tail
            if not data:
                data = self._body[position : position + step]
                position, step = position + len(data), min(step * 8, _PIECE)
            piece = inflater.decompress(data, _PIECE)
            if not (piece or data or inflater.eof):
                raise EOFError("it ends early")
            yield piece
        self.end = position - len(inflater.unused_data)


def _unbrotli(body: bytes) -> Iterator[bytes]:
    unpacker = brotli.Decompressor()
    yield unpacker.process(body, output_buffer_limit=_PIECE)
    while not unpacker.is_finished():
        piece = unpacker.process(b"", output_buffer_limit=_PIECE)
        if not piece and not unpacker.is_finished():
            raise EOFError("it ends early")
        yield piece


def _unzstd(body: bytes) -> Iterator[bytes]:
    while body.startswith(_ZSTD):
        unpacker = zstd.ZstdDecompressor()
        yield unpacker.decompress(body, _PIECE)
        while not unpacker.eof:
            if unpacker.needs_input:
                raise EOFError("it ends early")
            yield unpacker.decompress(b"", _PIECE)
        body = unpacker.unused_data
