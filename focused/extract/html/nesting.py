"""Refuses markup that would take the parser quadratic time, before the parser sees it.

For each tag, an HTML parser searches its stack of open elements, and after each paragraph it
reopens every formatting element that was left open. This follows both roughly, in linear time.
"""

# ruff: noqa: SIM905 (as literals, the lists of names would take a line a word)

from __future__ import annotations

import re
from collections import defaultdict

from focused.errors import Unreadable
from focused.extract import limits

_HARMLESS_LENGTH = 100_000
_HARMLESS_TAGS = 2000  # so few cost under a second however they nest, and most pages have fewer

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+)([^<>]*+))",
    re.DOTALL,
)
# The parser compares each attribute with all before it. The syntax is strict, so that no script matches.
_CROWDED_TAG = re.compile(
    rf"""<\w++(?:\s++[\w:-]++(?:=(?:"[^"<]*+"|'[^'<]*+'|\w++))?+){{{limits.MAX_ATTRIBUTES + 1}}}"""
)
_NEVER_OPEN = frozenset(
    "area base body br col embed frame head hr html img input link meta param source track wbr".split()
)
_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())
_SELF_ENDING = frozenset("a dd dt li option p td th tr".split())  # the next of its kind closes it
_SCOPES = frozenset("dl ol select table ul".split())
_SELF_CLOSING = frozenset("circle ellipse line path polygon polyline rect stop use".split())
_BLOCKS = _SCOPES | frozenset("article blockquote center dd div dt li p section td th tr".split())


def check_nesting(markup: str) -> None:
    if len(markup) > _HARMLESS_LENGTH and _CROWDED_TAG.search(markup):
        raise Unreadable("too large", f"more than {limits.MAX_ATTRIBUTES:,} attributes on a tag")
    tags = markup.count("<")
    if tags <= _HARMLESS_TAGS:
        return
    limits.check(tags, limits.MAX_TAGS, "tags")
    stack = _OpenElements()
    for found in _TAG.finditer(markup.lower()):
        _, closing, name, attributes = found.groups()
        if not name or name in _NEVER_OPEN or (name in _SELF_CLOSING and attributes.endswith("/")):
            continue
        if closing:
            stack.close(name)
        else:
            stack.open(name, attributes)


class _OpenElements:
    def __init__(self) -> None:
        self.elements: list[tuple[str, str]] = []
        self.places: defaultdict[str, list[int]] = defaultdict(list)
        self.scopes = [-1]
        self.blocks = [-1]
        self.left_open: set[tuple[str, str]] = set()  # a set, as parsers reopen few that are alike
        self.reopened = 0

    def open(self, name: str, attributes: str) -> None:
        places = self.places[name]
        if name in _SELF_ENDING and places and places[-1] > self.scopes[-1]:
            self.close(name)
        depth = len(self.elements)
        limits.check(depth, limits.MAX_NESTING, "levels of nesting")
        places.append(depth)
        self.elements.append((name, attributes))
        if name in _BLOCKS:
            self.blocks.append(depth)
            if name in _SCOPES:
                self.scopes.append(depth)
            self.reopened += len(self.left_open)
            limits.check(self.reopened, limits.MAX_TAGS, "elements reopened after being left unclosed")

    def close(self, name: str) -> None:
        places = self.places[name]
        if not places:
            if name in _FORMATTING and self.left_open:
                self.left_open.pop()
            return
        place = places[-1]
        if name not in _BLOCKS and name not in _FORMATTING and place < self.blocks[-1]:
            return  # "</span>" closes no block
        while len(self.elements) > place:
            element = self.elements.pop()
            self.places[element[0]].pop()
            if element[0] in _FORMATTING and len(self.elements) > place:
                self.left_open.add(element)
        for marks in (self.scopes, self.blocks):
            while marks[-1] >= place:
                marks.pop()
        if name in ("td", "th", "tr", "table"):
            self.left_open.clear()
