"""Reads a text file of IP ranges, with or without place names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address, ip_address, ip_network
from pathlib import Path
from typing import NamedTuple

from focused.errors import InputError

_IPV4 = 0xFFFF << 32  # IPv4 is numbered as IPv4-mapped IPv6, so both sort together

_ADDRESS = r"\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}(?:(?:\.\d{1,3}){3})?"
_GAP = r"[\s\"',;|~–—至到-]+"
_OPENS, _CLOSES = r"(?<![\w.:/])", r"(?![0-9a-z.:/*])"
_WRITTEN = re.compile(
    rf"{_OPENS}(?=\d{{1,3}}\.|[0-9a-f:]*::|(?:[0-9a-f]+:){{7}})({_ADDRESS})"
    rf"(?:\s*/\s*([\d.]+)|{_GAP}({_ADDRESS}))?{_CLOSES}",
    re.IGNORECASE | re.ASCII,
)
_NUMBERED = re.compile(rf"{_OPENS}(0|\d{{8,39}})(?:\.0+)?{_GAP}(\d{{8,39}})(?:\.0+)?{_CLOSES}", re.ASCII)
_LIKE_ADDRESS = re.compile(r"\d+\.\d+\.\d+\.|\d\.\d+E\+\d|[0-9a-f]::", re.IGNORECASE)
_CELL = re.compile(r"[^\"',;|\t]+(?:'[^\W\d][^\"',;|\t]*)?")
_LETTER = re.compile(r"[^\W\d_]")
_COMMENT = re.compile(r"(?:#|//|```).*")
_TOTAL = re.compile(r"ip数据库共有|合计|总计|total\b", re.IGNORECASE)
_SHOWN = 60


class Row(NamedTuple):
    first: int
    last: int
    cells: tuple[str, ...]  # only those with letters


def number(address: str) -> int:
    """An IP address as an integer. Accepts padding, as in 001.002.003.004. Raises ValueError."""
    if ":" in address:
        return int(ip_address(address))
    return _IPV4 + int.from_bytes(bytes(map(int, address.split("."))))


def read_rows(text: str, source: str | Path) -> Iterator[Row]:
    """Titles and headers may come first. Raises InputError at any other line that has no range."""
    heading: set[str] = set()
    has_begun = False
    for at, written in enumerate(text.split("\n"), 1):
        line = _COMMENT.sub("", unicodedata.normalize("NFKC", written)).strip(' \t,;|"\x1a\ufeff\u200b')
        if not line or line in heading or _TOTAL.match(line):
            continue
        try:
            row = _row(line)
            if row is None and (has_begun or _LIKE_ADDRESS.search(line)):
                raise ValueError("expected a block such as 10.0.0.0/8, or a first and a last address")
            if row is None and "geoname_id" in line:
                raise ValueError("this file has numbers for places; use the .mmdb edition of the database")
        except ValueError as error:
            raise InputError(f"{written.strip()[:_SHOWN]!r}: {error}", source, at) from None
        if row:
            has_begun = True
            yield row
        else:
            heading.add(line)


def _row(line: str) -> Row | None:
    if found := _WRITTEN.search(line):
        first, last = _bounds(*found.groups())
    elif found := _NUMBERED.search(line):
        first, last = (int(each) + _IPV4 * (int(found[2]) < 1 << 32) for each in found.groups())
    else:
        return None
    if first > last:
        raise ValueError("the first address is greater than the last")
    rest = f"{line[: found.start()]},{line[found.end() :]}"
    if _LIKE_ADDRESS.search(rest) or re.match(r"\s*[-~]\s*\d", line[found.end() :]):
        raise ValueError("expected one whole range on a line")
    return Row(first, last, tuple(cell.strip() for cell in _CELL.findall(rest) if _LETTER.search(cell)))


def _bounds(start: str, prefix: str | None, end: str | None) -> tuple[int, int]:
    with suppress(ValueError):
        first = number(start)
        if prefix:
            plain = start if ":" in start else IPv4Address(first - _IPV4)
            size = ip_network(f"{plain}/{prefix}", strict=False).num_addresses
            return first & -size, first | (size - 1)
        if not end or (":" in start) == (":" in end):
            return first, number(end or start)
    raise ValueError("not a valid block or range of IP addresses")
