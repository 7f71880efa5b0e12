"""What the readers of attachments have in common."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from focused.errors import Unreadable
from focused.records import Body, Page

ReadMember = Callable[[Body], Page]  # reads a file from an archive, in whatever format it is

_MAX_DETAIL = 200
_HEADERS = 4096
_PREAMBLE = 1024  # download scripts print blank lines or a warning first, and viewers allow it
_PDF = re.compile(rb"%PDF-\d\.\d(?:[\r\n]|\s*(?:%|\d+ \d+ obj))")
_PDF_OBJECT = re.compile(rb"%[\x80-\xff]|\d+ \d+ obj")
_BLANKS = rb"(?:\xef\xbb\xbf|\s){0,64}"
_RTF = re.compile(_BLANKS + rb"\{\\rtf")
_ZIP = re.compile(_BLANKS + rb"PK(?:\x03\x04|\x05\x06\0\0)")
_OLE = re.compile(_BLANKS + rb"(?=\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1)")
_PACKED = re.compile(_BLANKS + rb"(?=Rar!\x1a\x07|7z\xbc\xaf\x27\x1c)")
_MHTML = re.compile(_BLANKS + rb"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?(?i:content-type:\s*multipart/related)")


def unpadded(data: bytes) -> bytes:
    """Without the blank lines that a download script printed first."""
    return data[found.end() :] if (found := re.match(_BLANKS, data)) else data


def container_of(data: bytes) -> Literal["ole", "zip", "packed", "rtf", "mhtml", "pdf"] | None:
    """PDF comes last, since an archive may hold one uncompressed within its first bytes."""
    if _OLE.match(data):  # DOC, XLS and PPT, with their twins from WPS Office
        return "ole"
    if _ZIP.match(data):  # DOCX, XLSX, PPTX, OFD and plain archives
        return "zip"
    if _PACKED.match(data):  # RAR and 7z
        return "packed"
    if _MHTML.match(data, 0, _HEADERS):
        return "mhtml"
    if _RTF.match(data):
        return "rtf"
    return "pdf" if _is_pdf(data) else None


def _is_pdf(data: bytes) -> bool:
    if data.startswith(b"%PDF-"):
        return True
    found = _PDF.search(data, 0, _PREAMBLE)
    if not found or not _PDF_OBJECT.search(data, found.start(), found.end() + _PREAMBLE):
        return False
    # A page about PDF may quote the start of one, but it ends as a page does.
    return b"<" not in data[: found.start()] or data[-_PREAMBLE:].rstrip().endswith(b"%%EOF")


@contextmanager
def failures_as_broken() -> Iterator[None]:
    """On a damaged file the libraries raise errors of every kind, most of them undocumented."""
    try:
        yield
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        raise Unreadable("broken", (str(error) or type(error).__name__)[:_MAX_DETAIL]) from error
