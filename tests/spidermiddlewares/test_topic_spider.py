"""For the topic spider too, the middlewares decide."""

import re

from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import off, on, page, prose
from tests.support.process import ROOT


def test_the_manuals_middleware_changes_relevance_and_priorities(web, job):
    manual = (ROOT / "docs/middlewares.md").read_text(encoding="utf-8")
    code = next(block for block in re.findall(r"```python\n(.*?)```", manual, re.S) if "Result" in block)
    (job.root / "mine.py").write_text(code, encoding="utf-8")
    site = web.serve(
        {
            "/": off("/", [("/a", "招生录取"), ("/draft", "招生"), "/zsxx/1"]),
            "/a": on("a"),
            "/draft": page("招生录取办法（征求意见稿）", prose("draft")),
            "/zsxx/1": off(1),
        }
    )
    job.crawl(site.url(), SPIDER_MIDDLEWARES={"mine.Preferences": 530}, import_from=job.root, **ONE_BY_ONE)
    assert site.paths[:2] == ["/", "/zsxx/1"] and list(job.kept) == ["/a"]
    assert "a draft" in job.command("explain", site.url("/draft")).output
    assert "set by a spider middleware" in job.command("explain", site.url("/zsxx/1")).output


def test_what_a_middleware_decides_is_off_with_it(web, job):
    other = web.serve({"/": off("other")}, host="www.other.test")
    site = web.serve({"/": off("/", ["/b", ("/a", "招生录取"), other.url()]), "/a": on("a"), "/b": off("b")})
    job.crawl(
        site.url(),
        arguments=["strategy=best-first"],
        DOWNLOADER_MIDDLEWARES={"focused.downloadermiddlewares.domain.DomainLimitMiddleware": None},
        SPIDER_MIDDLEWARES={
            "focused.spidermiddlewares.priority.LinkPriorityMiddleware": None,
            "focused.spidermiddlewares.relevance.RelevanceMiddleware": None,
        },
        **ONE_BY_ONE,
    )
    assert site.paths == ["/", "/b", "/a"] and other.paths == ["/"] and len(job.items) == 4
