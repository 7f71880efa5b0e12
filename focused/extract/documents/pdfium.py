"""A PDF as PDFium reads it."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import pypdfium2
from pypdfium2 import raw

from focused.errors import Unreadable
from focused.extract import limits
from focused.extract.documents.draft import Draft
from focused.extract.documents.pdf_tables import Tables

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_SPARSE = 100  # characters; a page with fewer is searched for pictures
_PROBES = 32  # characters a page that are checked for a mapping to Unicode
_MAX_ANCHORS = 500  # a page; finding each takes a pass over all its characters
_HYPHEN = "\ufffe"  # stands for a hyphen and the line break after it


@dataclass(slots=True)
class Sheet:
    """One page of a PDF."""

    text: str = ""
    unmapped: bool = False  # it shows text that did not all come out
    has_drawings: bool = False


def read(data: bytes, draft: Draft) -> list[Sheet]:
    """The pages. The title and the links go straight to the draft."""
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("encrypted", "the document needs a password") from None
        raise
    with closing(document):
        limits.check(len(document), limits.MAX_PAGES, "pages")
        draft.title = _title(document)
        sheets, size, tables = [], 0, Tables()
        for number in range(len(document)):
            sheets.append(_sheet(document, number, tables, draft))
            size += len(sheets[-1].text)
            limits.check(size, limits.MAX_CHARACTERS, "characters")
        return sheets


def _title(document: pypdfium2.PdfDocument) -> str:
    try:
        return document.get_metadata_value("Title")
    except UnicodeDecodeError:
        return ""


def _sheet(document: pypdfium2.PdfDocument, number: int, tables: Tables, draft: Draft) -> Sheet:
    try:
        with closing(document[number]) as page, closing(page.get_textpage()) as letters:
            for count, (href, box) in enumerate(_links(document, page)):
                draft.link(href, letters.get_text_bounded(*box) if count < _MAX_ANCHORS else "")
            draft.end_line()
            text = tables.text(page, letters) or letters.get_text_range(errors="replace").replace("\t", " ")
            sheet = Sheet(text.replace(_HYPHEN, ""), _is_unmapped(letters))
            if len(sheet.text) < _SPARSE:
                kinds = {each.type for each in page.get_objects()}
                sheet.has_drawings = bool(kinds & {raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH})
                sheet.unmapped |= raw.FPDF_PAGEOBJ_TEXT in kinds and not sheet.text.strip()
            return sheet
    except pypdfium2.PdfiumError:
        return Sheet(unmapped=True)


def _is_unmapped(letters: pypdfium2.PdfTextPage) -> bool:
    """For a glyph without a mapping PDFium gives its number, which may pass for any character."""
    count = letters.count_chars()
    probes = range(0, count, count // _PROBES + 1)
    return sum(raw.FPDFText_HasUnicodeMapError(letters, at) == 1 for at in probes) > len(probes) / 10


def _links(
    document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage
) -> Iterator[tuple[str, tuple[float, float, float, float]]]:
    position, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        if action and (size := raw.FPDFAction_GetURIPath(document, action, None, 0)):
            buffer = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(document, action, buffer, size)
            raw.FPDFLink_GetAnnotRect(link, box)
            yield buffer.value.decode(errors="replace"), (box.left, box.bottom, box.right, box.top)
