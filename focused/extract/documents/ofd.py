"""OFD (GB/T 33190), the fixed-layout format of Chinese official documents and invoices."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from focused.errors import Unreadable
from focused.extract import limits
from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Element, Package, beside
from focused.extract.documents.wrapping import write_pages

CONTENT_TYPE = "application/ofd"
ROOT = "OFD.xml"

_SAME_LINE = 0.6  # of the type size, between baselines
_CELL_GAP = 2.0  # of the type size, between the end of one piece and the start of the next
_USUAL_SIZE = 4.0  # millimetres


def read(package: Package, draft: Draft) -> str:
    if "Encryptions.xml" in package:
        raise Unreadable("encrypted", "the document needs a key")
    root = package.tree(ROOT)
    draft.title = root.findtext(".//{*}Title", "")
    for part in _pages(package, root):
        page = package.tree(part)
        write_pages([list(_lines(page))], draft)
        for action in page.iter("{*}URI"):
            draft.link(action.get("URI", ""))
        draft.end_line()
        draft.has_pictures |= page.find(".//{*}ImageObject") is not None
    return CONTENT_TYPE


def _pages(package: Package, root: Element) -> list[str]:
    """With each template once, as it holds a form's printed words."""
    parts: dict[str, None] = {}
    for entry in root.iter("{*}DocRoot"):
        document = beside(ROOT, entry.text or "")
        for page in package.each(document, "TemplatePage", "Page"):
            parts[beside(document, page.get("BaseLoc", ""))] = None
    limits.check(len(parts), limits.MAX_PAGES, "pages")
    if not (present := [part for part in parts if part in package]):
        raise Unreadable("broken", "no pages")
    return present


def _lines(page: Element) -> Iterator[str]:
    """Pieces of text in the order drawn, joined while they stand on one baseline."""
    line: list[str] = []
    baseline = right = 0.0
    for text, x, y, width, size in _pieces(page):
        if line and abs(y - baseline) > _SAME_LINE * size:
            yield "".join(line)
            line = []
        elif line and x - right > _CELL_GAP * size:
            line.append("\t")
        line.append(text)
        baseline, right = y, x + width
    yield "".join(line)


def _pieces(page: Element) -> Iterator[tuple[str, float, float, float, float]]:
    """Each piece's text, where it starts, its rough width and its type size."""
    for shape in page.iter("{*}TextObject"):
        left, top = _numbers(shape.get("Boundary"), 0, 0)
        a, b, c, d, e, f = _numbers(shape.get("CTM"), 1, 0, 0, 1, 0, 0)
        size = _numbers(shape.get("Size"), _USUAL_SIZE)[0] * (abs(d) or abs(b))
        x = y = 0.0
        for code in shape.iterchildren("{*}TextCode"):
            (x,), (y,) = _numbers(code.get("X"), x), _numbers(code.get("Y"), y)
            if text := code.text:
                yield text, left + a * x + c * y + e, top + b * x + d * y + f, len(text) * size, size


def _numbers(value: str | None, *defaults: float) -> tuple[float, ...]:
    with suppress(ValueError):
        numbers = tuple(map(float, (value or "").split()[: len(defaults)]))
        if len(numbers) == len(defaults):
            return numbers
    return defaults
