"""What a failed try leaves behind, in real crawls."""

import time

from tests.support.pages import off, on
from tests.support.waiting import wait_for
from tests.support.web import Reply, in_turn

INTERRUPTER = """
from focused.store import Interrupted

class Interrupter:
    @classmethod
    def from_crawler(cls, crawler):
        links, calls = crawler.spider.job.store.links, []
        move = links.move

        def every_other_time(keys, state, *why):
            move(keys, state, *why)
            if state.name in ("WAITING", "FAILED"):
                calls.append(state)
                if len(calls) % 2:
                    raise Interrupted

        links.move = every_other_time
        return cls()
"""


def test_a_try_counts_once_when_its_commit_is_run_again(web, job):
    (job.root / "interrupter.py").write_text(INTERRUPTER)
    site = web.serve({"/": off("/", ["/a"]), "/a": Reply(status=500)})
    job.crawl(site.url(), RETRY_TIMES=1, EXTENSIONS={"interrupter.Interrupter": 1}, import_from=job.root)
    assert site.paths.count("/a") == 2 and job.fates()["/a"] == ("failed", "status")


def test_a_long_retry_after_outlasts_an_answer_in_flight_and_is_stored_as_a_day_at_most(web, job):
    def later(hit):
        wait_for(lambda: "/a" in site.paths)
        return Reply(on("b"), delay=0.4)

    slow_down = Reply(status=429, headers={"Retry-After": 10**9}, delay=0.1)
    site = web.serve({"/": off("/", ["/a", "/b"]), "/a": slow_down, "/b": later})
    job.crawl(site.url(), CLOSESPIDER_TIMEOUT=30)
    assert list(job.kept) == ["/b"] and job.folder.state()["reason"] == "finished"
    with job.folder.open_store() as store:
        (host,) = store.hosts.all()
    assert "asked for a wait" in host.trouble and 86000 < host.not_before - time.time() <= 86400


def test_continuous_returns_to_the_pages_that_it_gave_up(web, job):
    mended, log = set(), job.path / "logs" / "job.log"

    def answer(hit):
        if f"Gave up {site.url(hit.path)}" in log.read_text(encoding="utf-8"):
            mended.add(hit.path)
            return on(f"mended {hit.path}")
        return on(1) if hit.path == "/once" and site.paths.count("/once") == 1 else Reply(status=500)

    site = web.serve({"/": off("/", ["/once", "/never"]), "/once": answer, "/never": answer})
    settings = {"FOCUSED_REVISIT": 0.2, "RETRY_TIMES": 0, "CLOSESPIDER_TIMEOUT": 40}
    job.crawl(site.url(), arguments=["recrawl=continuous"], until=lambda: len(mended) == 2, **settings)
    assert set(job.kept) == mended == {"/once", "/never"}


def test_retry_after_is_heeded_with_a_delay_between_requests(web, job):
    slow_down = Reply(status=429, headers={"Retry-After": 2}, delay=0.1)
    answer = in_turn(slow_down, on(1))
    site = web.serve({"/": off("/", ["/1", "/2"]), "/1": answer, "/2": answer})
    job.crawl(site.url(), DOWNLOAD_DELAY=None, AUTOTHROTTLE_ENABLED=None, until=lambda: len(site.hits) > 2)
    assert site.hits[2].start - site.hits[1].end >= 1.9


def test_the_delay_that_429s_added_also_follows_the_robots_txt_of_the_next_run(web, job):
    site = web.serve({"/": Reply(status=429)})
    job.crawl(site.url(), until=lambda: site.paths.count("/") == 2)
    web.log.clear()
    site.pages = {"/": on("/")}
    job.crawl()
    robots, page = web.log
    assert robots.path == "/robots.txt" and page.start - robots.start >= 0.24
    assert list(job.kept) == ["/"]
