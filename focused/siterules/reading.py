"""Reads a body as its site's rules say. Only a crawl with such rules imports this."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from focused.extract import limits, sniff
from focused.extract.clean import clean, squeeze
from focused.extract.html import HtmlExtractor
from focused.extract.html.walk import MAX_ANCHOR
from focused.extract.reader import Reader, finish
from focused.records import ARTICLE, Body, Link, Page
from focused.siterules.fields import fill
from focused.siterules.rules import PAGE_NUMBER, Rules
from focused.siterules.selectors import PLACEHOLDER, LinkSelector
from focused.siterules.source import Found, Source, address_of, json_reply, member, text_of, without_markup
from focused.text import markdown
from focused.text.decode import decode


def read_by_rules(reader: Reader, body: Body, rules: Rules) -> Page:
    """Raises Unreadable."""
    page = _read_json(body) if rules.reads_json_replies else None
    if page is None:
        extractor = reader.choose(body)
        if type(extractor) is HtmlExtractor:
            extractor = HtmlExtractor(rules.read, rules.ignore)
        page = extractor.extract(body)
    return with_findings(finish(page, body), body, rules)


def with_findings(page: Page, body: Body, rules: Rules) -> Page:
    """The page with the links and fields that the rules find."""
    source = Source(body, page)
    links = (*found_links(rules.links, source), *page.links)
    limits.check(len(links), limits.MAX_LINKS, "links")
    page = replace(page, links=(*links, *next_page(page.url, links, rules)))
    if not (rules.fields and rules.may_be_item(page.url)):
        return page
    fields, unmatched = fill(rules.fields, source)
    if not (page.text or page.listed):  # A page without text is never kept, however full its fields.
        matched = [value for name, value in fields.items() if name not in unmatched]
        text = "\n".join(_words(matched))
        page = replace(page, text=text, kind=ARTICLE, markdown=markdown.paragraphs(text))
    return replace(page, fields=fields, unmatched="\n".join(unmatched))


def _read_json(body: Body) -> Page | None:
    """Detects JSON by its content, since servers label it as HTML, text or script."""
    if sniff.binary_kind(body.data) or sniff.head(body.data).lstrip().startswith("<"):
        return None
    limits.check(len(body.data), limits.MAX_TEXT_BYTES, "bytes of text")
    text, encoding = decode(body.data, body.content_type)
    if (value := json_reply(text)) is None:
        return None
    return Page(body.url, "application/json", text="\n".join(_words(value)), encoding=encoding)


def _words(value: Any) -> Iterator[str]:
    """The texts and numbers of a JSON value, in order."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting += reversed(value.values() if isinstance(value, dict) else value)
        elif not isinstance(value, bool) and (text := without_markup(text_of(value)).strip()):
            yield text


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
