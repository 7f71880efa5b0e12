"""A body as selectors search it: as text, as a tree or as JSON. Each form is made on first use."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import parsel
from jmespath.exceptions import JMESPathError
from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from focused import urls
from focused.extract.clean import squeeze
from focused.extract.html.walk import BLOCKS
from focused.records import Body, Page
from focused.siterules.selectors import Selector, json_path
from focused.text.decode import decode

Found = Any  # an element, a text, or any JSON value

_UNSEEN = frozenset({"script", "style", "template", "noscript", "rt", "rp"})
_CELLS = frozenset({"td", "th"})
_BREAKS = (BLOCKS - _CELLS) | {"br", "hr"}
_ADDRESS_ATTRIBUTES = ("href", "data-src", "src", "content")
_JSON_TRIES = 8  # places where JSON might start, in a script that wraps it
_JSON_START = re.compile(r"[{\[]")
_REPLY_START = re.compile(r"\s*(?:/\*\*/\s*)?(?:(?:var\s+)?[\w$.]+\s*[(=]\s*)?(?=[{\[])")
_MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<(?:br|img|p)\b[^<>]*>", re.IGNORECASE)
# libxml2 stops parsing at these, but browsers do not. They occur when an included header is a whole page.
_CUTS_SHORT = re.compile(r"\x00|</(?:html|body)\s*>", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda name: None)


class Source:
    def __init__(self, body: Body, page: Page) -> None:
        self._body, self.page = body, page

    @cached_property
    def text(self) -> str:
        """What the server sent, or for a document, what was read from it."""
        return decode(self._body.data, self._body.content_type)[0] if self.page.encoding else self.page.text

    @cached_property
    def json(self) -> Any:
        return json_reply(self.text)

    def resolve(self, href: str) -> str | None:
        return urls.resolve(href.strip(), self._base, self.page.encoding or "utf-8") if href.strip() else None

    def find(self, selector: Selector, markup: bool = False) -> list[Found]:
        """Everything that the selector matches. `markup`: its regex searches elements as HTML."""
        found = self._select(selector) if selector.css or selector.xpath else [self.text]
        if selector.json:
            documents = [self.json] if selector.reads_json_reply else [_json_in(text_of(it)) for it in found]
            found = [value for each in documents for value in _search(selector.json, each)]
        if selector.regex:
            texts = map(html_of if markup else text_of, found)
            found = [_captured(match) for text in texts for match in selector.regex.finditer(text)]
        return found

    def count_regions(self, selector: str) -> int:
        return len(LexborHTMLParser(self.text).css(selector)) if self.page.content_type == "text/html" else 0

    def _select(self, selector: Selector) -> list[Found]:
        query = selector.css or selector.xpath or ""
        tree = self._browser_tree if "tbody" in query else self._tree
        try:
            return [each.root for each in (tree.css(query) if selector.css else tree.xpath(query))]
        except (ValueError, TypeError, re.error):  # an XPath function got a bad argument on this page
            return []

    @cached_property
    def _tree(self) -> parsel.Selector:
        if not self.page.content_type.endswith("xml"):
            return _parsed(self.text)
        tree = parsel.Selector(text=re.sub(r"^\s*<\?xml[^>]*>", "", self.text), type="xml")
        tree.remove_namespaces()
        return tree

    @cached_property
    def _browser_tree(self) -> parsel.Selector:
        """The tree as a browser builds it, with `tbody` added, for paths copied from developer tools."""
        if self.page.content_type != "text/html":
            return self._tree
        return _parsed(LexborHTMLParser(self.text).html or "")

    @cached_property
    def _base(self) -> str:
        is_html = self.page.content_type == "text/html"
        stated = self._tree.xpath("//base/@href").get() if is_html else None
        return (stated and urls.resolve(stated, self.page.url)) or self.page.url


def json_reply(text: str) -> Any:
    """The value of a reply that is JSON, perhaps inside a callback or an assignment, or else None."""
    if not (start := _REPLY_START.match(text)):
        return None
    try:
        value, end = _DECODER.raw_decode(text, start.end())
    except (ValueError, RecursionError):
        return None
    return None if text[end:].strip(" \t\r\n);") else value


def text_of(found: Found) -> str:
    if etree.iselement(found):
        return _element_text(found)
    if isinstance(found, str):
        return found
    return "" if found is None else json.dumps(found, ensure_ascii=False)


def html_of(found: Found) -> str:
    if etree.iselement(found):
        return str(etree.tostring(found, method="html", encoding="unicode", with_tail=False))
    return text_of(found)


def address_of(found: Found) -> str:
    if etree.iselement(found):
        return next(filter(None, map(found.get, _ADDRESS_ATTRIBUTES)), "") or _address_within(found)
    return text_of(found)


def without_markup(text: str) -> str:
    """JSON replies often carry an article's body as HTML."""
    return _element_text(_parsed(text).root) if _MARKUP.search(text) else text


def _address_within(element: Any) -> str:
    return next(iter(element.xpath(".//@href | .//@src")), "") or _element_text(element)


def _parsed(markup: str) -> parsel.Selector:
    # Given as text, parsel would take a page that happens to be valid JSON for JSON, and refuse to search it.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(_CUTS_SHORT.sub("", markup).encode(errors="replace") or b"<html>", parser)
    return parsel.Selector(root=etree.Element("html") if root is None else root, type="html")


def _json_in(script: str) -> Any:
    for start in islice(_JSON_START.finditer(script), _JSON_TRIES):
        try:
            if value := _DECODER.raw_decode(script, start.start())[0]:
                return value
        except (ValueError, RecursionError):
            continue
    return None


def _search(path: str, document: Any) -> list[Found]:
    value = member(path, document)
    return [each for each in (value if isinstance(value, list) else [value]) if each is not None]


def member(path: str, document: Any) -> Any:
    try:
        return None if document is None else json_path(path).search(document)
    except (JMESPathError, TypeError):  # this response has the wrong type for a comparison or function
        return None


def _captured(match: re.Match[str]) -> str:
    """The first group that took part, or the whole match of a pattern with none."""
    return next((group for group in match.groups() if group is not None), "") if match.re.groups else match[0]


def _element_text(element: Any) -> str:
    """A line for each block, as a reader sees it."""
    if element.tag in _UNSEEN or element.tag == "pre" or not isinstance(element.tag, str):
        return "".join(element.itertext()) if isinstance(element.tag, str) else element.text or ""
    lines = "".join(_pieces(element)).split("\0")
    return "\n".join(filter(None, map(squeeze, lines)))


def _pieces(root: Any) -> Iterator[str]:
    """Yields the text under `root`, marking line ends with NUL, which parsed text never contains."""
    walker = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walker:
        yield "\0" if element.tag in _BREAKS else " " * (element.tag in _CELLS)
        if event != "start":
            yield "" if element is root else element.tail or ""
        elif element.tag in _UNSEEN:
            walker.skip_subtree()
        else:
            yield (element.text or "").replace("\n", "\0" if element.tag == "pre" else " ")
