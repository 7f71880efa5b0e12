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
_ZLIB_METHODS = frozenset(bytes([window << 4 | 8]) for window in range(8))
_FLUSH = b"\0\0\xff\xff"
_PLAIN_FILES = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ERRORS = (zlib.error, brotli.error, zstd.ZstdError, EOFError)

Unpacker = Callable[[bytes], Iterator[bytes]]


class _Incomplete(Exception):
    """`head` is the start of the unpacked body."""

    def __init__(self, message: str, head: bytes = b"") -> None:
        super().__init__(message)
        self.head = head


class TooLarge(_Incomplete):
    """The body unpacks to more than the limit."""


class Damaged(_Incomplete):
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
        return _collect(_gunzip if packed.startswith(_GZIP) else _unzstd, packed, limit)
    if body.startswith(_PLAIN_FILES):
        return body
    try:
        return _collect(_unbrotli if label == b"br" else _inflate, body, limit)
    except Damaged:
        if is_binary(body):
            raise
        return body  # labelled, but never packed


def _collect(unpacker: Unpacker, body: bytes, limit: int) -> bytes:
    pieces, size = [], 0
    try:
        for piece in unpacker(body):
            if size <= _HELD:
                pieces.append(piece)
            size += len(piece)
            if size > limit:
                raise TooLarge(f"it unpacks to more than {limit} bytes", b"".join(pieces)[:limit])
    except _ERRORS as error:
        raise Damaged(f"the compressed body is damaged: {error}", b"".join(pieces)) from None
    return b"".join(pieces if size <= _HELD else unpacker(body))


def _inflate(body: bytes) -> Iterator[bytes]:
    """With the zlib header that the standard asks for (RFC 1950), or bare, as IIS sends it."""
    has_header = body[:1] in _ZLIB_METHODS and int.from_bytes(body[:2]) % 31 == 0
    stream = _Stream(body)
    yield from stream.inflate(2 if has_header else 0)
    if not has_header and stream.end < len(body) and not is_binary(body):
        raise EOFError("text that only starts like a deflate stream")


def _gunzip(body: bytes) -> Iterator[bytes]:
    """Every member. Checksums are not read, as old scripts get them wrong or leave them out."""
    start = 0
    while body.startswith(_GZIP, start):
        stream = _Stream(body)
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

    def __init__(self, body: bytes) -> None:
        self._body, self._inflater, self.end = memoryview(body), zlib.decompressobj(-zlib.MAX_WBITS), 0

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
                if self._body[-len(_FLUSH) :] == _FLUSH:
                    break  # the server flushed all it had, and forgot to finish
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
    """Every frame, fed in growing slices as a deflate stream is."""
    position = 0
    while body.startswith(_ZSTD, position):
        unpacker, step = zstd.ZstdDecompressor(), 1024
        while not unpacker.eof:
            data = b""
            if unpacker.needs_input:
                if not (data := body[position : position + step]):
                    raise EOFError("it ends early")
                position, step = position + len(data), min(step * 8, _PIECE)
            yield unpacker.decompress(data, _PIECE)
        position -= len(unpacker.unused_data)
