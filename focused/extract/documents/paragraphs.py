"""The text of WordprocessingML and DrawingML, which name paragraphs, runs and tables alike."""

from __future__ import annotations

import re

from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Element, Package, attribute
from focused.extract.documents.tables import SAME_EDGE, Span
from focused.text import markdown

# A second rendering of a text box, tracked removals, tab stops, readings over characters, slide numbers.
_SKIPPED = frozenset({"Fallback", "del", "moveFrom", "tabs", "tabLst", "rt", "fld"})
_SKIPPED |= {"pPrChange", "rPrChange", "tcPrChange", "trPrChange"}  # formatting as it was before a revision
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")
_HEADING_STYLE = re.compile(r"heading ([1-9])|title", re.IGNORECASE)
_BODY_LEVEL = 9
_COLUMN = 2 * SAME_EDGE  # These files count columns, where older ones measure them.


def read_paragraphs(package: Package, part: str, draft: Draft) -> None:
    writer = _Writer(package, part, draft)
    skipped = 0
    for starts, tag, element in package.events(part):
        if tag in _SKIPPED:
            skipped += 1 if starts else -1
        elif not skipped:
            (writer.start if starts else writer.end)(tag, element)
    draft.end_line()


class _Writer:
    def __init__(self, package: Package, part: str, draft: Draft) -> None:
        self._draft = draft
        relations = package.relations(part).items()
        self._hrefs = {key: relation.target for key, relation in relations if relation.kind == "hyperlink"}
        styles = [relation.target for _, relation in relations if relation.kind == "styles"]
        self._headings = _heading_styles(package, styles[0]) if styles else {}
        self._cells = 0  # how many cells are open
        self._rows: list[list[Span]] = []  # the cells so far of each open row
        self._left = 0  # where the next cell starts
        self._is_bold = self._is_slide_title = False
        self._run_href = ""

    def start(self, tag: str, element: Element) -> None:
        if tag == "r":
            self._is_bold = False
        elif tag in ("tbl", "tr", "gridBefore", "tc", "gridSpan", "vMerge", "hMerge"):
            self._lay_out(tag, element)
        elif tag in ("b", "rPr", "pStyle", "outlineLvl", "numId", "buChar", "buAutoNum", "ph"):
            self._style(tag, element)
        elif tag == "hyperlink":
            self._draft.open_field(f'HYPERLINK "{self._hrefs.get(attribute(element, "id"), "")}"')
            self._draft.show_field()
        elif tag == "fldSimple":
            self._draft.open_field(attribute(element, "instr"))
            self._draft.show_field()
        elif tag == "hlinkClick":
            self._run_href = self._hrefs.get(attribute(element, "id"), "")
        elif tag == "fldChar":
            self._mark_field(attribute(element, "fldCharType"))

    def end(self, tag: str, element: Element) -> None:
        if tag in ("t", "instrText"):
            self._draft.write((element.text or "").replace("\t", " "), self._is_bold)
            self._link(element.text or "")
        elif tag in ("p", "br", "cr"):
            self._break()
        elif tag == "tc":
            self._cells -= 1
            self._draft.write("\t")
        elif tag == "tr":
            self._draft.end_line(self._rows.pop())
        elif tag == "sp":
            self._is_slide_title = False
        elif tag in ("hyperlink", "fldSimple"):
            self._draft.close_field()
        elif tag == "cNvPr":  # the link is on a whole shape or picture
            self._link(element.get("descr", ""))
        elif tag in _CHARACTERS:
            self._draft.write(_CHARACTERS[tag])

    def _lay_out(self, tag: str, element: Element) -> None:
        value, row = attribute(element, "val"), self._rows[-1] if self._rows else []
        if tag == "tbl" and self._cells:  # The rows of a table in a cell are lines of their own.
            self._draft.end_line()
        elif tag == "tr":
            self._rows.append([])
            self._left = 0
        elif tag == "gridBefore":
            self._left = _count(value) * _COLUMN
        elif tag == "tc":
            self._cells += 1
            left = row[-1].right if row else self._left
            above, beside = (element.get(name, "0") not in _OFF for name in ("vMerge", "hMerge"))
            row.append(Span(left, left + _COLUMN, "above" if above else "left" if beside else ""))
        elif tag == "gridSpan" and row:
            row[-1] = row[-1]._replace(right=row[-1].left + max(_count(value), 1) * _COLUMN)
        elif tag in ("vMerge", "hMerge") and row and value != "restart":
            row[-1] = row[-1]._replace(joins="above" if tag == "vMerge" else "left")

    def _style(self, tag: str, element: Element) -> None:
        draft, value = self._draft, attribute(element, "val")
        if tag == "rPr":
            self._is_bold = element.get("b", "0") not in _OFF
        elif tag == "b":
            self._is_bold = value not in _OFF
        elif tag == "pStyle":
            draft.heading = self._headings.get(value, 0)
        elif tag == "outlineLvl":
            draft.heading = _count(value) + 1 if _count(value) < _BODY_LEVEL else 0
        elif tag == "ph":
            self._is_slide_title = element.get("type") in ("title", "ctrTitle")
        else:
            draft.is_item = value != "0"

    def _break(self) -> None:
        if self._cells:
            self._draft.write(" ")
        else:
            if self._is_slide_title:
                self._draft.heading = 2
            self._draft.end_line()

    def _link(self, anchor: str) -> None:
        if self._run_href:
            self._draft.link(self._run_href, anchor)
            self._run_href = ""

    def _mark_field(self, mark: str) -> None:
        if mark == "begin":
            self._draft.open_field()
        elif mark == "separate":
            self._draft.show_field()
        else:
            self._draft.close_field()


def _count(value: str) -> int:
    return min(int(value[:9]), markdown.MAX_COLUMN_SPAN) if value.isdecimal() else 0


def _heading_styles(package: Package, part: str) -> dict[str, int]:
    """Levels by a style's id, which differs with the language of Word while its name does not."""
    levels = {}
    for style in package.each(part, "style"):
        name = style.find("{*}name")
        if name is not None and (found := _HEADING_STYLE.fullmatch(attribute(name, "val"))):
            levels[attribute(style, "styleId")] = int(found[1] or 1)
    return levels
