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
from _blake2 import blake2b  # as in `urls`

from focused import urls
from focused.records import Page, Prints

MIN_LENGTH = 200  # below it, an added line may be all that tells a page from its template
MAX_ADDED_SHARE = 0.2  # of the longer text
MAX_ADDED_CHARACTERS = 200  # a source line, a byline and a disclaimer
MAX_ADDED_CLAUSES = 16

_BUCKETS = 56
_TALLIES = 2  # an added clause can hide a changed one in its bucket, but hardly in two
_BANDS = 4
_HEAD = struct.Struct(f"<II{_BANDS}I")  # the text's length, checksum and bands; the tallies follow
# Visit counters differ between any two fetches, and a print version has buttons of its own.
_FURNITURE = re.compile(
    r"[点浏阅访下打关返](?:[击览读问载](?:次数|量|数)?\s{0,3}[:：]\s{0,3}\d{1,9}|载\d{1,9}次"
    r"|[印闭回](?:[本此][页文]|页面|窗口|顶部))"
)
_DATE_WORDS = re.compile(
    r"(?=[\d\s星礼禮周週〇○零一二三四五六七八九十廿卅正冬腊初adfjmnorstw])(?:"  # which halves the time
    r"[\d\s]+|(?:星期|礼拜|禮拜|周|週)[一二三四五六日天]|[〇○零一二三四五六七八九十廿卅正冬腊初]{1,4}(?=\s?[年月日号號周])"
    r"|[初廿][一二三四五六七八九十]|(?<![a-z])(?:"
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?<=\d)(?:st|nd|rd|th))(?![a-z]))"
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
        identity if page.text or page.listed else "",
    )
    object.__setattr__(page, "_prints", found)
    return found


def signature_of(page: Page) -> bytes | None:
    """Only a page that is to be kept needs one."""
    found = prints(page)
    found.signature = found.signature or signature(found.identity)
    return found.signature


def signature(text: str) -> bytes | None:
    """A sketch of 248 bytes, or None for a text with no words."""
    from focused.text.sketch import sketch  # with numpy, which the reading processes do without

    found = sketch(_FURNITURE.sub("", text), _TALLIES, _BUCKETS)
    return found and _HEAD.pack(*found[0]) + found[1]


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
