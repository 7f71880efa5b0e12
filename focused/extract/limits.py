"""How much one page may hold. Each limit is well above what real sites bring."""

from __future__ import annotations

from focused.errors import Unreadable

MAX_TEXT_BYTES = 64 * 1024 * 1024  # of markup or plain text, once unpacked; a sitemap may have 50 MB
MAX_LINKS = 100_000  # a sitemap may have 50,000
MAX_NESTING = 4096  # unclosed tags in generated lists reach several hundred
MAX_TAGS = 2_000_000
MAX_ATTRIBUTES = 5000  # on one tag


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Unreadable("too large", f"more than {limit:,} {what}")
