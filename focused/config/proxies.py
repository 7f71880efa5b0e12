"""Parses a proxy's URL, and expands the environment variables in it."""

from __future__ import annotations

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from focused.config import secrets

DIRECT = "direct"

_EXPECTED = 'expected an address such as "http://${USER}:${PASSWORD}@proxy.example.cn:3128", or "direct"'
_PARTS = re.compile(r"(?:(?P<scheme>\w+)://(?:(?P<login>[^/\s]*)@)?)?(?P<place>[^/@\s]+)/?")
_PLACE = re.compile(r"(?:[a-z0-9_][a-z0-9_.-]*|\[[0-9a-f:.]+\]):(?P<port>[0-9]{1,5})", re.IGNORECASE)
_HIGHEST_PORT = 65535


@dataclass(frozen=True)
class Proxy:
    url: str  # without user or password
    authorization: bytes | None = field(default=None, repr=False)


def address(value: Any) -> str:
    """Validates a proxy setting without expanding its variables. "" means that none is set."""
    written = DIRECT if value is False else secrets.template(value).strip()
    if written.lower() in (DIRECT, "") or secrets.VARIABLE.fullmatch(written):
        return written
    place = _split(written)[2]
    if not secrets.VARIABLE.search(place):
        _check_place(place)
    return written


def resolve(written: str) -> Proxy | None:
    """None for a direct connection."""
    is_whole = bool(secrets.VARIABLE.fullmatch(written))
    fill = str if is_whole else secrets.expand
    written = secrets.expand(written).strip() if is_whole else written
    if written.lower() == DIRECT:
        return None
    scheme, login, place = _split(written)
    url = f"{scheme}://{_check_place(fill(place))}"
    # Unquote before expanding, so that a variable's value needs no escaping.
    credentials = fill(unquote(login if ":" in login else f"{login}:"))
    return Proxy(url, b"Basic " + b64encode(os.fsencode(credentials)) if login else None)


def _split(written: str) -> tuple[str, str, str]:
    if not (parts := _PARTS.fullmatch(written)):
        raise ValueError(_EXPECTED)
    scheme = (parts["scheme"] or "http").lower()
    if scheme not in ("http", "https"):
        raise ValueError(f"only http and https proxies are supported, not {scheme}")
    return scheme, parts["login"] or "", parts["place"]


def _check_place(place: str) -> str:
    found = _PLACE.fullmatch(place)
    if not found or not 0 < int(found["port"]) <= _HIGHEST_PORT:
        raise ValueError(f"the proxy needs a host and a port; {_EXPECTED}")
    return place
