from itertools import islice
from statistics import mean

import numpy as np
import pytest

from benchmarks import harvest
from focused.ranking import STRATEGIES
from focused.ranking.learn import Learn
from focused.ranking.learn.exchange import ROUND
from focused.ranking.learn.tuning import FEATURES
from focused.records import Region
from tests.support.memory_crawl import MemoryQueue


def anybody(host):
    return True


def two_sections(site, lure="查看"):
    """Forty articles in each of two folders, listed in turn. Only those in /good/ are on the topic."""
    links = []
    for number in range(40):
        links += [site.link(f"/bad/{number}", lure), site.link(f"/good/{number}", f"{number}期")]
        site.add(f"/good/{number}", 0.9)
        site.add(f"/bad/{number}", 0.0)
    site.add("/", 0, links)


def good_share(order):
    return mean(path.startswith("/good/") for path in order)


def test_it_finds_the_folder_that_pays_without_any_guide_word(topic, site):
    two_sections(site)
    assert good_share(site.order(Learn(topic), 41)) >= 0.9
    assert good_share(site.order(STRATEGIES["best-first"](topic), 41)) == 0.5


@pytest.mark.parametrize(("dead", "most_tries"), [(False, 10), (True, 5)])
def test_it_soon_drops_anchors_that_do_not_deliver_and_takes_them_last(dead, most_tries, topic, site):
    two_sections(site, lure="招生信息")
    if dead:
        site.pages = {url: page for url, page in site.pages.items() if "/bad/" not in url}
    order = site.order(Learn(topic))
    tries = next(place for place, path in enumerate(order) if path.startswith("/good/"))
    assert 0 < tries <= most_tries
    assert good_share(order[tries : tries + 40]) == 1 and len(order) == 80
    assert good_share(site.order(STRATEGIES["best-first"](topic), 41)) == 0


def test_it_learns_words_that_the_user_never_gave(topic, site):
    anchors = [f"{'调剂' if number % 3 == 0 else '食堂'}通知{number:03}" for number in range(90)]
    site.add("/", 0, [site.link(f"/{number}", anchor) for number, anchor in enumerate(anchors)])
    for number in range(90):
        site.add(f"/{number}", 0.9 * (number % 3 == 0))
    assert sum(int(path[1:]) % 3 == 0 for path in site.order(Learn(topic), 31)) >= 25


def test_it_tries_another_host_before_using_up_a_barren_one(topic, site):
    site.add("/", 0, [*(f"/{number}" for number in range(50)), "http://new.uni.test/"])
    assert "http://new.uni.test/" in site.order(Learn(topic), 6)


def test_it_turns_the_pages_of_a_list_that_pays(topic, site):
    site.add("/", 0, [site.link("/list1", "招生"), *(f"/other/{number}" for number in range(60))])
    for page in range(1, 5):
        articles = [f"/good/{page}{number}" for number in range(8)]
        site.add(f"/list{page}", 0, [*articles, site.link(f"/list{page + 1}", "下一页")])
        for article in articles:
            site.add(article, 0.9)
    assert sum(path.startswith("/good/") for path in site.order(Learn(topic), 50)) == 32


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (("/a/", "招生工作"), ("/b/", "我校领导出席本年度招生工作会议")),
        (("/a/", "招考信息"), ("/b/", "学校概况")),
        (("/zhaosheng/", ""), ("/gaikuang/", "")),
        (("/zsxx/", "更多"), ("/xxgk/", "更多")),
    ],
)
def test_what_looks_like_the_topics_section_goes_first(topic, site, better, worse):
    ranks = site.rank(Learn(topic), [site.link(*worse), site.link(*better)])
    assert ranks[better[0]].priority > ranks[worse[0]].priority + 0.05


def test_the_pages_of_a_section_share_in_the_promise_of_its_address(topic, site):
    def priority(folder):
        ranks = site.rank(Learn(topic), [site.link(f"{folder}1.htm")], source=site.queued(folder))
        return ranks[f"{folder}1.htm"].priority

    assert priority("/zhaosheng/") > priority("/gaikuang/") + 0.1


def test_a_model_and_evidence_from_before_the_section_feature_still_count(topic, site):
    two_sections(site)
    before, after = Learn(topic), Learn(topic)
    crawl = site.start(before)
    list(islice(crawl, 15))
    state, size, place = before.state(), len(FEATURES) + 1, list(FEATURES).index("section")
    sums = np.frombuffer(state, "<f8", (size + 1) * size, 20).reshape(-1, size)
    fewer = np.delete(np.delete(sums, place, axis=0), place, axis=1)
    after.restore(b"LRN2" + state[4:20] + fewer.tobytes() + state[20 + sums.nbytes :])
    link = next(iter(crawl.queue.queued.values()))
    old = link._replace(evidence=link.evidence[:27] + link.evidence[29:])
    assert after.state() == state
    assert after.explain(old, site.link(link.url)) == before.explain(link, site.link(link.url))


def test_a_menu_met_again_costs_no_write(topic, site):
    strategy, link = Learn(topic), site.link("/about", region=Region.NAVIGATION)
    known = [site.queued("/about", site.rank(strategy, [link])["/about"])]
    assert site.rank(strategy, [link], known=known) == {}


def test_a_resumed_job_keeps_what_was_learned(topic, site):
    two_sections(site)
    before, after = Learn(topic), Learn(topic)
    crawl = site.start(before)
    list(islice(crawl, 15))
    after.restore(before.state())
    link = next(iter(crawl.queue.queued.values()))
    assert after.explain(link, site.link(link.url)) == before.explain(link, site.link(link.url))
    after.upkeep(crawl.queue)
    assert "/good/" in crawl.queue.queued[after.pick(anybody)[0]].url


@pytest.mark.parametrize("length", [0, 3, 4, 30, 1000, -1])
def test_a_torn_model_is_ignored(length, topic, site):
    two_sections(site)
    trained, strategy = Learn(topic), Learn(topic)
    site.order(trained, 15)
    strategy.restore(trained.state()[:length])
    assert strategy.state() == Learn(topic).state()


def test_links_that_fell_out_of_a_small_head_come_back(topic, site):
    site.add("/", 0, [*(f"/bad/{n}" for n in range(300)), *(f"/good/{n}" for n in range(60))])
    for number in range(60):
        site.add(f"/good/{number}", 0.9)
    order = site.order(Learn(topic, capacity=64))
    assert len(set(order)) == 360
    assert sum(path.startswith("/good/") for path in order[:130]) == 60


def test_a_link_that_was_held_back_is_offered_again_once_released(topic, site):
    strategy, queue = Learn(topic), MemoryQueue()
    queue.sweep = queue.best = lambda count: []
    held = site.queued("/a", site.rank(strategy, [site.link("/a", "招生")])["/a"])
    assert strategy.pick(anybody)[0] == held.key
    strategy.skipped(held.key)
    assert strategy.pick(anybody) is None
    queue.queued[held.key] = held
    strategy.upkeep(queue)
    assert strategy.pick(anybody)[0] == held.key


def test_upkeep_touches_as_many_rows_in_a_long_queue_as_in_a_shorter_one(topic, site):
    def rows_read(length):
        queue, counts = MemoryQueue(), []
        queue.queued = {link.key: link for link in (site.queued(f"/{n}") for n in range(length))}
        for method in (queue.best, queue.sweep):
            setattr(queue, method.__name__, lambda count, read=method: counts.append(count) or read(count))
        strategy = Learn(topic, capacity=256)
        for _ in range(6 * ROUND):
            strategy.upkeep(queue)
        return sum(counts)

    assert rows_read(1000) == rows_read(5000) < 6 * ROUND * 100


def test_it_beats_guide_words_alone_on_every_generated_topic_and_by_a_tenth_on_average():
    gains = [
        mean(task.hits(Learn)) - mean(task.hits(STRATEGIES["best-first"]))
        for task in harvest.tasks(seed=2).values()
    ]
    assert min(gains) > 0 and mean(gains) > 0.1
