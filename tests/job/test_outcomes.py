from datetime import date, timedelta

import pytest

from focused import values
from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import off, on, page


def listing(days, pages=()):
    entries = "".join(f"<li><a href=/{day}>关于招生录取工作的通知</a> <span>{day}</span>" for day in days)
    pager = " ".join(f"<a href=/p{number}>{number}</a>" for number in pages)
    return page("招生通知", extra=f"<ul>{entries}</ul><div class=pager>{pager}</div>")


def test_lists_are_followed_as_on_the_topic_but_are_no_items(web, job):
    days = ["2024-05-03", "2024-05-02", "2024-05-01"]
    site = web.serve({"/": off("/", ["/all"]), "/all": listing(days)} | {f"/{day}": on(day) for day in days})
    site.pages["/2024-05-02"] = on("own", extra="<p>发布时间：2020-01-01")
    site.pages["/2024-05-01"] = page("招生网提示", "您的地址不在校园网内，无权访问招生录取信息。")
    job.crawl(site.url(), FOCUSED_TUNNEL=0)
    assert {path: (item["kind"], item["published"]) for path, item in job.kept.items()} == {
        "/2024-05-03": ("article", "2024-05-03"),
        "/2024-05-02": ("article", "2020-01-01"),
    }
    assert (job.fates()["/all"], job.fates()["/2024-05-01"]) == (("done", "kind"), ("done", "denied"))

    assert "1 newly kept, 0 newly" in job.command("rescore", "-s", "FOCUSED_KINDS=article,list").output
    (kept,) = [item for item in job.export() if item["kind"] == "list"]
    assert kept["text"].count("关于招生录取工作的通知") == 3

    site.pages["/2024-05-03"] = site.pages["/2024-05-01"]
    job.crawl(arguments=["recrawl=all"])
    assert len(job.export()) == 3 and "/all" not in job.run.output.partition("Best pages:")[2]


def test_an_article_that_is_only_a_headline_is_no_item(web, job):
    bare = page("关于招生录取工作的通知", extra="<p>发布时间：2020-01-01")
    job.crawl(web.serve({"/": off("/", ["/bare", "/full"]), "/bare": bare, "/full": on("full")}).url())
    assert list(job.kept) == ["/full"] and job.fates()["/bare"] == ("done", "kind")


def test_since_drops_old_pages_and_stops_paging_until_it_is_moved(web, job):
    lists = {
        "/": listing(["2001-01-01", "2024-03-01", "2024-02-01", "2024-01-01"], [2, 5]),  # one is pinned
        "/p2": listing(["2023-03-01", "2023-02-01", "2023-01-01"], [3]),
        "/p3": listing(["2022-03-01", "2021-02-01", "2021-01-01"], [4]),
        "/p4": listing(["2020-03-01", "2020-02-01", "2020-01-01"], [5]),
        "/p5": listing(["2019-03-01", "2019-02-01", "2019-01-01"], [3, 4]),
    }
    site = web.serve(lambda hit: lists.get(hit.path) or (on(hit.path) if hit.path[1] == "2" else None))
    job.crawl(site.url(), FOCUSED_SINCE="2022-01-01", **ONE_BY_ONE)
    assert len(job.kept) == 7 and min(job.kept) == "/2022-03-01"
    assert (job.fates()["/2021-02-01"], job.fates()["/p4"]) == (("done", "too-old"), ("refused", "too-old"))

    job.crawl(arguments=["recrawl=all"], FOCUSED_SINCE="2022-02-01")
    assert "/p4" not in site.paths
    job.crawl(FOCUSED_SINCE="2020-02-01")
    assert set(job.kept) == {"/2020-03-01", "/2020-02-01"}


def test_since_is_a_date_or_an_age():
    assert {values.day(each) for each in ("2024-09-01", "2024/9", "2024年9月1日", date(2024, 9, 1))} == {
        "2024-09-01"
    }
    assert abs(date.fromisoformat(values.day("2w")) - (date.today() - timedelta(14))).days <= 1
    for bad in ("2024-13-01", "30", "6m", "99999y"):
        with pytest.raises(ValueError, match="expected a date such as"):
            values.day(bad)
