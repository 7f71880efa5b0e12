"""What authors tell us about an element through its tag, class, id and style."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache
from zlib import crc32

from focused.extract.html.outline import Role

MAX_NAME = 200  # of a class, id or style; the caches below hold them
_LARGE_PIXELS = 22  # word processors paste Chinese body text at 16 pt, which is 21 px
_PIXELS = {"px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "%": 0.16}

_BY_TAG = {"nav": Role.MENU, "aside": Role.MENU, "footer": Role.MENU, "article": Role.ARTICLE}
# Their classes say "odd", "active" or "third", which would set the links of one list apart.
_ITEMS = frozenset({"li", "tr", "td", "th", "dd", "dt", "p"})

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+")
_DIGITS = re.compile(r"\d+")
_ADVERT = re.compile(r"\b(?:ads?|adv|advert\w*|adsbygoogle|ad(?:box|list|wrap)|guanggao|sponsor\w*|piaofu)\b")
_PAGER = re.compile(r"\b(?:pag(?:er|ing|ination)|page ?(?:bar|nav|navi|num|turn)|fenye)\b")
_MENU = re.compile(
    r"nav(?:s|i|bar|box|list|igation)?\b|\bnav|menu|foot(?!note|ball)|crumb|\bbread\b|copyright|\bside ?bar"
    r"|\b(?:aside|top ?bar|top ?links?|tool ?bar|\w*logo|(?:bd)?share\w*|search ?(?:box|bar|form)|login"
    r"|comments?|related?|recommend\w*|friend ?links?|f ?links?|yqlj|daohang|dqwz|banquan|qrcode|ewm"
    r"|cookies?|modal|popup)\b"
)
_HEADER = re.compile(r"\b(?:header|masthead)\b|^(?:head|top)$")
_OF_CONTENT = re.compile(r"\b(?:art\w*|post|entry|news|content|detail|card|panel|section|table|list)\b")
_TITLE = re.compile(r"title|\b(?:tit|bt|biaoti|headline|h)\b")
_ARTICLE = re.compile(r"article|\b(?:(?:news|post|entry|vsb|main) ?(?:content|body|text)|editor|zoom)\b")
_STATE = re.compile(r"(?<!\S)(?:has|with|no|is|not)[-_]\S+")  # "has-sidebar" is not one

_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_BOLD = re.compile(r"(?<![\w-])font-weight\s*:\s*(?:bold|[6-9]00)")
_FONT_SIZE = re.compile(r"(?<![\w-])font-size\s*:\s*(?:(\d+(?:\.\d+)?)(px|pt|r?em|%)|x+-large)")


class Look(Enum):
    HIDDEN = "hidden"
    BOLD = "bold"
    LARGE = "large"


@lru_cache(512)
def describe(parent_path: str, tag: str, classes: str, name: str) -> tuple[str, Role | None]:
    """A block element's path and role."""
    step, role = _step(f"{tag}\0{classes}\0{name}")
    return f"{crc32(step, crc32(parent_path.encode())):08x}", role


@lru_cache(4096)
def _step(element: str) -> tuple[bytes, Role | None]:
    """One string takes a third of the memory of three. The parser lets no NUL into them."""
    tag, classes, name = element.split("\0", 2)
    first = "" if tag in _ITEMS else _DIGITS.sub("", classes.strip().partition(" ")[0] or name)
    return f">{tag}.{first}".encode(), _role(tag, classes, name)


def _role(tag: str, classes: str, name: str) -> Role | None:
    if not classes and not name:
        return Role.MENU if tag == "header" else _BY_TAG.get(tag)
    words = " ".join(_WORD_BREAK.sub(" ", _STATE.sub("", f"{classes} {name}")).lower().split())
    if _ADVERT.search(words):
        return Role.ADVERT
    if _PAGER.search(words):
        return Role.PAGER
    if tag in _BY_TAG:
        return _BY_TAG[tag]
    if _MENU.search(words) or ((tag == "header" or _HEADER.search(words)) and not _OF_CONTENT.search(words)):
        return Role.MENU
    if _TITLE.search(words):
        return Role.TITLE
    return Role.ARTICLE if _ARTICLE.search(words) else None


@lru_cache(512)
def look(style: str) -> Look | None:
    style = style.lower()
    if _HIDDEN.search(style):
        return Look.HIDDEN
    size = _FONT_SIZE.search(style)
    large = size and (not size[1] or float(size[1]) * _PIXELS[size[2]] >= _LARGE_PIXELS)
    return Look.BOLD if _BOLD.search(style) else Look.LARGE if large else None
