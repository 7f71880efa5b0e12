"""Finds the names of a page's site and section in its title element."""

from __future__ import annotations

import re
from functools import lru_cache

from focused.text.segment import words

MOST_WORDS = 5  # a longer part is a slogan or a string of keywords, which says little of any one page
_READ_CHARACTERS = 300
# A hyphen between two letters joins them, as in "Pre-Health".
_SEPARATOR = re.compile(r"[|｜_–—>»·]|::|(?<![a-zA-Z])-|-(?![a-zA-Z])")


def names_and_rest(full_title: str, headline: str) -> tuple[str, str]:
    """What the title element adds to the headline: its short parts, and then the others, one a line."""
    return _split(full_title.replace(headline, "")[:_READ_CHARACTERS])


@lru_cache(256)
def _split(added: str) -> tuple[str, str]:
    parts = dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(added))))
    names = [part for part in parts if len(words(part)) <= MOST_WORDS]
    return "\n".join(names), "\n".join(part for part in parts if part not in names)
