"""Excel 2007 workbooks, streamed: readers that build a grid run out of memory on one far cell."""

from __future__ import annotations

import re
from collections.abc import Iterator

from focused.extract.documents import cells
from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Element, Package, attribute, local
from focused.extract.documents.paragraphs import read_paragraphs

_MAX_GAP = 32  # empty cells in a row that are kept as tabs
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"\s*[,)]', re.IGNORECASE)


def read(package: Package, main: str, draft: Draft) -> None:
    book, relations = package.tree(main), package.relations(main)
    parts = {relation.kind: relation.target for relation in relations.values()}
    strings = (
        list(map(_string, package.each(parts["sharedStrings"], "si"))) if "sharedStrings" in parts else []
    )
    styles = _styles(package.tree(parts["styles"])) if "styles" in parts else {}
    from_1904 = any(each.get("date1904") in ("1", "true") for each in book.iter("{*}workbookPr"))
    sheets = _Sheets(package, draft, strings, styles, from_1904)
    for sheet in book.iter("{*}sheet"):
        if relation := relations.pop(attribute(sheet, "id"), None):
            sheets.read(relation.target, sheet.get("name", ""))


class _Sheets:
    def __init__(
        self,
        package: Package,
        draft: Draft,
        strings: list[str],
        styles: dict[str, cells.Style],
        from_1904: bool,
    ) -> None:
        self._package, self._draft = package, draft
        self._strings, self._styles, self._from_1904 = strings, styles, from_1904

    def read(self, part: str, name: str) -> None:
        relations = self._package.relations(part)
        # Links come after the cells, so their anchors are known only by keeping the cells' text.
        has_links = any(relation.kind == "hyperlink" for relation in relations.values())
        anchors: dict[str, str] | None = {} if has_links else None
        self._draft.line(cells.sheet_heading(name))
        for element in self._package.each(part, "row", "hyperlink"):
            if local(element.tag) == "row":
                self._draft.row(self._row(element, anchors))
            elif anchors is not None and (relation := relations.get(attribute(element, "id"))):
                self._draft.link(relation.target, anchors.get(element.get("ref", "").partition(":")[0], ""))
        self._draft.end_line()
        for relation in dict.fromkeys(relations.values()):
            if relation.kind == "drawing":
                read_paragraphs(self._package, relation.target, self._draft)

    def _row(self, row: Element, anchors: dict[str, str] | None) -> Iterator[str]:
        column = written = 0
        for cell in row.iterchildren("{*}c"):
            place = cell.get("r", "")
            column = _column(place) or column + 1
            if text := self._text(cell):
                yield from [""] * min(column - written - 1, _MAX_GAP)
                yield text
                written = column
                if anchors is not None:
                    anchors[place] = text

    def _text(self, cell: Element) -> str:
        value = formula = ""
        for child in cell.iterchildren("{*}*"):
            tag = local(child.tag)
            if tag == "is":
                return _string(child)
            if tag == "v":
                value = child.text or ""
            elif tag == "f":
                formula = child.text or ""
        text = value and self._value(value, cell)
        if formula and (found := _LINK_FORMULA.match(formula)):
            self._draft.link(found[1], text)
        return text

    def _value(self, value: str, cell: Element) -> str:
        kind = cell.get("t", "n")
        try:
            if kind == "s":
                return self._strings[int(value)]
            if kind == "n":
                style = self._styles.get(cell.get("s", "0"), cells.Style.PLAIN)
                return cells.shown(float(value), style, self._from_1904)
        except (ValueError, IndexError):
            return value
        if kind == "b":
            return "FALSE" if value == "0" else "TRUE"
        return "" if kind == "e" else value


def _column(place: str) -> int:
    number = 0
    for letter in place[:3]:
        if letter >= "A":
            number = number * 26 + ord(letter) - ord("A") + 1
    return number


def _string(item: Element) -> str:
    """Without the readings that may stand over its characters."""
    text = "".join([run.text or "" for run in item.iter("{*}t") if local(run.getparent().tag) != "rPh"])
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text) if "_x" in text else text


def _styles(sheet: Element) -> dict[str, cells.Style]:
    patterns = {
        each.get("numFmtId"): each.get("formatCode", "") for each in sheet.iterfind("{*}numFmts/{*}numFmt")
    }
    numbers = (each.get("numFmtId", "0") for each in sheet.iterfind("{*}cellXfs/{*}xf"))
    return {
        str(index): cells.style(int(number), patterns.get(number, "")) for index, number in enumerate(numbers)
    }
