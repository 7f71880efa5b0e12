import signal

import pytest

from tests.support.crawl import ONE_BY_ONE, CrawlJob
from tests.support.pages import TOPIC, off, on, page
from tests.support.web import Reply, redirect


def exported(job):
    return sorted("/" + item["url"].split("/", 3)[3] for item in job.export())


def with_etag(body, delay=0.0):
    def answer(hit):
        fresh = "if-none-match" in hit.headers
        return Reply(status=304, delay=delay) if fresh else Reply(body, headers={"ETag": '"1"'})

    return answer


def test_new_skips_kept_articles_and_all_gives_only_what_changed(web, job):
    def tagged(hit):
        fresh = hit.headers.get("if-none-match") == '"1"'
        return Reply(status=304) if fresh else Reply(on("tagged"), headers={"ETag": '"1"'})

    articles = ["/same", "/tagged", "/edited", "/removed", "/locked"]
    site = web.serve({path: on(path) for path in articles} | {"/": off("/", articles), "/tagged": tagged})
    job.crawl(site.url())
    site.pages |= {"/": off("/", [*articles, "/new"]), "/new": on("new"), "/edited": on("after")}
    site.pages |= {"/removed": None, "/locked": Reply(status=403)}
    web.log.clear()
    assert not job.crawl().items and not site.hits
    assert list(job.crawl(arguments=["recrawl=new"]).kept) == ["/new"] and site.paths == ["/", "/new"]
    assert list(job.crawl(arguments=["recrawl=all"]).kept) == ["/edited"]
    assert [hit.status for hit in site.hits if hit.path == "/tagged"] == [304]
    titles = {item["title"].removeprefix("招生录取公告") for item in job.export()}
    assert titles == {"/same", "tagged", "after", "/locked", "new"}
    assert job.fates()["/removed"] == ("done", "gone")


def test_due_revisits_by_each_sites_schedule(web, job):
    daily, often = web.serve({"/": on(1)}), web.serve({"/": on(2)}, "news.uni.test")
    job.crawl(daily.url(), often.url())
    job.crawl(topic=TOPIC + '[sites."news.uni.test"]\nrevisit = "0.1s"', arguments=["recrawl=due"])
    assert (len(daily.hits), len(often.hits)) == (1, 2)


def test_a_killed_recrawl_goes_on_instead_of_starting_again(web, job):
    pages = {f"/{n}": Reply(on(n), delay=0.05) for n in range(20)}
    site = web.serve(pages | {"/": off("/", list(pages))})
    job.crawl(site.url())
    web.log.clear()
    job.crawl(
        arguments=["recrawl=all"], until=lambda: len(site.hits) >= 10, stop=signal.SIGKILL, **ONE_BY_ONE
    )
    job.crawl(arguments=["recrawl=all"])
    assert len(set(site.paths)) == 21 and len(site.paths) <= 22


def test_a_recrawl_that_a_limit_stops_goes_on_instead_of_starting_again(web, job):
    pages = {f"/{n}": on(n) for n in range(6)}
    site = web.serve(pages | {"/": off("/", list(pages))})
    job.crawl(site.url())
    web.log.clear()
    for _ in range(2):
        job.crawl(arguments=["recrawl=all"], CLOSESPIDER_PAGECOUNT=4, **ONE_BY_ONE)
    assert sorted(site.paths) == ["/", *pages]


def test_a_limited_recrawl_starts_a_new_round_though_its_queue_never_empties(web, job):
    pages = {f"/a/{n}": on(n) for n in range(20)}
    site = web.serve(pages | {"/": off("/", list(pages))})
    for _ in range(3):
        job.crawl(site.url(), arguments=["recrawl=new"], CLOSESPIDER_PAGECOUNT=2, **ONE_BY_ONE)
    assert site.paths.count("/") == 3


def test_continuous_stays_up_and_returns_most_to_the_page_that_changes(web, job):
    site = web.serve({"/live": lambda hit: on(len(web.log)), "/still": on("still")})
    seeds = site.url("/live"), site.url("/still")
    job.crawl(
        *seeds,
        arguments=["recrawl=continuous"],
        FOCUSED_REVISIT=1,
        until=lambda: site.paths.count("/live") >= 10,
    )
    assert 2 <= site.paths.count("/still") < site.paths.count("/live")
    assert sum(item["url"].endswith("/still") for item in job.items) == 1 and len(job.export()) == 2


def test_jobs_that_share_a_deltafetch_folder_skip_each_others_articles_but_not_the_lists(web, job, tmp_path):
    site = web.serve({"/": off("/", ["/list"]), "/list": on("list", ["/a/1", "/a/2"]), "/a/1": on(1)})
    shared = {"DELTAFETCH_ENABLED": True, "DELTAFETCH_DIR": tmp_path / "kept"}
    job.crawl(site.url(), **shared)
    site.pages["/a/2"] = on(2)
    (tmp_path / "other").mkdir()
    other = CrawlJob(tmp_path / "other", web).crawl(site.url(), **shared)
    assert set(other.kept) == {"/list", "/a/2"} and other.fates()["/a/1"] == ("refused", "deltafetch")


def test_new_comes_back_to_a_seed_or_list_that_once_was_missing_or_redirected(web, job):
    site = web.serve({"/": off("/", ["/list"]), "/list": off("l", ["/a/1"]), "/a/1": on(1)})
    job.crawl(site.url())
    site.pages |= {"/": None, "/list": redirect("/closed")}
    job.crawl(arguments=["recrawl=new"])
    site.pages |= {"/": off("/", ["/b"]), "/list": off("l", ["/a/2"]), "/a/2": on(2), "/b": on("b")}
    assert set(job.crawl(arguments=["recrawl=new"]).kept) == {"/a/2", "/b"}


def test_a_page_that_has_moved_for_good_is_exported_at_its_new_address_only(web, job):
    site = web.serve({"/": off("/", ["/a", "/b", "/c"])} | {f"/{name}": on(name) for name in "abc"})
    job.crawl(site.url())
    site.pages |= {"/a": redirect("/a2", 301), "/b": redirect("/b2", 308), "/c": redirect("/closed")}
    site.pages |= {"/a2": on("a"), "/b2": on("b edited")}
    job.crawl(arguments=["recrawl=all"])
    assert exported(job) == ["/a2", "/b2", "/c"]


@pytest.mark.parametrize(
    ("old", "copy_delay"),
    [(Reply(status=404, delay=0.6), 0), (Reply(status=404, delay=0.2), 0.8), (Reply(off("other")), 0)],
    ids=["copy first", "copy in flight", "rewritten"],
)
def test_a_copy_takes_the_place_of_a_page_that_has_gone_in_the_same_run(web, job, old, copy_delay):
    site = web.serve({"/": off("/", ["/old"]), "/old": on("a", ["/new"])})
    site.pages["/new"] = with_etag(on("a"), copy_delay)
    assert job.crawl(site.url()).fates()["/new"] == ("done", "duplicate")
    site.pages["/old"] = old
    assert list(job.crawl(arguments=["recrawl=all"]).kept) == exported(job) == ["/new"]


def test_wider_languages_let_in_the_pages_that_they_cover(web, job):
    english = page("Admissions", "Applications are now open to all qualified students. " * 8, ["/fr"])
    french = page("Inscriptions", "Les candidatures sont maintenant ouvertes à tous les étudiants. " * 8)
    site = web.serve({"/": with_etag(english), "/fr": french})
    assert not job.crawl(site.url(), FOCUSED_LANGUAGES="zh", FOCUSED_THRESHOLD=0).items
    assert list(job.crawl(FOCUSED_LANGUAGES="zh,en", FOCUSED_THRESHOLD=0).kept) == ["/"]
    assert site.paths == ["/", "/fr", "/"]
