"""Finds the addresses in a list of seeds that was saved from a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

Row = tuple[int, list[str]]  # its line, and its cells

_DELIMITERS = "\t,;，；|"
_PLAIN_ADDRESS = re.compile(r"\W*(?:(?:https?|ftp)://|www\.)\S+", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?:(?:[a-z\d-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?:[:/?]\S*)?")
_WHOLE_ADDRESS = re.compile(r"[^?#]*(?:/|\.(?:s?html?|aspx?|jsp|php))|(?:\w+://)?[^/]*", re.IGNORECASE)
_HEADING = re.compile(
    r"\W*(?:.*(?:网址|網址|链接|地址|官网|网站|主页|域名)|seeds?|urls?|links?|address|website)\W*", re.I
)


def is_heading(line: str) -> bool:
    """Whether it names a column of addresses."""
    return bool(_HEADING.fullmatch(line)) and "." not in line


def table_in(text: str) -> list[Row] | None:
    """The rows of a delimited table. None for a plain list, whose URLs may contain delimiters."""
    best, most = None, 0
    for delimiter in (each for each in _DELIMITERS if each in text):
        with suppress(csv.Error):
            rows = list(_rows(text, delimiter))
            if (count := _count_records(rows, delimiter)) > most:
                best, most = rows, count
    return best


def addresses_in(rows: list[Row]) -> Iterator[tuple[int, str]]:
    """Yields each cell that starts with a scheme or www., and the cells of the column with most URLs."""
    columns = Counter(place for _, cells in rows for place, cell in enumerate(cells) if _is_plain(cell))
    columns = columns or Counter(
        place for _, cells in rows for place, cell in enumerate(cells) if _is_address(cell)
    )
    column, begun = max(columns, key=columns.__getitem__, default=0), False
    for line, cells in rows:
        own = cells[column] if column < len(cells) else ""
        found = [
            cell
            for place, cell in enumerate(cells)
            if _is_plain(cell) or (place == column and _is_address(cell))
        ]
        # Pass a mistyped URL on so that it is reported, but skip titles and headers.
        if not found and ("://" in own or (begun and not is_heading(own))):
            found = [own]
        begun = begun or bool(found)
        yield from ((line, address) for cell in found for address in cell.splitlines())


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=False), 1
    for row in reader:
        if (cells := [cell.strip() for cell in row]) and not cells[0].startswith(("#", "＃")):
            yield line, cells
        line = reader.line_num + 1


def _count_records(rows: list[Row], delimiter: str) -> int:
    """Counts the rows with a URL beside other cells. 0 unless most rows with a URL are like that."""
    records = others = 0
    has_header = False
    for _, cells in rows:
        if not any(map(_is_address, cells)):
            has_header = has_header or (not records + others and len(cells) > 1)
        elif len(cells) > 1 and (has_header or delimiter == "\t" or _is_divided(cells)):
            records += 1
        else:
            others += 1
    return records if records > others else 0


def _is_divided(cells: list[str]) -> bool:
    return not _is_address(cells[0]) or (bool(_WHOLE_ADDRESS.fullmatch(cells[0])) and "=" not in cells[1])


def _is_plain(cell: str) -> bool:
    return bool(cell) and bool(_PLAIN_ADDRESS.fullmatch(_narrow(cell).partition("\n")[0]))


def _is_address(cell: str) -> bool:
    return _is_plain(cell) or bool(_BARE_ADDRESS.fullmatch(_narrow(cell)))


def _narrow(cell: str) -> str:
    return unicodedata.normalize("NFKC", re.sub(r"\s[#＃].*", "", cell)).strip()
