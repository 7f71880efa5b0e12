"""How much one page or attachment may hold. Each limit is well above what real sites bring."""

from __future__ import annotations

from focused.errors import Unreadable

MAX_TEXT_BYTES = 64 * 1024 * 1024  # of markup or plain text, once unpacked; a sitemap may have 50 MB
MAX_LINKS = 100_000  # a sitemap may have 50,000
MAX_NESTING = 4096  # unclosed tags in generated lists reach several hundred
MAX_TAGS = 2_000_000
MAX_ATTRIBUTES = 5000  # on one tag

# Of attachments.
MAX_UNPACKED_BYTES = 512 << 20  # of the parts that are read, nested archives included; pictures never are
MAX_PART_BYTES = 256 << 20  # a sheet of 100,000 rows and 30 columns has some 130 MB of XML
MAX_RATIO = 400  # deflate reaches 1,030 on a bomb, and about 30 on a sheet
SMALL_PART_BYTES = 4 << 20  # may be packed at any ratio
MAX_MEMBERS = 20_000
MAX_ARCHIVE_DEPTH = 3
MAX_DOCUMENT_NESTING = 256  # of groups, records or fields; libxml2 holds elements to the same
MAX_CHARACTERS = 32_000_000
MAX_PAGES = 10_000


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Unreadable("too large", f"more than {limit:,} {what}")
