"""Sets a page's lines as the blocks of a Markdown text."""

from __future__ import annotations

from collections import deque
from itertools import groupby

from focused.extract.clean import clean
from focused.extract.html.content import Content
from focused.extract.html.headline import Headline
from focused.extract.html.inline import Inline
from focused.extract.html.outline import BOLD, CODE, ITALIC, Box, Line, Mention, Outline
from focused.extract.html.walk import PREFORMATTED
from focused.text import markdown

_MAX_DEPTH = 8  # of lists and quotations
_ITEM_LINES = 40  # a longer list item lays the page out
_HEADING_LINES, _SHORT = 3, 300  # a longer heading was left open; the second is in bytes
_ALL, _IN_CELLS = (BOLD, ITALIC, CODE), (BOLD, ITALIC)  # code could not hold a bar

Nest = tuple[Box, ...]  # the list items and quotations round a box, from the outside in, then any `pre`


class Writer:
    def __init__(self, outline: Outline, content: Content, headline: Headline) -> None:
        self._lines, self._is_list = outline.lines, content.is_list
        self._headline = range(0) if headline.start is None else range(headline.start, headline.end)
        self._inline = Inline(outline, content.start, content.end).of
        # The pictures of a list are thumbnails.
        shown = [] if content.is_list else [it for it in outline.pictures if it.url and not it.box.aside]
        self._pictures = deque(shown)
        self._in_cells: dict[Box | None, list[Mention]] = {}
        for picture in shown:
            self._in_cells.setdefault(picture.box.cell, []).append(picture)
        self._nests: dict[Box | None, Nest] = {None: (), content.box: ()}
        self._written: list[str] = []
        self._last: Nest = ()
        self._was_entry = False

    def lines(self, numbers: list[int]) -> None:
        for (level, box), group in groupby(numbers, self._block):
            lines = [self._lines[number] for number in group]
            self._pictures_before(lines[0].first)
            if level:
                words = " ".join([self._inline(line, ()) for line in lines]).strip()
                self._add(words and markdown.heading(level, words), box)
            elif box:
                self._add(
                    markdown.code_block(clean("\n".join([line.text for line in lines])), box.language), box
                )
            else:
                for line in lines:
                    self._pictures_before(line.first)
                    self._add(markdown.block(self._inline(line, _ALL)), line.box, line.is_link)

    def row(self, numbers: list[int]) -> None:
        """Of a table that lays the page out."""
        lines = [self._lines[number] for number in numbers]
        if len(lines) == 1 or sum([line.size for line in lines]) > _SHORT:
            self.lines(numbers)
        else:
            self._pictures_before(lines[0].first)
            words = " ".join([self._inline(line, _ALL) for line in lines]).strip()
            self._add(markdown.block(words), lines[0].box, any(line.is_link for line in lines))

    def cell(self, box: Box, lines: list[Line]) -> str:
        pictures = map(_picture, self._in_cells.pop(box, ()))
        return " ".join([*[self._inline(line, _IN_CELLS) for line in lines], *pictures])

    def table(self, box: Box, grid: markdown.Grid) -> None:
        self._pictures_before(self._lines[box.start].first)
        is_one_cell = len(grid) == 1 and len(grid[0]) == 1
        self._add(markdown.block(grid[0][0].markdown or "") if is_one_cell else markdown.table(grid), box)

    def finish(self) -> str:
        self._pictures_before(float("inf"))
        return "".join(self._written)

    def _block(self, number: int) -> tuple[int, Box | None]:
        """A heading's level and box, 0 and the box of preformatted text, or neither."""
        line = self._lines[number]
        if number in self._headline:
            return 1, None
        if (box := line.box.heading) and box.end - box.start <= _HEADING_LINES and line.size <= _SHORT:
            return int(box.tag[1]), box
        nest = self._nest(line.box)
        return 0, nest[-1] if nest and nest[-1].tag in PREFORMATTED else None

    def _pictures_before(self, position: float) -> None:
        while self._pictures and self._pictures[0].start <= position:
            picture = self._pictures.popleft()
            if picture.box.cell in self._in_cells:  # or else its table has it
                self._add(markdown.block(_picture(picture)), picture.box)

    def _nest(self, box: Box | None) -> Nest:
        unknown = []
        while box not in self._nests and box:
            unknown.append(box)
            box = box.parent
        nest = self._nests[box]
        for box in reversed(unknown):
            is_item = box.tag == "li" and box.end - box.start <= _ITEM_LINES
            nests = box.tag in PREFORMATTED or (
                len(nest) < _MAX_DEPTH and (is_item or box.tag == "blockquote")
            )
            if nests and not (nest and nest[-1].tag in PREFORMATTED):
                nest = (*nest, box)
            self._nests[box] = nest
        return nest

    def _add(self, block: str, box: Box | None, is_link: bool = False) -> None:
        if not block:
            return
        nest, last = self._nest(box), self._last
        is_entry = is_link and self._is_list and not nest
        opening, indent, gap = "- " * is_entry, "", ""
        is_tight = is_entry and self._was_entry
        for each in nest:
            if each.tag in PREFORMATTED:
                break
            is_numbered = each.parent is not None and each.parent.tag == "ol"
            marker = "> " if each.tag != "li" else f"{each.column}. " if is_numbered else "- "
            margin = marker if each.tag != "li" else " " * len(marker)
            if each in last:
                opening, gap = opening + margin, gap + margin
            else:
                if opening == gap and each.tag == "li":  # it follows another item, or opens a list in one
                    is_tight = any(
                        other.parent is each.parent or (other in nest and marker in ("- ", "1. "))
                        for other in last
                    )
                opening += marker
            indent += margin
        if self._written:
            self._written.append("\n" if is_tight else f"\n{gap.rstrip()}\n")
        self._written.append(opening + (block.replace("\n", f"\n{indent}") if indent else block))
        self._last, self._was_entry = nest, is_entry


def _picture(picture: Mention) -> str:
    return markdown.image(clean(picture.label), picture.url)
