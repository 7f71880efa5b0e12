"""The scheduler, in real crawls."""

import pytest

from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import off, on
from tests.support.process import scrapy

FAULTY = """
from scrapy import Request, signals

class Start:
    async def process_start(self, start):
        raise KeyError("oops")
        yield

class NoStart:
    async def process_start(self, start):
        return
        yield

class Breaks:
    @classmethod
    def from_crawler(cls, crawler):
        setattr(crawler.spider.job, cls.__name__.lower(), lambda: 1 / 0)
        return cls()

class Tick(Breaks): ...
class Lease(Breaks): ...

class Replaces:
    def process_request(self, request):
        if request.url.endswith("/lost"):
            return Request("data:,", callback=lambda response: None)
"""


def test_a_better_link_that_is_found_late_overtakes_those_queued(web, job):
    poor = [f"/poor{number}" for number in range(4)]
    site = web.serve(
        {
            "/": off("/", [*poor, ("/hub", "招生")]),
            "/hub": off("hub", [("/best", "招生录取")]),
            "/best": on(1),
        }
        | {path: off(path) for path in poor}
    )
    job.crawl(site.url(), arguments=["strategy=best-first"], **ONE_BY_ONE)
    assert site.paths == ["/", "/hub", "/best", *poor]


def test_it_serves_no_other_spider(tmp_path):
    spider = tmp_path / "plain.py"
    spider.write_text("import scrapy\nclass Plain(scrapy.Spider):\n    name = 'plain'\n")
    run = scrapy("runspider", spider, "-s", "SCHEDULER=focused.scheduler.Scheduler")
    assert "serves only the topic spider" in run.output


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Start", "start() failed: KeyError: 'oops'"),
        ("NoStart", "start() ended before"),
        ("Tick", "ZeroDivisionError"),
        ("Lease", "ZeroDivisionError"),
    ],
)
def test_an_error_that_would_leave_the_crawl_waiting_ends_it_with_its_cause(web, job, tmp_path, name, cause):
    (tmp_path / "faulty.py").write_text(FAULTY)
    site = web.serve(lambda hit: on(hit.path, [f"/{len(web.log)}"]))
    job.crawl(site.url(), ok=None, import_from=tmp_path, SPIDER_MIDDLEWARES={f"faulty.{name}": 500})
    assert job.run.code == 1 and cause in job.run.last_line


def test_a_request_that_a_middleware_loses_is_given_up_and_frees_its_host(web, job, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    site = web.serve({"/": on("/", [("/lost", "招生录取"), "/a"]), "/a": on("a")})
    job.crawl(site.url(), import_from=tmp_path, DOWNLOADER_MIDDLEWARES={"faulty.Replaces": 500}, **ONE_BY_ONE)
    assert set(job.kept) == {"/", "/a"} and job.fates()["/lost"] == ("failed", "error")
