from hypothesis import given, seed
from hypothesis import strategies as st

from focused.text.segment import is_han, words
from focused.text.stopwords import STOP_WORDS


def test_drops_stop_words_and_punctuation():
    assert words("我们的产品和服务，以及招生！") == ["产品", "服务", "招生"]


def test_folds_words_of_mixed_scripts_in_order():
    assert words("機器學習 and Neural-Networks于２０２６年") == [
        "机器",
        "学习",
        "neural",
        "network",
        "2026",
        "年",
    ]


def test_keeps_accents_and_names_of_languages_whole():
    assert words("Cafés teach C++, C# and C.") == ["café", "teach", "c++", "c#", "c"]


@seed(1)
@given(st.text(st.characters() | st.sampled_from("招生的學 s+#\0\ud800")))
def test_any_text_gives_only_bare_words(text):
    for word in words(text):
        assert word.split() == [word] and (word[0].isalnum() or is_han(word[0])) and word not in STOP_WORDS
