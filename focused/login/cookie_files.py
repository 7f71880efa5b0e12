"""Reads the cookies that a browser has exported: Netscape's cookies.txt, or JSON.

No error raised here quotes the file, as any part of it may be a secret.
"""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any

from focused.errors import InputError
from focused.text.decode import read_text_file

_HTTP_ONLY = "#HttpOnly_"
_LINE = re.compile(
    r"(?P<domain>[\w.:\[\]-]+)\t(?P<wide>TRUE|FALSE)\t(?P<path>/[^\t]*)\t(?P<secure>TRUE|FALSE)"
    r"\t(?P<expires>-?\d+(?:\.\d+)?(?:e\+?\d\d?)?|)\t(?P<name>[^\t]+)(?:\t(?P<value>[^\t]*))?",
    re.IGNORECASE,
)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_COLUMNS = 7
_BAD_LINE = "expected a line of cookies.txt: domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name, value"
_BAD_JSON = "expected a list of cookies, each with a name, a value and a domain"
_LATEST_SECONDS = 10**12  # a larger time is in milliseconds


def load_cookies(path: Path, site: str) -> list[Cookie]:
    """The unexpired cookies that the domain `site` or its subdomains would be sent."""
    text = _FENCE.sub("", read_text_file(path))
    is_json = text.lstrip().startswith(("[", "{"))
    found = _from_json(text, path) if is_json else _from_lines(text, path)
    own = [cookie for cookie in found if _belongs(cookie, site)]
    if not own:
        raise InputError(f"there is no cookie for {site} here; log in there, and export them again", path)
    if not (fresh := [cookie for cookie in own if not cookie.is_expired(int(time.time()))]):
        raise InputError(f"the cookies for {site} have expired; log in there, and export them again", path)
    return fresh


def _from_lines(text: str, path: Path) -> Iterator[Cookie]:
    for number, written in enumerate(text.split("\n"), 1):
        line = written.strip().removeprefix(_HTTP_ONLY)
        if not line or line.startswith("#"):
            continue
        # Tabs often turn into spaces on their way through an editor or a chat.
        cells = (
            [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else line.split(None, _COLUMNS - 1)
        )
        if not (found := _LINE.fullmatch("\t".join(cells))):
            raise InputError(_BAD_LINE, path, number)
        wide, secure = (found[flag].upper() == "TRUE" for flag in ("wide", "secure"))
        place = found["domain"], wide, found["path"]
        cookie = _cookie(found["name"], found["value"] or "", *place, secure, float(found["expires"] or 0))
        yield _marked(cookie, written.strip().startswith(_HTTP_ONLY))


def _from_json(text: str, path: Path) -> list[Cookie]:
    """Reads the JSON of browser extensions, Playwright, Puppeteer and Selenium."""
    try:
        parsed = json.loads(text)
        return list(map(_from_object, parsed["cookies"] if isinstance(parsed, dict) else parsed))
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", path, error.lineno) from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError(_BAD_JSON, path) from None


def _from_object(given: dict[str, Any]) -> Cookie:
    name, value, domain = (given[key].strip() for key in ("name", "value", "domain"))
    if not f"{name}{value}".isprintable():
        raise ValueError
    expires = next((given[key] for key in ("expirationDate", "expires", "expiry") if given.get(key)), 0)
    wide = domain.startswith(".") or not _flag(given.get("hostOnly", True))
    path = str(given.get("path") or "/")
    cookie = _cookie(name, value, domain, wide, path, _flag(given.get("secure")), float(expires))
    return _marked(cookie, _flag(given.get("httpOnly")))


def _marked(cookie: Cookie, http_only: bool) -> Cookie:
    """A rendered page's scripts are not shown an HttpOnly cookie."""
    if http_only:
        cookie.set_nonstandard_attr("HttpOnly", "")
    return cookie


def _flag(value: Any) -> bool:
    return str(value).lower() in ("true", "1")


def _cookie(name: str, value: str, domain: str, wide: bool, path: str, secure: bool, ends: float) -> Cookie:
    """With `wide`, the cookie also goes to subdomains. `ends` of 0 or less makes a session cookie."""
    host = domain.lower().lstrip(".")
    wide = wide and "." in host and not host[-1].isdigit()
    # http.cookiejar appends ".local" to a host without a dot.
    domain = f".{host}" if wide else host if "." in host else f"{host}.local"
    expires = int(ends / 1000 if ends > _LATEST_SECONDS else ends) if ends > 0 else None
    return Cookie(
        0, name, value, None, False, domain, wide, wide, path, True, secure, expires, False, None, None, {}
    )


def _belongs(cookie: Cookie, site: str) -> bool:
    within = f".{cookie.domain.lstrip('.')}".endswith((f".{site}", f".{site}.local"))
    return within or (cookie.domain_specified and site.endswith(cookie.domain))
