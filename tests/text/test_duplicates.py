from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.text import duplicates, sketch
from focused.text.duplicates import alike, bands, digest, signature, template
from tests.support.pages import prose

ARTICLE = prose("article")
LONG = "\n".join(map(prose, range(60)))
SOURCE = "\n来源：学校新闻网 责任编辑：李华"


def same(one, other):
    return alike(signature(one), signature(other))


@pytest.mark.parametrize(
    "copy",
    [
        ARTICLE + "打印本页",
        ARTICLE + SOURCE,
        "转载自兄弟院校\n" + ARTICLE,
        ARTICLE.replace("。", "。\n图片说明\n", 1),
        ARTICLE.replace("，", ", ").replace("。", "。\n\n　　"),
    ],
)
def test_a_copy_with_a_line_added_is_alike_and_shares_a_band(copy):
    assert same(ARTICLE, copy) and same(copy, ARTICLE)
    assert set(bands(signature(ARTICLE))) & set(bands(signature(copy)))


def test_visit_counters_and_print_buttons_do_not_count():
    assert same("明天停课。浏览次数：99", "明天停课。浏览次数：100\n【打印本页】【关闭窗口】")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("拟录取张三为硕士研究生。", "拟录取李四为硕士研究生。"),
        ("复试分数线为350分。", "复试分数线为305分。"),
        ("时间：2024.1.1", "时间：2024.1.2"),
        ("一等奖\n张三\n二等奖\n李四", "一等奖\n李四\n二等奖\n张三"),
        (ARTICLE[:100], ARTICLE[:100] + "\n王五"),
        ("2024年招生章程\n" + LONG, "2025年招生章程\n" + LONG),
        ("2024年招生章程\n" + LONG, "2025年招生章程\n" + LONG + SOURCE),
        (LONG + prose("one"), LONG + prose("other")),
        (LONG, LONG + prose("a whole article")),
    ],
    ids=range(9),
)
def test_texts_that_say_different_things_are_not_alike(one, other):
    assert not same(one, other)


def test_generated_pages_are_never_alike_and_seldom_candidates():
    pairs = list(combinations([signature(prose(key)) for key in range(300)], 2))
    assert not any(alike(*pair) for pair in pairs)
    assert sum(bool(set(bands(one)) & set(bands(other))) for one, other in pairs) < 20


@pytest.mark.parametrize("text", ["", " \n\u3000", "。，"])
def test_a_text_without_words_has_no_signature(text):
    assert signature(text) is None


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_has_a_small_signature_alike_itself(text):
    sketch = signature(f"字{text}")
    assert len(sketch) == 248 and alike(sketch, sketch)
    assert [key >> 32 for key in bands(sketch)] == [0, 1, 2, 3]
    assert len(digest(text)) == 16 and -(2**63) <= template(text) < 2**63


def test_stored_values_stay_the_same_between_releases():
    text = "学校公布了2025年招生章程，欢迎报考。Apply online today!"
    assert bands(signature(text)) == [1597705840, 5959308993, 9749877154, 15102975708]
    assert digest(signature(text).hex()).hex() == "a931375255fdf38d32d05627be54511d"
    assert template(text) == -3524584488005262617


def test_digest_is_blind_to_white_space_alone():
    assert digest("招生 章程\n") == digest("招\u3000生章程") != digest("招生章程。")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2026年1月 暂无安排", "2031年12月暂无安排"),
        ("二〇二六年三月五日 星期四 初八", "二〇二七年十二月二十一日 星期日 廿三"),
        ("Monday, March 1st: no events", "Sat, Dec 22nd: no events"),
    ],
)
def test_pages_of_a_calendar_share_a_template(one, other):
    assert template(one) == template(other)


@pytest.mark.parametrize(("one", "other"), [("一等奖", "二等奖"), ("market", "ket"), ("3月招生", "3月录取")])
def test_other_words_make_another_template(one, other):
    assert template(one) != template(other)


def test_a_signature_is_the_same_however_many_letters_are_hashed_at_once(monkeypatch):
    text = "".join(f"第{number}号考生已被录取，" for number in range(200))
    whole = duplicates.signature(text)
    monkeypatch.setattr(sketch, "_AT_ONCE", 7)
    assert duplicates.signature(text) == whole
