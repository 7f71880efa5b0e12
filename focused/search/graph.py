"""The PageRank of `ranking.pagerank`, for fetched pages only, with the links on disk.

That function ranks the frontier too, and holds every link in memory several times over.
"""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from focused.ranking.pagerank import DAMPING, jump

_CHUNK = 100_000  # links in memory at once
_TOLERANCE = 1e-3  # a page's rank has 256 levels
_MOST_ROUNDS = 50

Row = tuple[int, float, bytes]  # a key, a relevance and packed link keys
Keys = NDArray[np.int64]
Weights = NDArray[np.float64]
Graph = Callable[[], Iterable[Row]]  # read twice, and may have grown by the second time


def rank_levels(graph: Graph, scratch: Path) -> tuple[Keys, Weights]:
    """Sorted keys, and the logarithm of the rank that links bring each, on a scale from 0 to 1."""
    keys, inflow = inflows(graph, scratch)
    if not inflow.any():
        return keys, inflow
    levels = np.log1p(inflow / inflow.mean())
    return keys, levels / levels.max()


def inflows(graph: Graph, scratch: Path) -> tuple[Keys, Weights]:
    """Each page's rank without its own jump, since its relevance already counts in its score."""
    pages = np.fromiter(((key, jump(relevance)) for key, relevance, _ in graph()), "i8, f8")
    pages.sort()
    keys, jumps = pages["f0"].copy(), pages["f1"].copy()
    if not len(keys):
        return keys, jumps
    with tempfile.TemporaryFile(dir=scratch) as file:
        passed, weights = _write_links(graph(), keys, file), jumps
        for _ in range(_MOST_ROUNDS):
            before, weights = weights, jumps + _inflow(weights * passed, file)
            if (weights - before).sum() <= _TOLERANCE * weights.sum():
                break
    return keys, weights - jumps


def _write_links(rows: Iterable[Row], keys: Keys, file: IO[bytes]) -> Weights:
    """Write the links between pages as pairs of places. Returns the share of its rank that each link gets."""
    passed = np.zeros(len(keys))
    for chunk in _chunks(rows):
        degrees = np.array([len(links) // 8 for _, _, links in chunk], np.intp)
        sources = _places(keys, np.array([key for key, _, _ in chunk], np.int64))
        passed[sources[sources >= 0]] = DAMPING / np.maximum(degrees, 1)[sources >= 0]
        targets = _places(keys, np.frombuffer(b"".join(links for _, _, links in chunk), "<i8"))
        pairs = np.column_stack([np.repeat(sources, degrees), targets])
        file.write(pairs[(pairs >= 0).all(axis=1)].tobytes())
    return passed


def _inflow(given: Weights, file: IO[bytes]) -> Weights:
    inflow = np.zeros(len(given))
    file.seek(0)
    while data := file.read(_CHUNK * 8):
        sources, targets = np.frombuffer(data, np.int32).reshape(-1, 2).T
        inflow += np.bincount(targets, given[sources], len(given))
    return inflow


def _places(keys: Keys, wanted: Keys) -> NDArray[np.int32]:
    """-1 for an address that was not fetched."""
    places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1).astype(np.int32)


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk, links = [], 0
    for row in rows:
        chunk.append(row)
        links += 1 + len(row[2]) // 8
        if links >= _CHUNK:
            yield chunk
            chunk, links = [], 0
    if chunk:
        yield chunk
