"""An FTP directory as an HTML page."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from html import escape
from typing import NamedTuple
from urllib.parse import quote_from_bytes

# A word of GBK can be valid UTF-8 by chance, and then reads as letters that hardly any name has.
_UNLIKELY_LETTER = re.compile("[\u0180-\u0385\u0460-\u05cf]")


class Entry(NamedTuple):
    name: bytes
    is_directory: bool = False


def read_mlsd(data: bytes) -> list[Entry]:
    """Lines such as `type=dir;size=0; name` (RFC 3659)."""
    entries = []
    for line in data.splitlines():
        facts, _, name = line.partition(b" ")
        kinds = {fact for fact in facts.lower().split(b";") if fact.startswith(b"type=")}
        if not kinds & {b"type=cdir", b"type=pdir"}:
            entries.append(Entry(name, b"type=dir" in kinds))
    return entries


def read_nlst(data: bytes) -> list[Entry]:
    """Bare names. A directory among them shows when it is requested, by a redirect."""
    return [Entry(line.rstrip(b"/").rpartition(b"/")[2], line.endswith(b"/")) for line in data.splitlines()]


def render(path: bytes, entries: Iterable[Entry]) -> bytes:
    """Links keep the server's own bytes, and show them as text."""
    names = sorted(entry.name + b"/" * entry.is_directory for entry in entries if entry.name.strip(b"."))
    items = "".join(f'<li><a href="./{quote_from_bytes(name)}">{_shown(name)}</a></li>\n' for name in names)
    return (
        f'<!doctype html>\n<html><head><meta charset="utf-8"><title>{_shown(path)}</title></head>\n'
        f"<body><main><h1>{_shown(path)}</h1><ul>\n{items}</ul></main></body></html>\n"
    ).encode()


def _shown(name: bytes) -> str:
    try:
        text = name.decode()
    except UnicodeDecodeError:
        return escape(name.decode("gb18030", "replace"))
    if _UNLIKELY_LETTER.search(text):
        with suppress(UnicodeDecodeError):
            text = name.decode("gb2312")
    return escape(text)
