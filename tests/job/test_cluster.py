"""Several workers on one job in a real PostgreSQL."""

import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from focused.config.sites import Sites
from focused.frontier.frontier import Frontier
from focused.frontier.politeness import Hosts
from focused.job.cluster import Cluster
from focused.ranking import Strategy
from focused.store import Store
from focused.store.links import Entry, State
from tests.support.crawl import CrawlJob
from tests.support.pages import TOPIC, off, on
from tests.support.postgres import PASSWORD
from tests.support.waiting import wait_for
from tests.support.web import Reply

HOSTS, PAGES, DELAY = 12, 15, 0.15


def workers(tmp_path, web, count):
    for number in range(count):
        (tmp_path / f"node{number}").mkdir()
    return [CrawlJob(tmp_path / f"node{number}", web) for number in range(count)]


def test_a_kill_and_a_restart_of_the_database_lose_nothing_and_break_no_limit(web, postgres, tmp_path):
    sites = [web.serve({}, f"h{number}.uni.test") for number in range(HOSTS)]
    for number, site in enumerate(sites):
        for page in range(PAGES):
            links = [f"/{child}" for child in (2 * page + 1, 2 * page + 2) if child < PAGES]
            links.append(sites[(number + 1) % HOSTS].url(f"/{page}"))
            site.pages[f"/{page}"] = Reply(on(f"{number}-{page}", links), delay=0.25)
    cluster = workers(tmp_path, web, 3)
    settings = {
        "topic": f'{TOPIC}[sites."uni.test"]\ndelay = {DELAY}',
        "FOCUSED_STORE": postgres.address,
        "CONCURRENT_REQUESTS": 2,
        "FOCUSED_FILL_CONNECTIONS": True,  # Else two workers may serve the best hosts, and the third none.
    }

    def has_fetched(worker, count=3):
        log = worker.path / "logs" / "crawl.log"
        return log.exists() and log.read_text().count("\n") >= count

    def once_all_have_started(hit):
        wait_for(lambda: all((worker.path / "logs" / "job.log").exists() for worker in cluster))
        return first

    with ThreadPoolExecutor() as pool:
        seed, first = sites[0].url("/0"), sites[0].pages["/0"]
        sites[0].pages["/0"] = once_all_have_started
        doomed = pool.submit(
            cluster[0].crawl,
            seed,
            until=lambda: all(map(has_fetched, cluster)),
            stop=signal.SIGKILL,
            **settings,
        )
        others = [pool.submit(worker.crawl, seed, **settings) for worker in cluster[1:]]
        assert doomed.result().run.code == -signal.SIGKILL
        postgres.stop()
        time.sleep(2)
        postgres.start()
        assert all("Waiting for the database" in each.result().run.output for each in others)

    exported = Counter(item["url"] for item in cluster[0].export())
    assert exported == Counter(site.url(f"/{page}") for site in sites for page in range(PAGES))
    for site in sites:
        assert min(later.start - earlier.end for earlier, later in pairwise(site.hits)) >= DELAY
    assert sum(len(site.hits) for site in sites) <= HOSTS * PAGES + 2 * 3
    assert max(Counter(item["url"] for worker in cluster for item in worker.items).values()) == 1


def test_workers_share_the_budget_and_the_duplicates(web, postgres, job):
    pages = {f"/{n}": Reply(on(n), delay=0.3) for n in range(40)}
    mirrors = [web.serve(pages | {"/": off("/", list(pages))}, f"{name}.uni.test") for name in "ab"]
    (twin,) = workers(job.root, web, 1)
    twin.path = job.path  # a second worker on the same machine
    settings = {"FOCUSED_STORE": postgres.address, "CONCURRENT_REQUESTS": 1, "FOCUSED_MAX_PAGES": 50}
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(lambda worker: worker.crawl(*(site.url() for site in mirrors), **settings), [job, twin])
        )
    paths = [path for site in mirrors for path in site.paths if path != "/"]
    assert 48 <= len(paths) <= 52 and (job.path / "workers" / "2" / "logs" / "crawl.log").stat().st_size
    assert len(job.export()) == len(set(paths)) < len(paths)


def test_a_local_job_moves_and_goes_on_and_every_command_works_on_it(web, postgres, job):
    site = web.serve({f"/{n}": on(n, [(f"/{n + 1}", "下一篇")] * (n < 5)) for n in range(6)})
    job.crawl(site.url("/0"), FOCUSED_MAX_PAGES=3)
    address = postgres.address.replace("focused@", f"guarded:{PASSWORD}@")
    assert "first run: scrapy move" in job.crawl(FOCUSED_STORE=address, ok=False).run.last_line
    assert "with 3 kept pages" in job.command("move", address).output
    assert len(job.crawl(FOCUSED_STORE=address).items) == 3 and len(site.hits) == 6
    assert PASSWORD not in job.run.output
    assert not [
        path for path in job.path.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()
    ]
    assert (job.path / "logs" / "crawl.log").read_text().count("\n") == 6

    assert "password" in job.command("export").last_line
    secret = {"env": {"PGPASSWORD": PASSWORD}}
    assert job.command("export", **secret).output.count('"url"') == 6
    assert "“下一篇” → " in job.command("explain", site.url("/5"), **secret).output
    assert site.url("/4") in job.command("search", "招生录取公告4", **secret).output
    assert (
        job.command("report", **secret).code == 0
        and "www.uni.test" in (job.path / "reports" / "hosts-report.txt").read_text()
    )
    assert "6 newly dropped" in job.command("rescore", "--words", "足球", **secret).output
    assert "pg_dump" in job.command("checkpoint", **secret).last_line


def test_a_database_that_cannot_be_reached_is_one_line_without_the_password(web, postgres, job):
    address = postgres.address.replace("focused@", "guarded:mistaken@")
    job.crawl(web.serve({"/": on("/")}).url(), FOCUSED_STORE=address, ok=False)
    assert job.run.code == 1 and "authentication failed" in job.run.last_line
    assert "mistaken" not in job.run.output and not web.log


def test_a_worker_that_takes_a_host_takes_the_retries_that_another_left_on_it(postgres):
    with Store.connect(postgres.address, "job", "w") as store:
        store.links.add([Entry(key, f"http://a/{key}", "a", 1) for key in (1, 2)])
        store.links.move([2], State.WAITING, "status", "HTTP 503")
        frontier = Frontier(store, Hosts(1, 0.0, Sites()), Strategy(None))
        cluster = Cluster(store, frontier, None)
        frontier.claim = cluster.claim
        own = frontier.lease()
        frontier.retry(own.entry, 60, "status", "HTTP 503")
        frontier.release(own)
        cluster.pending()
        assert [store.links.get(key).state for key in (1, 2)] == [State.WAITING, State.QUEUED]


@pytest.mark.parametrize("password", ["front@behind", "front/behind"])
def test_a_password_that_breaks_the_address_is_not_taken_for_a_host(web, postgres, job, password):
    address = postgres.address.replace("focused@", f"guarded:{password}@")
    job.crawl(web.serve({"/": on("/")}).url(), FOCUSED_STORE=address, ok=False)
    assert "front" not in job.run.output and "behind" not in job.run.output
    assert job.run.code == 1 and "%40" in job.run.last_line


def test_a_retry_after_binds_the_others_though_its_worker_dies_at_once(web, postgres, job):
    site = web.serve({"/": Reply(status=429, headers={"Retry-After": 100})})
    log = job.path / "logs" / "crawl.log"
    job.crawl(
        site.url(),
        FOCUSED_STORE=postgres.address,
        until=lambda: log.exists() and log.stat().st_size,
        stop=signal.SIGKILL,
    )
    with job.folder.open_store() as store:
        assert store.database.value("SELECT claimed_until FROM hosts") > time.time() + 60


def test_a_page_whose_search_form_meets_another_workers_lock_is_not_given_up(web, postgres, job):
    site = web.serve({"/": on("/", extra='<form id="find" action="/find"><input name="q"></form>')})
    topic = f'{TOPIC}[sites."uni.test"]\nsearch = "#find"'
    with Store.connect(postgres.address, "job", "other") as other, ThreadPoolExecutor() as pool:
        with other.transaction():
            other.notes.write("search/matched", [])
            crawl = pool.submit(job.crawl, site.url(), topic=topic, FOCUSED_STORE=postgres.address)
            wait_for(lambda: site.hits or crawl.done())
            time.sleep(2)
        assert "/" in crawl.result().kept and len(site.hits) == 4
