"""The links that only a site's rules can find: those in JSON or scripts, and a list's next page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from focused.extract.clean import clean, squeeze
from focused.extract.html.walk import MAX_ANCHOR
from focused.records import Link
from focused.siterules.rules import PAGE_NUMBER, Rules
from focused.siterules.selectors import PLACEHOLDER, LinkSelector
from focused.siterules.source import Found, Source, address_of, member, text_of, without_markup


def found_links(selectors: Iterable[LinkSelector], source: Source) -> list[Link]:
    links = []
    for selector in selectors:
        for found in source.find(selector):
            is_plain = isinstance(found, str | int | float | dict | list)
            href = _filled(selector.url, found, "" if isinstance(found, dict | list) else address_of(found))
            if url := source.resolve(href):
                anchor = _filled(selector.anchor or ("" if is_plain else "{}"), found, text_of(found))
                links.append(Link(url, clean(squeeze(without_markup(anchor)))[:MAX_ANCHOR]))
    return links


def next_page(url: str, links: Sequence[Link], rules: Rules) -> list[Link]:
    """The address with its page number counted up, unless this page lists nothing."""
    for pattern in rules.next:
        found = pattern.search(url) if PAGE_NUMBER in pattern.groupindex else None
        if found and (number := found[PAGE_NUMBER] or "").isdecimal() and rules.entries(links):
            start, end = found.span(PAGE_NUMBER)
            return [Link(f"{url[:start]}{int(number) + 1:0{len(number)}}{url[end:]}", "下一页")]
    return []


def _filled(template: str, found: Found, whole: str) -> str:
    """The template with its placeholders filled, or "" if one of them has no value."""

    def value(placeholder: re.Match[str]) -> str:
        return text_of(member(placeholder[1], found)) if placeholder[1] else whole

    return PLACEHOLDER.sub(value, template) if all(map(value, PLACEHOLDER.finditer(template))) else ""
