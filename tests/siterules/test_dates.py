from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.siterules.dates import CHINA, read_date, read_datetime

NOW = datetime(2024, 3, 1, 1, 0, tzinfo=CHINA)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("二〇二四年十二月卅一号", "2024-12-31"),
        ("建校于1919年10月17日", "1919-10-17"),
        ("２０２４／３／５", "2024-03-05"),
        ("March 5, 2024", "2024-03-05"),
        ("民國113年3月5日", "2024-03-05"),
        ("20240305", "2024-03-05"),
        ("1709568000", "2024-03-05"),
        ("2024.3", "2024-03"),
        ("二O二四年", "2024"),
        ("昨天 12:30", "2024-02-29"),
        ("3小时前", "2024-02-29"),
        ("两天前", "2024-02-28"),
        ("2024年2月30日", None),
        ("01/02/2024", None),
        ("3月5日", None),
        ("点击 2024", None),
        ("不详", None),
    ],
)
def test_a_date_is_as_precise_as_its_text(text, day):
    assert read_date(text, NOW) == day


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-03-05", "2024-03-05T00:00:00"),
        ("2024-03-05T09:48:07.123Z", "2024-03-05T09:48:07+00:00"),
        ("2024-03-05T17:48:00+0800", "2024-03-05T17:48:00+08:00"),
        ("2024-03-05T04:48:00-05:00", "2024-03-05T04:48:00-05:00"),
        ("2024年3月5日 9:00-11:00", "2024-03-05T09:00:00"),
        ("2024年3月5日（周二）晚上七点十五分", "2024-03-05T19:15:00"),
        ("2024年3月5日 点击：12", "2024-03-05T00:00:00"),
        ("2024-03-05 12 点击", "2024-03-05T00:00:00"),
        ("March 5, 2024 5:48 PM", "2024-03-05T17:48:00"),
        ("昨天 12:30", "2024-02-29T12:30:00"),
        ("半小时前", "2024-03-01T00:30:00+08:00"),
        ("2024-03-05 25:00", None),
        ("2024年3月", None),
    ],
)
def test_a_time_has_a_zone_only_where_the_text_gives_one(text, moment):
    assert read_datetime(text, NOW) == moment


@given(st.datetimes(datetime(1000, 1, 1), datetime(2999, 1, 1)))
def test_every_spelling_of_a_moment_reads_back(moment):
    chinese = (
        f"{moment.year}年{moment.month}月{moment.day}日{moment.hour}时{moment.minute}分{moment.second}秒"
    )
    for text in (moment.isoformat(), f"时间：{moment:%Y/%m/%d %H:%M:%S} 来源：本站", chinese):
        assert read_datetime(text, NOW) == moment.isoformat(timespec="seconds")


@given(
    st.lists(st.sampled_from(["2024", "二〇二四", *"0139十廿零年月日点半前天:-+Z "]), max_size=12).map(
        "".join
    )
)
def test_any_text_gives_a_real_date_or_none(text):
    if day := read_date(text, NOW):
        assert date.fromisoformat(f"{day}-01-01"[:10])
    if moment := read_datetime(text, NOW):
        assert datetime.fromisoformat(moment)
