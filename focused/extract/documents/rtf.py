"""Rich Text Format, in which each font may have an encoding of its own."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass, replace

from focused.extract import limits
from focused.extract.documents.draft import Draft
from focused.extract.documents.tables import Span
from focused.text.decode import decode

CONTENT_TYPE = "application/rtf"

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})++)"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}]++)",
    re.DOTALL,
)
_CHARSETS = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255}
_CHARSETS |= {178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_WESTERN = "cp1252"
_MAX_CELLS = 64  # in a row, as in Word
_BODY_LEVEL = 9
_TABLES = {b"fonttbl", b"colortbl", b"stylesheet", b"info", b"listtable", b"listoverridetable"}
_HIDDEN = _TABLES | {b"pict", b"objdata", b"nonshppict", b"shprslt", b"sn", b"sv", b"xe", b"tc"}
_SHOWN_THOUGH_STARRED = frozenset({b"fldinst", b"shpinst"})
_CHARACTERS = {
    **dict.fromkeys((b"tab", b"emspace", b"enspace", b"~"), " "),
    **dict.fromkeys((b"cell", b"nestcell"), "\t"),
    **dict(zip(b"emdash endash bullet lquote rquote ldblquote rdblquote _".split(), "—–•‘’“”-", strict=True)),
}
_TAB_AS_SPACE = bytes.maketrans(b"\t", b" ")
_BREAKS = frozenset({b"par", b"line", b"sect", b"page", b"\n", b"\r"})


@dataclass(slots=True)
class _Group:
    font: int = 0
    stand_ins: int = 1  # bytes after each \u, for readers that know no Unicode
    hidden: bool = False
    in_table: bool = False
    is_title: bool = False
    field_depth: int = 0  # the depth of the group that opened the innermost field


def read(data: bytes, draft: Draft) -> str:
    _Parser(draft).run(data)
    return CONTENT_TYPE


class _Parser:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._group = _Group()
        self._outer: list[_Group] = []
        self._encodings: dict[int, str] = {}
        self._encoding, self._default_font = _WESTERN, 0
        self._bytes = bytearray()  # gathered first, as the two halves of a character may be spelled apart
        self._units = bytearray()  # UTF-16, for the same reason
        self._title: list[str] = []
        self._skip = 0
        self._starred = False
        self._layout: list[Span] = []  # of the row, which may be stated before its cells or after them
        self._cell = Span(0, 0)  # the next one to be stated

    def run(self, data: bytes) -> None:
        at = 0
        while token := _TOKEN.match(data, at):
            at = token.end()
            if word := token["word"]:
                number = int(token["number"] or 1)
                at += max(0, number) if word == b"bin" else 0
                self._word(word, number)
            elif token["brace"]:
                self._brace(token["brace"])
                if not self._outer:
                    break
            elif token["symbol"]:
                self._symbol(token["symbol"])
            elif token["hex"]:
                self._gather(bytes.fromhex(token["hex"].replace(b"\\'", b"").decode()))
            elif not self._group.hidden:
                self._gather(token["text"].translate(_TAB_AS_SPACE, b"\r\n\0"))
        self._flush()
        self._draft.title = "".join(self._title)

    def _brace(self, brace: bytes) -> None:
        self._flush()
        self._skip, self._starred = 0, False
        if brace == b"{":
            self._outer.append(self._group)
            self._group = replace(self._group)
            limits.check(len(self._outer), limits.MAX_DOCUMENT_NESTING, "nested groups")
        elif self._outer:
            if self._group.field_depth == len(self._outer):
                self._draft.close_field()
            self._group = self._outer.pop()

    def _symbol(self, symbol: bytes) -> None:
        if symbol == b"*":
            self._starred = True
        elif symbol in b"\\{}":
            self._gather(symbol)
        else:
            self._word(symbol, 1)

    def _word(self, word: bytes, number: int) -> None:
        group = self._group
        if word == b"u":
            if self._bytes:
                self._flush()
            self._units += (number % 0x10000).to_bytes(2, "little")
            self._skip = group.stand_ins
            return
        if word == b"uc":
            group.stand_ins = max(0, number)
            return
        self._flush()
        if word in _HIDDEN or (self._starred and word not in _SHOWN_THOUGH_STARRED):
            group.hidden = True
            self._draft.has_pictures |= word == b"pict"
        self._skip, self._starred = 0, False
        if word == b"title":
            group.hidden, group.is_title, group.font = False, True, -1
        self._set_encoding(word, number)
        if not group.hidden:
            self._lay_out(word)
            self._place_cells(word, number)

    def _set_encoding(self, word: bytes, number: int) -> None:
        if word == b"f":
            self._group.font = number
        elif word == b"plain":
            self._group.font = self._default_font
        elif word == b"deff":
            self._group.font = self._default_font = number
        elif word == b"ansicpg":
            self._encoding = _codec(number)
        elif word == b"fcharset" and number in _CHARSETS:
            self._encodings[self._group.font] = _codec(_CHARSETS[number])

    def _lay_out(self, word: bytes) -> None:
        group = self._group
        if word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in _BREAKS and group.in_table:
            self._write(" ")
        elif word == b"row":
            self._draft.end_line(tuple(self._layout))
        elif word in _BREAKS or word == b"nestrow":
            self._draft.end_line()
        elif word in (b"intbl", b"pard"):
            group.in_table = word == b"intbl"
        elif word == b"field" and group.field_depth != len(self._outer):
            group.field_depth = len(self._outer)
            self._draft.open_field()
        elif word == b"fldrslt":
            self._draft.show_field()

    def _place_cells(self, word: bytes, number: int) -> None:
        if word == b"trowd":
            self._layout, self._cell = [], Span(0, 0)
        elif word == b"trleft":
            self._cell = self._cell._replace(left=number)
        elif word in (b"clvmrg", b"clmrg"):
            self._cell = self._cell._replace(joins="above" if word == b"clvmrg" else "left")
        elif word == b"cellx" and len(self._layout) < _MAX_CELLS:
            self._layout.append(self._cell._replace(right=number))
            self._cell = Span(number, number)
        elif word == b"outlinelevel" and 0 <= number < _BODY_LEVEL:
            self._draft.heading = number + 1

    def _gather(self, data: bytes) -> None:
        kept, self._skip = data[self._skip :], max(0, self._skip - len(data))
        if kept and self._units:
            self._flush()
        self._bytes += kept

    def _flush(self) -> None:
        if self._units:
            self._write(self._units.decode("utf-16-le", "replace"))
            self._units.clear()
        if self._bytes:
            self._write(_decoded(bytes(self._bytes), self._encodings.get(self._group.font, self._encoding)))
            self._bytes.clear()

    def _write(self, text: str) -> None:
        if self._group.is_title:
            self._title.append(text)
        elif not self._group.hidden:
            self._draft.write(text)


def _codec(code_page: int) -> str:
    try:
        return "gb18030" if code_page == 936 else codecs.lookup(f"cp{code_page}").name
    except LookupError:
        return _WESTERN


def _decoded(data: bytes, encoding: str) -> str:
    if encoding == _WESTERN and len(data.translate(None, bytes(range(0x80)))) > max(3, len(data) / 2):
        return decode(data, encoding)[0]  # report writers put GBK under the default label
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return decode(data, encoding)[0]
