import pytest

from focused.records import Page
from focused.topic import Topic, TopicSpec

TOPIC = Topic(
    TopicSpec(words={"法规": 3, "financial aid": 3, "library": 2, "art": 1, "培训": -3, "sale": -3})
)


@pytest.mark.parametrize("words", ["zhengcefagui", "zcfg", "FGWJ", "financialaid", "uniLibraries"])
def test_an_address_may_spell_a_guide_word_in_other_ways(words):
    assert TOPIC.address_promise(words) > 0.2


@pytest.mark.parametrize("words", ["department", "peixun", "afgb", "configurationfg", ""])
def test_chance_letters_and_negative_words_promise_nothing(words):
    assert TOPIC.address_promise(words) == 0


def test_a_negative_word_outweighs_a_hint():
    assert TOPIC.address_promise("sale zcfg") < 0


def test_shared_characters_order_links_but_keep_no_page():
    assert 0 == TOPIC.name_promise("培养") < TOPIC.name_promise("法学院") < TOPIC.name_promise("法规")
    assert TOPIC.judge(Page("http://a.test/zcfg/", title="法学院", text="法学院简介")).relevance == 0
