"""What each of a site's rules does on one page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from focused import urls
from focused.config.sites import Sites
from focused.records import Body, Page, Via
from focused.reports.fields import shown
from focused.siterules.fields import texts
from focused.siterules.reading import found_links, next_page
from focused.siterules.rules import Rules, matching
from focused.siterules.source import Source

_ADDRESS_KEYS = ("follow", "skip", "keep", "list", "next", "detail")
_LINKS_SHOWN = 5


def trial_lines(page: Page, body: Body, sites: Sites) -> Iterator[str]:
    domains = sites.domains(host := urls.host(page.url))
    if not domains:
        hint = f"none for {host}" if host else "none; say where this file came from with --url URL"
        yield f"Rules: {hint}"
        return
    rules, source = sites.policy(host), Source(body, page)
    yield f"Rules: those of {', '.join(domains)}"
    yield from _address_lines(page.url, rules)
    yield from _region_lines(source, rules)
    yield from _link_lines(source, rules)
    yield from _field_lines(source, rules)
    yield from _fate_lines(page, sites)


def _address_lines(url: str, rules: Rules) -> Iterator[str]:
    for key in _ADDRESS_KEYS:
        if patterns := getattr(rules, key):
            pattern = matching(patterns, url)
            yield f"  {key}: {f'this address matches {pattern}' if pattern else 'not this address'}"
    if refusal := rules.link_refusal(url):
        yield f"  A link to this address would be refused: it {refusal.detail}."


def _region_lines(source: Source, rules: Rules) -> Iterator[str]:
    for key, css in (("read", rules.read), ("ignore", rules.ignore)):
        if css:
            yield f"  {key}: {_counted(source.count_regions(css), 'region')}"


def _link_lines(source: Source, rules: Rules) -> Iterator[str]:
    for selector in rules.links:
        links = found_links([selector], source)
        yield f"  links: {_counted(len(links), 'link')} by {selector}"
        yield from (f"    {link.url}  {link.anchor}".rstrip() for link in links[:_LINKS_SHOWN])
    for link in next_page(source.page.url, source.page.links, rules):
        yield f"  next: counts on to {link.url}"


def _field_lines(source: Source, rules: Rules) -> Iterator[str]:
    page = source.page
    if rules.fields:
        yield "Fields:" if page.fields else "Fields: not read, as this address gives no item"
    for name, value in page.fields.items():
        field, note = rules.fields[name], ""
        if name in page.unmatched.split("\n"):
            found = texts(field, source)
            why = f"{shown(found[0])} is no {field.type}" if found else f"nothing matches {field}"
            note = f" ({'required, but ' * field.required}{why})"
        yield f"  {name}: {shown(value)}{note}"


def _fate_lines(page: Page, sites: Sites) -> Iterator[str]:
    addresses = dict.fromkeys(link.url for link in page.links if link.via is not Via.MEDIA)
    fates = Counter(_fate(url, sites.policy(urls.host(url))) for url in addresses)
    if fates:
        yield f"Links: {', '.join(f'{count} {fate}' for fate, count in fates.most_common())}"


def _fate(url: str, rules: Rules) -> str:
    if rules.link_refusal(url):
        return "refused by a rule"
    return "to lists" if rules.is_list(url) else "to details" if matching(rules.detail, url) else "other"


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"
