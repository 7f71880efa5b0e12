"""Writes CommonMark with GitHub's tables. Crawled text stays text in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import quote

MAX_ROW_SPAN, MAX_COLUMN_SPAN = 1000, 100
MAX_GROWTH = 50  # times its written size, to which repeating may grow a table

_INLINE = re.compile(r"[\\`*_\[\]<|~]|&(?=#?\w{1,32};)|!$")
_BLOCK = re.compile(r"(?=[#>+=-])|\d{1,9}(?=[.)](?:\s|$))")
_IN_ADDRESS = re.compile(r"[\x00-\x20\x7f<>\\`|]")
_BACKTICKS = re.compile("`+")
_LANGUAGE = re.compile(r"[\w+#-]{1,20}", re.ASCII)


def escape(text: str) -> str:
    """Text for use inside a line."""
    return _INLINE.sub(r"\\\g<0>", text) if _INLINE.search(text) else text


def block(markdown: str) -> str:
    """A line of escaped text, so that its start cannot open a heading, a list or a quotation."""
    found = _BLOCK.match(markdown)
    return f"{found[0]}\\{markdown[found.end() :]}" if found else markdown


def paragraph(text: str) -> str:
    return block(escape(" ".join(text.split())))


def paragraphs(text: str) -> str:
    """Plain text, with a paragraph for each line."""
    return "\n\n".join(filter(None, map(paragraph, text.split("\n"))))


def heading(level: int, markdown: str) -> str:
    return f"{'#' * level} {markdown[:-1]}\\#" if markdown.endswith("#") else f"{'#' * level} {markdown}"


def link(markdown: str, url: str) -> str:
    """Only an address on the web becomes a link."""
    if not url.startswith(("http://", "https://", "ftp://")):
        return markdown
    url = _IN_ADDRESS.sub(lambda found: quote(found[0]), url).replace("(", r"\(").replace(")", r"\)")
    return f"[{markdown}]({_without_entities(url)})"


def _without_entities(url: str) -> str:
    return re.sub(r"&(?=#?\w{1,32};)", r"\\&", url) if ";" in url else url


def image(alt: str, url: str) -> str:
    written = link(escape(alt), url)
    return f"!{written}" if written.startswith("[") else written


def code(text: str) -> str:
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def code_block(text: str, language: str = "") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language if _LANGUAGE.fullmatch(language) else ''}\n{text}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


class Cell(NamedTuple):
    text: str  # on one line
    rows: int = 1  # that it covers
    columns: int = 1
    markdown: str | None = None  # if it is more than the text


Grid = list[list[Cell]]
EMPTY = Cell("")


def grid(rows: Sequence[Sequence[Cell]]) -> Grid:
    """Lay out rows as HTML does: a cell takes the next free place, and is repeated in each that it covers.

    Once the table has grown by MAX_GROWTH, a further merged cell stands in its first place only.
    """
    laid: list[dict[int, Cell]] = [{} for _ in rows]
    room = MAX_GROWTH * sum(_size(cell) for row in rows for cell in row)
    for top, row in enumerate(rows):
        places, left = laid[top], 0
        for cell in row:
            while left in places:
                left += 1
            places[left], width = cell, 1
            if cell.rows > 1 or cell.columns > 1:
                below = laid[top : top + min(max(cell.rows, 1), MAX_ROW_SPAN)]
                wanted = min(max(cell.columns, 1), MAX_COLUMN_SPAN)
                if len(below) * (left + wanted) <= room:
                    width, cost = wanted, len(below) * (left + wanted * _size(cell))
                    filler = cell if cost <= room else EMPTY
                    room -= cost if cost <= room else len(below) * (left + wanted)
                    for each in below:
                        for column in range(left, left + width):
                            each.setdefault(column, filler)
            left += width
    return [[places.get(column, EMPTY) for column in range(max(places, default=-1) + 1)] for places in laid]


def merge(rows: Sequence[Sequence[str]], ranges: Iterable[tuple[int, int, int, int]]) -> Grid:
    """The grid of a sheet, whose cells are in their places already.

    A merged range is its top, left, bottom and right, counted from 0 and inclusive. The limits are `grid`'s.
    """
    laid = [[Cell(text) if text else EMPTY for text in row] for row in rows]
    room = MAX_GROWTH * sum(_size(cell) for row in laid for cell in row)
    for top, left, bottom, right in ranges:
        if not (0 <= top < len(laid) and 0 <= left < len(laid[top]) and laid[top][left].text):
            continue
        cell, width = laid[top][left], min(right - left + 1, MAX_COLUMN_SPAN)
        end = min(bottom + 1, top + MAX_ROW_SPAN, len(laid))
        cost = (end - top) * (left + width * _size(cell))
        if end > top and width > 0 and cost <= room:
            room -= cost
            for row in laid[top:end]:
                row += [EMPTY] * (left + width - len(row))
                row[left : left + width] = [cell] * width
    return laid


def _size(cell: Cell) -> int:
    return 1 + len(cell.markdown or cell.text)


def table_text(rows: Grid) -> str:
    """A line for each row that has text, with tabs between its cells."""
    return "\n".join(filter(None, ("\t".join([cell.text for cell in row]).rstrip("\t") for row in rows)))


def table(rows: Grid) -> str:
    """The first row is the header, since GitHub's tables must have one."""
    written = [
        [escape(cell.text) if cell.markdown is None else cell.markdown for cell in row] for row in rows
    ]
    written = [row for row in written if any(row)]
    if not written:
        return ""
    width = max(map(len, written))
    # Readers fill a short row themselves, so one very long row need not lengthen all the others.
    filled = len(written) if width * len(written) <= MAX_GROWTH * sum(map(len, written)) else 1
    for row in written[:filled]:
        row += [""] * (width - len(row))
    written.insert(1, ["---"] * width)
    return "\n".join([f"| {' | '.join(row)} |" for row in written])
