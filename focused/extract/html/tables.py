"""Tells tables of data from tables that lay a page out."""

from __future__ import annotations

from focused.extract.html.content import Content
from focused.extract.html.kinds import Kind
from focused.extract.html.outline import Box, Outline

Rows = list[list[Box]]

_LINES_PER_CELL = 3  # a row with more is a page's layout, not data
_BODY_SIZE, _BODY_SHARE = 600, 0.6  # a cell with so many bytes, and so much of its table, is an article


def data_tables(outline: Outline, kinds: list[Kind], content: Content) -> dict[Box, Rows]:
    """The cells of each table of data in the content, row by row."""
    tables: dict[Box, dict[Box, list[Box]]] = {}
    for box in outline.table_parts:
        row = box if box.tag == "tr" else box.parent
        table = row.parent if row else None
        if row and table and content.start <= table.start < table.end <= content.end and not box.aside:
            cells = tables.setdefault(table, {}).setdefault(row, [])
            if box is not row:
                cells.append(box)
    outer = {table.cell.parent.parent for table in tables if table.cell and table.cell.parent}
    leaves = ((table, list(rows.values())) for table, rows in tables.items() if table not in outer)
    return {table: rows for table, rows in leaves if _holds_data(rows, outline, kinds)}


def _holds_data(rows: Rows, outline: Outline, kinds: list[Kind]) -> bool:
    lines, records, entries, sizes = outline.lines, 0, 0, [0]
    for row in rows:
        filled = [cell for cell in row if cell.end > cell.start]
        if not filled:
            continue
        own = kinds[filled[0].start : filled[-1].end]
        if len(filled) == 1 and Kind.BYLINE in own:
            return False
        sizes += [sum([line.size for line in lines[cell.start : cell.end]]) for cell in filled]
        if min(own) > Kind.FRAGMENT and (Kind.ENTRY in own or Kind.ITEM in own):
            entries += 1  # links, perhaps with a date
        elif len(filled) > 1 and min(own) <= Kind.FIGURES:
            records += 1 + any(cell.span[0] > 1 for cell in filled)
    has_body = max(sizes) > max(_BODY_SIZE, _BODY_SHARE * sum(sizes))
    is_marked = len(rows) > 1 and len(rows[0]) > 1 and all(cell.tag == "th" for cell in rows[0])
    return records > entries and len(rows) > 1 and (is_marked or (records > 1 and not has_body))


def short_row(box: Box) -> Box | None:
    """The row that the box stands in, if its cells read as one line."""
    row = box.cell.parent if box.cell else None
    return row if row and row.column > 1 and row.end - row.start <= row.column * _LINES_PER_CELL else None
