import subprocess
import sys
from dataclasses import replace

import pytest

from focused.errors import InputError
from focused.records import Page
from focused.topic import Topic, TopicSpec, parse_spec
from focused.topic.bags import BACKGROUND_PAGES
from tests.support import pages
from tests.support.records import about, off, on

RELEVANT = '[samples]\nrelevant = "yes"\n'
WAYS = {
    "relevant": RELEVANT,
    "both": RELEVANT + 'irrelevant = "no"',
    "categories": '[categories]\ndirectory = "."\nwanted = "yes"',
    "words and samples": pages.TOPIC + RELEVANT,
}


def topic_in(folder, text):
    return Topic(parse_spec(text, base=folder))


def kept(topic, page):
    return topic.judge(page).relevance >= 0.5


@pytest.mark.parametrize("way", WAYS)
def test_one_threshold_suits_each_way_of_giving_samples(folders, way):
    topic = topic_in(folders, WAYS[way])
    for number in range(40):
        topic.observe(off(number) if number % 10 else on(number))
    assert all(kept(topic, on(number)) and not kept(topic, off(number)) for number in range(50, 60))
    assert {"招生", "录取"} & dict(topic.judge(on(50)).reasons).keys()


@pytest.mark.parametrize("way", ["relevant", "both"])
def test_samples_judge_before_any_page_is_seen(folders, way):
    topic = topic_in(folders, WAYS[way])
    assert kept(topic, on(1)) and not kept(topic, off(1)) and not kept(topic, Page(""))


@pytest.mark.parametrize("way", WAYS)
def test_a_crawl_that_sees_little_but_the_topic_goes_on_keeping_it(folders, way):
    topic = topic_in(folders, WAYS[way])
    verdicts = []
    for number in range(150):
        verdicts.append(topic.observe(on(number)).relevance >= 0.5)
        if number % 20 == 19:
            topic.observe(off(number))
    assert sum(verdicts) >= 0.9 * len(verdicts)
    assert not kept(topic, off(500))


def test_a_single_sample_is_a_topic_even_when_every_page_seen_is_on_it(folders):
    topic = topic_in(folders, '[samples]\nrelevant = "yes/0.html"')
    verdicts = [topic.observe(on(number)).relevance >= 0.5 for number in range(100)]
    assert sum(verdicts[:50]) >= 40 and all(verdicts[50:])
    assert not kept(topic, Page("", title="基金净值", text="股票市场今日上涨，基金经理看好银行板块。"))


def test_seed_pages_are_kept_however_unlike_each_other():
    topic, seeds = Topic(TopicSpec()), [on(1), on(2), on(3), Page("", text="Quantum chemistry")]
    assert topic.judge(off(1)).relevance == 0.5
    for seed in seeds:
        topic.teach(seed, True)
        assert topic.observe(seed).relevance >= 0.9
    assert all(kept(topic, seed) for seed in seeds) and kept(topic, on(4))


def test_anchors_are_promised_by_the_words_learned_from_samples(folders):
    topic = topic_in(folders, WAYS["both"])
    assert {"招生", "录取"} <= set(list(topic.guide_words)[:5])
    assert topic.promise("招生录取") > topic.promise("招生") > 0.3
    assert topic.promise("电梯保养") == 0


def test_a_page_marked_relevant_brings_in_its_like():
    topic = Topic(parse_spec(pages.TOPIC))
    for number in range(20):
        topic.observe(off(number))
    camp = "优秀大学生暑期夏令营申请办法"
    assert not kept(topic, about(camp, 2)) and topic.promise("夏令营") == 0
    topic.teach(about(camp, 1), True)
    assert kept(topic, about(camp, 2)) and topic.promise("夏令营") > 0
    assert kept(topic, on(1)) and not kept(topic, off(50))


def test_a_page_marked_irrelevant_takes_its_like_out():
    topic = Topic(parse_spec(pages.TOPIC))
    for number in range(20):
        topic.observe(on(number))
    advert = "驾校招生，学车优惠，教练包过"
    assert kept(topic, about(advert, 2))
    topic.teach(about(advert, 1), False)
    assert not kept(topic, about(advert, 2)) and kept(topic, on(50))


def test_the_latest_mark_on_a_page_holds():
    topic = Topic(parse_spec(pages.TOPIC))
    for relevant in (False, True, False):
        topic.teach(on(1), relevant)
        assert kept(topic, on(1)) == relevant


def test_judging_changes_nothing_and_agrees_with_observing(folders):
    topic = topic_in(folders, RELEVANT)
    before, verdict = topic.state(), topic.judge(on(1))
    assert topic.state() == before
    assert topic.observe(on(1)) == verdict and topic.state() != before


def test_a_restored_topic_gives_the_same_verdicts(folders):
    first, second = topic_in(folders, RELEVANT), topic_in(folders, RELEVANT)
    for number in range(10):
        first.observe(off(number))
    first.teach(about("夏令营"), True)
    second.restore(first.state())
    assert second.judge(on(1)) == first.judge(on(1)) and second.state() == first.state()


def test_state_saved_under_another_topic_keeps_pages_seen_and_marks():
    old, new = Topic(parse_spec(pages.TOPIC)), Topic(TopicSpec(words={"电梯": 1}))
    old.observe(off(1))
    old.teach(on(1), True)
    new.restore(old.state())
    assert new.state() == old.state() and kept(new, on(2))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda state: state[:-3], "damaged"),
        (lambda state: b"junk", "damaged"),
        (lambda state: state[:5] + b"\0\x09" + state[7:], "newer release"),
    ],
)
def test_a_state_that_cannot_be_read_is_refused(damage, cause):
    topic = Topic(parse_spec(pages.TOPIC))
    with pytest.raises(InputError, match=cause):
        topic.restore(damage(topic.state()))


def test_state_stops_growing():
    topic, sizes = Topic(parse_spec(pages.TOPIC)), []
    for number in range(10 * BACKGROUND_PAGES):
        topic.observe(Page("", text=f"word{number:05}"))
        if number + 1 in (BACKGROUND_PAGES, 10 * BACKGROUND_PAGES):
            sizes.append(len(topic.state()))
    assert sizes[1] < 1.2 * sizes[0]


def test_the_fingerprint_follows_the_stated_topic_and_nothing_else(folders):
    spec = parse_spec(pages.TOPIC + RELEVANT, base=folders)
    topic = Topic(spec)
    topic.teach(off(1), False)
    (folders / "yes/0.html").rename(folders / "yes/z.html")
    reordered = replace(spec, words=dict(reversed(spec.words.items())), settings={"DEPTH_LIMIT": 1})
    assert Topic(reordered).fingerprint == topic.fingerprint
    changes = [
        {"words": {"招生": 2}},
        {"synonyms": {"招生": ("招考",)}},
        {"concepts": {"招生": {"复试": 0.5}}},
    ]
    others = [Topic(replace(spec, **change)) for change in changes]
    (folders / "yes/z.html").write_text(pages.on("edited"), encoding="utf-8")
    assert len({each.fingerprint for each in (topic, *others, Topic(spec))}) == 5


def test_hidden_and_unreadable_samples_are_skipped(folders, caplog):
    before = topic_in(folders, RELEVANT).fingerprint
    (folders / "yes/0_files").mkdir()
    for name in (".hidden.html", "~$draft.docx", "0_files/frame.html"):
        (folders / "yes" / name).write_text(pages.off(1), encoding="utf-8")
    (folders / "yes/empty.html").touch()
    assert topic_in(folders, RELEVANT).fingerprint == before
    assert len(caplog.records) == 1 and "empty.html" in caplog.text


def test_a_folder_with_no_readable_sample_is_refused(tmp_path):
    (tmp_path / "yes").mkdir()
    with pytest.raises(InputError, match="no relevant sample with text") as raised:
        topic_in(tmp_path, RELEVANT)
    assert raised.value.line == 2


def test_guide_words_alone_import_nothing_heavy():
    script = (
        "import sys; from focused.records import Page; from focused.topic import *;"
        "Topic(TopicSpec(words={'exam': 1})).observe(Page('', text='exam'));"
        "print(*{'jieba', 'scipy', 'sklearn'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
