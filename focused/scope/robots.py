"""Reads robots.txt by RFC 9309.

Rules and addresses are compared as bytes, because a site's Chinese paths may be escaped in UTF-8 or
in GBK, whichever encoding its robots.txt was saved in.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from focused import urls
from focused.records import Refusal
from focused.text.decode import decode

TOKEN = "focused"
MAX_BYTES = 512 * 1024  # section 2.5 asks for at least 500 KiB
MAX_DELAY = 300.0  # a day's Crawl-delay would park a request in the downloader for a day

_LINE = re.compile(r"[ \t]*([A-Za-z][A-Za-z _-]{2,15}?)(?:[ \t]*[:：]|[ \t]+(?=[/*]|\S+\s*$))(.*)")
_LINE_END = re.compile(r"\r\n?|\n")
_PRODUCT = re.compile(r"\d*[A-Za-z_-]+|\*(?!\S)")
_CONTACT = re.compile(r"[^\s(;]*(?:://|@|www\.)[^\s);]*")
_NAMED = re.compile(r"(?:^\s*|compatible[;,]\s*)([\w.-]+)|([\w.-]+)/|([\w-]*(?:bot|spider|crawler))\b")
_BROWSER_PRODUCTS = frozenset(
    {"mozilla", "applewebkit", "chrome", "safari", "gecko", "firefox", "version", "mobile", "edg", "msie"}
)
_NUMBER = re.compile(r"\d*\.?\d+")
_TORN_MARK = re.compile(rb"\A\xef\xbb?(?=[A-Za-z#\s])")
_ESCAPE = re.compile(rb"%([0-9A-Fa-f]{2})")
_RESERVED = b"%/?#&=+;"  # escaped, these mean something else than when bare (section 2.2.2)
_KEYS = {
    "useragent": "agent",
    "allow": "allow",
    "crawldelay": "delay",
    "sitemap": "sitemap",
} | dict.fromkeys(("disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"), "disallow")


class _Rule(NamedTuple):
    length: int
    allows: bool
    prefix: bytes
    pieces: tuple[bytes, ...]  # what follows each wildcard
    anchored: bool
    written: str
    agent: str

    def matches_rest(self, path: bytes) -> bool:
        """Whether a path that starts with the prefix matches. No backtracking, however many wildcards."""
        position = len(self.prefix)
        if not self.pieces:
            return not self.anchored or position == len(path)
        for piece in self.pieces[:-1]:
            position = path.find(piece, position)
            if position < 0:
                return False
            position += len(piece)
        last = self.pieces[-1]
        return path.endswith(last, position) if self.anchored else path.find(last, position) >= 0


@dataclass(frozen=True)
class Robots:
    """What one robots.txt asks of one crawler. With no arguments, it allows everything."""

    rules: tuple[_Rule, ...] = ()  # in order of precedence
    delay: float = 0.0
    sitemaps: tuple[str, ...] = ()
    unread: str = ""  # why the rules may not be fetched, in which case nothing is allowed
    is_file: bool = False  # the site has just given it, and not an error or a page in its place

    def refusal(self, url: str) -> Refusal | None:
        if not self.rules:
            return Refusal("robots", self.unread) if self.unread else None
        path = _unescape(_target(url).encode(errors="replace"))
        if path == b"/robots.txt":
            return None
        allowed = set()  # An Allow for one of the crawler's names does not lift a Disallow for another.
        for rule in self.rules:
            if path.startswith(rule.prefix) and rule.agent not in allowed and rule.matches_rest(path):
                if not rule.allows:
                    return Refusal("robots", f"Disallow: {rule.written}")
                allowed.add(rule.agent)
        return None


@dataclass
class _Group:
    agents: set[str] = field(default_factory=set)
    paths: list[tuple[bool, str]] = field(default_factory=list)
    delays: list[tuple[set[str], float]] = field(default_factory=list)


@lru_cache(256)
def names_in(user_agent: str) -> tuple[str, ...]:
    """What a site may call the crawler that sends this header: TOKEN, and each product but a browser's."""
    found = {_product("".join(each)) for each in _NAMED.findall(_CONTACT.sub(" ", user_agent.lower()))}
    return tuple(sorted({TOKEN, *found} - _BROWSER_PRODUCTS - {""}))


def parse(data: bytes, agents: Iterable[str] = (TOKEN,), url: str = "") -> Robots:
    """The rules for all of a crawler's names. Sitemaps are resolved against `url`, the file's address."""
    text, encoding = decode(_TORN_MARK.sub(b"", data[:MAX_BYTES]))
    lines = _LINE_END.split(text)
    if len(data) > MAX_BYTES:
        lines.pop()  # half a rule would cover more than the whole one
    groups: list[_Group] = []
    sitemaps = []
    named: set[str] = set()  # by the latest run of User-agent lines
    previous = ""
    for key, value in _records(lines):
        if key == "sitemap":
            sitemaps.append(urls.resolve(value, url) if value else None)
        elif key == "agent":
            if not groups or groups[-1].paths:
                groups.append(_Group())
            named = named if previous == "agent" else set()
            named.add(_product(value))
            groups[-1].agents.add(_product(value))
        elif groups and key == "delay":
            # Crawl-delay ends no group (section 2.2.4), but is meant for the agents just above it.
            if number := _NUMBER.match(value):
                groups[-1].delays.append((named, float(number[0])))
        elif groups:
            groups[-1].paths.append((key == "allow", value))
        previous = key

    own = set(map(_product, agents)) - {""}
    names = {name for group in groups for name in group.agents & own} or {"*"}
    rules = {
        rule
        for group in groups
        for name in group.agents & names
        for allows, path in group.paths
        for rule in _rules(allows, path, encoding, name)
    }
    delay = max((delay for group in groups for meant, delay in group.delays if meant & names), default=0.0)
    return Robots(
        tuple(sorted(rules, reverse=True)),  # the longest first, and Allow wins a tie
        min(delay, MAX_DELAY),
        tuple(dict.fromkeys(filter(None, sitemaps))),
        is_file=bool(previous) or not any(line.partition("#")[0].strip() for line in lines),
    )


def _records(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        match = _LINE.match(line.partition("#")[0])
        if match and (key := _KEYS.get(re.sub("[ _-]", "", match[1].lower()))):
            yield key, match[2].strip()


def _product(agent: str) -> str:
    match = _PRODUCT.match(agent)
    return match[0].lower() if match else ""


def _rules(allows: bool, written: str, encoding: str, agent: str) -> Iterator[_Rule]:
    if not written:
        return
    parts = written.removesuffix("$").split("*")
    literal = [_unescape(part.encode(errors="replace")) for part in parts]
    spellings = {tuple(literal)}
    if not all(map(bytes.isascii, literal)):
        spellings.update(_respelled(literal, encoding))
    length = sum(map(len, literal)) + written.count("*") + written.endswith("$")
    for prefix, *pieces in spellings:
        yield _Rule(length, allows, prefix, tuple(pieces), written.endswith("$"), written, agent)


def _respelled(literal: list[bytes], encoding: str) -> Iterator[tuple[bytes, ...]]:
    """The same characters in the other encodings that the site's addresses may use."""
    try:
        parts = [part.decode() for part in literal]
    except UnicodeDecodeError:
        parts = [part.decode("gb18030", "replace") for part in literal]
    own = "utf-8" if codecs.lookup(encoding).name.startswith("utf") else encoding
    for codec in {"utf-8", "gb18030", own}:
        with suppress(UnicodeEncodeError):
            yield tuple(part.encode(codec) for part in parts)
            # A browser writes the path in UTF-8 but the query in the page's encoding.
            path, mark, query = "\n".join(parts).partition("?")
            yield tuple((path.encode() + (mark + query).encode(codec)).split(b"\n"))


def _target(url: str) -> str:
    """The path and query."""
    place, mark, query = url.partition("#")[0].partition("?")
    return f"/{place.partition('://')[2].partition('/')[2]}{mark}{query}"


def _unescape(data: bytes) -> bytes:
    return _ESCAPE.sub(_byte, data) if b"%" in data else data


def _byte(escape: re.Match[bytes]) -> bytes:
    byte = bytes.fromhex(escape[1].decode())
    return escape[0].upper() if byte in _RESERVED else byte
