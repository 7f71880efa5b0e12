"""What a page asks of robots in its `<meta>` tags and its X-Robots-Tag headers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

NOINDEX, NOFOLLOW, NOARCHIVE = "noindex", "nofollow", "noarchive"

_MEANINGS = {
    NOINDEX: {NOINDEX},
    NOFOLLOW: {NOFOLLOW},
    NOARCHIVE: {NOARCHIVE},
    "nocache": {NOARCHIVE},
    "none": {NOINDEX, NOFOLLOW},
}
# These take a value after their colon, such as "none". Any other word before a colon names a robot.
_WITH_VALUE = re.compile(r"(?:max-[a-z-]{1,20}|unavailable_after)\s*:\s*[^\s,;]*(?:,? \d[^,;]*)?")
_WORD = re.compile(r"([\w*./-]++)\s*+(:?)")


def directives(lines: Iterable[str], names: Collection[str]) -> set[str]:
    """Each line is a header's value, such as `noarchive, otherbot: noindex`, or a tag's `name: content`."""
    found: set[str] = set()
    ours = {"robots", "*", *(name.lower().partition("/")[0] for name in names)}
    for line in lines:
        applies = True
        for word, colon in _WORD.findall(_WITH_VALUE.sub("", line.lower())):
            if colon:
                applies = word.partition("/")[0] in ours
            elif applies:
                found.update(_MEANINGS.get(word, ()))
    return found
