"""The scheduler, in real crawls."""

from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import off, on
from tests.support.process import scrapy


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
