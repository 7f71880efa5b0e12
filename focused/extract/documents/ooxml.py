"""Finds the parts of a DOCX, PPTX or XLSX file that hold its text."""

from __future__ import annotations

from focused.errors import Unreadable
from focused.extract.documents import xlsx
from focused.extract.documents.draft import Draft
from focused.extract.documents.package import Package, attribute, local
from focused.extract.documents.paragraphs import read_paragraphs

_TYPE = "application/vnd.openxmlformats-officedocument."
_USUAL_PARTS = ("word/document.xml", "xl/workbook.xml", "ppt/presentation.xml")
_PROPERTIES = "docProps/core.xml"
_BESIDE_DOCUMENT = ("diagramData", "footnotes", "endnotes", "header", "footer", "comments")
_BESIDE_SLIDE = ("diagramData", "notesSlide")


def main_part(package: Package) -> str | None:
    """None if the package is no Office file."""
    named = [each.target for each in package.relations("").values() if each.kind == "officeDocument"]
    return next((name for name in (*named, *_USUAL_PARTS) if name in package), None)


def read(package: Package, main: str, draft: Draft) -> str:
    if not main.lower().endswith(".xml"):
        raise Unreadable("unsupported", "a binary workbook")
    if _PROPERTIES in package:
        draft.title = package.tree(_PROPERTIES).findtext("{*}title", "")
    draft.has_pictures = any("/media/" in name for name in package.names)
    kind = local(next(package.events(main))[1])
    if kind == "document":
        _read_with(package, main, _BESIDE_DOCUMENT, draft)
        return f"{_TYPE}wordprocessingml.document"
    if kind == "presentation":
        _read_slides(package, main, draft)
        return f"{_TYPE}presentationml.presentation"
    if kind == "workbook":
        xlsx.read(package, main, draft)
        return f"{_TYPE}spreadsheetml.sheet"
    raise Unreadable("unsupported", f"an Office file of the kind {kind[:40]}")


def _read_slides(package: Package, main: str, draft: Draft) -> None:
    relations = package.relations(main)
    for key in dict.fromkeys(attribute(slide, "id") for slide in package.each(main, "sldId")):
        if key in relations:
            _read_with(package, relations[key].target, _BESIDE_SLIDE, draft)


def _read_with(package: Package, part: str, kinds: tuple[str, ...], draft: Draft) -> None:
    """A part, and then those of these kinds that it refers to."""
    read_paragraphs(package, part, draft)
    relations = dict.fromkeys(package.relations(part).values())
    for kind in kinds:
        for relation in relations:
            if relation.kind == kind:
                read_paragraphs(package, relation.target, draft)
