"""Tells the name of a page's section from what every page of its site says: its name and its slogans."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from focused.text.segment import words

MOST_WORDS = 5  # a longer part is a slogan or a string of keywords, which says little of any one page
_SIGNATURE = 5  # characters
_MOST_KEYWORDS = 3  # a longer string of them is often the same on every page
_READ_CHARACTERS = 300
# A hyphen between two letters joins them, as in "Pre-Health".
_SEPARATOR = re.compile(r"[|｜丨_–—>»·]|::|(?<![a-zA-Z])-|-(?![a-zA-Z])")
_COMMA = re.compile(r"[,，、;；|]")
_SITE = re.compile(
    r"(?:[网網]站?|门户|平台|在线|政府|[大中小]学|学校|[协学员]会|中心|办公?室?|[院所处局厅馆])$"
)


class Names(NamedTuple):
    sections: str  # one a line, as are the next two
    site: str
    slogans: str
    signatures: tuple[str, ...]  # the site's names that are too long to be ordinary words


def names_in_title(full_title: str, headline: str) -> Names:
    """What the title element adds to the headline."""
    return _split(full_title.replace(headline, "")[:_READ_CHARACTERS])


def sections_and_rest(keywords: str) -> tuple[str, str]:
    """Many systems give the site's and the section's name as a page's keywords."""
    parts = _COMMA.split(keywords, _MOST_KEYWORDS)
    if len(parts) > _MOST_KEYWORDS:
        return "", keywords
    sections = [part for part in parts if _is_short(part) and not _SITE.search(part.strip())]
    return "\n".join(sections), "\n".join(part for part in parts if part not in sections)


@lru_cache(256)
def _split(added: str) -> Names:
    parts = list(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(added)))))
    bodies = [part for part in parts if _SITE.search(part)]
    site, names = bodies or parts[-1:], list(filter(_is_short, parts))
    return Names(
        "\n".join(name for name in names if name not in site),
        "\n".join(name for name in names if name in site),
        "\n".join(part for part in parts if part not in names),
        tuple(body for body in bodies if len(body) >= _SIGNATURE),
    )


def _is_short(part: str) -> bool:
    return len(part) <= _READ_CHARACTERS and len(words(part)) <= MOST_WORDS
