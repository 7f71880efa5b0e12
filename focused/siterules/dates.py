"""Parses dates and times in a field's text.

The user has said that the field is a date, so this accepts more than `extract.dates` does for a whole page:
any year, a month or year alone, a timestamp, and 3天前.
"""

from __future__ import annotations

import re
import unicodedata
from datetime import date, datetime, time, timedelta, timezone

from focused.extract.dates import CHINESE_YEAR, find_date, read_numeral
from focused.siterules.numbers import find_number

CHINA = timezone(timedelta(hours=8))

_YEAR = rf"(?<![0-9])(?P<year>[12][0-9]{{3}}|{CHINESE_YEAR})"
_SMALL = r"(?:[0-9]{1,2}(?![0-9])|[一二两三四五六七八九十廿卅零]{1,3})"
_DAY = re.compile(rf"{_YEAR}\s*[-/.年]\s*(?P<month>{_SMALL})\s*[-/.月]\s*(?P<day>{_SMALL})")
_MONTH = re.compile(rf"{_YEAR}\s*[-/.年]\s*(?P<month>{_SMALL})(?:\s*月|(?![-/.\w]))")
_YEAR_ALONE = re.compile(rf"(?:^(?=.{{4}}$)|(?=.{{4}}\s*年)){_YEAR}")
_TIMESTAMP = re.compile(r"(?:/Date\()?(?P<seconds>1[0-9]{9}|[1-9][0-9]{8})(?:[0-9]{3})?(?:\)/)?")
# A minus starts a zone only after seconds, since 9:00-11:00 is a span.
_ZONE = r"Z|(?:\+|(?<=:..:..)-)[01][0-9]:?[0-5][0-9](?!:)"
_CLOCK = re.compile(
    rf"(?<![0-9])(?P<hour>{_SMALL})(?::(?=[0-9]{{2}})|\s?[时時点點](?![击擊间間]))(?P<half>半)?"
    rf"(?:(?P<minute>{_SMALL})(?:[:分](?P<second>{_SMALL}))?)?"
    rf"(?:\.[0-9]+)?(?P<zone>{_ZONE})?(?P<after>\s?[AaPp][Mm]\b)?"
)
_AGO = re.compile(rf"(?P<count>{_SMALL}|半)\s*个?(?P<unit>秒|分钟|分鐘|小时|小時|天|周|星期)前|刚刚")
_SECONDS = {"秒": 1, "分": 60, "小": 3600, "天": 86400, "周": 604800, "星": 604800}
_DAYS_BACK = {"今天": 0, "今日": 0, "昨天": 1, "昨日": 1, "前天": 2}
_AFTERNOON = re.compile("下午|晚|中午(?=\\s?[12一两](?![0-9]))")


def read_date(text: str, now: datetime) -> str | None:
    """An ISO date, only as precise as the text: 2024-03-05, 2024-03 or 2024."""
    text = unicodedata.normalize("NFKC", text).strip()
    try:
        if found := _DAY.search(text):
            return date(read_numeral(found["year"]), _small(found["month"]), _small(found["day"])).isoformat()
        if moment := _moment(text, now):
            return moment.date().isoformat()
        if day := find_date(text, compact=True):
            return day
        if found := _MONTH.search(text):
            return date(read_numeral(found["year"]), _small(found["month"]), 1).isoformat()[:7]
    except ValueError:
        return None
    if back := [days for word, days in _DAYS_BACK.items() if word in text]:
        return (now - timedelta(days=back[0])).date().isoformat()
    return str(read_numeral(found["year"])) if (found := _YEAR_ALONE.search(text)) else None


def read_datetime(text: str, now: datetime) -> str | None:
    """An ISO date and time, with a zone only where the text gives one. Without a time, midnight."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not _DAY.search(text) and (moment := _moment(text, now)):
        return moment.isoformat(timespec="seconds")
    try:
        day = date.fromisoformat(read_date(text, now) or "")
        return datetime.combine(day, _clock(_DAY.sub(" ", text))).isoformat()
    except ValueError:
        return None


def _moment(text: str, now: datetime) -> datetime | None:
    if found := _TIMESTAMP.fullmatch(text):
        return datetime.fromtimestamp(int(found["seconds"]), CHINA)
    if found := _AGO.search(text):
        count = 0.5 if found["count"] == "半" else _small(found["count"])
        return now - timedelta(seconds=count * _SECONDS[(found["unit"] or "秒")[0]])
    return None


def _clock(text: str) -> time:
    if not (found := _CLOCK.search(text)):
        return time()
    hour, after = _small(found["hour"]), (found["after"] or "").strip().lower()
    if after or _AFTERNOON.search(text[: found.end("hour")]):
        hour = hour % 12 + 12 * (after != "am")
    zone = datetime.strptime(found["zone"], "%z").tzinfo if found["zone"] else None
    return time(hour, 30 if found["half"] else _small(found["minute"]), _small(found["second"]), tzinfo=zone)


def _small(written: str | None) -> int:
    return int(find_number(written or "") or 0)
