"""What a failed try leaves behind, in real crawls."""

import time

from tests.support.pages import off, on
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
        while "/a" not in site.paths:
            time.sleep(0.01)
        return Reply(on("b"), delay=0.4)

    slow_down = Reply(status=429, headers={"Retry-After": 10**9}, delay=0.1)
    site = web.serve({"/": off("/", ["/a", "/b"]), "/a": slow_down, "/b": later})
    job.crawl(site.url(), CLOSESPIDER_TIMEOUT=30)
    assert list(job.kept) == ["/b"] and job.folder.state()["reason"] == "finished"
    with job.folder.open_store() as store:
        (host,) = store.hosts.all()
    assert "asked for a wait" in host.trouble and 86000 < host.not_before - time.time() <= 86400


def test_continuous_returns_to_the_pages_that_it_gave_up(web, job):
    broken = Reply(status=500)
    pages = {"/once": in_turn(on(1), broken, on(2)), "/never": in_turn(broken, on(3))}
    site = web.serve(pages | {"/": off("/", list(pages))})
    job.crawl(
        site.url(),
        arguments=["recrawl=continuous"],
        FOCUSED_REVISIT=0.2,
        RETRY_TIMES=0,
        until=lambda: site.paths.count("/once") > 2 and site.paths.count("/never") > 1,
    )
    assert job.run.output.count("Gave up") == 2 and len(job.items) == 3


def test_retry_after_is_heeded_with_a_delay_between_requests(web, job):
    slow_down = Reply(status=429, headers={"Retry-After": 2}, delay=0.1)
    answer = in_turn(slow_down, on(1))
    site = web.serve({"/": off("/", ["/1", "/2"]), "/1": answer, "/2": answer})
    job.crawl(site.url(), DOWNLOAD_DELAY=None, AUTOTHROTTLE_ENABLED=None, until=lambda: len(site.hits) > 2)
    assert site.hits[2].start - site.hits[1].end >= 1.9
