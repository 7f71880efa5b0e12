"""What holds for every strategy, and for the two that read anchors."""

import math

import pytest

from focused.ranking import STRATEGIES, make_strategy
from focused.records import Page, Via
from focused.topic import Topic, TopicSpec

every = pytest.mark.parametrize("name", STRATEGIES)
guided = pytest.mark.parametrize("name", ["best-first", "learn"])


@every
def test_every_address_is_fetched_once(name, topic, site):
    site.add("/", 1.0, [f"/{number}" for number in range(30)])
    for number in range(0, 30, 2):
        site.add(f"/{number}", number / 30, [f"/{number + 1}", f"/{number + 30}", "/"])
    expected = [*range(30), *range(30, 60, 2)]
    assert sorted(site.order(make_strategy(name, topic))) == sorted(f"/{number}" for number in expected)


@every
@pytest.mark.parametrize("writer", [*STRATEGIES, None])
def test_evidence_of_any_strategy_or_of_none_is_tolerated(name, writer, topic, site):
    link = site.link("/a", "招生")
    stored = site.queued("/a", writer and site.rank(make_strategy(writer, topic), [link])["/a"])
    strategy = make_strategy(name, topic)
    strategy.restore(b"not a model")
    strategy.missed(stored)
    assert list(site.rank(strategy, [site.link("/b", via=Via.FRAME)], source=stored)) == ["/b"]
    assert all(math.isfinite(share) for _, share in strategy.explain(stored, link))
    assert math.isfinite(strategy.reassess(stored, link, None, 0.5).priority)


@every
def test_the_reasons_add_up_to_the_priority(name, topic, site):
    strategy, link = make_strategy(name, topic), site.link("/a", "招生简章", context="欢迎报考")
    ranked = site.rank(strategy, [link], relevance=0.8)["/a"]
    reasons = strategy.explain(site.queued("/a", ranked), link)
    assert sum(share for _, share in reasons) == pytest.approx(ranked.priority, abs=0.005)
    assert len(ranked.evidence) < 64


def test_breadth_first_finishes_a_level_and_depth_first_dives(topic, site):
    for path in ("", "a", "b", "c", "d", "aa", "ba"):
        site.add(f"/{path}", 0, [f"/{path}a"] if path else ["/a", "/b", "/c", "/d"])
    assert site.order(make_strategy("breadth-first", topic), 7) == ["/a", "/b", "/c", "/d", "/aa", "/ba"]
    assert site.order(make_strategy("depth-first", topic), 7) == ["/a", "/b", "/aa", "/ba", "/aaa", "/baa"]


@guided
def test_heavier_guide_words_go_first_and_negative_ones_last(name, topic, site):
    anchors = {"/advert": "培训广告", "/plain": "校园风光", "/light": "报考须知", "/heavy": "招生简章"}
    ranks = site.rank(make_strategy(name, topic), [site.link(*pair) for pair in anchors.items()])
    assert sorted(ranks, key=lambda path: ranks[path].priority) == list(anchors)


@guided
@pytest.mark.parametrize(
    ("href", "more"), [("/a", {"label": "招生专栏"}), ("/a", {"context": "招生信息"}), ("/admissions", {})]
)
def test_the_label_the_context_and_the_address_speak_for_a_link(name, href, more, topic, site):
    ranks = site.rank(make_strategy(name, topic), [site.link("/plain"), site.link(href, **more)])
    assert ranks[href].priority > ranks["/plain"].priority + 0.05


@guided
def test_a_relevant_page_lifts_its_links(name, topic, site):
    low, high = (site.rank(make_strategy(name, topic), [site.link("/a")], each)["/a"] for each in (0.1, 0.9))
    assert high.priority > low.priority + 0.1


@guided
def test_a_better_anchor_promotes_a_queued_link_and_a_worse_one_is_not_remembered(name, topic, site):
    strategy, better = make_strategy(name, topic), site.link("/a", "招生名单")
    first = site.rank(strategy, [site.link("/a")])["/a"]
    second = site.rank(strategy, [site.link("/a"), better], known=[site.queued("/a", first)])["/a"]
    third = site.rank(strategy, [site.link("/a")], known=[site.queued("/a", second)]).get("/a")
    assert second.priority > first.priority + 0.2
    assert second.link == better
    assert third is None or third.link is None


@guided
@pytest.mark.parametrize("via", [Via.FRAME, Via.REDIRECT])
def test_a_frame_or_redirect_inherits_the_priority_of_its_page(name, via, topic, site):
    strategy = make_strategy(name, topic)
    entry = site.queued("/entry", site.rank(strategy, [site.link("/entry", "招生网")])["/entry"])
    ranks = site.rank(strategy, [site.link("/inner", "", via=via), site.link("/other", "")], source=entry)
    assert ranks["/inner"].priority > ranks["/other"].priority + 0.15


@guided
def test_a_change_of_topic_reverses_the_order(name, topic, site):
    links = [site.link("/a", "招生"), site.link("/b", "培训")]
    ranks = site.rank(make_strategy(name, topic), links)
    strategy = make_strategy(name, Topic(TopicSpec(words={"培训": 3})))
    a, b = (
        strategy.reassess(site.queued(path, ranks[path]), link, Page(site.home), 0.0)
        for path, link in zip(ranks, links, strict=True)
    )
    assert b.priority > a.priority + 0.2
