"""The frontier leaves a connection idle rather than fetch a much poorer link."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from focused.config.sites import Sites
from focused.frontier import focus
from focused.frontier.focus import Focus
from focused.frontier.frontier import Frontier
from focused.frontier.politeness import Hosts
from focused.ranking import Strategy
from focused.ranking.strategy import Scale
from focused.store.links import Entry, State
from tests.support.crawl import CrawlJob
from tests.support.pages import off, on


class Stored(Strategy):
    scale = Scale(margin=0.1, sure=0.8, likely=0.3)


class Run:
    def __init__(self, store, fetched=1000, **queues):
        self.store, self.now, self.log = store, 0.0, []
        links = [(host, priority) for host, priorities in queues.items() for priority in priorities]
        store.links.add([Entry(n, f"http://{h}/{n}", h, 1, p) for n, (h, p) in enumerate(links)])
        self.frontier = Frontier(store, Hosts(2, 1.0, Sites()), Stored(None), lambda: self.now)
        self.frontier.focus = Focus(1.0, fetched)

    def seconds(self, count):
        """The hosts that are fetched from, with answers that take no time."""
        start = len(self.log)
        for _ in range(count):
            while lease := self.frontier.lease():
                self.log.append(lease.host.name)
                self.store.links.move([lease.entry.key], State.DONE)
                lease.host.answered_at = self.now
                self.frontier.release(lease)
            self.now += 1
        return self.log[start:]


def test_a_free_host_waits_while_a_much_better_one_rests(store):
    run = Run(store, good=[0.6] * 5, near=[0.55] * 5, poor=[0.1] * 5)
    assert run.seconds(2) == ["good", "near"] * 2 and run.frontier.awaited.name == "good"
    assert run.seconds(9).count("poor") == 5


def test_every_host_with_sure_links_is_kept_busy(store):
    assert Run(store, a=[1.5] * 3, b=[0.85] * 3).seconds(3) == ["a", "b"] * 3


def test_poorer_links_get_a_bounded_share(store):
    fetched = Run(store, good=[0.9] * 100, poor=[0.1] * 100, worse=[0.0] * 100).seconds(100)
    assert fetched.count("good") == 100
    assert fetched.count("poor") == pytest.approx(100 * focus.EXPLORING_SHARE, abs=1)


@pytest.mark.parametrize(
    "trouble",
    [{"failures": 1}, {"aside": "no connection"}, {"delay": 600.0}, {"elsewhere_for": 60.0}],
    ids=lambda trouble: next(iter(trouble)),
)
def test_a_host_that_is_failing_or_far_off_is_not_waited_for(store, trouble):
    run = Run(store, good=[0.9] * 5, poor=[0.1] * 5)
    for name, value in trouble.items():
        setattr(run.frontier.hosts["good"], name, value)
    assert run.seconds(5).count("poor") == 5


def test_a_good_host_is_waited_for_while_a_probe_settles_a_doubt(store):
    run = Run(store, good=[0.9] * 5, poor=[0.1] * 5)
    assert run.seconds(1) == ["good"]
    run.now -= 0.5
    run.frontier.probe(run.frontier.hosts["good"], "http://good/")
    assert run.frontier.lease() is None and run.frontier.awaited.name == "good"


def test_a_request_that_hangs_is_waited_for_only_a_moment(store):
    run = Run(store, hanging=[0.7] * 5, poor=[0.1] * 5)
    assert run.frontier.lease().host.name == "hanging"
    assert run.seconds(3) == [] and run.seconds(6) == ["poor"] * 5


def test_a_new_job_opens_few_connections_for_links_that_look_alike(store):
    run = Run(store, fetched=0, **{f"h{n}": [0.1] for n in range(30)})
    assert len(list(iter(run.frontier.lease, None))) == focus.FIRST_WIDTH


def test_a_revisit_never_waits(store):
    run = Run(store, good=[0.9] * 5, poor=[0.2, 0.1])
    store.links.change(6, visited=1)
    run.frontier.revisits.update(["poor"])
    assert run.seconds(3) == ["good", "poor", "good", "good"]
    assert store.links.get(6).state == State.DONE and not run.frontier.revisits


@pytest.mark.parametrize("seed", range(5))
def test_waiting_loses_no_link_and_never_idles_a_whole_second(store, seed):
    chance = random.Random(seed)
    queues = {f"h{n}": [chance.random() for _ in range(chance.randrange(12))] for n in range(8)}
    run = Run(store, fetched=chance.choice([0, 1000]), **queues)
    while len(run.log) < sum(map(len, queues.values())):
        assert run.seconds(1)


def campus(web):
    def site(host, make, anchor, count):
        pages = {f"/{n}": make(f"{host}{n}") for n in range(count)}
        pages["/"] = off(host, [(path, anchor) for path in pages])
        return web.serve(pages, f"{host}.uni.test").url()

    links = [(site(f"d{n}", off, "后勤通知", 10), "后勤部门") for n in range(6)]
    return web.serve({"/": off("/", [*links, (site("zsb", on, "招生录取公告", 30), "本科招生")])}).url()


@pytest.mark.parametrize("strategy", ["learn", "best-first"])
def test_a_polite_crawl_spends_its_budget_on_the_host_that_has_the_topic(web, job, strategy):
    job.crawl(campus(web), arguments=[f"strategy={strategy}"], DOWNLOAD_DELAY=0.1, FOCUSED_MAX_PAGES=30)
    assert len(web.sites["zsb.uni.test"].hits) >= 22


@pytest.mark.parametrize("setting", [{"FOCUSED_FILL_CONNECTIONS": True}, {"FOCUSED_THRESHOLD": 0}])
def test_nothing_waits_if_the_user_wants_speed_or_every_page(web, job, setting):
    job.crawl(campus(web), DOWNLOAD_DELAY=0.3, FOCUSED_MAX_PAGES=30, **setting)
    assert len(web.sites["zsb.uni.test"].hits) <= 10


def test_workers_wait_for_the_good_host_that_another_holds(web, job, postgres, tmp_path):
    (tmp_path / "other").mkdir()
    home, workers = campus(web), [job, CrawlJob(tmp_path / "other", web)]
    settings = {"DOWNLOAD_DELAY": 0.3, "FOCUSED_MAX_PAGES": 30, "FOCUSED_STORE": postgres.address}
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda worker: worker.crawl(home, **settings), workers))
    assert len(web.sites["zsb.uni.test"].hits) >= 20
