"""Dates as scripts and their data hold them."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone

from focused.extract.dates import find_date

_CHINA = timezone(timedelta(hours=8))
_MOMENT = re.compile(r"[12](?:0\d\d[-/.年]\d|\d{7})")
# In order of trust. "ct" is WeChat's variable.
_DATES_IN_CODE = tuple(
    re.compile(rf"""\b(?:{names})\\?["']?\s*[:=]\s*\\?["']?(\d[^"'\\,;\n]{{7,24}})""", re.IGNORECASE)
    for names in (r"pub(?:lish(?:ed)?)?_?(?:time|date|at)|release_?(?:time|date)", r"create_?time|ct")
)


def day_of(value: str | int) -> str | None:
    if stamp := re.fullmatch(r"(?:/Date\()?([12][0-9]{9})(?:[0-9]{3})?(?:\)/)?", str(value).strip()):
        return datetime.fromtimestamp(int(stamp[1]), _CHINA).date().isoformat()
    return find_date(str(value), compact=True) if str(value)[:1].isdigit() else None


def date_in_code(code: str) -> str | None:
    """An article's date from a script's variables. None if there are several, as in a list."""
    for pattern in _DATES_IN_CODE if _MOMENT.search(code) else ():
        if days := {day for value in pattern.findall(code) if (day := day_of(value))}:
            return days.pop() if len(days) == 1 else None
    return None
