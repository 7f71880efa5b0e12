"""The text of WordprocessingML and DrawingML, which name paragraphs, runs and tables alike."""

from __future__ import annotations

from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Element, Package, attribute

# A second rendering of a text box, tracked removals, tab stops, readings over characters, slide numbers.
_SKIPPED = frozenset({"Fallback", "del", "moveFrom", "tabs", "tabLst", "rt", "fld"})
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}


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
        self._cells = 0  # how many cells are open
        self._run_href = ""

    def start(self, tag: str, element: Element) -> None:
        if tag == "tc":
            self._cells += 1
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
            self._draft.write(element.text or "")
            self._link(element.text or "")
        elif tag in ("p", "br", "cr"):
            self._break()
        elif tag == "tc":
            self._cells -= 1
            self._draft.write("\t")
        elif tag == "tr":
            self._draft.end_line()
        elif tag in ("hyperlink", "fldSimple"):
            self._draft.close_field()
        elif tag == "cNvPr":  # the link is on a whole shape or picture
            self._link(element.get("descr", ""))
        elif tag in _CHARACTERS:
            self._draft.write(_CHARACTERS[tag])

    def _break(self) -> None:
        if self._cells:
            self._draft.write(" ")
        else:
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
