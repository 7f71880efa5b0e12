"""Addresses that are written out in JavaScript. Nothing is run, so computed ones are missed."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from focused.extract.clean import squeeze
from focused.urls import DOCUMENT_SUFFIXES

_DOCUMENTS = "|".join(sorted(DOCUMENT_SUFFIXES))
_PAGES = "s?html?|php|aspx?|jspx?|psp|do|action|cgi"
# A whole string: one that "+" follows is only the start of an address.
_STRING = r"""\\?["']((?:[^"'\\\s<>+]|\\/){1,2000}+)\\?["'](?!\s*\+)"""

_MOVE = re.compile(rf"location(?:(?:\.href)?\s*=|\.(?:replace|assign|href)\s*\()\s*{_STRING}")
_OPEN = re.compile(rf"(?:window\.(?:open|navigate)|showModalDialog)\s*\(\s*{_STRING}")
_ARGUMENT = re.compile(rf"[(,]\s*{_STRING}")
_NAMED = re.compile(rf"""(?:url|link|href)["']?\s*:\s*{_STRING}""")
_ADDRESS = re.compile(
    rf"https?://\w|\.{{0,2}}/\w|[^?]*\w\.(?:{_PAGES}|{_DOCUMENTS})(?:[?#]|$)", re.IGNORECASE
)
_STATIC = re.compile(rf"\w\.(?:s?html?|{_DOCUMENTS})$", re.IGNORECASE)
_DOCUMENT = re.compile(rf"(?:\w|^[^?&]+\?.*=)\.(?:{_DOCUMENTS})$", re.IGNORECASE)
_MENTIONS_DOCUMENT = re.compile(rf"\.(?:{_DOCUMENTS})[\"']")
_WRITTEN_ANCHOR = re.compile(rf"<a\s[^<>]{{0,300}}?href\s*=\s*{_STRING}[^<>]{{0,500}}+>([^<]{{0,300}})")
_PLACEHOLDER = re.compile(r"[{}$]")
_COMMENT_OR_STRING = re.compile(
    r"""("(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL
)
_CONDITIONAL = re.compile(r"\b(?:if|else|case)\b|&&|\|\||\?|=>")
_STATEMENT_REACH = 200


def in_handler(code: str) -> list[str]:
    """Addresses in an event handler or a `javascript:` link, also as arguments to the site's functions."""
    if "'" not in code and '"' not in code:
        return []
    if found := _MOVE.findall(code) + _OPEN.findall(code):
        return [_unescaped(href) for href in found]
    if re.search("(?i)favorite|sethome|bookmark", code):
        return []
    return [_unescaped(href) for href in _ARGUMENT.findall(code) if looks_like_address(href)]


def looks_like_address(value: str) -> bool:
    return bool(_ADDRESS.match(value))


def moves(code: str) -> Iterator[tuple[str, bool]]:
    """Each address that a script sends the browser to, and whether it does so at once and always."""
    if not _MOVE.search(code):
        return
    code = _COMMENT_OR_STRING.sub(r"\1", code)
    depth = position = 0
    for found in _MOVE.finditer(code):
        depth += code.count("{", position, found.start()) - code.count("}", position, found.start())
        position = found.start()
        statement = code[max(0, position - _STATEMENT_REACH) : position].rpartition(";")[2].rpartition("}")[2]
        yield _unescaped(found[1]), depth <= 0 and not _CONDITIONAL.search(statement)


def in_script(code: str) -> Iterator[tuple[str, str]]:
    """Addresses and anchors of pop-up windows, slide shows, document viewers and written-out lists."""
    found = [(href, "") for href in _OPEN.findall(code)] if "window." in code else []
    if ".htm" in code or ".shtml" in code:
        found += [(href, "") for href in _NAMED.findall(code) if _STATIC.search(href)]
    written = _WRITTEN_ANCHOR.findall(code) if "<a " in code else []
    if _MENTIONS_DOCUMENT.search(code):
        names = {anchor for _, anchor in written}  # A file's name is not its address.
        strings = re.findall(_STRING, code)
        found += [(href, "") for href in strings if _DOCUMENT.search(href) and href not in names]
    for href, anchor in found + written:
        if not _PLACEHOLDER.search(href):
            computed = "+" in anchor or _PLACEHOLDER.search(anchor)
            yield _unescaped(href), "" if computed else squeeze(html.unescape(anchor))


def _unescaped(href: str) -> str:
    return href.replace("\\/", "/").replace("&amp;", "&")
