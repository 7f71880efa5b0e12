import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from focused.text.fold import fold
from focused.text.phrases import Phrase, parts


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("推免", "接收推免生的办法"),
        ("招生", "请联系招生办"),
        ("学生", "大学生创业"),
        ("机器学习", "機器學習的最新進展"),
        ("和服", "她穿着和服"),
        ("MBA 招生", "2026年mba招生简章"),
        ("MBA", "报考MBA项目"),
        ("neural network", "Training Neural-Networks"),
        ("universities", "a university's staff"),
        ("office hours", "Office\n  Hours: none"),
        ("C++", "learn c++ today"),
        ("node.js", "Node.js 入门"),
    ],
)
def test_finds_a_word(phrase, text):
    assert len(Phrase(phrase).spans(fold(text))) == 1


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("和服", "我们的产品和服务"),
        ("华人", "中华人民共和国"),
        ("党建", "加强党建设"),
        ("花", "花费很大"),
        ("art", "a party for artists"),
        ("C", "learn c++ today"),
        ("neural network", "neural, network"),
    ],
)
def test_does_not_find_the_same_characters_in_other_words(phrase, text):
    assert Phrase(phrase).spans(fold(text)) == []


def test_tells_where_each_mention_stands():
    assert Phrase("招生").spans("招生办公布招生计划") == [(0, 2), (5, 7)]


@seed(1)
@given(st.text("招生學习abcsies019 -", max_size=12).filter(parts))
def test_any_phrase_is_found_in_its_own_parts(written):
    assert Phrase(written).spans(f"。{' '.join(parts(written))}。")
