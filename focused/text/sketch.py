"""The arithmetic of a text's signature, which `duplicates` describes. Jobs store it: never change it."""

from __future__ import annotations

from hashlib import blake2b
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

_Hashes = NDArray[np.uint64]

_AT_ONCE = 100_000  # letters; working on a whole book would take 50 bytes for each
_SHINGLE = 16  # characters; the stock phrases that unrelated notices share are shorter
_ODD = np.uint64(0x9E3779B97F4A7C15)
_PERMUTATIONS = np.frombuffer(blake2b(b"bands", digest_size=32).digest(), "<u4") | np.uint32(1)

_BLANK, _BREAK = 0, 1
_BLANKS = " \t\r\xa0\u2002\u2003\u2009\u200b\u3000\ufeff[]【】"
_BREAKS = "\n,.;!?。，；！？．"


def sketch(text: str, tallies: int, buckets: int) -> tuple[list[int], bytes] | None:
    """Its length, checksum and four bands, and its tallies. None for a text with no words."""
    letters, starts = _clauses(text)
    if not letters.size:
        return None
    # Each letter is hashed with the one before it in its clause, so that a plain sum depends on order.
    pairs: _Hashes = letters.astype(np.uint64)
    pairs <<= np.uint64(16)
    pairs[1:] |= letters[:-1]
    pairs[starts] = letters[starts]
    for start in range(0, pairs.size, _AT_ONCE):
        pairs[start : start + _AT_ONCE] = _mix(pairs[start : start + _AT_ONCE])
    head = [letters.size, crc32(letters.astype("<u2").tobytes()), *_min_hashes(pairs)]
    return head, _tally(_mix(np.add.reduceat(pairs, starts)), tallies, buckets)


def _folding() -> NDArray[np.uint16]:
    """Spelled out rather than taken from Unicode's tables, which change between releases of Python."""
    table = np.arange(0x10000, dtype=np.uint16)
    table[ord("A") : ord("Z") + 1] += ord("a") - ord("A")
    table[list(map(ord, _BLANKS))] = _BLANK
    table[list(map(ord, _BREAKS))] = _BREAK
    table[0xFF01:0xFF5F] = table[0x21:0x7F]  # full-width ASCII
    return table


_FOLDING = _folding()


def _clauses(text: str) -> tuple[NDArray[np.uint16], NDArray[np.intp]]:
    """The letters of a text without its blanks and stops, and where each clause starts among them."""
    codes = _FOLDING.take(np.frombuffer(f"\n{text}".encode("utf-16-le", "surrogatepass"), "<u2"))
    codes = codes[codes != _BLANK]
    is_letter = codes != _BREAK
    follows_break = ~is_letter[:-1][is_letter[1:]]
    return codes[is_letter], np.flatnonzero(follows_break)


def _mix(values: _Hashes) -> _Hashes:
    values = values * _ODD
    values ^= values >> 32
    values *= _ODD
    values ^= values >> 29
    return values


def _min_hashes(pairs: _Hashes) -> list[int]:
    """Each band joins two minima: with one, every page of a template would be a candidate for the rest."""
    sums = np.cumsum(pairs.astype(np.uint32), dtype=np.uint32)
    width = min(_SHINGLE, sums.size - 1)
    shingles = sums[width:] - sums[:-width] if width else sums
    least = (_PERMUTATIONS[:, None] * shingles[:_AT_ONCE]).min(axis=1)
    for start in range(_AT_ONCE, shingles.size, _AT_ONCE):
        least = np.minimum(least, (_PERMUTATIONS[:, None] * shingles[start : start + _AT_ONCE]).min(axis=1))
    minima = least.tolist()
    return [
        (one * int(_ODD) + other) & 0xFFFFFFFF for one, other in zip(minima[::2], minima[1::2], strict=True)
    ]


def _tally(clauses: _Hashes, tallies: int, buckets: int) -> bytes:
    """For each bucket the count of its clauses, and then for each their checksum, both modulo 256."""
    fields = clauses.astype("<u8").view("<u2").reshape(-1, 2, tallies)
    places = (fields[:, 0] % buckets + buckets * np.arange(tallies)).ravel()
    counts = np.bincount(places, minlength=tallies * buckets)
    checksums = np.bincount(places, fields[:, 1].ravel(), tallies * buckets).astype(np.int64)
    return counts.astype(np.uint8).tobytes() + checksums.astype(np.uint8).tobytes()
