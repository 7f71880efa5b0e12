import signal

from tests.support.crawl import ONE_BY_ONE, CrawlJob
from tests.support.pages import TOPIC, off, on
from tests.support.web import Reply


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
