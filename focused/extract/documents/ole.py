"""Tells the formats that are OLE compound files apart, by their streams."""

from __future__ import annotations

import io
import struct
from contextlib import suppress

import olefile

from focused.errors import Unreadable
from focused.extract.documents import archive, doc, ppt, xls
from focused.extract.documents.base import ReadMember, failures_as_broken
from focused.extract.documents.draft import Draft

# Excel encrypts a workbook that is only protected from changes with this password, and opens it unasked.
_STANDARD_PASSWORD = "VelvetSweatshop"
_SECTOR_SHIFTS = (9, 12)
_CODE_PAGE, _TITLE = 1, 2
_WIDE_STRING, _UTF16_PAGE = 0x1F, 1200


def read(data: bytes, draft: Draft, read_member: ReadMember) -> str:
    try:
        return _read(_Compound(data), draft)
    except Unreadable as error:
        if error.reason != "encrypted" or not (plain := _unlocked(data)):
            raise
    if plain.startswith(b"PK"):
        return archive.read(plain, draft, read_member)
    return _read(_Compound(plain), draft)


class _Compound:
    def __init__(self, data: bytes) -> None:
        # olefile believes the header, and would loop for as long as its counts say.
        shift, tables, small_tables, index_sectors = struct.unpack_from("<H12xI16xI4xI", data, 30)
        if shift not in _SECTOR_SHIFTS or max(tables, small_tables, index_sectors) << shift > len(data):
            raise Unreadable("broken", "the header does not fit the file")
        self._file, self._size = olefile.OleFileIO(io.BytesIO(data)), len(data)
        self._file.root.size = min(self._file.root.size, self._size)

    def __contains__(self, name: str) -> bool:
        return self._file.get_type(name) == olefile.STGTY_STREAM

    def stream(self, name: str) -> bytes:
        """Empty if there is none."""
        if name not in self:
            return b""
        if self._file.get_size(name) > self._size:
            raise Unreadable("broken", "the file is cut short")
        return self._file.openstream(name).read()


def _read(file: _Compound, draft: Draft) -> str:
    if "EncryptedPackage" in file or "EncryptedSummary" in file:
        raise Unreadable("encrypted", "the document needs a password")
    with suppress(Unreadable), failures_as_broken():
        draft.title = _title(file.stream("\x05SummaryInformation"))
    if "WordDocument" in file:
        return doc.read(file.stream, draft)
    if "PowerPoint Document" in file:
        return ppt.read(file.stream, draft)
    if workbook := file.stream("Workbook") or file.stream("Book"):
        return xls.read(workbook, draft)
    raise Unreadable("unsupported", "an OLE file that is not from Word, Excel or PowerPoint")


def _title(summary: bytes) -> str:
    """[MS-OLEPS] 2.20. olefile's reader drops the zero bytes of the UTF-16 that WPS writes."""
    (start,) = struct.unpack_from("<I", summary, 44)
    (count,) = struct.unpack_from("<I", summary, start + 4)
    offsets = dict(struct.iter_unpack("<II", summary[start + 8 : start + 8 + 8 * count]))
    (code_page,) = struct.unpack_from("<H", summary, start + offsets[_CODE_PAGE] + 4)
    at = start + offsets[_TITLE]
    kind, size = struct.unpack_from("<II", summary, at)
    is_wide = kind == _WIDE_STRING
    encoding = "utf-16-le" if is_wide or code_page == _UTF16_PAGE else f"cp{code_page}"
    return summary[at + 8 : at + 8 + (size << is_wide)].decode(encoding, "replace").partition("\0")[0]


def _unlocked(data: bytes) -> bytes | None:
    import msoffcrypto  # slow to import, and seldom needed

    with suppress(Unreadable), failures_as_broken():
        file, plain = msoffcrypto.OfficeFile(io.BytesIO(data)), io.BytesIO()
        file.load_key(password=_STANDARD_PASSWORD)
        file.decrypt(plain)
        return plain.getvalue()
    return None
