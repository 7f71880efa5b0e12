import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.siterules.numbers import find_number


def spelled(number, digits="零一二三四五六七八九", units="十百千万亿"):
    if number < 10:
        return digits[number]
    size, unit = max(
        pair for pair in zip((10, 100, 1000, 10**4, 10**8), units, strict=True) if pair[0] <= number
    )
    head, rest = divmod(number, size)
    gap = digits[0] * (rest < size // 10)
    return spelled(head, digits, units) + unit + (gap + spelled(rest, digits, units) if rest else "")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("3.5万", 35000),
        ("1.15 万元", 11500),
        ("1万2千", 12000),
        ("1亿2345万6789", 123456789),
        ("3万5", 35000),
        ("两千五", 2500),
        ("十五", 15),
        ("一千零十", 1010),
        ("廿三", 23),
        ("三十多万", 300000),
        ("两点五亿", 250000000),
        ("3万亿", 3 * 10**12),
        ("二〇二四", 2024),
        ("１２３．５", 123.5),
        (".5", 0.5),
        ("No.5", 5),
        ("零下五度", -5),
        ("气温-3.5度", -3.5),
        ("COVID-19", 19),
        ("3-5人", 3),
        ("1,2,3", 1),
        ("100，200", 100),
        ("第一批录取35人", 35),
        ("一共三十人", 30),
        ("百分之三十", 30),
        ("0", 0),
        ("面议", None),
        ("万元", None),
        ("9" * 5000, None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_number_is_read_as_people_write_it(text, number):
    assert (find_number(text), type(find_number(text))) == (number, type(number))


@given(st.lists(st.sampled_from("0001259"), min_size=1, max_size=16).map("".join).map(int))
def test_every_spelling_of_a_whole_number_reads_back(number):
    formal = spelled(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟萬億")
    assert {find_number(f"计{text}元") for text in (number, f"{number:,}", spelled(number), formal)} == {
        number
    }


@given(st.text("0159一两零十百万亿点多负.,- 元", max_size=12))
def test_any_text_gives_a_number_or_none(text):
    assert isinstance(find_number(text), int | float | None)
