"""The content's lines as text and as Markdown, with paragraphs, line breaks and tables kept."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from focused.extract.html.content import Content
from focused.extract.html.headline import Headline, byline_after
from focused.extract.html.kinds import Kind
from focused.extract.html.outline import Box, Line, Outline
from focused.extract.html.tables import Rows, data_tables, short_row
from focused.extract.html.writer import Writer
from focused.records import LISTED_LINE, TEXT_LINE
from focused.text import markdown


class Words(NamedTuple):
    text: str
    listed: str
    headings: str
    emphasis: str
    markdown: str
    order: str  # see Page


def gather(outline: Outline, kinds: list[Kind], content: Content, headline: Headline) -> Words:
    """The outline's mentions must have their addresses by now."""
    numbers = [number for number in range(content.start, content.end) if kinds[number] <= Kind.ITEM]
    lines, parts = outline.lines, []
    byline = None if headline.start is None else byline_after(lines, kinds, headline.end)
    if byline in numbers and kinds[byline] is Kind.FIGURES and not short_row(lines[byline].box):
        numbers.remove(byline)  # a bare date
    tables, writer = data_tables(outline, kinds, content), Writer(outline, content, headline)
    written: set[Box] = set()  # a caption may stand between a table's rows

    def unit(number: int) -> Box | None:
        cell = lines[number].box.cell
        table = cell.parent.parent if cell and cell.parent else None
        return table and (table if table in tables else short_row(lines[number].box))

    for box, group in groupby(numbers, unit):
        members = list(group)
        if box in tables:
            if box not in written:
                written.add(box)
                grid = _grid(tables[box], lines, kinds, writer)
                for piece in _title_table_notes(grid):
                    parts.append((TEXT_LINE, markdown.table_text(piece)))
                    writer.table(box, piece)
        elif box and (
            any(kinds[number] <= Kind.FRAGMENT for number in members)
            or not any(lines[number].is_link for number in members)
        ):
            parts.append((TEXT_LINE, _row_text([lines[number] for number in members])))
            writer.row(members)
        else:
            if box or content.is_list:  # without the dates and ornaments between the entries
                members = [n for n in members if lines[n].is_link or kinds[n] is not Kind.FIGURES]
            parts += [(LISTED_LINE if lines[n].is_link else TEXT_LINE, lines[n].text) for n in members]
            writer.lines(members)
    own = {number for number in numbers if not lines[number].is_link}
    return Words(
        "\n".join([text for field, text in parts if field == TEXT_LINE]),
        "\n".join([text for field, text in parts if field == LISTED_LINE]),
        "\n".join([lines[number].text for number in numbers if lines[number].box.heading and number in own]),
        "\n".join([words for number, words in outline.emphasis if number in own]),
        writer.finish(),
        "".join([field * (1 + text.count("\n")) for field, text in parts]),
    )


def joined(parts: list[Words]) -> Words:
    separators = ("\n", "\n", "\n", "\n", "\n\n", "")
    return Words(
        *(between.join(filter(None, each)) for between, *each in zip(separators, *parts, strict=True))
    )


def _grid(rows: Rows, lines: list[Line], kinds: list[Kind], writer: Writer) -> markdown.Grid:
    """Whatever a cell says is data, even if it reads like a byline or a pager."""

    def cell(box: Box) -> markdown.Cell:
        own = [lines[number] for number in range(box.start, box.end) if kinds[number] is not Kind.ASIDE]
        text = " ".join(" ".join([line.text for line in own]).split())
        return markdown.Cell(text, *box.span, writer.cell(box, own))

    return markdown.grid([[cell(box) for box in row] for row in rows])


def _title_table_notes(grid: markdown.Grid) -> list[markdown.Grid]:
    """A title or note that spans the table stands apart as one cell, so that the true header comes first."""
    rows = [row for row in grid if any(cell.text or cell.markdown for cell in row)]
    width = max((n for row in rows for n, cell in enumerate(row, 1) if cell.text), default=0)
    inner = [n for n, row in enumerate(rows) if not (row[0].rows == 1 and row[0].columns >= width > 1)]
    if len(inner) < 2:
        return [grid]
    start, end = inner[0], inner[-1] + 1
    return [*([row[:1]] for row in rows[:start]), rows[start:end], *([row[:1]] for row in rows[end:])]


def _row_text(lines: list[Line]) -> str:
    """Cells between tabs. An empty cell keeps its place."""
    parts, column = [], 0
    for line in lines:
        now = line.box.cell.column if line.box.cell else column
        parts += ["\t" * (now - column) or " ", line.text]
        column = now
    return "".join(parts).lstrip(" " if len(lines) > 1 else None)
