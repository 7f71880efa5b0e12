"""Each page's rank among the job's links, from 0 to 1.

It is kept beside the index, since a new PageRank changes every page's and none of their words.
"""

from __future__ import annotations

import struct
from bisect import bisect_left
from contextlib import suppress
from pathlib import Path

from focused.files import replacing
from focused.store import Store

# The store's progress, and how many pages follow: their keys, then a byte each.
_HEADER = struct.Struct("=qq")
_KEY_SIZE = 8
_TOP = 255


def progress(store: Store) -> int:
    """Grows with every fetch and every changed verdict, and so whenever the graph may have changed."""
    return store.tallies().get("fetched", 0) + store.pages.last_serial()


class PageRanks:
    """A file that is missing or cut short gives every page 0, and a progress of None."""

    def __init__(self, path: Path) -> None:
        self.progress: int | None = None
        self._keys, self._levels = memoryview(b"").cast("q"), memoryview(b"")
        with suppress(OSError, struct.error):
            data = memoryview(path.read_bytes())
            reached, count = _HEADER.unpack_from(data)
            middle = _HEADER.size + _KEY_SIZE * count
            if len(data) == middle + count:
                self.progress = reached
                self._keys, self._levels = data[_HEADER.size : middle].cast("q"), data[middle:]

    def of(self, key: int) -> float:
        place = bisect_left(self._keys, key)
        return self._levels[place] / _TOP if place < len(self._keys) and self._keys[place] == key else 0.0


def refresh(path: Path, store: Store) -> None:
    """Compute PageRank again, and replace the file whole."""
    from focused.search.graph import rank_levels  # numpy, which a search does not need

    reached = progress(store)
    keys, levels = rank_levels(store.visits.graph, path.parent)
    with replacing(path) as file:
        file.write(_HEADER.pack(reached, len(keys)) + keys.tobytes())
        file.write((levels * _TOP).round().astype("u1").tobytes())
