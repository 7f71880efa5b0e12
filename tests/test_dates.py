"""A setting, a search and a list of changes read a user's date alike."""

from datetime import date, datetime, timedelta

import pytest

from focused import values
from focused.reports.changes import read_when
from focused.search.filters import read_day


def days(written):
    found = date.fromisoformat(values.day(written)), date.fromordinal(read_day(written))
    return {*found, date.fromtimestamp(read_when(written))}


@pytest.mark.parametrize(
    "written",
    [
        *("2025", "2025年", "2025-01", " 2025/1/1", "2025.1.1", "2025年1月1日", "20250101", "２０２５-１-１"),
        *("2025-01-01T08:00", "2025-W01-3", date(2025, 1, 1), datetime(2025, 1, 1, 8)),
    ],
)
def test_each_form_of_a_date_is_read_everywhere(written):
    assert days(written) == {date(2025, 1, 1)}


@pytest.mark.parametrize(
    ("written", "count"), [("30d", 30), ("2 W", 14), ("1y", 365), ("4y", 1461), ("1.0d", 1)]
)
def test_each_form_of_an_age_is_read_everywhere(written, count):
    before = datetime.now().astimezone()
    assert abs(values.moment(written) - (before - timedelta(count))) < timedelta(minutes=1)
    assert all(abs((before.date() - day).days - count) <= 1 for day in days(written))


def test_a_time_keeps_its_zone():
    assert read_when("1970-01-02T08:00+08:00") == read_when("1970-01-02T00:00Z") == 86400
