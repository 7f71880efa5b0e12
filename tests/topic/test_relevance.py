import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from focused.records import Page, Verdict
from focused.siterules.rules import Rules
from focused.topic import Topic, parse_spec
from focused.topic.relevance import Judgement, judge, shown

REQUIRE = 'require = [["教授", "导师"], [人工智能，机器学习]]\n'


@pytest.mark.parametrize("rest", ["", "[words]\n导师 = 3\n人工智能 = 3\n"])
def test_a_page_needs_a_word_of_each_required_group(rest):
    topic = Topic(parse_spec(f'{REQUIRE}{rest}[synonyms]\n人工智能 = ["AI"]'))

    def refusal(text):
        return judge(Page("", title=text, text=text), topic, Rules()).refusal(0.5)

    assert refusal("导师谈機器學習") is None and refusal("导师谈 AI") is None
    assert refusal("导师谈化学").detail == "has none of the required words 人工智能, 机器学习"


def test_required_words_are_part_of_the_topic():
    words = "[words]\n招生 = 1"
    assert Topic(parse_spec(words)).fingerprint != Topic(parse_spec(REQUIRE + words)).fingerprint


def test_a_near_miss_is_not_rounded_up_to_the_threshold():
    assert Judgement(Verdict(0.4991)).refusal(0.5).detail == "relevance 0.499 is below FOCUSED_THRESHOLD=0.5"


@seed(1)
@given(st.floats(0, 1), st.floats(0, 1))
def test_a_relevance_is_shown_on_its_side_of_the_threshold(relevance, threshold):
    assert (float(shown(relevance, threshold)) < threshold) == (relevance < threshold)
