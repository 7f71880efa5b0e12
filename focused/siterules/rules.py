"""The keys of a site's table that say what to follow, read and extract there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from focused.records import Link, Refusal, Region, Via
from focused.siterules import selectors
from focused.siterules.schema import Field, schema
from focused.siterules.selectors import LinkSelector
from focused.urls import spellings
from focused.values import option

RULE = "rule"
PAGE_NUMBER = "page"  # the group of a `next` pattern that is counted up

Patterns = tuple[re.Pattern[str], ...]

# Only links and script links must match `follow`, not redirects, frames or sitemaps.
_CHOSEN_HOPS = ("L", "X")


@dataclass(frozen=True)
class Rules:
    follow: Patterns = option((), selectors.patterns)
    skip: Patterns = option((), selectors.patterns)
    keep: Patterns = option((), selectors.patterns)

    list: Patterns = option((), selectors.patterns)
    next: Patterns = option((), selectors.patterns)
    detail: Patterns = option((), selectors.patterns)

    read: str = option("", selectors.region)
    ignore: str = option("", selectors.region)
    links: tuple[LinkSelector, ...] = option((), selectors.link_selectors)
    fields: Mapping[str, Field] = option({}, schema)

    @cached_property
    def changes_reading(self) -> bool:
        return bool(self.read or self.ignore or self.links or self.fields or self.next)

    @cached_property
    def reads_json_replies(self) -> bool:
        return any(selector.reads_json_reply for selector in (*self.links, *self.fields.values()))

    @cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(name for name, field in self.fields.items() if field.required)

    def link_refusal(self, url: str, hops: str = "L") -> Refusal | None:
        """Why the rules refuse a URL, if they do. A seed, which has no hops, is never refused."""
        if hops and (pattern := matching(self.skip, url)):
            return Refusal(RULE, f"matches {pattern} in skip")
        is_closed = self.follow or (self.detail and (self.list or self.next))
        if not is_closed or not hops.endswith(_CHOSEN_HOPS):
            return None
        ways = {key: getattr(self, key) for key in ("follow", "list", "next", "detail", "keep")}
        if any(matching(patterns, url) for patterns in ways.values()):
            return None
        return Refusal(RULE, f"matches nothing in {', '.join(key for key in ways if ways[key])}")

    def is_list(self, url: str) -> bool:
        return bool(matching(self.list + self.next, url)) and not matching(self.detail, url)

    def may_be_item(self, url: str) -> bool:
        """Whether the rules allow a page at this URL to be kept. Fields are extracted only if so."""
        if matching(self.keep, url):
            return True
        return bool(matching(self.detail, url)) if self.detail else not self.is_list(url)

    def entries(self, links: Iterable[Link]) -> set[str]:
        """The addresses that a list page lists, as opposed to its menus and its other pages."""
        listed = (link for link in links if self.detail or link.region is Region.CONTENT)
        return {link.url for link in listed if link.via is not Via.MEDIA and self.may_be_item(link.url)}


def matching(patterns: Patterns, url: str) -> str | None:
    """The first pattern found in the address, as it is sent or as a person reads it."""
    readings = spellings(url) if patterns else ()
    return next((each.pattern for each in patterns if any(map(each.search, readings))), None)


def says_what_is_wanted(table: Any) -> bool:
    """Whether an unvalidated site table selects pages by itself, so that no guide words are needed."""
    if not isinstance(table, dict):
        return False
    fields = table["fields"].values() if isinstance(table.get("fields"), dict) else ()
    required = (str(each.get("required")).strip().lower() for each in fields if isinstance(each, dict))
    return bool(table.get("detail")) or any(flag in ("true", "1") for flag in required)
