"""Excel 5 to 2003 workbooks."""

from __future__ import annotations

import io
from typing import Any

import xlrd

from focused.errors import Unreadable
from focused.extract.documents import cells
from focused.extract.documents.draft import Draft

CONTENT_TYPE = "application/vnd.ms-excel"


def read(stream: bytes, draft: Draft) -> str:
    book = _open(stream)
    patterns = {number: each.format_str or "" for number, each in book.format_map.items()}
    styles = {
        each.xf_index: cells.style(each.format_key, patterns.get(each.format_key, ""))
        for each in book.xf_list
    }
    for sheet in book.sheets():
        draft.line(cells.sheet_heading(sheet.name))
        links: dict[int, list[Any]] = {}
        for link in sheet.hyperlink_list:
            if link.type == "url":
                links.setdefault(link.frowx, []).append(link)
        for number in range(sheet.nrows):
            row = [_text(cell, styles, bool(book.datemode)) for cell in sheet.row(number)]
            for link in links.get(number, ()):
                draft.link(link.url_or_path, row[link.fcolx] if link.fcolx < len(row) else "")
            draft.row(row)
    return CONTENT_TYPE


def _open(stream: bytes) -> Any:
    options = {"file_contents": stream, "logfile": io.StringIO(), "ragged_rows": True}
    try:
        return xlrd.open_workbook(**options, formatting_info=True)
    except MemoryError:
        raise
    except Exception as error:
        if "encrypted" in str(error):
            raise Unreadable("encrypted", "the workbook needs a password") from None
    # Exporting programs get formats and code pages wrong more often than cells.
    return xlrd.open_workbook(**options, encoding_override="gb18030")


def _text(cell: Any, styles: dict[int, cells.Style], from_1904: bool) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        guess = cells.Style.DATE if cell.ctype == xlrd.XL_CELL_DATE else cells.Style.PLAIN
        return cells.shown(cell.value, styles.get(cell.xf_index, guess), from_1904)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else ""
