"""RAR and 7z archives, which libarchive unpacks from first member to last."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator
from typing import Any

from focused.errors import Unreadable
from focused.extract import limits
from focused.extract.documents.package import Budget
from focused.text.decode import decode

_MISSING = (
    "RAR and 7z need the system library libarchive, which is not installed; "
    "try apt install libarchive-tools, or brew install libarchive"
)
_PASSWORD = "the archive needs a password"
_VOLUME = "one volume of a RAR archive that was split"
_MAIN, _FILE, _SERVICE, _ENCRYPTION = 1, 2, 3, 1  # RAR 5's kinds of header, and one of a file's records
_HEADERS_CHECKED, _MAX_HEADER = 100, 4096  # up to the first file that is not empty; bytes
_LOCKED = re.compile("encrypt|passphrase", re.IGNORECASE)


def content_type(data: bytes) -> str:
    return "application/vnd.rar" if data.startswith(b"Rar!") else "application/x-7z-compressed"


def _format(data: bytes) -> str:
    """Left to guess, libarchive takes a RAR for the ZIP file that is its last member."""
    return "7zip" if data.startswith(b"7z") else "rar5" if data[6] else "rar"


def _number(data: bytes, at: int) -> tuple[int, int]:
    """One of RAR 5's numbers, which has seven bits a byte, and where it ends."""
    value = 0
    for count, byte in enumerate(data[at : at + 10], 1):
        value |= (byte & 0x7F) << 7 * (count - 1)
        if byte < 0x80:
            return value, at + count
    raise Unreadable("broken", "a header is cut short")


def _check_rar(data: bytes) -> None:
    """libarchive takes a volume, and a RAR 5 member with a password, for damage or reads it as noise."""
    if _format(data) == "rar":
        if data[9:10] == b"\x73" and int.from_bytes(data[10:11]) & 1:
            raise Unreadable("unsupported", _VOLUME)
        return
    at = 8
    for _ in range(_HEADERS_CHECKED):
        size, start = _number(data, at + 4)
        kind, at = _number(data, start)
        flags, at = _number(data, at)
        extra, at = _number(data, at) if flags & 1 else (0, at)
        packed, at = _number(data, at) if flags & 2 else (0, at)
        if kind == _MAIN and _number(data, at)[0] & 1:
            raise Unreadable("unsupported", _VOLUME)
        record = start + size - extra
        while kind == _FILE and start < record < start + min(size, _MAX_HEADER):
            length, record = _number(data, record)
            if _number(data, record)[0] == _ENCRYPTION:
                raise Unreadable("encrypted", _PASSWORD)
            record += length
        at = start + size + packed
        if kind not in (_MAIN, _FILE, _SERVICE) or (kind == _FILE and packed) or at + 16 > len(data):
            return


def members(data: bytes, budget: Budget) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. In a solid archive none can be skipped, so all count as unpacked."""
    try:
        import libarchive
    except (OSError, AttributeError, TypeError):  # each a way in which ctypes fails to find the library
        raise Unreadable("unsupported", _MISSING) from None
    if data.startswith(b"Rar!"):
        _check_rar(data)
    is_encrypted = libarchive.ffi.ffi("entry_is_encrypted", [ctypes.c_void_p], ctypes.c_int)
    start = budget.unpacked
    try:
        with libarchive.memory_reader(data, _format(data), "none") as archive:
            for entry in archive:
                budget.members += 1
                limits.check(budget.members, limits.MAX_MEMBERS, "members")
                if is_encrypted(entry._entry_p):  # The binding does not ask, and RAR 4 would give noise.
                    raise Unreadable("encrypted", _PASSWORD)
                if entry.isfile:
                    yield _name(entry), _content(entry, budget, budget.unpacked - start, len(data))
    except libarchive.ArchiveError as error:
        if _LOCKED.search(error.msg or ""):
            raise Unreadable("encrypted", _PASSWORD) from None
        raise Unreadable("broken", (error.msg or "the archive is damaged")[:200]) from None


def _name(entry: Any) -> str:
    """Old RAR files name their members in the code page of the machine that packed them."""
    name = entry.pathname or ""
    return (name if isinstance(name, str) else decode(name, "gbk")[0]).replace("\\", "/")


def _content(entry: Any, budget: Budget, earlier: int, packed: int) -> bytes:
    """Members have no packed size of their own, so the ratio is that of the whole archive."""
    limits.check(entry.size or 0, limits.MAX_PART_BYTES, "bytes in one member")
    content = bytearray()
    for block in entry.get_blocks(1 << 16):
        content += block
        budget.unpacked += len(block)
        limits.check(len(content), limits.MAX_PART_BYTES, "bytes in one member")
        limits.check(budget.unpacked, limits.MAX_UNPACKED_BYTES, "bytes unpacked")
        if earlier + len(content) > limits.SMALL_PART_BYTES:
            limits.check((earlier + len(content)) // packed, limits.MAX_RATIO, "times compressed")
    return bytes(content)
