"""The mobile profile: where it applies, its user agent, and which pages are desktop and mobile copies.

Two pages are copies if they share enough of the shorter text and one of these holds:

- Their URLs differ only in a mobile mark: a subdomain, early folder or query such as `m` or `?mobile=1`.
- One names the other by rel=canonical, rel=alternate with `media`, rel=amphtml or <meta name=mobile-agent>.
- Only one URL has a mark, and their domain, title, date and numbers agree. This needs more shared text.
"""

from __future__ import annotations

import re
from hashlib import blake2b
from typing import NamedTuple

from focused import urls
from focused.config.sites import Sites
from focused.records import Page

# Sites look for "Android" and "Mobile". The crawler's own name follows, as it does for search engines.
_PHONE = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/130.0.0.0 Mobile Safari/537.36"
)

_MARKS = frozenset({"m", "wap", "mobile", "3g", "4g", "h5", "touch", "phone", "mip", "amp"})
_MARKED_QUERY = re.compile(r"(?:is_?)?(?:m|mobile|wap)=(?:1|2|true|yes)|\w+=(?:mobile|wap|h5)", re.IGNORECASE)
_INDEX = re.compile(r"(?:(?<=/)(?:index|default))?\.(?:s?html?|php|jsp|aspx?)$")
_NOT_WORDS = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+")

_SHINGLE = 8  # characters
_COMPARED = 20_000
_LEAST_LENGTH = 1 / 3  # of the longer text; a teaser is no copy
_SHARED_IF_PAIRED = 0.6  # of the shorter text
_SHARED_BY_TITLE = 0.8


def applies(host: str, sites: Sites, default: bool) -> bool:
    own = sites.policy(host).mobile
    return default if own is None else own


def is_used(sites: Sites, default: bool) -> bool:
    return default or any(
        table.get("mobile") and sites.policy(name).mobile for name, table in sites.written.items()
    )


def user_agent(desktop: str) -> str:
    return f"{_PHONE} {desktop.removeprefix('Mozilla/5.0').strip()}".strip()


class Bands(NamedTuple):
    """Keys for an index. Jobs store them: never change how they are made."""

    filed: list[int]  # what a kept page is found by
    paired: list[int]  # finds the pages at its address, those that it names, and those that name it
    titled: list[int]  # finds the site's pages with its title


def bands(page: Page) -> Bands:
    own, named = _place(page.url)[0], [_place(url)[0] for url in page.versions.split()]
    title = _band("title", f"{urls.registrable(urls.host(page.url))} {_letters(page.title)}")
    return Bands(
        filed=[_band("at", own), *(_band("names", place) for place in named), title],
        paired=[_band("names", own), *(_band("at", place) for place in (own, *named))],
        titled=[title],
    )


def are_copies(one: Page, other: Page) -> bool:
    """The texts must agree even where a page names its copy: many name the home page as canonical."""
    (place, is_mobile), (other_place, other_is_mobile) = _place(one.url), _place(other.url)
    if (place == other_place and (is_mobile or other_is_mobile)) or _names(one, other) or _names(other, one):
        return _shared(one, other) >= _SHARED_IF_PAIRED
    return (
        is_mobile != other_is_mobile and _look_alike(one, other) and _shared(one, other) >= _SHARED_BY_TITLE
    )


def _band(kind: str, name: str) -> int:
    digest = blake2b(f"{kind} {name}".encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _place(url: str) -> tuple[str, bool]:
    """What the desktop and mobile forms of an address share, and whether this is a mobile one."""
    host = urls.host(url)
    domain = urls.registrable(host)
    path, _, query = url.removeprefix(urls.origin(url)).partition("?")
    labels, segments = host.removesuffix(domain).split("."), _INDEX.sub("", path).split("/")
    pairs = sorted(query.split("&"))
    plain = (
        [label for label in labels if label not in _MARKS],
        [part for at, part in enumerate(segments) if at > 2 or part.lower() not in _MARKS],
        [pair for pair in pairs if not _MARKED_QUERY.fullmatch(pair)],
    )
    parts = [part for part in (*(label for label in plain[0] if label != "www"), domain, *plain[1]) if part]
    return f"{'/'.join(parts)}?{'&'.join(plain[2])}", plain != (labels, segments, pairs)


def _names(page: Page, other: Page) -> bool:
    return any(_place(url) == _place(other.url) for url in page.versions.split())


def _look_alike(one: Page, other: Page) -> bool:
    """Next year's notice has the same title and nearly the same text, but other numbers."""
    fewer, more = sorted((set(_NUMBER.findall(page.text)) for page in (one, other)), key=len)
    return (
        urls.registrable(urls.host(one.url)) == urls.registrable(urls.host(other.url))
        and _letters(one.title) == _letters(other.title)
        and len({one.published, other.published} - {None}) <= 1
        and fewer <= more
    )


def _shared(one: Page, other: Page) -> float:
    """The share of the shorter text that the longer one has too, however the lines are broken."""
    short, long = sorted((_letters(page.text + page.listed) for page in (one, other)), key=len)
    if not short or len(short) < _LEAST_LENGTH * len(long):
        return 0.0
    few, many = _shingles(short[:_COMPARED]), _shingles(long[: 2 * _COMPARED])
    return len(few & many) / len(few)


def _shingles(text: str) -> set[str]:
    return {text[at : at + _SHINGLE] for at in range(max(len(text) - _SHINGLE, 0) + 1)}


def _letters(text: str) -> str:
    return _NOT_WORDS.sub("", text).lower()
