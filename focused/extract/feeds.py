"""Sitemaps, RSS and Atom: lists of links with no text of their own.

They are scanned for tags, not parsed as XML. Real ones hold bare ampersands and stray bytes, which
stop an XML parser, and a scan expands no entities.
"""

from __future__ import annotations

import html
import re
import zlib
from collections.abc import Iterator

from focused import urls
from focused.errors import Unreadable
from focused.extract import limits, sniff
from focused.extract.base import Extractor
from focused.extract.clean import squeeze
from focused.records import Body, Link, Page, Via
from focused.text.decode import decode

_CONTEXT = 60
_PEEKED = 4096
_GZIP = b"\x1f\x8b"
_TYPES = {
    "urlset": "application/xml",
    "sitemapindex": "application/xml",
    "rss": "application/rss+xml",
    "rdf": "application/rss+xml",
    "feed": "application/atom+xml",
}
_ENTRIES = frozenset({"url", "sitemap", "item", "entry"})
_FIELDS = frozenset({"loc", "link", "guid", "title", "description", "summary", "enclosure"})
_FOREIGN = ("image:", "video:", "media:", "itunes:", "xhtml:")

# An opening tag and the character data after it; or a closing tag; or a comment.
_TAG = re.compile(
    r"<(/?)([\w:.-]++)([^<>]*+)>((?:[^<]++|<!\[CDATA\[.*?(?:\]\]>|\Z))*+)|<!--.*?(?:-->|\Z)", re.DOTALL
)
_ATTRIBUTE = re.compile(r"\s(href|rel|url|xml:base)\s*=\s*(?:\"([^\"]*)\"|'([^']*)')")
# With the semicolon required, "&copy=1" in a carelessly written address stays as it is.
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[A-Za-z]{2,8});")
_MARKUP = re.compile(r"<[^<>]*>")


class FeedExtractor(Extractor):
    def accepts(self, body: Body) -> bool:
        try:
            start = _gunzip(body.data, _PEEKED) if body.data.startswith(_GZIP) else body.data
        except Unreadable:
            return False
        return sniff.root_element(sniff.head(start)) in _TYPES

    def extract(self, body: Body) -> Page:
        data = _gunzip(body.data, limits.MAX_TEXT_BYTES + 1) if body.data.startswith(_GZIP) else body.data
        limits.check(len(data), limits.MAX_TEXT_BYTES, "bytes of text")
        text, encoding = decode(data, body.content_type)
        title, links = "", list[Link]()
        for kind, fields in _entries(text, body.url):
            if kind:
                links.extend(_links(kind, fields, encoding))
                limits.check(len(links), limits.MAX_LINKS, "links")
            else:
                title = _words(fields.get("title", ""))
        content_type = _TYPES.get(sniff.root_element(sniff.head(data)), "application/xml")
        return Page(body.url, content_type, title, full_title=title, encoding=encoding, links=tuple(links))


def _gunzip(data: bytes, most: int) -> bytes:
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, most)
    except zlib.error as error:
        raise Unreadable("broken", f"gzip: {error}") from None


def _entries(text: str, url: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each entry's tag and fields. Last come the fields of the feed itself, with no tag.

    `base` is the address that an entry's fields are relative to, and `NAME base` that of one field.
    """
    own = {"base": url}
    kind, fields = "", own
    for found in _TAG.finditer(text):
        closing, tag, attributes, content = found.groups()
        if not tag or tag.startswith(_FOREIGN):
            continue
        name = tag.rpartition(":")[2].lower()
        if name == kind or (not kind and name in _ENTRIES):
            if kind:
                yield kind, fields
            kind, fields = ("", own) if closing else (name, {"base": _base(attributes, own["base"])})
        elif not closing and name in _FIELDS:
            name, value = _field(name, attributes, content)
            fields.setdefault(name, value)
            fields.setdefault(f"{name} base", _base(attributes, fields["base"]))
        elif name in _TYPES or name == "channel":
            own["base"] = _base(attributes, own["base"])
    if kind:
        yield kind, fields
    yield "", own


def _values(attributes: str) -> dict[str, str]:
    return {key: double or single for key, double, single in _ATTRIBUTE.findall(attributes)}


def _base(attributes: str, outer: str) -> str:
    """RFC 4287, section 2: any element may have an xml:base, which is relative to that of its parent."""
    stated = _values(attributes).get("xml:base") if "xml:base" in attributes else None
    return (stated and urls.resolve(stated, outer)) or outer


def _field(name: str, attributes: str, content: str) -> tuple[str, str]:
    values = _values(attributes)
    if values.get("rel", "alternate") != "alternate":
        name = "enclosure" if values["rel"] == "enclosure" else "other"
    value = (values.get("href") or values.get("url") or content).replace("<![CDATA[", "").replace("]]>", "")
    return name, _REFERENCE.sub(lambda reference: html.unescape(reference[0]), value).strip()


def _links(kind: str, fields: dict[str, str], encoding: str) -> Iterator[Link]:
    permalink = fields.get("guid", "") if fields.get("guid", "").startswith("http") else ""
    anchor = _words(fields.get("title", ""))
    context = _words(fields.get("description") or fields.get("summary", ""))[:_CONTEXT]
    main = "loc" if fields.get("loc") else "link"
    for name, href in ((main, fields.get(main) or permalink), ("enclosure", fields.get("enclosure"))):
        if href and (url := urls.resolve(href, fields.get(f"{name} base", fields["base"]), encoding)):
            via = Via.SITEMAP if kind == "sitemap" else Via.MEDIA if urls.is_media(url) else Via.LINK
            yield Link(url, anchor, context=context, via=via)


def _words(markup: str) -> str:
    return squeeze(_MARKUP.sub(" ", markup))
