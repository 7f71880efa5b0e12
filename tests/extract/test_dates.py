from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.extract.dates import date_in_address, find_date


@pytest.mark.parametrize(
    "text",
    [
        "发布时间：2021-10-2008:30",
        "2021/10/20",
        "2021.10.20",
        "2021 年 10 月 20 日",
        "２０２１年１０月２０日",
        "二〇二一年十月二十日",
        "民國110年10月20日",
        "October 20th, 2021",
        "20 Oct 2021",
        "Wed Oct 20 16:32:18 CDT 2021",
    ],
)
def test_spellings(text):
    assert find_date(text) == "2021-10-20"


@pytest.mark.parametrize("text", ["2021-02-30", "2021-2022学年", "022-23501637", "1.2.3", "20211020"])
def test_other_numbers_are_not_dates(text):
    assert find_date(text) is None


@pytest.mark.parametrize("path", ["2021/1020/c1a2/page.htm", "202110/t20211020_5.html", "2021-10/20/c_1.htm"])
def test_dates_in_addresses(path):
    assert date_in_address(f"http://a.test/{path}") == "2021-10-20"


@given(st.dates(date(1950, 1, 1), date(2099, 1, 1)))
def test_every_day_is_read_back(day):
    assert find_date(f"日期：{day.year}年{day.month}月{day.day}日") == day.isoformat()


@given(st.text("0129二〇十年月日-/. May"))
def test_only_real_days_come_out(text):
    if found := find_date(text, compact=True):
        assert date.fromisoformat(found).year >= 1949
