"""What kind of thing a body is, from its first bytes."""

from __future__ import annotations

import re

from focused.text.decode import decode, is_binary

_HEAD = 2048

_SIGNATURES = tuple(
    (re.compile(signature, re.DOTALL), name)
    for signature, name in (
        (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}|\0\0\x01\0.\0", "an image"),
        (rb"ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|RIFF....WAVE|MThd\0", "a sound"),
        (rb"\0...ftyp|RIFF....AVI |FLV\x01|\x1aE\xdf\xa3|\x30\x26\xb2\x75|[FC]WS[\x01-\x1f]", "a video"),
        (rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|\x1f\x8b|\x1f\x9d|PK\x03\x04", "an archive"),
        (rb"MZ.\0|\x7fELF", "a program"),
        (rb"wOF[F2]|OTTO\0", "a font"),
        (rb"%!PS|%PDF-|\xd0\xcf\x11\xe0", "a document that no extractor reads"),
    )
)
# Comments, declarations and instructions. Possessive, so that an unclosed one fails at once.
_PROLOGUE = re.compile(
    r"(?:[\s\ufeff]++|<\?[^>]*+>|<!--.*?-->|<![^>]*+>)*+<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL
)


def binary_kind(data: bytes) -> str | None:
    """A few words for what the bytes are, or None if they are text."""
    for signature, name in _SIGNATURES:
        if signature.match(data):
            return name
    return "binary data" if is_binary(data) else None


def head(data: bytes) -> str:
    """The start of a text, good enough to find ASCII markup in."""
    start = data[:_HEAD]
    if b"\0" in start:
        return decode(start)[0]
    return start.replace(b"\xef\xbb\xbf", b"").decode("latin-1")


def root_element(start: str) -> str:
    """The lower-case name of the element that a text opens with, or ""."""
    found = _PROLOGUE.match(start)
    return found[1].lower() if found else ""


def claimed_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()
