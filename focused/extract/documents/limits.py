"""How much one attachment may hold. Each limit is well above what real sites bring."""

from __future__ import annotations

from focused.errors import Unreadable

MAX_UNPACKED_BYTES = 512 << 20  # of the parts that are read, nested archives included; pictures never are
MAX_PART_BYTES = 256 << 20  # a sheet of 100,000 rows and 30 columns has some 130 MB of XML
MAX_RATIO = 400  # deflate reaches 1,030 on a bomb, and about 30 on a sheet
SMALL_PART_BYTES = 4 << 20  # may be packed at any ratio
MAX_MEMBERS = 20_000
MAX_ARCHIVE_DEPTH = 3
MAX_NESTING = 256  # of groups, records or fields; libxml2 holds elements to the same
MAX_CHARACTERS = 32_000_000
MAX_PAGES = 10_000


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Unreadable("too large", f"more than {limit:,} {what}")
