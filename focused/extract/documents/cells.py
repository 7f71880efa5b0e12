"""Numbers in a spreadsheet, written much as their cells show them."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from enum import Enum, auto

_EPOCH = datetime(1899, 12, 30)
_DAYS_TO_1904 = 1462
_LAST_DAY = 2_950_000  # near the year 9999
_SECONDS_A_DAY = 86_400
# Files do not spell out the built-in formats. From 27 up they are those of East Asian editions.
_DATE_FORMATS = frozenset([*range(14, 23), *range(27, 37), 45, 47, *range(50, 59)])
_PERCENT_FORMATS = (9, 10)
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\[\]]*\]|general', re.IGNORECASE)
_DATE_PART = re.compile("[ymdhs]", re.IGNORECASE)
_STOCK_SHEET = re.compile(r"(?:sheet|工作表)\s?\d*", re.IGNORECASE)


class Style(Enum):
    PLAIN = auto()
    PERCENT = auto()
    DATE = auto()


def style(number: int, pattern: str) -> Style:
    """Of the number format with this id, and this pattern if the file gives one."""
    codes = _LITERAL.sub("", pattern)
    if _DATE_PART.search(codes) or (not codes and number in _DATE_FORMATS):
        return Style.DATE
    return Style.PERCENT if "%" in codes or (not codes and number in _PERCENT_FORMATS) else Style.PLAIN


def shown(value: float, style: Style, from_1904: bool) -> str:
    if style is Style.PERCENT:
        return f"{value * 100:.4g}%"
    if style is Style.DATE and 0 <= value < _LAST_DAY:
        moment = _EPOCH + timedelta(_DAYS_TO_1904 * from_1904, round(value * _SECONDS_A_DAY))
        if value < 1:
            return f"{moment:%H:%M}"
        return f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return f"{value:.15g}"  # all the digits that Excel keeps


def sheet_heading(name: str) -> str:
    return "" if _STOCK_SHEET.fullmatch(name) else " ".join(name.split())
