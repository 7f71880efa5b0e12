"""A page in the making: every format writes its paragraphs, rows and links here."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from focused import urls
from focused.errors import Unreadable
from focused.extract import limits
from focused.extract.clean import squeeze
from focused.records import Link, Page, Via

_MAX_ANCHOR = 200
_MAX_CONTEXT = 120
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+(?:\\[hnt]\s+)*(?:"([^"]+)"|([^\s"\\]\S*))', re.IGNORECASE)

_OPENING = 3000  # characters in which a title is looked for
_MIN_LENGTH = 4
_MAX_LENGTH = 200
_MIN_SHARE = 0.8
_STOCK = re.compile(
    r"(?:untitled|title|(?:powerpoint )?(?:presentation|演示文稿)|slide|document|book|sheet"
    r"|幻灯片|文档|工作簿|无?标题|附件|附表)[\W\d一二三四五六七八九十]*"
    r"|microsoft .* - .*|.*\.[a-z]{3,4}"  # the name of a file
    r"|[\W\d]*|.*〔\d{4}〕\s?\d+\s?号",  # a serial number
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-z]+|\d+|(?=([^\W\da-z]{2}))")


@dataclass(slots=True)
class _Field:
    """Word's way to compute text: a hidden instruction, then the result that is shown."""

    instruction: list[str] = field(default_factory=list)
    result: str | None = None


class Draft:
    def __init__(self, url: str) -> None:
        self.url = url
        self.title = ""  # as the metadata gives it
        self.has_pictures = False
        self.links: list[Link] = []
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._fields: list[_Field] = []
        self._placed = 0  # how many of the links have been given their context
        self._size = 0

    def write(self, text: str) -> None:
        self._size += len(text)
        limits.check(self._size, limits.MAX_CHARACTERS, "characters")
        for each in reversed(self._fields):
            if each.result is None:
                each.instruction.append(text)
                return
            each.result += text[: _MAX_ANCHOR - len(each.result)]
        self._pieces.append(text)

    def end_line(self) -> None:
        line = "".join(self._pieces).rstrip()
        self._pieces.clear()
        for each in self._fields:  # one that was never closed must not hide the rest of the text
            each.result = each.result or ""
        if "\t" in line:
            line = "\t".join(cell.strip() for cell in line.split("\t"))
        if line:
            self._lines.append(line)
        if self._placed < len(self.links):
            context = squeeze(line[:_MAX_CONTEXT])
            self.links[self._placed :] = [
                link._replace(context=link.context or context) for link in self.links[self._placed :]
            ]
            self._placed = len(self.links)

    def line(self, text: str) -> None:
        self.write(text)
        self.end_line()

    def row(self, cells: Iterable[str]) -> None:
        self.line("\t".join(map(squeeze, cells)))

    def link(self, href: str, anchor: str = "", context: str = "") -> None:
        href = href.strip(" \0")
        # Any other relative target is a bookmark, or a file on the author's disk.
        if href[:4].lower() == "www.":
            href = f"http://{href}"
        if url := urls.resolve(href, self.url if href.startswith("/") else ""):
            via = Via.MEDIA if urls.is_media(url) else Via.LINK
            self.links.append(Link(url, squeeze(anchor[:_MAX_ANCHOR]), context=context, via=via))
            limits.check(len(self.links), limits.MAX_LINKS, "links")

    def open_field(self, instruction: str = "") -> None:
        self._fields.append(_Field([instruction]))
        limits.check(len(self._fields), limits.MAX_DOCUMENT_NESTING, "nested fields")

    def show_field(self) -> None:
        if self._fields and self._fields[-1].result is None:
            self._fields[-1].result = ""

    def close_field(self) -> None:
        if self._fields:
            closed = self._fields.pop()
            if found := _HYPERLINK.match("".join(closed.instruction)):
                self.link(found[1] or found[2], closed.result or "")

    def page(self, content_type: str) -> Page:
        self.end_line()
        text = "\n".join(self._lines)
        if not text and self.has_pictures:
            raise Unreadable("scanned", "pictures, but no text")
        title = squeeze(self.title.replace("\0", ""))
        title = title if is_real_title(title, text) else ""
        return Page(self.url, content_type, title, text, links=tuple(self.links))


def is_real_title(title: str, text: str) -> bool:
    """Most are the program's default, or were left by the file that the author started from.

    So a title counts only if the text opens with much the same words, and with the same numbers.
    """
    if not _MIN_LENGTH <= len(title) <= _MAX_LENGTH or _STOCK.fullmatch(title):
        return False
    opening = "".join(text[:_OPENING].lower().split())
    words = [found[0] or found[1] for found in _WORD.finditer(title.lower())]
    missing = [word for word in words if word not in opening]
    return (
        bool(words) and len(missing) <= (1 - _MIN_SHARE) * len(words) and not any(map(str.isdigit, missing))
    )
