"""Whether two main texts are copies of one another.

A share of common words cannot tell a copy from next year's notice, which may differ in one digit.
So texts are compared clause by clause: a copy may add a few clauses, but it changes none. A
signature tallies the clauses in buckets, where a changed one shows however long the text is, and
holds MinHash keys by which to find the texts worth comparing.

Jobs store signatures, bands and digests: never change how they are made.
"""

from __future__ import annotations

import re
import struct
from hashlib import blake2b
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from focused import urls
from focused.records import Page, Prints

_Hashes = NDArray[np.uint64]

MIN_LENGTH = 200  # below it, an added line may be all that tells a page from its template
MAX_ADDED_SHARE = 0.2  # of the longer text
MAX_ADDED_CHARACTERS = 200  # a source line, a byline and a disclaimer
MAX_ADDED_CLAUSES = 16

_AT_ONCE = 100_000  # letters; working on a whole book would take 50 bytes for each
_BUCKETS = 56
_TALLIES = 2  # an added clause can hide a changed one in its bucket, but hardly in two
_BANDS = 4
_SHINGLE = 16  # characters; the stock phrases that unrelated notices share are shorter
_HEAD = struct.Struct(f"<II{_BANDS}I")  # the text's length, checksum and bands; the tallies follow
_ODD = np.uint64(0x9E3779B97F4A7C15)
_PERMUTATIONS = np.frombuffer(blake2b(b"bands", digest_size=8 * _BANDS).digest(), "<u4") | np.uint32(1)

_BLANK, _BREAK = 0, 1
_BLANKS = " \t\r\xa0\u2002\u2003\u2009\u200b\u3000\ufeff[]【】"
_BREAKS = "\n,.;!?。，；！？．"
# Visit counters differ between any two fetches, and a print version has buttons of its own.
_FURNITURE = re.compile(
    r"[点浏阅访下打关返](?:[击览读问载](?:次数|量|数)?\s{0,3}[:：]\s{0,3}\d{1,9}|载\d{1,9}次"
    r"|[印闭回](?:[本此][页文]|页面|窗口|顶部))"
)
_DATE_WORDS = re.compile(
    r"[\d\s]+|(?:星期|礼拜|禮拜|周|週)[一二三四五六日天]|[〇○零一二三四五六七八九十廿卅正冬腊初]{1,4}(?=\s?[年月日号號周])"
    r"|[初廿][一二三四五六七八九十]|(?<![a-z])(?:"
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?<=\d)(?:st|nd|rd|th))(?![a-z])"
)


def prints(page: Page) -> Prints:
    """Worked out once for a page, in whichever process asks first."""
    if found := page._prints:
        return found
    words = f"{page.title}\n{page.text}\n{page.listed}{page.field_text}"
    # Many notices say only "see the attachment", and differ in their title and list.
    identity = page.text + page.field_text if len(page.text) > MIN_LENGTH else words
    found = Prints(
        digest(f"{words}\nnoindex" if page.noindex else words),  # so that a recrawl heeds the tag
        template(f"{urls.host(page.url)}\n{words}"),
        signature(identity) if page.text or page.listed else None,
    )
    object.__setattr__(page, "_prints", found)
    return found


def signature(text: str) -> bytes | None:
    """A sketch of 248 bytes, or None for a text with no words."""
    letters, starts = _clauses(_FURNITURE.sub("", text))
    if not letters.size:
        return None
    # Each letter is hashed with the one before it in its clause, so that a plain sum depends on order.
    pairs: _Hashes = letters.astype(np.uint64)
    pairs <<= np.uint64(16)
    pairs[1:] |= letters[:-1]
    pairs[starts] = letters[starts]
    for start in range(0, pairs.size, _AT_ONCE):
        pairs[start : start + _AT_ONCE] = _mix(pairs[start : start + _AT_ONCE])
    head = _HEAD.pack(letters.size, crc32(letters.astype("<u2").tobytes()), *_min_hashes(pairs))
    return head + _tally(_mix(np.add.reduceat(pairs, starts)))


def bands(signature: bytes) -> list[int]:
    """Keys for an index. Texts that are alike nearly always have one in common."""
    keys = _HEAD.unpack_from(signature)[2:]
    return [number << 32 | key for number, key in enumerate(keys)]


def alike(a: bytes, b: bytes) -> bool:
    """Whether one text is the other with at most a few clauses added."""
    (short, a), (long, b) = sorted((_HEAD.unpack_from(each)[0], each) for each in (a, b))
    if short == long:
        return a == b
    if short < MIN_LENGTH or long - short > min(long * MAX_ADDED_SHARE, MAX_ADDED_CHARACTERS):
        return False
    added, size = 0, _TALLIES * _BUCKETS
    for at in range(_HEAD.size, _HEAD.size + size):
        more = (b[at] - a[at]) % 256  # a lost clause comes out as 255
        added += more
        if added > _TALLIES * MAX_ADDED_CLAUSES or (not more and a[at + size] != b[at + size]):
            return False
    return added > 0


def digest(text: str) -> bytes:
    """Sixteen bytes, equal for texts that differ only in white space."""
    return blake2b("".join(text.split()).encode(errors="surrogatepass"), digest_size=16).digest()


def template(text: str) -> int:
    """A signed 64-bit hash, equal for texts that differ only in numbers, dates and white space."""
    return int.from_bytes(digest(_DATE_WORDS.sub("", text.lower()))[:8], signed=True)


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


def _tally(clauses: _Hashes) -> bytes:
    """For each bucket the count of its clauses, and then for each their checksum, both modulo 256."""
    fields = clauses.astype("<u8").view("<u2").reshape(-1, 2, _TALLIES)
    buckets = (fields[:, 0] % _BUCKETS + _BUCKETS * np.arange(_TALLIES)).ravel()
    counts = np.bincount(buckets, minlength=_TALLIES * _BUCKETS)
    checksums = np.bincount(buckets, fields[:, 1].ravel(), _TALLIES * _BUCKETS).astype(np.int64)
    return counts.astype(np.uint8).tobytes() + checksums.astype(np.uint8).tobytes()
