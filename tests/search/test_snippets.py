import pytest

from focused.search.snippets import WIDTH, Highlighter
from focused.search.tokens import phrase_of
from tests.search.jobs import marked

FILLER = "图书馆延长开放时间，操场跑道重新铺设。"


def highlighter(*words):
    return Highlighter([phrase_of(word) for word in words])


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        (["录取", "mba"], "錄取ＭＢＡ", ["錄取ＭＢＡ"]),
        (["招生"], "㈠……😀ﬁ招生", ["招生"]),
        (["file"], "a ﬁle, profile, Files", ["ﬁle", "Files"]),
        (["招生 简章"], "招生，简章与招生办", ["招生，简章"]),
        (["研究", "究生"], "研究生", ["研究生"]),
        (["c++"], "C and C++.", ["C++"]),
    ],
)
def test_highlights_are_the_words_as_the_page_wrote_them(words, text, expected):
    assert marked(text, highlighter(*words).spans(text)) == expected


def test_the_snippet_is_where_most_of_the_words_are():
    text = "招生在先。" + FILLER * 500 + "今年招生简章与复试办法已公布。" + FILLER * 20
    snippet = highlighter("招生", "复试").snippet(text)
    assert snippet.startswith("…今年招生简章与复试办法已公布。") and snippet.endswith("…")
    assert len(snippet) == WIDTH + 2


def test_english_is_cut_between_words():
    text = "incomprehensible " * 40 + "admissions " + "incomprehensible " * 40
    snippet = highlighter("admission").snippet(text)
    assert set(snippet.strip("…").split()) == {"incomprehensible", "admissions"}


def test_without_a_match_the_snippet_is_the_opening():
    assert highlighter("招生").snippet(FILLER * 20) == (FILLER * 20)[:WIDTH] + "…"
