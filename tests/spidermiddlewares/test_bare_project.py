"""The middlewares in somebody else's project, with their spider, on the stock scheduler."""

import pytest

from tests.support.pages import off, on, page
from tests.support.process import read_items, scrapy, setting_flags

SPIDER = """
import scrapy

class Mine(scrapy.Spider):
    name = "mine"

    async def start(self):
        yield scrapy.Request(self.home)

    def parse(self, response):
        yield {"page": response.url.rpartition("/")[2]}
        yield from response.follow_all(css="a")
"""
BY_HAND = """
DOWNLOADER_MIDDLEWARES = {
    "focused.downloadermiddlewares.depth.DepthLimitMiddleware": 40,
    "focused.downloadermiddlewares.domain.DomainLimitMiddleware": 45,
    "focused.downloadermiddlewares.address.AddressLimitMiddleware": 60,
    "focused.downloadermiddlewares.robots.RobotsMiddleware": 100,
    "focused.downloadermiddlewares.language.LanguageLimitMiddleware": 110,
}
SPIDER_MIDDLEWARES = {
    "focused.spidermiddlewares.priority.LinkPriorityMiddleware": 540,
    "focused.spidermiddlewares.relevance.RelevanceMiddleware": 550,
}
"""


@pytest.mark.parametrize(
    "wiring", [BY_HAND, 'ADDONS = {"focused.addon.Addon": 100}'], ids=["by-hand", "add-on"]
)
def test_limits_relevance_and_priority_work_in_a_bare_project(web, tmp_path, wiring):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = project\n")
    (tmp_path / "project.py").write_text(f'SPIDER_MODULES = ["mine"]\n{wiring}')
    (tmp_path / "mine.py").write_text(SPIDER)
    away, far = web.serve({}, "away.test"), web.serve({}, "far.uni.test", "127.0.0.2")
    dull = [f"/dull{n}" for n in range(6)]
    links = [*dull[:3], ("/best", "招生录取"), *dull[3:], "/private", "/en", away.url(), far.url()]
    site = web.serve(
        {
            "/robots.txt": "User-agent: focused\nDisallow: /private",
            "/home": off("home", links),
            "/best": on("best"),
            "/dull0": off(0, ["/through"]),
            "/through": off("through", ["/beyond"]),
            "/en": page("招生", "招生 Applications are now open to all qualified students. " * 8),
        }
    )
    settings = {
        "FOCUSED_WORDS": "招生:3,录取",
        "FOCUSED_TUNNEL": 1,
        "FOCUSED_LANGUAGES": "zh",
        "CONCURRENT_REQUESTS": 1,
    }
    settings |= {"FOCUSED_HOSTS": web.hosts, "FOCUSED_NETWORKS": "127.0.0.1/32"}
    run = scrapy(
        "crawl",
        "mine",
        "-a",
        f"home={site.url('/home')}",
        "-O",
        "items.jsonl",
        *setting_flags(settings),
        cwd=tmp_path,
    )
    assert run.code == 0 and "Traceback" not in run.output, run.output
    (item,) = read_items(tmp_path / "items.jsonl")
    assert item["page"] == "best" and item["relevance"] > 0.5
    assert set(site.paths) == {"/home", "/best", "/en", "/through", *dull} and site.paths.index("/best") <= 3
    assert {hit.host for hit in web.log} == {"www.uni.test"}
    for rule in ("domain", "address", "robots", "language", "tunnel"):
        assert f"'focused/refused/{rule}': 1" in run.output
