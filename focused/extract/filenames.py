"""The name that an attachment was meant to be saved under."""

from __future__ import annotations

import base64
import binascii
import re
from urllib.parse import unquote_to_bytes

from focused.text.decode import decode

MAX_NAME = 200

_EXTENDED = re.compile(rb"filename\*(?:\d+\*)?\s*=\s*\"?(?:([\w-]*)'[\w-]*')?([^;\"]+)", re.IGNORECASE)
_PLAIN = re.compile(rb"filename\s*=\s*(?:\"((?:[^\"\\]|\\\"(?!\s*(?:;|$))|\\)*+)|([^;]+))", re.IGNORECASE)
_MAIL_WORD = re.compile(rb"=\?([\w-]+)\?([BQ])\?([^?]*)\?=\s*", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e]")


def filename(url: str, disposition: bytes = b"") -> str | None:
    """From Content-Disposition, else from the address. It never holds a folder."""
    return _last_part(_from_header(disposition)) or _last_part(_from_address(url)) or None


def _from_header(header: bytes) -> str:
    if pieces := _EXTENDED.findall(header):  # RFC 5987, or continued as in RFC 2231
        return _unescape(b"".join(value for _, value in pieces), pieces[0][0])
    found = _PLAIN.search(header)
    if not found:
        return ""
    value = (found[1] or found[2] or b"").replace(b'\\"', b'"').strip(b" '")
    if word := _MAIL_WORD.search(value):
        return _unescape(_MAIL_WORD.sub(_mail_word, value), word[1])
    if b"%" in value and b" " not in value:
        value = value.replace(b"+", b" ")  # Java's URLEncoder, the usual way to send a Chinese name
    return _unescape(value)


def _mail_word(word: re.Match[bytes]) -> bytes:
    if word[2] in b"Qq":
        return binascii.a2b_qp(word[3], header=True)
    try:
        return base64.b64decode(word[3] + b"==")
    except binascii.Error:
        return b""


def _from_address(url: str) -> str:
    return _unescape(url.partition("?")[0].rpartition("/")[2].encode(errors="replace"))


def _unescape(value: bytes, label: bytes = b"") -> str:
    name = decode(unquote_to_bytes(value), label.decode())[0]
    if not name.isascii() and max(name) <= "\xff":
        # The server took the name's bytes for Latin-1, and encoded them a second time.
        again, encoding = decode(name.encode("latin-1"))
        if encoding in ("utf-8", "gb18030") and "\ufffd" not in again:
            return again
    return name


def _last_part(name: str) -> str:
    name = _UNPRINTABLE.sub("", name).replace("\\", "/").rpartition("/")[2].strip()
    if len(name) > MAX_NAME:
        name = name[: MAX_NAME - 10] + name[-10:]  # the suffix survives
    return name if name.strip(".") else ""
