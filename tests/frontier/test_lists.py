"""What `recrawl=new` fetches again, and what it leaves."""

import time

from focused.config.options import Options
from focused.frontier.lists import Lists
from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import off, on, page


def paged(numbers):
    """A list of five entries a page, the newest first."""
    pages = {f"/a/{number}": on(number) for number in numbers}
    for at in range(0, len(numbers), 5):
        entries = [(f"/a/{number}", f"关于招生录取工作的第{number}号通知") for number in numbers[at : at + 5]]
        pager = f'<a href="/list/{at // 5 + 2}">下一页</a>' if at + 5 < len(numbers) else ""
        pages[f"/list/{at // 5 + 1}"] = page("招生通知", "", entries, extra=pager)
    return pages


def test_a_list_is_followed_only_as_far_as_it_has_news(web, job):
    site = web.serve(paged(range(25, 0, -1)) | {"/": off("/", [("/list/1", "招生通知")])})
    job.crawl(site.url())
    web.log.clear()
    assert not job.crawl(arguments=["recrawl=new"]).items and sorted(site.paths) == ["/", "/list/1"]

    site.pages |= paged(range(32, 0, -1))
    web.log.clear()
    kept = job.crawl(arguments=["recrawl=new"]).kept
    assert {path for path in kept if "/a/" in path} == {f"/a/{number}" for number in range(26, 33)}
    assert [path for path in site.paths if "list" in path] == ["/list/1", "/list/2", "/list/3"]

    with job.folder.open_store() as store:
        store.database.run("UPDATE visits SET checked = ?", time.time() - 30 * 86400)
        overdue = {store.links.url(key) for keys in Lists(store, Options()).first_pages() for key in keys}
    assert site.url("/list/5") in overdue


def test_what_the_first_crawl_left_is_no_news_and_waits_for_a_plain_run(web, job):
    old = {f"/a/{number}": on(number) for number in range(6)}
    site = web.serve(old | {"/": off("/", list(old))})
    first = set(job.crawl(site.url(), CLOSESPIDER_PAGECOUNT=3, **ONE_BY_ONE).kept)
    site.pages |= {"/": off("/", [*old, "/new"]), "/new": on("new")}
    assert list(job.crawl(arguments=["recrawl=new"]).kept) == ["/new"]
    assert "left by the first crawl" in job.run.output and job.folder.state()["resumable"]
    assert set(job.crawl().kept) == old.keys() - first != set()
