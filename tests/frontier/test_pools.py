"""Hosts that share the crawl's connections, or a server's, on a clock that the test moves."""

import heapq
import random
import signal
from collections import Counter
from itertools import count, pairwise

import pytest

from focused.config.sites import Sites
from focused.frontier.frontier import URGENT, Frontier
from focused.frontier.health import Fault, Health
from focused.frontier.politeness import Hosts
from focused.ranking import Strategy
from focused.store import Store
from focused.store.links import Entry, State
from tests.support.pages import on
from tests.support.web import Reply

TIMEOUT = 30


def simulate(pages, seconds, server=lambda host: host, delay=1.0, sites=None):
    """Crawl `pages` links on each host. The first of each is a seed. Returns host, start and end of each."""
    now, keys, flying, log = 0.0, count(), [], []
    with Store.open(":memory:") as store:
        for host, size in pages.items():
            links = [(f"http://{host}/{n}", host, 0, 0.0 if n else URGENT) for n in range(size)]
            store.links.add([Entry(next(keys), *link) for link in links])
        frontier = Frontier(store, Hosts(2, delay, Sites(sites)), Strategy(None), lambda: now, 32)
        health = Health(frontier, retries=3, timeout=TIMEOUT, patience=600)
        while frontier.pending():
            assert now < 5000, "the crawl does not end"
            while len(flying) < 32 and (lease := frontier.lease()):
                if frontier.pools.locate(lease, server(host := lease.host.name), now):
                    log.append((host, now, now + seconds(host)))
                    heapq.heappush(flying, (log[-1][2], next(keys), lease))
                else:
                    frontier.put_back(lease)
            wake = frontier.next_wake() if len(flying) < 32 else None
            now = min([now + max(wake or 1, 0.001), *(end for end, *_ in flying[:1])])
            while flying and flying[0][0] <= now:
                lease = heapq.heappop(flying)[2]
                if not lease.host.name.startswith("dead"):
                    store.links.move([lease.entry.key] if lease.entry else [], State.DONE)
                    health.answered(lease, True)
                elif (wait := health.failed(lease, Fault("timeout", "no answer"))) is not None:
                    frontier.retry(lease.entry, wait, "timeout", "")
                frontier.release(lease)
    return log


def most_at_once(log):
    return max(sum(start <= at < end for _, start, end in log) for _, at, _ in log)


@pytest.mark.parametrize("seed", range(5))
def test_every_link_is_fetched_and_no_server_has_more_than_eight_connections(seed):
    chance = random.Random(seed)
    pages = {f"{chance.choice('aab')}{n}": chance.randint(1, 6) for n in range(60)}
    log = simulate(pages, lambda host: chance.uniform(0.1, 5), server=lambda host: host[0])
    assert Counter(host for host, *_ in log) == pages
    assert [most_at_once([each for each in log if each[0][0] == server]) for server in "ab"] == [8, 8]
    assert most_at_once(log) > 8


def test_a_quick_server_gets_eight_requests_in_each_delay():
    log = simulate({f"h{n}": 5 for n in range(40)}, lambda host: 0.01, server=lambda host: "one")
    gaps = [later[1] - earlier[1] for earlier, later in pairwise(log[40:])]
    assert min(gaps) > 0.124 and max(gaps) < 0.14


@pytest.mark.parametrize("lifted", [{"delay": 0}, {"sites": {"*": {"delay": 0}}}])
def test_without_a_delay_a_server_has_no_limit_of_its_own(lifted):
    log = simulate({f"h{n}": 5 for n in range(40)}, lambda host: 1, server=lambda host: "one", **lifted)
    assert most_at_once(log) == 32


@pytest.mark.parametrize("server", [lambda host: host, lambda host: "one"], ids=["apart", "on one server"])
def test_hanging_seeds_leave_connections_to_live_sites(server):
    pages = {"first": 20} | {f"dead{n}": 1 for n in range(60)} | {"last": 20}
    log = simulate(pages, lambda host: TIMEOUT if "dead" in host else 0.1, server)
    first, last = ([start for host, start, _ in log if host == name][:20] for name in ("first", "last"))
    assert first[-1] < TIMEOUT and last[-1] - last[0] < TIMEOUT
    assert sum(start < last[0] for host, start, _ in log if "dead" in host) < 100


def test_a_crawl_keeps_to_the_limit_of_a_server_that_it_has_yet_to_look_up(web, job):
    def slowly(hit):
        return None if hit.path == "/robots.txt" else Reply(on(hit.host), delay=0.5)

    sites = [web.serve(slowly, f"d{number}.uni.test") for number in range(20)]
    job.crawl(*(site.url() for site in sites), DOWNLOAD_DELAY=0.05)
    assert len(job.items) == 20
    assert 1 < most_at_once([(hit.host, hit.start, hit.end) for hit in web.log]) <= 8


def test_hosts_that_are_set_aside_do_not_keep_the_crawl_going_with_their_tries():
    pages = {"live": 1} | {f"dead{n}": 1 for n in range(60)}
    log = simulate(pages, lambda host: TIMEOUT if "dead" in host else 0.1, server=lambda host: "one")
    assert {host for host, *_ in log} == set(pages) and log[-1][2] < 900


def test_a_crawl_reads_a_live_site_while_the_robots_files_of_other_seeds_hang(web, job):
    paths = [f"/{number}" for number in range(5)]
    live = web.serve({path: on(path) for path in paths} | {"/": on("/", paths)})
    dead = [web.serve(lambda hit: Reply(delay=100), f"d{number}.uni.test") for number in range(10)]
    seeds = [site.url() for site in (live, *dead)]
    job.crawl(
        *seeds,
        until=lambda: len(live.hits) > 5,
        stop=signal.SIGKILL,
        CONCURRENT_REQUESTS=8,
        DOWNLOAD_TIMEOUT=90,
    )
    assert len(live.hits) == 6 and sum(hit.host != live.host for hit in web.log) == 6
