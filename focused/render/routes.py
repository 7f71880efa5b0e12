"""Finds links to a single-page application's routes, whose URLs differ only after `#`."""

from __future__ import annotations

from selectolax.lexbor import LexborHTMLParser

from focused import urls
from focused.extract.clean import clean, squeeze
from focused.records import Body, Link, Page
from focused.text.decode import decode

_MOST_ROUTES = 5000
_LONGEST_ANCHOR = 200


def route_links(body: Body, page: Page) -> list[Link]:
    if page.nofollow or (b"#/" not in body.data and b"#!" not in body.data):
        return []
    markup, encoding = decode(body.data, body.content_type)
    tree, links = LexborHTMLParser(markup), []
    stated = tree.css_first("base[href]")
    base = (stated and urls.resolve(stated.attributes["href"] or "", body.url)) or body.url
    for anchor in tree.css('a[href*="#/"], a[href*="#!"]')[:_MOST_ROUTES]:
        href = anchor.attributes["href"] or ""
        if (route := urls.route(href)) and (url := urls.resolve(href, base, encoding)):
            links.append(Link(url + route, clean(squeeze(anchor.text()))[:_LONGEST_ANCHOR], block="routes"))
    return links
