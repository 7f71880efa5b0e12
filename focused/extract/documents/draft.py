"""A page in the making: every format writes its paragraphs, rows and links here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from focused import urls
from focused.errors import Unreadable
from focused.extract import limits
from focused.extract.clean import clean, squeeze
from focused.extract.documents import inline
from focused.extract.documents.inline import Mark
from focused.extract.documents.tables import Range, Span, Table
from focused.records import Link, Page, Via
from focused.text import markdown

_MAX_ANCHOR = 200
_MAX_CONTEXT = 120
_LOWEST_HEADING = 6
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
        self.heading = 0  # the level of the line that is being written
        self.is_item = False  # whether that line is an item of a list
        self._lines: list[str] = []
        self._blocks: list[str] = []  # of Markdown
        self._table: Table | None = None
        self._pieces: list[str] = []
        self._length = 0  # of the pieces
        self._marks: list[Mark] = []
        self._fields: list[_Field] = []
        self._placed = 0  # how many of the links have been given their context
        self._size = 0

    def write(self, text: str, bold: bool = False) -> None:
        self._count(len(text))
        text = clean(text)
        for each in reversed(self._fields):
            if each.result is None:
                each.instruction.append(text)
                return
            each.result += text[: _MAX_ANCHOR - len(each.result)]
        self._pieces.append(text)
        self._length += len(text)
        if bold:
            self._marks.append(Mark(self._length - len(text), self._length))

    def end_line(self, layout: Sequence[Span] = ()) -> None:
        """A line is a table's row if a tab ends each of its cells. `layout` says where they stand."""
        line = "".join(self._pieces)
        marks = [mark for mark in self._marks if mark.url or not (self.heading or "\t" in line)]
        written = inline.written(line, marks)
        if "\t" in line:
            line = _cells(line)
            self._add_row(line, _cells(written), layout)
        else:
            self.end_table()
            if line.strip():
                self._add_paragraph(line.rstrip(), squeeze(written))
        self._pieces, self._marks, self._length, self.heading, self.is_item = [], [], 0, 0, False
        for each in self._fields:  # one that was never closed must not hide the rest of the text
            each.result = each.result or ""
        self._place_links(line)

    def line(self, text: str, heading: int = 0) -> None:
        self.write(text)
        self.heading = heading
        self.end_line()

    def row(self, cells: Sequence[str], hrefs: Mapping[int, str] | None = None) -> None:
        """A row of a sheet, whose cells have no line breaks. `hrefs` are its links, by column."""
        text = clean("\t".join(cells)).replace("\n", " ")
        self._count(len(text))
        written = markdown.escape(text)
        if hrefs:
            marked = written.split("\t")
            for column, href in hrefs.items():
                anchor = cells[column] if column < len(cells) else ""
                if (url := self.link(href, anchor)) and anchor:
                    marked[column] = markdown.link(marked[column], url)
            written = "\t".join(marked)
        self._add_row(text, written)
        self._place_links(text)

    def end_table(self, merged: Iterable[Range] = ()) -> None:
        if table := self._table:
            self._table = None
            table.ranges += merged
            for text, written in table.blocks():
                self._lines.append(text)
                self._blocks.append(written)

    def include(self, name: str, page: Page, depth: int) -> None:
        """A member of an archive, under its name."""
        self.line(squeeze(name), heading=depth)
        self._count(len(page.text))
        if page.text:
            self._lines.append(page.text)
            self._blocks.append(page.markdown or markdown.paragraphs(page.text))
        for link in page.links:
            self.link(link.url, link.anchor, link.context)
        self.end_line()

    def link(self, href: str, anchor: str = "", context: str = "") -> str | None:
        """Returns its address. If the anchor has just been written, Markdown shows it as a link."""
        href = href.strip(" \0")
        # Any other relative target is a bookmark, or a file on the author's disk.
        if href[:4].lower() == "www.":
            href = f"http://{href}"
        if url := urls.resolve(href, self.url if href.startswith("/") else ""):
            via = Via.MEDIA if urls.is_media(url) else Via.LINK
            self.links.append(Link(url, squeeze(anchor[:_MAX_ANCHOR]), context=context, via=via))
            limits.check(len(self.links), limits.MAX_LINKS, "links")
            if anchor.strip() and "".join(self._pieces[-len(anchor) :]).endswith(anchor):
                self._marks.append(Mark(self._length - len(anchor), self._length, url))
        return url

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
        self.end_table()
        text = "\n".join(self._lines)
        limits.check(len(text), limits.MAX_CHARACTERS, "characters")
        if not text and self.has_pictures:
            raise Unreadable("scanned", "pictures, but no text")
        title = squeeze(self.title.replace("\0", ""))
        title = title if is_real_title(title, text) else ""
        written = "\n\n".join(self._blocks)
        return Page(self.url, content_type, title, text, links=tuple(self.links), markdown=written)

    def _count(self, characters: int) -> None:
        self._size += characters
        limits.check(self._size, limits.MAX_CHARACTERS, "characters")

    def _add_paragraph(self, text: str, written: str) -> None:
        self._lines.append(text)
        if self.heading:
            self._blocks.append(markdown.heading(min(self.heading, _LOWEST_HEADING), written))
        else:
            self._blocks.append("- " * self.is_item + markdown.block(written))

    def _add_row(self, text: str, written: str, layout: Sequence[Span] = ()) -> None:
        self._table = self._table or Table()
        self._table.add(text, written, layout)

    def _place_links(self, line: str) -> None:
        if self._placed < len(self.links):
            context = squeeze(line[:_MAX_CONTEXT])
            self.links[self._placed :] = [
                link._replace(context=link.context or context) for link in self.links[self._placed :]
            ]
            self._placed = len(self.links)


def _cells(line: str) -> str:
    return "\t".join(map(squeeze, line.rstrip(" ").removesuffix("\t").split("\t")))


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
