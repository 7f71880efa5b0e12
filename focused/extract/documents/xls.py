"""Excel 5 to 2003 workbooks."""

from __future__ import annotations

import io
import struct
from contextlib import suppress
from typing import Any

import xlrd

from focused.errors import Unreadable
from focused.extract.clean import squeeze
from focused.extract.documents import cells
from focused.extract.documents.base import failures_as_broken
from focused.extract.documents.draft import Draft

CONTENT_TYPE = "application/vnd.ms-excel"

_HEADER = struct.Struct("<HH")
_PASSWORD, _UNKNOWN = 0x2F, 0xFFFF
_STRUCTURE = {0x809, 0x409, 0x209, 0x09, 0x0A, 0x85, 0xFC, 0x3C}  # starts, ends, sheets, shared strings
_FORMATS = {0x22, 0x31, 0xE0, 0x41E}  # what tells a date from a number
_CELLS = {0xFD, 0x204, 0xD6, 0x203, 0x27E, 0xBD, 0x205}
_FORMULAS = {0x06, 0x206, 0x406, 0x207, 0x221, 0x4BC, 0x236}
_ESSENTIAL = _STRUCTURE | _FORMATS | _CELLS | _FORMULAS


def read(stream: bytes, draft: Draft) -> str:
    book = _open(stream)
    patterns = {number: each.format_str or "" for number, each in book.format_map.items()}
    styles = {
        each.xf_index: cells.style(each.format_key, patterns.get(each.format_key, ""))
        for each in book.xf_list
    }
    for sheet in book.sheets():
        draft.line(cells.sheet_heading(sheet.name), heading=2)
        links: dict[int, dict[int, str]] = {}
        for link in sheet.hyperlink_list:
            if link.type == "url":
                links.setdefault(link.frowx, {})[link.fcolx] = link.url_or_path
        for number in range(sheet.nrows):
            row = [_text(cell, styles, bool(book.datemode)) for cell in sheet.row(number)]
            draft.row(row, links.get(number))
        draft.end_table((top, left, low - 1, right - 1) for top, low, left, right in sheet.merged_cells)
    return CONTENT_TYPE


def _open(stream: bytes) -> Any:
    options = {"logfile": io.StringIO(), "ragged_rows": True}
    with suppress(Unreadable), failures_as_broken():
        return xlrd.open_workbook(file_contents=stream, formatting_info=True, **options)
    # Exporting programs get names, formats and code pages wrong far more often than cells.
    return xlrd.open_workbook(file_contents=_essentials(stream), encoding_override="gb18030", **options)


def _essentials(stream: bytes) -> bytes:
    """With every other record marked as unknown, in place, since sheets are found by their offsets."""
    data, at = bytearray(stream), 0
    while at + _HEADER.size <= len(data):
        kind, size = _HEADER.unpack_from(data, at)
        if kind == _PASSWORD:
            raise Unreadable("encrypted", "the workbook needs a password")
        if kind not in _ESSENTIAL:
            _HEADER.pack_into(data, at, _UNKNOWN, size)
        at += _HEADER.size + size
    return bytes(data)


def _text(cell: Any, styles: dict[int, cells.Style], from_1904: bool) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        guess = cells.Style.DATE if cell.ctype == xlrd.XL_CELL_DATE else cells.Style.PLAIN
        return cells.shown(cell.value, styles.get(cell.xf_index, guess), from_1904)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    return squeeze(cell.value) if cell.ctype == xlrd.XL_CELL_TEXT else ""
