import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from focused.text.fold import fold, relatives, singular, spellings


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("機器學習的最新進展", "机器学习的最新进展"),
        ("ＭＢＡ招生（２０２６）", "mba招生(2026)"),
        ("招⽣⽅案", "招生方案"),
        ("招\u200b生", "招生"),
        ("乾隆年间天气乾燥", "乾隆年间天气干燥"),
        ("Café", "café"),
    ],
)
def test_folds_script_width_and_case(written, folded):
    assert fold(written) == folded


@pytest.mark.parametrize(
    "pair",
    [
        "networks network", "courses course", "classes class", "universities university", "boxes box",
        "campuses campus", "campus campus", "theses thesis", "children child", "movies movie",
        "news news", "ties tie", "analysis analysis", "招生 招生",
    ],
)  # fmt: skip
def test_plurals_and_singulars_lead_to_each_other(pair):
    plural, word = pair.split()
    assert singular(plural) == word
    assert plural in spellings(word)


def test_long_words_have_relatives_and_short_ones_none():
    assert {"chemical", "chemist"} <= set(relatives("chemistry"))
    assert relatives("part") == relatives("机器学习方法") == []


@seed(1)
@given(st.text(st.characters() | st.sampled_from("學習\0\ud800")))
def test_any_text_folds_and_keeps_its_lines(text):
    assert fold(text).count("\n") == text.count("\n")
