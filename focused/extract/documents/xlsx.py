"""Excel 2007 workbooks, streamed: readers that build a grid run out of memory on one far cell."""

from __future__ import annotations

import re
from bisect import bisect_right
from string import ascii_uppercase

from focused.extract import limits
from focused.extract.clean import squeeze
from focused.extract.documents import cells
from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Element, Package, attribute, local
from focused.extract.documents.paragraphs import read_paragraphs

_ALIGNED_COLUMNS = 256
_MAX_GAP = 32  # empty cells in a row that are kept as tabs, beyond those columns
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
        """Links and merged ranges come after the cells, so the rows wait for them."""
        relations = self._package.relations(part)
        rows: dict[int, str] = {}
        hrefs: dict[int, dict[int, str]] = {}
        merged, number, size = [], 0, 0
        for element in self._package.each(part, "row", "hyperlink", "mergeCell"):
            tag, (first, _, last) = local(element.tag), element.get("ref", "").partition(":")
            if tag == "row":
                stated = _number(element.get("r") or (element[0].get("r", "") if len(element) else ""))
                number = max(stated or number + 1, next(reversed(rows), 0) + 1)
                if row := "\t".join(self._row(element, hrefs, number)):
                    rows[number], size = row, size + len(row)
                    limits.check(size, limits.MAX_CHARACTERS, "characters")
            elif tag == "mergeCell":
                merged.append((_number(first), _column(first) - 1, _number(last), _column(last) - 1))
            elif relation := relations.get(attribute(element, "id")):
                hrefs.setdefault(_number(first), {})[max(_column(first) - 1, 0)] = relation.target
        self._draft.line(cells.sheet_heading(name), heading=2)
        for number, row in rows.items():
            self._draft.row(row.split("\t"), hrefs.pop(number, None))
        places = {number: place for place, number in enumerate(rows)}
        numbers = list(rows)
        self._draft.end_table(
            (places[top], left, bisect_right(numbers, bottom) - 1, right)
            for top, left, bottom, right in merged
            if top in places
        )
        for row_hrefs in hrefs.values():
            self._draft.row([], row_hrefs)
        self._draft.end_line()
        for relation in dict.fromkeys(relations.values()):
            if relation.kind == "drawing":
                read_paragraphs(self._package, relation.target, self._draft)

    def _row(self, row: Element, hrefs: dict[int, dict[int, str]], number: int) -> list[str]:
        texts: list[str] = []
        column = written = 0
        for cell in row.iterchildren("{*}c"):
            column = _column(cell.get("r", "")) or column + 1
            text, formula = self._text(cell)
            if text := squeeze(text):
                gap = column - written - 1
                texts += [""] * (gap if column <= _ALIGNED_COLUMNS else min(gap, _MAX_GAP))
                texts.append(text)
                written = column
            if formula and (found := _LINK_FORMULA.match(formula)):
                hrefs.setdefault(number, {})[len(texts) - 1 if text else column - 1] = found[1]
        return texts

    def _text(self, cell: Element) -> tuple[str, str]:
        """What a cell shows, and its formula."""
        value = formula = ""
        for child in cell.iterchildren("{*}*"):
            tag = local(child.tag)
            if tag == "is":
                return _string(child), ""
            if tag == "v":
                value = child.text or ""
            elif tag == "f":
                formula = child.text or ""
        return value and self._value(value, cell), formula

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


def _number(place: str) -> int:
    """The row of a place such as B12, or 0."""
    digits = place.lstrip(ascii_uppercase)[:8]
    return int(digits) if digits.isdecimal() else 0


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
