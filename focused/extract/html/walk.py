"""The one pass over a parsed tree. It runs for every node of every page, so it is written for speed."""

# ruff: noqa: SIM905 (as literals, the lists of names would take a line a word)

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from selectolax.lexbor import LexborNode

from focused.extract.css import css_addresses
from focused.extract.html import embedded, roles, scripts
from focused.extract.html.embedded import Attributes
from focused.extract.html.menus import plain_menu
from focused.extract.html.outline import BOLD, CODE, ITALIC, Box, Line, Mention, Outline, Role
from focused.records import Via
from focused.text.markdown import MAX_ROW_SPAN

MAX_ANCHOR = 200
_ANCHOR_PIECES = 64
_ANCHOR_LINES = 8  # an anchor that runs on longer was left open, and holds ordinary text
_CONTEXT = 60
_MENU_TRIES = 24  # each try reads a whole subtree, so an unbounded number would take quadratic time
_OWN_WORDS = 12  # bytes of letters beside its anchors that make a line prose
_OWN_SHARE = 0.2

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
PREFORMATTED = frozenset({"pre", "xmp", "listing", "plaintext"})
BLOCKS = HEADINGS | PREFORMATTED
BLOCKS |= frozenset(
    "address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption"
    " figure footer form header hgroup legend li main marquee menu nav ol p section summary table td th"
    " tr ul".split()
)
_SKIPPED = frozenset(
    "-comment script style title meta link template svg canvas input textarea rt rp param datalist"
    " noembed noframes annotation".split()
)
_EMBEDS = frozenset({"iframe", "frame", "area", "embed", "object", "audio", "video", "source"})
_SPECIAL = _SKIPPED | _EMBEDS | {"br", "hr", "img", "select", "noscript"}
_NEVER_IDLE = frozenset({"a", "tr", "td", "th"})  # even when empty, these lead somewhere or hold a place
_STRONG = frozenset({"b", "strong", "big"})
_STYLES = {"b": BOLD, "strong": BOLD, "em": ITALIC, "i": ITALIC, "code": CODE, "kbd": CODE, "samp": CODE}
_STYLED = _STRONG | {"font", *_STYLES}
_NUMBER = re.compile(r"\s*(\d{1,6})", re.ASCII)
_LANGUAGE = re.compile(r"\blang(?:uage)?-(\S+)")
_LARGE_SIZES = frozenset({"5", "6", "7", "+2", "+3", "+4"})
_NOT_LETTERS = re.compile(r"[\W\d_年月日]+")
_SENTENCE_END = re.compile(r"[。！？；]|[.!?;] (?=[A-Z]|$)")

# Looking up a member of an enum costs as much as visiting a node.
_MENU, _LINK, _HIDDEN_LOOK, _BOLD_LOOK = Role.MENU, Via.LINK, roles.Look.HIDDEN, roles.Look.BOLD

_Closer = Callable[[Any], None]


def walk(body: LexborNode) -> Outline:
    return _Walk().run(body)


class _Walk:
    def __init__(self) -> None:
        self.box = Box("body", None, "", None, 0)
        self.outline = Outline([self.box])
        self.lines = self.outline.lines
        self.pieces = self.outline.pieces  # all text so far; the rest of the state points into it
        self.line_start = 0
        self.on_line: list[Mention] = []
        self.link: Mention | None = None  # the open one
        self.strong_start: int | None = None
        self.styles: dict[str, int] = {}  # the open ones, with their starts
        self.preformatted = 0
        self.menu_tries = 0
        # What to do when an element's children are done: call the closer, and go on to the node.
        self.stack: list[tuple[LexborNode | None, _Closer | None, Any]] = []

    def run(self, body: LexborNode) -> Outline:
        node, stack, pieces = body.first_child, self.stack, self.pieces
        while node is not None or stack:
            if node is None:
                node, closer, argument = stack.pop()
                if closer:
                    closer(argument)
            elif (text := node.text_content) is not None:
                if len(pieces) > self.line_start or not text.isspace():
                    pieces.append(text)
                node = node.next
            elif (tag := node.tag or "") in _SPECIAL:
                node = self.special(node, tag)
            else:
                node = self.element(node, tag)
        self.close_box(self.box)
        return self.outline

    def element(self, node: LexborNode, tag: str) -> LexborNode | None:
        """Open an element, and return the node to visit next."""
        attributes, child = node.attributes, node.first_child
        look = self.style(style) if (style := attributes.get("style")) else None
        if child is None and tag not in _NEVER_IDLE and embedded.CLICKABLE.isdisjoint(attributes):
            if tag in BLOCKS and len(self.pieces) > self.line_start:
                self.end_line()
            return node.next
        if tag in BLOCKS:
            box = self.open_box(tag, attributes, look)
            self.stack.append((node.next, self.close_box, box))
            if box.role is _MENU and embedded.CLICKABLE.isdisjoint(attributes) and self.took_menu(node):
                return None
        elif tag == "a":
            link = self.open_anchor(attributes)
            if child is None or (text := child.text_content) is None or child.next is not None:
                self.stack.append((node.next, self.close_link, link))
                return child
            self.pieces.append(text)
            self.close_link(link)
            return node.next
        elif look is _HIDDEN_LOOK and child is not None and child.is_text_node and child.next is None:
            return node.next
        else:
            self.stack.append((node.next, None, None))
        if attributes and not embedded.CLICKABLE.isdisjoint(attributes):
            self.stack.append(
                (None, self.close_link, self.open_script(embedded.clicked(attributes), attributes))
            )
        if look or tag in _STYLED:
            self.open_style(tag, attributes, look)
        return child

    def open_style(self, tag: str, attributes: Attributes, look: roles.Look | None) -> None:
        is_large = tag == "font" and attributes.get("size") in _LARGE_SIZES
        if (is_large or tag in _STRONG or look not in (None, _HIDDEN_LOOK)) and self.strong_start is None:
            self.strong_start = len(self.pieces)
            self.stack.append((None, self.close_strong, None))
        style = BOLD if look is _BOLD_LOOK else _STYLES.get(tag)
        if style and style not in self.styles:
            self.styles[style] = len(self.pieces)
            self.stack.append((None, self.close_style, style))
        if tag == "code" and self.preformatted:
            self.box.language = self.box.language or _language(attributes)

    def close_style(self, style: str) -> None:
        self.outline.styles.append((style, self.styles.pop(style), len(self.pieces)))

    def special(self, node: LexborNode, tag: str) -> LexborNode | None:
        """Handle an element whose children, if any, are not text of the page."""
        if tag in ("br", "hr"):
            self.end_line()
        elif tag == "img":
            self.image(node.attributes)
        elif tag == "input":
            attributes = node.attributes
            for href in embedded.clicked(attributes):
                self.mention(href, Via.SCRIPT, attributes.get("value"))
        elif tag == "select":
            for option in node.css("option"):
                if found := embedded.shown("option", option.attributes):
                    self.mention(*found).anchor = " ".join(option.text().split())[:MAX_ANCHOR]
        elif tag == "noscript":  # its links are real, but its words only ask for JavaScript
            box = self.open_box(tag, {}, roles.Look.HIDDEN)
            self.stack.append((node.next, self.close_box, box))
            return node.first_child
        elif tag in _EMBEDS:
            attributes = node.attributes
            if found := embedded.shown(tag, attributes):
                self.mention(*found, attributes.get("title") or attributes.get("alt"))
            if tag != "iframe":
                self.stack.append((node.next, None, None))
                return node.first_child
        return node.next

    def took_menu(self, node: LexborNode) -> bool:
        """Record a plain menu as one line, without visiting its nodes."""
        if self.menu_tries >= _MENU_TRIES or self.link:
            return False
        if not (links := plain_menu(node)):
            self.menu_tries += 1
            return False
        box, number = self.box, len(self.lines)
        self.outline.mentions += [
            Mention(href, _LINK, box, number, label, anchor) for href, anchor, label in links
        ]
        if text := " ".join([anchor for _, anchor, _ in links if anchor]):
            size = len(text.encode())
            self.lines.append(Line(text, box, size, size, True, len(links)))
        return True

    def style(self, style: str) -> roles.Look | None:
        if "url(" in style:
            for href in css_addresses(style):
                self.mention(href, Via.SCRIPT)
        return roles.look(style[: roles.MAX_NAME])

    def open_box(self, tag: str, attributes: Attributes, look: roles.Look | None) -> Box:
        if len(self.pieces) > self.line_start:
            self.end_line()
        parent = self.box
        if attributes:
            classes, name = attributes.get("class") or "", attributes.get("id") or ""
            path, role = roles.describe(parent.path, tag, classes[: roles.MAX_NAME], name[: roles.MAX_NAME])
            if attributes.get("role") in ("navigation", "banner", "contentinfo", "complementary"):
                role = Role.MENU
        else:
            path, role = roles.describe(parent.path, tag, "", "")
        if (look is _HIDDEN_LOOK or "hidden" in attributes) and role not in (Role.MENU, Role.ADVERT):
            role = Role.HIDDEN
        self.box = box = Box(tag, parent, path, role, len(self.lines), 0, parent.cell, parent.heading)
        if tag in ("td", "th"):
            box.cell, box.column = box, parent.column
            parent.column += 1
            self.outline.table_parts.append(box)
            if "rowspan" in attributes or "colspan" in attributes:  # 0 rows means all that follow
                box.span = _number(attributes, "rowspan") or MAX_ROW_SPAN, _number(attributes, "colspan")
        elif tag == "li":
            if parent.tag == "ol":
                box.column = parent.column = _number(attributes, "value", parent.column + 1)
        elif tag == "tr":
            self.outline.table_parts.append(box)
        elif tag == "ol":
            box.column = _number(attributes, "start") - 1
        elif tag in HEADINGS:
            box.heading = box
        elif tag in PREFORMATTED:
            self.preformatted += 1
            box.language = _language(attributes)
        self.outline.boxes.append(box)
        return box

    def close_box(self, box: Box) -> None:
        if len(self.pieces) > self.line_start:
            self.end_line()
        elif self.on_line:
            self.on_line = [self.link] if self.link else []
        box.end = len(self.lines)
        self.box = box.parent or box
        if box.tag in PREFORMATTED:
            self.preformatted -= 1

    def mention(self, href: str, via: Via, label: str | None = None) -> Mention:
        here = len(self.pieces)
        label = " ".join(label.split())[:MAX_ANCHOR] if label else ""
        mention = Mention(href, via, self.box, len(self.lines), label, "", "", here, here)
        self.outline.mentions.append(mention)
        return mention

    def open_anchor(self, attributes: Attributes) -> Mention | None:
        href = attributes.get("href")
        if href and href[0] != "#" and href[:11].lower() != "javascript:":
            return self.open_link(href, _LINK, attributes)
        found = scripts.in_handler(href or "") + embedded.clicked(attributes)
        if found or "href" not in attributes:
            return self.open_script(found, attributes)
        return self.open_link("", Via.LINK, attributes)  # it leads nowhere, but its words are a menu's

    def open_script(self, hrefs: list[str], attributes: Attributes) -> Mention | None:
        for href in hrefs[1:]:
            self.mention(href, Via.SCRIPT)
        return self.open_link(hrefs[0], Via.SCRIPT, attributes) if hrefs else None

    def open_link(self, href: str, via: Via, attributes: Attributes) -> Mention:
        if self.link:
            self.close_link(self.link)
        self.link = link = self.mention(href, via, attributes.get("title") or attributes.get("aria-label"))
        self.on_line.append(link)
        return link

    def close_link(self, link: Mention | None) -> None:
        if link is not None and link is self.link:
            self.link, link.end = None, len(self.pieces)
            words = "".join(self.pieces[link.start : link.start + _ANCHOR_PIECES]).split()
            link.anchor = " ".join(words)[:MAX_ANCHOR]

    def close_strong(self, _: None) -> None:
        if text := " ".join("".join(self.pieces[self.strong_start :]).split()):
            line = len(self.lines) - (len(self.pieces) == self.line_start)
            self.outline.emphasis.append((line, text))
        self.strong_start = None

    def image(self, attributes: Attributes) -> None:
        label = attributes.get("alt") or attributes.get("title")
        if label and self.link and not self.link.label:
            self.link.label = " ".join(label.split())[:MAX_ANCHOR]
        if "onclick" in attributes:
            for href in embedded.clicked(attributes):
                self.mention(href, Via.SCRIPT, label)
        if source := embedded.picture(attributes):
            picture = self.mention(source, Via.MEDIA, label)
            self.outline.pictures.append(picture)
            if not self.link:
                self.on_line.append(picture)

    def end_line(self) -> None:
        raw = "".join(self.pieces[self.line_start :])
        text = raw.strip("\n").rstrip() if self.preformatted else " ".join(raw.split())
        if text:
            size = len(text.encode())
            linked, is_link = self.share_out(size) if self.on_line else (0, False)
            self.lines.append(
                Line(
                    text,
                    self.box,
                    size,
                    linked,
                    is_link,
                    len(self.on_line),
                    self.line_start,
                    len(self.pieces),
                )
            )
            if self.link and len(self.lines) - self.link.line >= _ANCHOR_LINES:
                self.close_link(self.link)
        self.pieces.append(" ")
        self.line_start = len(self.pieces)
        self.on_line = [self.link] if self.link else []

    def share_out(self, size: int) -> tuple[int, bool]:
        """Give each link of the line its context. Returns the line's `linked` and `is_link`."""
        pieces, links = self.pieces, self.on_line
        if links[0].start <= self.line_start and (links[0] is self.link or links[0].end == len(pieces)):
            return size, True
        gaps, position = [], self.line_start
        for link in links:
            gaps.append("".join(pieces[position : link.start]))
            position = len(pieces) if link is self.link else max(position, link.end)
        gaps.append("".join(pieces[position:]))
        own = "".join(gaps).strip()
        if "  " in own or "\n" in own or "\t" in own or "\xa0" in own:
            own = " ".join(own.split())
        if not own:
            return size, True
        for number, link in enumerate(links):
            link.context = _context(gaps[number], gaps[number + 1])
        linked = max(0, size - len(own.encode()))
        if linked < size * _OWN_SHARE:
            return linked, False
        letters = len(_NOT_LETTERS.sub("", own).encode())
        return linked, letters < max(_OWN_WORDS, linked * _OWN_SHARE)


def _number(attributes: Attributes, name: str, default: int = 1) -> int:
    found = _NUMBER.match(attributes.get(name) or "")
    return int(found[1]) if found else default


def _language(attributes: Attributes) -> str:
    found = _LANGUAGE.search(attributes.get("class") or "")
    return found[1] if found else ""


def _context(before: str, after: str) -> str:
    """The nearest words of the link's own sentence. A short side leaves its room to the other."""
    before = " ".join(_SENTENCE_END.split(before[-2 * _CONTEXT :])[-1].split())
    after = " ".join(_SENTENCE_END.split(after[: 2 * _CONTEXT], 1)[0].split())
    room = max(_CONTEXT // 2, _CONTEXT - len(after))
    if len(before) > room:
        cut = before[-room:]
        before = cut.partition(" ")[2] if cut.isascii() else cut
    room = _CONTEXT - len(before)
    if len(after) > room:
        cut = after[:room]
        after = cut.rpartition(" ")[0] if cut.isascii() else cut
    return f"{before} {after}".strip(" |")
