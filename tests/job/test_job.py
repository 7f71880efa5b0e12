"""Politeness, quotas, faults and orders in real crawls."""

from datetime import datetime
from itertools import pairwise

from tests.support.pages import TOPIC, off, on
from tests.support.waiting import wait_for
from tests.support.web import Reply, in_turn


def listing(count, delay=0.0):
    pages = {f"/{n}": Reply(on(n), delay=delay) for n in range(count)}
    return pages | {"/": off("/", list(pages))}


def most_at_once(site):
    return max(sum(other.start <= hit.start < other.end for other in site.hits) for hit in site.hits)


def test_each_site_gets_its_own_delay_connections_and_quota(web, job):
    slow, wide = web.serve(listing(3), "slow.uni.test"), web.serve(listing(12, 0.3), "wide.uni.test")
    plain, small = web.serve(listing(8, 0.2)), web.serve(listing(9), "a.small.uni.test")
    sites = '[sites."slow.uni.test"]\ndelay = 0.5\n[sites."wide.uni.test"]\nconnections = 4\n'
    sites += '[sites."small.uni.test"]\nmax_pages = 4'
    seeds = [site.url() for site in (slow, wide, plain, small)]
    job.crawl(*seeds, topic=TOPIC + sites, FOCUSED_FILL_CONNECTIONS=True)
    assert len(slow.hits) == 4 and min(b.start - a.end for a, b in pairwise(slow.hits)) >= 0.5
    assert (most_at_once(wide), most_at_once(plain), len(small.hits)) == (4, 2, 4)
    assert "6 over a site's quota" in job.run.output
    job.crawl(topic=TOPIC)
    assert len(small.hits) == 10


def test_a_quota_is_filled_though_a_link_in_flight_is_refused(web, job):
    pages = listing(5)
    pages |= {"/robots.txt": "User-agent: *\nDisallow: /private", "/": off("/", ["/private", *pages])}
    site, quota = web.serve(pages), '[sites."uni.test"]\nmax_pages = 2'
    job.crawl(site.url(), arguments=["strategy=breadth-first"], topic=TOPIC + quota)
    assert site.paths == ["/", "/0"] and "4 over a site's quota" in job.run.output


def test_outside_its_hours_a_site_is_left_alone_and_the_log_says_why(web, job):
    site, hour, log = web.serve(listing(1)), datetime.now().hour, job.path / "logs" / "job.log"
    topic = f'{TOPIC}[sites."uni.test"]\nhours = "{(hour + 3) % 24}-{(hour + 4) % 24}"'
    job.crawl(
        site.url(),
        topic=topic,
        until=lambda: log.exists() and "for its hours" in log.read_text(encoding="utf-8"),
    )
    assert not web.log and "www.uni.test waits" in job.run.output


def test_the_jobs_budget_spans_runs_and_bandwidth_is_kept_to(web, job):
    site = web.serve(listing(20))
    job.crawl(site.url(), FOCUSED_MAX_PAGES=5).crawl(FOCUSED_MAX_PAGES=7)
    assert len(site.hits) == 7 and "FOCUSED_MAX_PAGES" in job.run.output.rpartition("Stopped")[2]
    web.log.clear()
    size = len(on(1).encode())
    job.crawl(FOCUSED_MAX_BYTES=13 * size, FOCUSED_BANDWIDTH=4 * size, CONCURRENT_REQUESTS=1)
    assert 5 <= len(site.hits) <= 7 and min(b.start - a.start for a, b in pairwise(site.hits)) >= 0.2


def test_passing_faults_are_retried_and_a_lasting_one_is_recorded_and_recrawled(web, job):
    site = web.serve(
        {
            "/": off("/", ["/dropped", "/busy", "/broken"]),
            "/dropped": in_turn(Reply(status=0), on(1)),
            "/busy": in_turn(Reply(status=429, headers={"Retry-After": 1}), on(2)),
            "/broken": Reply(status=500),
        }
    )
    assert set(job.crawl(site.url(), RETRY_TIMES=1).kept) == {"/dropped", "/busy"}
    assert job.fates()["/broken"] == ("failed", "status")
    site.pages["/broken"] = on(3)
    assert list(job.crawl(arguments=["recrawl=new"]).kept) == ["/broken"]


def test_a_restart_does_not_forget_retry_after(web, job):
    site = web.serve({"/": in_turn(Reply(status=503, headers={"Retry-After": 6}), on(1))})
    job.crawl(site.url(), until=lambda: site.hits and site.hits[0].end).crawl()
    assert list(job.kept) == ["/"] and site.hits[1].start - site.hits[0].end >= 5.9


def test_a_dead_host_is_reported_and_the_next_run_tries_its_links(web, job):
    lost = web.serve({"/lost": on(1)}, "lost.uni.test")
    site = web.serve({"/": on("/", [lost.url("/lost")])})
    job.crawl(site.url(), FOCUSED_HOSTS={"www.uni.test": "127.0.0.1"})
    assert "Set aside: lost.uni.test (unknown host name)." in job.run.output
    assert list(job.crawl().kept) == ["/lost"]


def test_orders_steer_a_running_crawl_and_outlast_it(web, job):
    blocked, added = web.serve(listing(0), "blocked.uni.test"), web.serve({"/": off("new")}, "elsewhere.test")

    def home(hit):
        with job.folder.open_store() as store:
            store.notes.order("block", "blocked.uni.test")
            store.notes.order("seeds", [added.url()])
            store.notes.order("threshold", 0)
            wait_for(lambda: not store.notes.pending_orders())
        return off("/", [blocked.url("/b")])

    job.crawl(web.serve({"/": home}).url())
    assert {item["url"] for item in job.items} == {added.url(), web.sites["www.uni.test"].url()}
    assert job.fates()["/b"] == ("refused", "blocked")
    job.crawl(arguments=["recrawl=all"])
    assert len(added.hits) == 2 and not blocked.hits and "re-scored" not in job.run.output
