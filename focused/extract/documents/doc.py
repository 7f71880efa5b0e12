"""Word 6 to 2003 documents. Section numbers are those of [MS-DOC]."""

from __future__ import annotations

import re
import struct
from bisect import bisect_right
from collections.abc import Callable, Iterator

from focused.errors import Unreadable
from focused.extract import limits
from focused.extract.documents.draft import Draft
from focused.extract.documents.tables import Span
from focused.text.decode import decode

CONTENT_TYPE = "application/msword"

_WORD_97 = 0xC0
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_PARAGRAPH_PAGES_AT, _PIECES_AT = 0x102, 0x1A2  # fcPlcfBtePapx and fcClx in the header (2.5.6)
_NARROW = 1 << 30
_PAGE = 512
_MAX_PROPERTIES = 2048  # bytes, within which a row's layout stands
_IN_TABLE, _ROW_END = b"\x16\x24\x01", b"\x17\x24\x01"  # sprmPFInTable and sprmPFTtp
_HUGE = (b"\x46\x66", b"\x45\x66")  # properties kept elsewhere, which only a row's are long enough for
_ROW_LAYOUT = b"\x08\xd6"  # sprmTDefTable
_CELL, _ROW = "\a", "\x1c"
_PARAGRAPH_MARK = re.compile("[\r\a]")
_TOKEN = re.compile(r"[\x00-\x1f]|[^\x00-\x1f]+")
_SHOWN_AS = {_CELL: "\t", "\t": " ", "\x1e": "-"}


def read(stream: Callable[[str], bytes], draft: Draft) -> str:
    main = stream("WordDocument")
    version, flags, start, end = struct.unpack_from("<2xH6xH12xII", main)
    if flags & _ENCRYPTED:
        raise Unreadable("encrypted", "the document needs a password")
    table = stream("1Table" if flags & _SECOND_TABLE else "0Table")
    if version < _WORD_97 and not table:
        text, marks = decode(main[start:end])[0], None
    else:
        marks = _Marks(main, _slice(main, table, _PARAGRAPH_PAGES_AT), stream("Data"))
        text = "".join(marks.resolve(*piece) for piece in _pieces(main, _slice(main, table, _PIECES_AT)))
    if not marks:
        text = text.replace(_CELL * 2, _CELL + _ROW)  # right unless a cell is empty
    _write(text, iter(marks.layouts if marks else ()), draft)
    return CONTENT_TYPE


def _slice(main: bytes, table: bytes, pointer: int) -> bytes:
    start, size = struct.unpack_from("<II", main, pointer)
    return table[start : start + size]


def _pieces(main: bytes, clx: bytes) -> Iterator[tuple[str, int, int]]:
    """Each piece of text in reading order, with its offset and its bytes a character (2.4.1)."""
    at = 0
    while clx[at : at + 1] == b"\x01":
        at += 3 + int.from_bytes(clx[at + 1 : at + 3], "little")
    if clx[at : at + 1] != b"\x02":
        raise Unreadable("broken", "no table of text pieces")
    count = (int.from_bytes(clx[at + 1 : at + 5], "little") - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", clx, at + 5)
    total = 0
    for number in range(count):
        (place,) = struct.unpack_from("<2xI", clx, at + 9 + 4 * count + 8 * number)
        offset, width = ((place - _NARROW) // 2, 1) if place & _NARROW else (place, 2)
        data = main[offset : offset + max(0, bounds[number + 1] - bounds[number]) * width]
        total += len(data) // width
        limits.check(total, limits.MAX_CHARACTERS, "characters")
        yield data.decode("cp1252" if width == 1 else "utf-16-le", "replace"), offset, width


class _Marks:
    """One character ends both a cell and a row: only its paragraph's properties tell which (2.4.3)."""

    def __init__(self, main: bytes, index: bytes, data: bytes) -> None:
        self.layouts: list[list[Span]] = []  # of each row that has been resolved
        self._data = data
        count = max(0, len(index) - 4) // 8
        pages = set(struct.unpack_from(f"<{count}I", index, len(index) - 4 * count))
        runs = sorted(run for page in pages for run in _runs(main[page * _PAGE : (page + 1) * _PAGE]))
        self._ends = [end for end, _ in runs]
        self._properties = [properties for _, properties in runs] + [b""]

    def __bool__(self) -> bool:
        return bool(self._ends)

    def resolve(self, text: str, offset: int, width: int) -> str:
        """With a mark of its own at the end of each row, and the paragraphs of one cell run together."""
        done = 0

        def replacement(mark: re.Match[str]) -> str:
            nonlocal done, offset
            passed = text[done : mark.start()]
            offset += len(passed) if width == 1 else len(passed.encode("utf-16-le"))
            done = mark.start()
            properties = self._properties[bisect_right(self._ends, offset)]
            if mark[0] != _CELL:
                return " " if _IN_TABLE in properties else "\r"
            if properties.startswith(_HUGE):
                start = int.from_bytes(properties[2:6], "little") + 2
                properties = self._data[start : start + _MAX_PROPERTIES]
            elif _ROW_END not in properties:
                return _CELL
            self.layouts.append(_layout(properties))
            return _ROW

        return _PARAGRAPH_MARK.sub(replacement, text.replace(_ROW, "\0"))


def _layout(properties: bytes) -> list[Span]:
    """A row's cells: their edges, then twenty bytes for each that begin with how it is merged (2.9.321)."""
    table = properties.partition(_ROW_LAYOUT)[2]
    table = table[2 : 1 + int.from_bytes(table[:2], "little")]
    count = table[0] if table else 0
    if len(table) < 3 + 2 * count:
        return []
    edges, flags = (
        struct.unpack_from(f"<{count + 1}h", table, 1),
        table[3 + 2 * count :: 20].ljust(count, b"\0"),
    )
    return [
        Span(left, right, "above" if flag >> 5 & 3 == 1 else "left" if flag & 3 == 2 else "")
        for left, right, flag in zip(edges, edges[1:], flags, strict=False)
    ]


def _runs(page: bytes) -> Iterator[tuple[int, bytes]]:
    """Where each paragraph on a page of properties ends, and its properties (2.9.174)."""
    count = page[-1] if len(page) == _PAGE else 0
    if 4 + 17 * count >= _PAGE:
        return
    for number in range(count):
        (end,) = struct.unpack_from("<I", page, 4 * (number + 1))
        at = 2 * page[4 * (count + 1) + 13 * number]
        start, size = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
        yield end, page[start + 2 : start + size] if at else b""


def _write(text: str, layouts: Iterator[list[Span]], draft: Draft) -> None:
    actions: dict[str, Callable[[], None]] = {
        **dict.fromkeys("\r\n\v\f\x0e", draft.end_line),
        _ROW: lambda: draft.end_line(next(layouts, [])),
        "\x13": draft.open_field,
        "\x14": draft.show_field,
        "\x15": draft.close_field,
    }
    draft.has_pictures = "\x01" in text or "\x08" in text
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token in actions:
            actions[token]()
        else:
            draft.write(token if token >= " " else _SHOWN_AS.get(token, ""))
