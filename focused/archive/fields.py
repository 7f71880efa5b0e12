"""Values that the log, the archives and the reports all spell the same way."""

from __future__ import annotations

import base64
import hashlib
import re
import time
from functools import lru_cache
from urllib.parse import quote

_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")
_UNSAFE_IN_ADDRESS = re.compile(r"[^!-~]+")
_NOT_DIGITS = str.maketrans("", "", "-T:.Z")


def digest(*parts: bytes) -> str:
    """SHA-1 in base 32, which is what every tool for web archives compares."""
    state = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        state.update(part)
    return f"sha1:{base64.b32encode(state.digest()).decode()}"


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text) if "@" in text else text


def address(url: str) -> str:
    """One word of ASCII, without a user name or password."""
    url = without_credentials(url)
    if url.isascii() and url.isprintable() and " " not in url:
        return url
    return _UNSAFE_IN_ADDRESS.sub(lambda match: quote(match[0], errors="replace"), url)


def iso_time(seconds: float) -> str:
    """Such as 2025-06-23T17:12:08.802Z."""
    whole, milliseconds = divmod(int(seconds * 1000), 1000)
    return f"{_iso_second(whole)}.{milliseconds:03d}Z"


def digits(iso: str) -> str:
    """The same time as 20250623171208802."""
    return iso.translate(_NOT_DIGITS)


@lru_cache(maxsize=8)
def _iso_second(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
