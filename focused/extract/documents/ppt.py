"""PowerPoint 97 to 2003 presentations, after [MS-PPT]."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from focused.errors import Unreadable
from focused.extract import limits
from focused.extract.documents.draft import Draft

CONTENT_TYPE = "application/vnd.ms-powerpoint"

_DOCUMENT, _SLIDE, _NOTES, _SLIDE_REFERENCE = 1000, 1006, 1008, 1011
_WIDE_TEXT, _NARROW_TEXT, _STRING, _HYPERLINK, _OUTLINE, _DIRECTORY = 4000, 4008, 4026, 4055, 4080, 6002
_ENCODINGS = {_WIDE_TEXT: "utf-16-le", _NARROW_TEXT: "latin-1"}
_OF_MASTERS = 1
_ENCRYPTED_TOKEN = b"\xdf\xc4\xd1\xf3"
_HEADER = struct.Struct("<HHI")
_BREAK = re.compile("[\r\v]")


class _Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    offset: int
    data: memoryview


def read(stream: Callable[[str], bytes], draft: Draft) -> str:
    if stream("Current User")[12:16] == _ENCRYPTED_TOKEN:
        raise Unreadable("encrypted", "the presentation needs a password")
    records = list(_records(memoryview(stream("PowerPoint Document"))))
    live = _live(records)
    document = next((record for record in live.values() if record.kind == _DOCUMENT), None)
    if document:
        _read_document(document, live, draft)
    elif slides := [record for record in records if record.kind in (_SLIDE, _NOTES)]:
        for slide in slides:
            _write(slide, draft)
    else:
        raise Unreadable("broken", "no slides of PowerPoint 97 or later")
    draft.has_pictures = bool(stream("Pictures"))
    return CONTENT_TYPE


def _records(data: memoryview) -> Iterator[_Record]:
    at = 0
    while at + _HEADER.size <= len(data):
        options, kind, size = _HEADER.unpack_from(data, at)
        start = at + _HEADER.size
        yield _Record(kind, options >> 4, options & 0xF == 0xF, at, data[start : start + size])
        at = start + size


def _walk(record: _Record, depth: int = 0) -> Iterator[_Record]:
    limits.check(depth, limits.MAX_DOCUMENT_NESTING, "nested records")
    yield record
    for child in _records(record.data) if record.is_container else ():
        yield from _walk(child, depth + 1)


def _live(records: list[_Record]) -> dict[int, _Record]:
    """The latest version of each object, by id: a fast save leaves the old ones in the file."""
    offsets: dict[int, int] = {}
    for record in records:
        if record.kind == _DIRECTORY:
            words, at = struct.unpack_from(f"<{len(record.data) // 4}I", record.data), 0
            while at < len(words):
                count, first = divmod(words[at], 1 << 20)
                offsets.update(enumerate(words[at + 1 : at + 1 + count], first))
                at += 1 + count
    by_offset = {record.offset: record for record in records}
    return {key: by_offset.pop(offset) for key, offset in offsets.items() if offset in by_offset}


def _read_document(document: _Record, live: dict[int, _Record], draft: Draft) -> None:
    for record in _walk(document):
        if record.kind == _HYPERLINK:
            strings = {each.instance: each.data for each in _records(record.data) if each.kind == _STRING}
            anchor, href = (str(strings.get(instance, b""), "utf-16-le", "replace") for instance in (0, 1))
            draft.link(href, anchor)
            draft.end_line()
    for outline in _records(document.data):
        if outline.kind == _OUTLINE and outline.instance != _OF_MASTERS:
            for record in _in_order(outline, live):
                _write(record, draft)


def _in_order(outline: _Record, live: dict[int, _Record]) -> Iterator[_Record]:
    """The outline holds each slide's title and body, and the slide itself its other text boxes."""
    slide = None
    for record in _records(outline.data):
        if record.kind != _SLIDE_REFERENCE:
            yield record
            continue
        if slide:
            yield slide
        slide = live.pop(int.from_bytes(record.data[:4], "little"), None)
    if slide:
        yield slide


def _write(container: _Record, draft: Draft) -> None:
    for record in _walk(container):
        if record.kind in _ENCODINGS:
            for line in _BREAK.split(str(record.data, _ENCODINGS[record.kind], "replace")):
                if line != "*":  # stands for a slide number or a date
                    draft.line(line.replace("\t", " "))
