"""Reads a large page, sitemap or text in a process of its own, while the crawl goes on."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable

from focused.allocator import return_blocks_over
from focused.extract.packing import Packed, pack, unpack
from focused.extract.sandbox import Sandbox
from focused.records import Page
from focused.text import duplicates

# Either takes about as long to read as a process takes to start.
_BYTES = 1024**2
_TAGS = 20_000
# Well above what the largest body within `limits` takes.
_SECONDS = 600
_MEGABYTES = 4096
_TREE_BLOCK = 16 * 1024
_LONG_TEXT = 500_000  # characters, whose signature would hold up the crawl


def is_large(data: bytes) -> bool:
    if data.startswith(b"\x1f\x8b"):  # A gzip file ends with its unpacked size.
        return max(len(data), int.from_bytes(data[-4:], "little")) > _BYTES
    return len(data) > _BYTES or (len(data) > 3 * _TAGS and data.count(b"<") > _TAGS)


class LargeBodies:
    """One at a time. Each process ends with its body, and so gives back the memory that it took."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._sandbox: Sandbox[Callable[[], Page], Packed] | None = None
        self._closed = False

    async def read(self, reading: Callable[[], Page]) -> Page:
        """`reading` must be picklable. Raises Unreadable."""
        async with self._turn:
            if self._closed:
                raise asyncio.CancelledError
            self._sandbox = Sandbox(_Reader(), seconds=_SECONDS, megabytes=_MEGABYTES)
            try:
                packed = await self._sandbox.read(reading)
            finally:
                self._sandbox.close()
        return unpack(*packed)

    def close(self) -> None:
        self._closed = True
        if self._sandbox:
            self._sandbox.close()


class _Reader:
    def read(self, reading: Callable[[], Page]) -> Packed:
        gc.disable()  # It would go over the growing page again and again, and find nothing to free.
        return_blocks_over(_TREE_BLOCK)  # Python's own allocator cannot reuse those of a freed tree.
        page = reading()
        gc.collect()
        if len(duplicates.prints(page).identity) > _LONG_TEXT:
            duplicates.signature_of(page)
        return pack(page)
