"""A document's table, with each merged cell repeated in the places that it covers."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from focused.text import markdown

SAME_EDGE = 30  # twentieths of a point, by which Word's rows may differ in one table

Range = tuple[int, int, int, int]  # top, left, bottom and right, from 0 and inclusive


class Span(NamedTuple):
    """Where a cell of a row stands, and which neighbour it continues."""

    left: int
    right: int
    joins: Literal["", "left", "above"] = ""


class Table:
    """Each row is one string with tabs, since a sheet may have millions of cells."""

    def __init__(self) -> None:
        self.ranges: list[Range] = []
        self._texts: list[str] = []
        self._markdown: list[str] = []
        self._layouts: dict[int, Sequence[Span]] = {}

    def add(self, text: str, written: str, layout: Sequence[Span] = ()) -> None:
        if layout and len(layout) == text.count("\t") + 1:
            self._layouts[len(self._texts)] = layout
        self._texts.append(text)
        self._markdown.append(written)

    def blocks(self) -> Iterator[tuple[str, str]]:
        """Text and Markdown. A title above the rows and a note below them are paragraphs of their own."""
        self._place_cells()
        filled = [number for number, text in enumerate(self._texts) if text.strip()]
        start, end = self._body(filled)
        yield from map(self._paragraph, filled[:start])
        notes = list(map(self._paragraph, filled[end:]))
        if body := filled[start:end]:
            for lines in (self._texts, self._markdown):
                _repeat(lines, self.ranges)
            text = "\n".join([self._texts[number].rstrip("\t") for number in body])
            yield text, _written([self._markdown[number].rstrip("\t") for number in body])
        yield from notes

    def _paragraph(self, number: int) -> tuple[str, str]:
        return self._texts[number].strip(), markdown.block(self._markdown[number].strip())

    def _body(self, filled: list[int]) -> tuple[int, int]:
        """Where among the rows that have text those of the table itself start and end."""
        start, end = 0, len(filled)
        indent = min((_indent(self._texts[number]) for number in filled), default=0)
        wide = {top: bottom for top, left, bottom, right in self.ranges if left < right and left <= indent}
        tall = {top for top, _, bottom, _ in self.ranges if top < bottom}

        def is_alone(number: int) -> bool:
            text = self._texts[number]
            return "\t" not in text.strip() and _indent(text) == indent

        while start < end and is_alone(top := filled[start]):
            following = filled[start + 1] if start + 1 < end else len(self._texts)
            if top in tall and wide.get(top, following) >= following:
                break
            start += 1
        while start < end and is_alone(filled[end - 1]) and filled[end - 1] in wide:
            end -= 1
        return start, end

    def _place_cells(self) -> None:
        """Move each cell that has a span to the column in which it starts, and note what it covers."""
        edges: list[int] = []
        for edge in sorted({span.left for layout in self._layouts.values() for span in layout}):
            if not edges or edge - edges[-1] > SAME_EDGE:
                edges.append(edge)
        if len(edges) > markdown.MAX_COLUMN_SPAN:
            return
        merged: list[list[int]] = []
        above: dict[int, list[int]] = {}
        for number, layout in self._layouts.items():
            columns = [bisect_right(edges, span.left) - 1 for span in layout]
            if columns != sorted(set(columns)):
                continue
            row: dict[int, list[int]] = {}
            texts, cell = self._texts[number].split("\t"), None
            for span, column, text in zip(layout, columns, texts, strict=True):
                last = max(column, bisect_right(edges, span.right - SAME_EDGE - 1) - 1)
                if span.joins == "above" and not text and column in above:
                    cell = above[column]
                    cell[2] = number
                elif span.joins == "left" and not text and cell:
                    cell[3] = last
                else:
                    merged.append(cell := [number, column, number, last])
                row[column] = cell
            above = row
            for lines in (self._texts, self._markdown):
                placed = dict(zip(columns, lines[number].split("\t"), strict=True))
                lines[number] = "\t".join([placed.get(column, "") for column in range(columns[-1] + 1)])
        self.ranges += [
            (top, left, low, right) for top, left, low, right in merged if top < low or left < right
        ]


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip("\t"))


def _repeat(lines: list[str], ranges: list[Range]) -> None:
    """Only the rows that a range touches are taken apart."""
    ranges = sorted(each for each in ranges if 0 <= each[0] <= each[2] and each[0] < len(lines))
    places: dict[int, int] = {}
    reached = 0
    for top, _, bottom, _ in ranges:
        for number in range(max(top, reached), min(bottom + 1, top + markdown.MAX_ROW_SPAN, len(lines))):
            places[number], reached = len(places), number + 1
    moved = [(places[top], left, places[top] + bottom - top, right) for top, left, bottom, right in ranges]
    rows = markdown.merge([lines[number].split("\t") for number in places], moved)
    for number, row in zip(places, rows, strict=True):
        lines[number] = "\t".join([cell.text for cell in row])


def _written(rows: list[str]) -> str:
    """Of rows whose cells are Markdown already. One row is no table."""
    if len(rows) == 1:
        return markdown.block(" ".join(rows[0].split()))
    indent = min(map(_indent, rows))
    width = max(row.count("\t") for row in rows) + 1 - indent
    header = (rows[0][indent:].split("\t") + [""] * width)[:width]
    lines = [markdown.table([[markdown.Cell("", markdown=cell) for cell in header]])]
    is_padded = width * len(rows) <= markdown.MAX_GROWTH * sum(map(len, rows))
    for row in rows[1:]:
        cells = row[indent:].split("\t")
        lines.append(f"| {' | '.join(cells + [''] * (width - len(cells)) * is_padded)} |")
    return "\n".join(lines)
