"""Style sheets, read only for addresses that could be pages or documents."""

from __future__ import annotations

import re
from collections.abc import Iterator

from focused import urls
from focused.extract import limits, sniff
from focused.extract.base import Extractor
from focused.records import Body, Link, Page, Via
from focused.text.decode import decode

_URL = re.compile(r"url\(\s*+[\"']?([^\"'()\s]{1,2000}+)", re.IGNORECASE)
_RULE = re.compile(r"\s*(?:/\*|@(?:charset|import|media|font-face)\b|[^{}<]{1,300}\{\s*[\w*-]+\s*:)")
# Nearly all that a style sheet names is decoration, even from a script or with no suffix.
_READABLE = urls.DOCUMENT_SUFFIXES | {"htm", "html", "shtml", "xhtml", "txt"}


class CssExtractor(Extractor):
    def accepts(self, body: Body) -> bool:
        # Prose can look like a rule, so the name or the header has to agree with the content.
        claimed = sniff.claimed_type(body.content_type) == "text/css" or urls.suffix(body.url) == "css"
        return claimed and bool(_RULE.match(sniff.head(body.data)))

    def extract(self, body: Body) -> Page:
        limits.check(len(body.data), limits.MAX_TEXT_BYTES, "bytes of text")
        text, encoding = decode(body.data, body.content_type)
        resolved = (urls.resolve(href, body.url, encoding) for href in css_addresses(text))
        links = tuple(Link(url, via=Via.SCRIPT) for url in resolved if url)
        return Page(body.url, "text/css", encoding=encoding, links=links)


def css_addresses(css: str) -> Iterator[str]:
    for href in _URL.findall(css):
        if href.partition("#")[0].partition("?")[0].rpartition(".")[2].lower() in _READABLE:
            yield href
