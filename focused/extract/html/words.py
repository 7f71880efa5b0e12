"""The content's lines as text, with paragraphs, line breaks and table rows kept."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from focused.extract.html.content import Content
from focused.extract.html.kinds import Kind
from focused.extract.html.outline import Box, Line, Outline

_LINES_PER_CELL = 3  # a row with more is a page's layout, not data


class Words(NamedTuple):
    text: str
    listed: str
    headings: str
    emphasis: str


def gather(outline: Outline, kinds: list[Kind], content: Content) -> Words:
    numbers = [number for number in range(content.start, content.end) if kinds[number] <= Kind.ITEM]
    lines, text, listed = outline.lines, [], []
    for row, group in groupby(numbers, lambda number: _data_row(lines[number].box)):
        members = list(group)
        wordy = any(kinds[number] <= Kind.FRAGMENT for number in members)
        if row and (wordy or not any(lines[number].is_link for number in members)):
            text.append(_row_text([lines[number] for number in members]))
        else:
            for number in members:
                line = lines[number]
                if line.is_link:
                    listed.append(line.text)
                elif kinds[number] is not Kind.FIGURES or not (row or content.is_list):
                    text.append(line.text)
    own = {number for number in numbers if not lines[number].is_link}
    return Words(
        "\n".join(text),
        "\n".join(listed),
        "\n".join([lines[number].text for number in numbers if lines[number].box.heading and number in own]),
        "\n".join([words for number, words in outline.emphasis if number in own]),
    )


def _data_row(box: Box) -> Box | None:
    row = box.cell.parent if box.cell else None
    return row if row and row.column > 1 and row.end - row.start <= row.column * _LINES_PER_CELL else None


def _row_text(lines: list[Line]) -> str:
    """Cells between tabs. An empty cell keeps its place."""
    parts, column = [], 0
    for line in lines:
        now = line.box.cell.column if line.box.cell else column
        parts += ["\t" * (now - column) or " ", line.text]
        column = now
    return "".join(parts).lstrip(" " if len(lines) > 1 else None)
