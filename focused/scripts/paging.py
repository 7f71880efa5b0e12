"""Works out the URL of a list's next page of data, from the URLs of the earlier pages."""

from __future__ import annotations

import re

from focused.scripts.data import Listed

_DIGITS = re.compile(r"(%[0-9A-Fa-f]{2})|([0-9]{1,9})")
_PAGE = re.compile(
    r"(?:(?:[?&/]|%22|\")(?:(?:cur(?:r(?:ent)?)?|to)?_?page_?(?:no|num|number|index|idx|now)?|p|pn|current|curr)"
    r"(?:[=/]|(?:%22|\")(?:%3A|:)(?:%22|\")?))([0-9]{1,6})(?![0-9a-z])",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"[?&](?:offset|start|skip|from|begin)=([0-9]{1,8})(?=&|$)", re.IGNORECASE)
_NUMBERED_FILE = re.compile(
    r"(?:[_/-]|[a-z])([0-9]{1,4})\.(?:json|xml|js|txt|s?html?)(?=\?|$)", re.IGNORECASE
)


def pages_of(listed: Listed, size: int) -> int | None:
    """The list's number of pages. `size` is the number of entries on a full page."""
    return listed.pages or (-(-listed.records // size) if listed.records and size else None)


def following(url: str, previous: str, number: int, size: int) -> str | None:
    """The URL after `url`, which is page `number`. `previous` is the URL before it, if any."""
    if previous and _skeleton(previous) == _skeleton(url) and previous != url:
        before = iter(_DIGITS.findall(previous))
        return _DIGITS.sub(lambda found: _step(found, next(before)[1]), url)
    for pattern, step in ((_PAGE, 1), (_OFFSET, size), (_NUMBERED_FILE, 1)):
        found = pattern.search(url)
        if found and (pattern is _OFFSET or int(found[1]) in (number - 1, number)):
            return f"{url[: found.start(1)]}{int(found[1]) + step}{url[found.end(1) :]}"
    return None


def place_of(url: str) -> str:
    """A key shared by all pages of a list, including a first page without a number."""
    return re.sub(r"[_-]?[0-9]+", "", url.partition("?")[0])


def _skeleton(url: str) -> str:
    return _DIGITS.sub(lambda found: found[1] or "#", url)


def _step(found: re.Match[str], before: str) -> str:
    return found[0] if found[1] or found[2] == before else str(max(0, 2 * int(found[2]) - int(before)))
