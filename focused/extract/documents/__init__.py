"""Attachments: PDF, Office, RTF, OFD, MHTML, and archives of them.

The first bytes tell only the container. The modules that read the formats are imported on first
use, since the crawler's own process only chooses.
"""

from __future__ import annotations

from focused.extract.base import Extractor
from focused.extract.documents.base import ReadMember, container_of, failures_as_broken, unpadded
from focused.extract.documents.draft import Draft
from focused.records import Body, Page


class DocumentExtractor(Extractor):
    heavy = True

    def __init__(self, read_member: ReadMember) -> None:
        self._read_member = read_member

    def accepts(self, body: Body) -> bool:
        return container_of(body.data) is not None

    def extract(self, body: Body) -> Page:
        draft = Draft(body.url)
        with failures_as_broken():
            if container_of(body.data) == "mhtml":
                from focused.extract.documents import mhtml

                return mhtml.read(unpadded(body.data), body.url, self._read_member)
            return draft.page(self._read(body.data, draft))

    def _read(self, data: bytes, draft: Draft) -> str:
        """Write the document into the draft, and return its content type."""
        container = container_of(data)
        if container == "ole":
            from focused.extract.documents import ole

            return ole.read(data[data.index(b"\xd0") :], draft, self._read_member)
        if container in ("zip", "packed"):
            from focused.extract.documents import archive

            return archive.read(data, draft, self._read_member)
        if container == "rtf":
            from focused.extract.documents import rtf

            return rtf.read(data[data.index(b"{") :], draft)
        from focused.extract.documents import pdf

        return pdf.read(data[data.index(b"%PDF-") :], draft)
