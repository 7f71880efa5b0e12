"""The frontier and its fault handling, on a clock that the test moves."""

from collections import defaultdict

import pytest

from focused.config.sites import Sites
from focused.frontier.frontier import Frontier
from focused.frontier.health import Fault, Health
from focused.frontier.politeness import Hosts
from focused.ranking import Strategy
from focused.store import Store
from focused.store.links import Entry, State

DOWN, BUSY = Fault("connect", "no connection"), Fault("status", "HTTP 503")


@pytest.fixture
def store():
    with Store.open(":memory:") as store:
        yield store


class Crawl:
    def __init__(self, store, pages, delay=0.0):
        self.now, self.store = 0.0, store
        self.done, self.given_up, self.tries = {}, {}, defaultdict(list)
        store.links.add(
            [Entry(key, f"http://{page}", page.partition("/")[0], 1) for key, page in enumerate(pages)]
        )
        self.frontier = Frontier(store, Hosts(2, delay, Sites()), Strategy(None), lambda: self.now)
        self.health = Health(self.frontier, retries=3, timeout=30, patience=600)

    def run(self, fault_at):
        """`fault_at(page, now)` gives the fault of a request, or None for an answer."""
        while self.frontier.pending():
            assert self.now < 20_000, "the crawl does not end"
            if not (lease := self.frontier.lease()):
                self.now += max(self.frontier.next_wake() or 0, 0.001)
                continue
            page = lease.url.removeprefix("http://")
            self.tries[page].append(self.now)
            fault = fault_at(page, self.now)
            self.now += 30 if fault and fault.kind == "timeout" else 0.1
            if not fault and lease.entry:
                self.store.links.move([lease.entry.key], State.DONE)
                self.done[page] = self.now
            if not fault:
                for trouble in self.health.answered(lease, True):
                    self.give_up(trouble.entry)
            elif (wait := self.health.failed(lease, fault)) is not None:
                self.frontier.retry(lease.entry, wait, fault.rule, fault.detail)
            elif lease.entry:
                self.give_up(lease.entry)
            self.frontier.release(lease)
        return self

    def give_up(self, entry):
        self.frontier.give_up(entry, "", "")
        self.given_up[entry.url.removeprefix("http://")] = self.now

    @property
    def aside(self):
        return {host.name for host in self.frontier.hosts.values() if host.aside}


@pytest.mark.parametrize(
    "fault", [BUSY, Fault("timeout", ""), Fault("broken", "")], ids=lambda fault: fault.kind
)
@pytest.mark.parametrize("pages", [["a/good", "a/bad"], ["a/bad"]], ids=["last", "only"])
def test_a_page_that_keeps_failing_on_a_live_host_is_given_up_within_two_minutes(store, fault, pages):
    crawl = Crawl(store, pages).run(lambda page, now: fault if page == "a/bad" else None)
    assert list(crawl.given_up) == ["a/bad"] and crawl.given_up["a/bad"] < 120
    assert len(crawl.tries["a/bad"]) >= 3


def test_a_section_of_failing_pages_does_not_keep_the_rest_of_its_host_waiting(store):
    pages = ["a/first", *(f"a/bad{n}" for n in range(30)), "a/last"]
    crawl = Crawl(store, pages).run(lambda page, now: BUSY if "bad" in page else None)
    assert crawl.done["a/last"] < 60 and len(crawl.given_up) == 30 and not crawl.aside


@pytest.mark.parametrize("left", [1, 40])
def test_an_outage_behind_a_working_robots_file_costs_no_link(store, left):
    pages = [f"a/{n}" for n in range(left + 1)]
    crawl = Crawl(store, pages).run(
        lambda page, now: BUSY if 0 < now < 400 and "robots" not in page else None
    )
    assert set(crawl.done) == set(pages) and not crawl.given_up
    assert sum(0 < at < 400 for times in crawl.tries.values() for at in times) < 20


def test_an_outage_of_the_whole_network_is_waited_out_however_long(store):
    pages = [f"{host}/{n}" for n in range(5) for host in "ab"] + ["new/0"]
    crawl = Crawl(store, pages).run(lambda page, now: DOWN if 0.45 < now < 5000 else None)
    assert set(crawl.done) == set(pages) and not crawl.aside
    assert max(crawl.done.values()) < 5130


def test_a_host_that_never_answers_is_soon_set_aside_and_its_links_stay_queued(store):
    crawl = Crawl(store, ["a/0", "dead/0", "dead/1"]).run(lambda page, now: DOWN if "dead" in page else None)
    assert crawl.aside == {"dead"} and crawl.now < 10 and not crawl.given_up
    assert set(store.tallies()) - {"done/"} <= {"queued/", "waiting/connect"}


def test_a_host_that_dies_is_waited_for_as_long_as_the_patience_lasts(store):
    crawl = Crawl(store, ["a/0", "b/0", "a/1"]).run(
        lambda page, now: DOWN if page[0] == "a" and now else None
    )
    assert crawl.aside == {"a"} and 600 < crawl.now < 800 and not crawl.given_up


def test_a_host_that_was_set_aside_rejoins_a_crawl_that_is_still_running(store):
    pages = ["late/0", *(f"a/{n}" for n in range(200))]
    crawl = Crawl(store, pages, delay=1).run(lambda page, now: DOWN if "late" in page and now < 60 else None)
    assert "late/0" in crawl.done and not crawl.aside


def test_retry_after_holds_the_whole_host_and_does_not_use_up_the_pages_time(store):
    slow_down = Fault("status", "HTTP 429", retry_after=200)
    crawl = Crawl(store, ["a/0", "a/1", "a/2"]).run(
        lambda page, now: slow_down if page == "a/1" and now < 300 else None
    )
    assert crawl.done["a/2"] >= 200 and "a/1" in crawl.done


def test_the_crawl_ends_as_soon_as_its_last_link_is_given_up(store):
    crawl = Crawl(store, ["a/ok", "a/bad1", "a/bad2"], delay=1.0)
    crawl.run(lambda page, now: BUSY if "bad" in page else None)
    assert len(crawl.given_up) == 2 and crawl.now == max(crawl.given_up.values())


@pytest.mark.parametrize("broken", [3, 200])
def test_a_host_whose_last_good_page_has_broken_still_gives_its_other_pages(store, broken):
    working = [f"a/static/{n}" for n in range(5)]
    crawl = Crawl(store, [*(f"a/app/{n}" for n in range(broken + 1)), *working])
    crawl.run(lambda page, now: BUSY if now and "app" in page else None)
    assert crawl.done.keys() >= set(working) and len(crawl.given_up) == broken and not crawl.aside


def test_a_429_lengthens_the_delay_and_costs_no_link(store):
    served, refused = [-10.0], []

    def two_seconds_apart(page, now):
        if now - served[-1] < 2:
            refused.append(now)
            return Fault.of_status(429, None)
        served.append(now)
        return None

    crawl = Crawl(store, [f"a/{n}" for n in range(200)], delay=0.2).run(two_seconds_apart)
    assert len(crawl.done) == 200 and len(refused) < 25 and crawl.now < 2 * 400


def test_the_delay_recovers_slowly_from_a_429(store):
    crawl = Crawl(store, [f"a/{n}" for n in range(100)], delay=1)
    crawl.run(lambda page, now: Fault.of_status(429, 3) if 0.5 < now < 2 else None)
    times = sorted(crawl.done.values())
    assert times[3] - times[2] > 1.7 and times[-1] - times[-2] < 1.01


def test_a_page_that_alone_answers_429_for_ever_is_given_up_in_the_end(store):
    crawl = Crawl(store, ["a/0", "a/never", "a/1"])
    crawl.run(lambda page, now: Fault.of_status(429, None) if page == "a/never" else None)
    assert list(crawl.given_up) == ["a/never"] and len(crawl.tries["a/never"]) > 4 and not crawl.aside
