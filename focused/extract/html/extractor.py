"""Puts a page together from its parts."""

from __future__ import annotations

import re

from selectolax.lexbor import LexborHTMLParser

from focused import urls
from focused.extract import sniff
from focused.extract.base import Extractor
from focused.extract.clean import squeeze
from focused.records import Body, Link, Page
from focused.text.decode import decode

_TAG = re.compile(r"<(?:!doctype|html|head|body|title|meta|script|div|p|a|table|h1)[\s>]", re.IGNORECASE)


class HtmlExtractor(Extractor):
    def accepts(self, body: Body) -> bool:
        return bool(_TAG.search(sniff.head(body.data)))

    def extract(self, body: Body) -> Page:
        markup, encoding = decode(body.data, body.content_type)
        tree = LexborHTMLParser(markup)
        links = tuple(
            Link(url, squeeze(node.text()), node.attrs.sget("title"))
            for node in tree.css("a[href]")
            if (url := urls.resolve(node.attrs.sget("href"), body.url, encoding))
        )
        title = squeeze(node.text()) if (node := tree.css_first("title")) else ""
        tree.strip_tags(["script", "style", "a"])
        text = squeeze(tree.body.text(separator=" ")) if tree.body else ""
        return Page(body.url, title=title, full_title=title, text=text, encoding=encoding, links=links)
