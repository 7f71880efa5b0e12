"""Dates as Chinese and English pages spell them."""

from __future__ import annotations

import re
from datetime import date

_FIRST_YEAR, _LAST_YEAR = 1949, 2099
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMERALS = str.maketrans("〇○零ΟOoＯ一二三四五六七八九", "0000000123456789")

_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
CHINESE_YEAR = "[一二][〇○零ΟOＯ0一二三四五六七八九]{3}"
_SMALL = "[一二三四五六七八九十]{1,3}"
_SPELLINGS = tuple(
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        r"(?<!\d)(?P<year>\d{4})\s?[-/.年－／．]\s?(?P<month>\d\d?)\s?[-/.月－／．]\s?(?P<day>\d\d?)(?:\s?日)?",
        rf"(?P<year>{CHINESE_YEAR})\s?年\s?(?P<month>{_SMALL})\s?月\s?(?P<day>{_SMALL})\s?日",
        r"民[國国]\s?(?P<republic>\d{2,3})\s?年\s?(?P<month>\d\d?)\s?月\s?(?P<day>\d\d?)\s?日",
        r"(?<!\d)(?P<year>\d{4}) (?P<month>\d\d)[/-] ?(?P<day>\d\d)(?!\d)",
        rf"\b{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?:[\d:]{{8}} (?:[A-Z]{{3}} )?)?(?P<year>\d{{4}})",
        rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)?[ -]{_MONTH},?[ -](?P<year>\d{{4}})",
    )
)
_APART, _ENDED = r"(?<![^\s\[(（【:：])", r"(?![^\s\])）】])"
_BESIDE = tuple(
    re.compile(spelling)
    for spelling in (
        rf"{_APART}(?P<year>\d{{4}})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?{_ENDED}",
        r"(?<!\d)(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)$",
        # A calendar leaf, whose parts stand in boxes of their own.
        rf"^(?P<day>\d\d?) (?P<year>\d{{4}})[-/.](?P<month>\d\d){_ENDED}",
        rf"^(?P<year>\d{{4}})[-/.](?P<month>\d\d) (?P<day>\d\d){_ENDED}",
        rf"^(?P<month>\d\d)[-/.](?P<day>\d\d) (?P<year>\d{{4}}){_ENDED}",
        rf"^(?P<year>\d{{4}}) (?P<month>\d\d)[-/.](?P<day>\d\d){_ENDED}",
    )
)
_COMPACT = re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)")
_IN_ADDRESS = re.compile(
    r"[/t_-](?P<year>(?:19|20)\d\d)[/_-]?(?P<month>[01]\d)[/_-]?(?P<day>[0-3]\d)(?=[/_.-])", re.ASCII
)


def find_date(text: str, *, whole: bool = False, compact: bool = False) -> str | None:
    """An ISO date from the text. `whole`: it holds nothing else. `compact`: it may start as 20240131."""
    for spelling in _SPELLINGS:
        found = spelling.fullmatch(text) if whole else spelling.search(text)
        if found and (day := _iso(found)):
            return day
    return _iso(found) if compact and (found := _COMPACT.match(text)) else None


def date_beside(anchor: str, context: str) -> str | None:
    """The date that a list gives an entry. One inside a headline or a summary is that of some event."""
    for text in (context, anchor):
        for pattern in _BESIDE if text else ():
            if (found := pattern.search(text)) and (day := _iso(found)):
                return day
    return find_date(context.strip(" []()（）【】"), whole=True)


def date_in_address(url: str) -> str | None:
    found = _IN_ADDRESS.search(url.partition("?")[0])
    return _iso(found) if found else None


def _iso(found: re.Match[str]) -> str | None:
    parts = found.groupdict()
    try:
        year = int(parts["republic"]) + 1911 if "republic" in parts else read_numeral(parts["year"])
        month = _MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else read_numeral(parts["month"])
        day = date(year, month, read_numeral(parts["day"]))
    except ValueError:
        return None
    return day.isoformat() if _FIRST_YEAR <= year <= _LAST_YEAR else None


def read_numeral(written: str) -> int:
    """A year, month or day: 2024, 二〇二四 or 三十一."""
    tens, ten, units = written.translate(_NUMERALS).partition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(tens)
