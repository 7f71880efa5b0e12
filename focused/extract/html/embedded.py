"""Addresses in attributes other than an anchor's `href`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from urllib.parse import unquote

from focused.extract.html import scripts
from focused.records import Via

Attributes = Mapping[str, str | None]

_HANDLERS = ("onclick", "ondblclick", "onmousedown")
_DATA = ("data-href", "data-url", "data-link")
# Attributes that hold a link on an element of any kind. "pdfsrc" is how the Webplus CMS shows a PDF.
CLICKABLE = frozenset({*_HANDLERS, *_DATA, "pdfsrc"})

_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src", "src")
_ICON_PIXELS = 64
# Every alternative begins with a fixed letter, which makes the search ten times as fast.
_DECORATION = re.compile(
    r"logo|icon|ico\b(?<!\wico)|button|btn|arrow|spacer|blank\.|bullet|loading|bg\b(?<!\wbg)|banner"
)
_VIEWED_FILE = re.compile(r"viewer\.html\?(?:[^#&]*+&){0,8}?file=([^&#]+)")  # PDF.js


def clicked(attributes: Attributes) -> list[str]:
    """Where a click on the element leads."""
    found = [href for name in _HANDLERS for href in scripts.in_handler(attributes.get(name) or "")]
    values = (attributes.get(name) for name in (*_DATA, "pdfsrc"))
    return found + [value for value in values if value and scripts.looks_like_address(value)]


def picture(attributes: Attributes) -> str | None:
    """An image's address, unless it is an icon or part of the site's design."""
    source = next(filter(None, map(attributes.get, _LAZY_SOURCES)), None)
    if not source or source.startswith("data:") or _DECORATION.search(source.lower()):
        return None
    for side in (attributes.get("width"), attributes.get("height")):
        if side and len(side) < 3 and side.isdecimal() and int(side) < _ICON_PIXELS:
            return None
    return source


def shown(tag: str, attributes: Attributes) -> tuple[str, Via] | None:
    """The address that a frame, player, image map or drop-down entry stands for."""
    if tag == "area":
        href = attributes.get("href") or ""
        if href.lower().startswith("javascript:"):
            return next(((found, Via.SCRIPT) for found in scripts.in_handler(href)), None)
        return (href, Via.LINK) if href else None
    if tag == "option":
        value = (attributes.get("value") or "").strip()
        return (value, Via.SCRIPT) if scripts.looks_like_address(value) else None
    source = attributes.get("src") or attributes.get("data") or attributes.get("data-src")
    if not source:
        return None
    if tag in ("audio", "video", "source"):
        return source, Via.MEDIA
    viewed = _VIEWED_FILE.search(source)
    return unquote(viewed[1]) if viewed and viewed[1].startswith(("/", "%2F", "http")) else source, Via.FRAME
