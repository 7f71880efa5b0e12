"""Paragraphs from the lines of a fixed layout, which breaks Chinese in the middle of words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from focused.extract.documents.draft import Draft

_MIN_COLUMNS = 36  # no body text is set narrower; a Chinese character takes two
_FULL_SHARE = 0.85  # of a full line; a first line is indented
_FULL_RANK = 0.8  # where among a page's lines, by width, a full one is found
_ENDS = tuple("。！？：；.!?:")
_ITEM = re.compile(
    r"\s|[一二三四五六七八九十]{1,3}、|\d{1,2}[、.．](?!\d)|[（(][一二三四五六七八九十\d]{1,3}[）)]|[•●■◆]"
)
_ROW = re.compile(r"\t|[^\x00-\x7f] +[^\x00-\x7f]|\d +\d")

_SPACED_ROW = re.compile(
    r"(?=.*[一-鿿])[^ ，。；、]+(?: +[^ ，。；、]+){3,}(?<![一-鿿])"
)  # no Chinese sentence


def write_pages(pages: Iterable[list[str]], draft: Draft) -> None:
    """Rows make one table, even across pages, for as long as they have the same number of cells."""
    tabs = 0
    for lines in pages:
        for paragraph in paragraphs(lines):
            if tabs != (tabs := paragraph.count("\t")):
                draft.end_table()
            draft.line(f"{paragraph}\t" if tabs else paragraph)


def paragraphs(lines: list[str]) -> Iterator[str]:
    """A line runs on if it is full, stops in mid-sentence, and is not a table's row."""
    lines = [line if "\t" in line else line.rstrip() for line in lines if line.strip()]
    widths = [2 * len(line) - len(line.encode("ascii", "ignore")) for line in lines]
    if not lines:
        return
    full = max(_MIN_COLUMNS, _FULL_SHARE * sorted(widths)[int(_FULL_RANK * len(widths))])
    pieces = []
    for line, width, following in zip(lines, widths, [*lines[1:], " "], strict=True):
        pieces.append(line)
        if (
            width < full
            or line.endswith(_ENDS)
            or _ROW.search(line)
            or _SPACED_ROW.fullmatch(line)
            or _ITEM.match(following)
            or "\t" in following
        ):
            yield "".join(pieces)
            pieces = []
        elif line[-1].isascii() and line[-1] not in "-/" and following[0].isascii():
            pieces.append(" ")
