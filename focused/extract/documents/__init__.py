"""Attachments: PDF, Office, RTF, OFD, and archives of them.

There is one extractor for each container, as that is all that the first bytes tell. The modules
that read the formats are imported on first use, since the crawler's own process only chooses.
"""

from __future__ import annotations

import re

from focused.extract.base import Extractor
from focused.extract.documents.base import DocumentExtractor
from focused.extract.documents.draft import Draft
from focused.records import Body

_PREAMBLE = 1024  # download scripts print blank lines or a warning first, and viewers allow it
_PDF = re.compile(rb"%PDF-\d\.\d(?:[\r\n]|\s*(?:%|\d+ \d+ obj))")
_PDF_OBJECT = re.compile(rb"%[\x80-\xff]|\d+ \d+ obj")
_BLANKS = rb"(?:\xef\xbb\xbf|\s){0,64}"
_RTF = re.compile(_BLANKS + rb"\{\\rtf")
_ZIP = re.compile(_BLANKS + rb"PK(?:\x03\x04|\x05\x06\0\0)")
_OLE = re.compile(_BLANKS + rb"(?=\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1)")


class PdfExtractor(DocumentExtractor):
    def accepts(self, body: Body) -> bool:
        if body.data.startswith(b"%PDF-"):
            return True
        found = _PDF.search(body.data, 0, _PREAMBLE)
        if not found or not _PDF_OBJECT.search(body.data, found.start(), found.end() + _PREAMBLE):
            return False
        # A page about PDF may quote the start of one, but it ends as a page does.
        return b"<" not in body.data[: found.start()] or body.data[-_PREAMBLE:].rstrip().endswith(b"%%EOF")

    def read(self, data: bytes, draft: Draft) -> str:
        from focused.extract.documents import pdf

        return pdf.read(data[data.index(b"%PDF-") :], draft)


class OleExtractor(DocumentExtractor):
    """DOC, XLS and PPT, with their twins from WPS Office."""

    def accepts(self, body: Body) -> bool:
        return bool(_OLE.match(body.data))

    def read(self, data: bytes, draft: Draft) -> str:
        from focused.extract.documents import ole

        return ole.read(data[data.index(b"\xd0") :], draft)


class ZipExtractor(DocumentExtractor):
    """DOCX, XLSX, PPTX, OFD and plain archives."""

    def accepts(self, body: Body) -> bool:
        return bool(_ZIP.match(body.data))

    def read(self, data: bytes, draft: Draft) -> str:
        from focused.extract.documents import archive

        return archive.read(data, draft)


class RtfExtractor(DocumentExtractor):
    def accepts(self, body: Body) -> bool:
        return bool(_RTF.match(body.data))

    def read(self, data: bytes, draft: Draft) -> str:
        from focused.extract.documents import rtf

        return rtf.read(data[data.index(b"{") :], draft)


# PDF comes last, since an archive may hold one uncompressed within its first bytes.
EXTRACTORS: tuple[Extractor, ...] = (OleExtractor(), ZipExtractor(), RtfExtractor(), PdfExtractor())
