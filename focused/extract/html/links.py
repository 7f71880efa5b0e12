"""Turns the addresses on a page into links, each with its region, block and context."""

# ruff: noqa: SIM905 (as literals, the lists of names would take a line a word)

from __future__ import annotations

import re
from functools import partial

from focused import urls
from focused.extract.attached import is_file
from focused.extract.html.content import Content
from focused.extract.html.head import Head
from focused.extract.html.kinds import Kind
from focused.extract.html.outline import Box, Mention, Outline, Role
from focused.records import Link, Region, Via

_CONTEXT = 60
_ITEM_LINES = 8  # a bigger box is not one entry of a list
_ITEM_LEVELS = 4
_CAPTION = 240  # bytes

_NATURES = {
    **dict.fromkeys(urls.ATTACHMENT_SUFFIXES, "document"),
    **dict.fromkeys(urls.MEDIA_SUFFIXES, "media"),
    **dict.fromkeys("css js mjs ico woff woff2 ttf otf eot".split(), "asset"),
}
_ADVERT_HOST = re.compile(
    r"//(?:[^/]*\.)?(?:doubleclick\.net|googlesyndication\.com|googleadservices\.com|(?:pos|cpro)\.baidu\.com"
    r"|tanx\.com|click\.taobao\.com|union-click\.jd\.com)/"
)
_ITEM_TAGS = frozenset({"li", "tr", "dl", "figure", "article"})


# Looking up a member of an enum is slow enough to show in a loop over links.
_MEDIA, _MENU, _CONTENT, _NAVIGATION = Via.MEDIA, Role.MENU, Region.CONTENT, Region.NAVIGATION
_MAX_VERSIONS = 8
_link = partial(tuple.__new__, Link)


class Outlinks:
    """Makes the links of one page."""

    def __init__(self, url: str, encoding: str, head: Head) -> None:
        self.url, self.encoding, self.head = url, encoding, head
        self.base = (head.base and urls.resolve(head.base, url, encoding)) or url

    def from_head(self, is_entry_page: bool) -> list[Link]:
        """On a page with nothing else, a script that may move the browser does move it."""
        later = Via.REDIRECT if is_entry_page else Via.SCRIPT
        links = []
        for href, anchor, via in (
            *self.head.links,
            *((href, "", later) for href in self.head.possible_moves),
        ):
            url = urls.resolve(href, self.base, self.encoding)
            if url and url != self.url and _nature(url) in ("page", "document"):
                is_content = via is Via.REDIRECT or anchor or _nature(url) == "document"
                region = Region.CONTENT if is_content else Region.NAVIGATION
                links.append(Link(url, anchor, via=via, region=region))
        return links

    def versions(self) -> str:
        found = (urls.resolve(href, self.base, self.encoding) for href in self.head.versions[:_MAX_VERSIONS])
        return "\n".join(url for url in found if url and url != self.url)

    def from_body(self, outline: Outline, kinds: list[Kind], content: Content) -> list[Link]:
        links, base, encoding = [], self.base, self.encoding
        for mention in outline.mentions:
            if mention.via is _MEDIA and mention.box.aside is _MENU:
                continue
            url = mention.href and urls.resolve(mention.href, base, encoding)
            if not url or (nature := _nature(url)) == "asset":
                continue
            if nature == "advert":
                region = Region.ADVERT
            else:
                region = (
                    _NAVIGATION
                    if mention.box.aside is _MENU
                    else _region(mention, url, kinds, content, nature)
                )
            via = _MEDIA if nature == "media" else mention.via
            if via is _MEDIA and region is not _CONTENT:
                continue
            mention.url, context = url, mention.context
            if not context and region is _CONTENT:
                context = _item_context(mention, outline) or (
                    _caption(mention, outline) if via is Via.MEDIA else ""
                )
            links.append(_link((url, mention.anchor, mention.label, context, via, region, mention.box.path)))
        return links


def _nature(url: str) -> str:
    nature = _NATURES.get(urls.suffix(url), "page")
    may_advertise = nature != "asset" and (".com/" in url or ".net/" in url)
    return "advert" if may_advertise and _ADVERT_HOST.search(url) else nature


def _region(mention: Mention, url: str, kinds: list[Kind], content: Content, nature: str) -> Region:
    box, line = mention.box, mention.line
    if box.aside is Role.ADVERT:
        return Region.ADVERT
    if box.aside is Role.PAGER or nature == "document":  # attachments often follow the article's container
        return Region.CONTENT
    if line >= content.end and not box.aside and is_file(url, mention.anchor, mention.label):
        return Region.CONTENT  # one that a script such as download.jsp serves
    if mention.anchor and line < len(kinds):
        if kinds[line] is Kind.PAGER:
            return Region.CONTENT
        inside = content.start <= line < content.end and kinds[line] <= Kind.ITEM
    else:
        inside = content.start < line < content.end or (
            content.start <= line <= content.end and _at_edge_of(content.box, box)
        )
    return Region.CONTENT if inside else Region.NAVIGATION


def _at_edge_of(container: Box, box: Box) -> bool:
    """A picture before the first line or after the last has no line to tell by, so look upwards."""
    ancestor: Box | None = box
    for _ in range(3 * _ITEM_LEVELS):
        if ancestor is None or ancestor is container:
            break
        ancestor = ancestor.parent
    return ancestor is container or container.parent is None


def _item_context(mention: Mention, outline: Outline) -> str:
    """The unlinked lines of the row, list item or card that the link stands in."""
    box = mention.box
    for _ in range(_ITEM_LEVELS):
        parent = box.parent
        if (
            box.tag in _ITEM_TAGS
            or parent is None
            or parent.parent is None
            or parent.end - parent.start > _ITEM_LINES
        ):
            break
        lines = outline.lines[parent.start : parent.end]
        if parent.tag not in _ITEM_TAGS and sum(line.is_link for line in lines) > 1:
            break
        box = parent
    if not 0 < box.end - box.start <= _ITEM_LINES:
        return ""
    lines = outline.lines[box.start : box.end]
    if box.tag not in _ITEM_TAGS:
        above = outline.lines[box.start : mention.line]
        if sum(line.is_link for line in lines) > 1 or any(line.size > _CAPTION for line in above):
            return ""  # a whole list, or an article with a link at its end
    return " ".join([line.text[:_CONTEXT] for line in lines if not line.linked])[:_CONTEXT]


def _caption(mention: Mention, outline: Outline) -> str:
    """The short line under a picture, or else the end of the paragraph above it."""
    for line in outline.lines[mention.line : mention.line + 1]:
        if (line.size <= _CAPTION or mention.line == 0) and not line.box.aside and not line.is_link:
            return line.text[:_CONTEXT]
    above = outline.lines[mention.line - 1] if mention.line else None
    return above.text[-_CONTEXT:] if above and not above.is_link else ""
