"""Puts a page together from its parts."""

from __future__ import annotations

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from focused.errors import Unreadable
from focused.extract import limits, sniff
from focused.extract.base import Extractor
from focused.extract.clean import clean
from focused.extract.html.content import find_content
from focused.extract.html.head import read_head
from focused.extract.html.headline import find_headline, opening_headline
from focused.extract.html.kinds import sort_lines
from focused.extract.html.links import Outlinks
from focused.extract.html.listing import is_listing
from focused.extract.html.nesting import check_nesting
from focused.extract.html.outline import Outline
from focused.extract.html.published import find_published
from focused.extract.html.regions import read_regions, remove_regions
from focused.extract.html.walk import walk
from focused.extract.html.words import gather
from focused.records import ARTICLE, LIST, LISTED_LINE, TEXT_LINE, Body, Link, Page, Via
from focused.text import markdown
from focused.text.decode import decode

_ENTRY_PAGE_TEXT = 100  # characters: room for "you will be redirected in three seconds"
_ENTRY_PAGE_LINKS = 3

_NAMES = (
    "html|head|body|title|meta|link|base|script|style|frameset|iframe|div|span|p|a|br|hr|img|table|tr|td"
    "|h[1-6]|ul|ol|li|dl|pre|font|center|form|b|i|main|article|section|header|nav"
)
_KNOWN = frozenset(_NAMES.split("|"))
_DOCUMENT_TAG = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_ANY_TAG = re.compile(rf"</?(?:{_NAMES})[\s/>]", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.(?:jpe?g|png|gif|bmp|webp)$|^[\w-]{16,}$", re.IGNORECASE | re.ASCII)


class HtmlExtractor(Extractor):
    def __init__(self, read: str = "", ignore: str = "") -> None:
        """Each is a CSS selector: of the regions that hold the main text, and of those to leave out."""
        self._read, self._ignore = read, ignore

    def accepts(self, body: Body) -> bool:
        start = sniff.head(body.data)
        if sniff.root_element(start) in _KNOWN:
            return True
        if sniff.binary_kind(body.data):
            return False
        # Something comes before the markup: a server's warning, a mail header, or a long comment.
        if "html" in sniff.claimed_type(body.content_type):
            return bool(_ANY_TAG.search(start)) or b"</" in body.data or "&#" in start
        return (
            bool(_DOCUMENT_TAG.search(start))
            or start.lstrip().startswith("<!--")
            or (sniff.claimed_type(body.content_type) != "text/plain" and len(_ANY_TAG.findall(start)) > 2)
        )

    def extract(self, body: Body) -> Page:
        tree, encoding = _parse(body)
        if self._ignore:
            remove_regions(tree, self._ignore)
        head, outline = read_head(tree), _outline(tree)
        if not self._read:
            del tree  # It takes ten times the memory of its markup.
        limits.check(len(outline.mentions), limits.MAX_LINKS, "links")
        kinds = sort_lines(outline)
        headline = find_headline(head, outline.lines, kinds)
        content = find_content(outline, kinds, headline)
        content = content._replace(is_list=is_listing(outline, kinds, headline, content))
        if headline.start is None and not content.is_list:
            headline = opening_headline(head, outline, kinds, content.start, content.end) or headline
        outlinks = Outlinks(body.url, encoding, head)
        links = outlinks.from_body(outline, kinds, content)
        words = gather(outline, kinds, content, headline)
        if self._read and (chosen := read_regions(tree, self._read, outlinks, links)):
            words, links = chosen
            content = content._replace(is_list=content.is_list and len(words.listed) > len(words.text))
        links += outlinks.from_head(len(words.text) < _ENTRY_PAGE_TEXT and len(links) <= _ENTRY_PAGE_LINKS)
        is_bare = headline.start is not None and not (words.text or words.listed)
        return Page(
            body.url,
            title=headline.text,
            text=headline.text if is_bare else words.text,
            full_title=head.title,
            keywords=head.keywords,
            headings=words.headings,
            emphasis=words.emphasis,
            alts=_alts(links),
            listed=words.listed,
            published=find_published(body.url, head, outline.lines, kinds, headline, content),
            encoding=encoding,
            links=tuple(links),
            nofollow=head.nofollow,
            robots_tags="\n".join(head.robots_tags),
            versions=outlinks.versions() if head.versions else "",
            kind=LIST if content.is_list else ARTICLE,
            markdown=_under(headline.text, words.markdown) if is_bare else words.markdown,
            order=words.order if LISTED_LINE + TEXT_LINE in words.order else "",
        )


def _parse(body: Body) -> tuple[LexborHTMLParser, str]:
    limits.check(len(body.data), limits.MAX_TEXT_BYTES, "bytes of text")
    markup, encoding = decode(body.data, body.content_type)
    check_nesting(markup)
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS), encoding


def _outline(tree: LexborHTMLParser) -> Outline:
    root = tree.body or tree.root  # a frameset has no body
    if root is None:
        raise Unreadable("broken", "no elements")
    return walk(root)


def _under(headline: str, pictures: str) -> str:
    return f"{markdown.heading(1, markdown.escape(clean(headline)))}\n\n{pictures}".strip()


def _alts(links: list[Link]) -> str:
    """Editors fill `alt` with the file's name, which says nothing."""
    labels = dict.fromkeys(link.label for link in links if link.via is Via.MEDIA and link.label)
    return "\n".join(label for label in labels if not _FILE_NAME.search(label))
