from focused.records import Page
from focused.topic import Topic, dump_words, parse_spec, suggest_words
from tests.support.records import about, off, on


def test_suggests_a_topic_that_works_when_read_back():
    words = suggest_words(map(on, range(10)), map(off, range(10)), count=6)
    assert len(words) == 6 and {"招生", "录取"} <= set(list(words)[:3])
    assert list(words.values()) == sorted(words.values(), reverse=True) and max(words.values()) == 3
    topic = Topic(parse_spec(dump_words(words)))
    assert topic.judge(off(50)).relevance < 0.5 < topic.judge(on(50)).relevance


def test_everyday_words_are_passed_over_without_other_pages():
    texts = [f"今天我们开展工作，目前问题主要是推免，复试{number}" for number in range(5)]
    assert set(suggest_words([Page("", text=text) for text in texts], count=2)) == {"推免", "复试"}


def test_a_phrase_replaces_words_that_only_stand_in_it():
    samples = [about("机器学习与Neural Networks", number) for number in range(6)]
    words = suggest_words(samples, map(off, range(6)))
    assert list(words)[:2] == ["neural network", "机器学习"]
    assert not {"机器", "学习", "neural"} & words.keys()


def test_no_text_suggests_nothing():
    assert suggest_words([]) == suggest_words([Page("")]) == {}


def test_no_fragment_of_a_longer_phrase_is_suggested():
    text = "2026年硕士研究生招生，2025级本科生选课，各培养单位复试。" * 3
    words = suggest_words([Page("", text=f"{text}{number}") for number in range(5)])
    assert "硕士研究生" in words and not [word for word in words if word[0] in "年级各"]
