from tests.support.pages import off, on
from tests.support.waiting import wait_for


def test_the_console_shows_searches_and_controls_a_job_in_postgresql(web, postgres, job, serve):
    site = web.serve({"/": off("/", ["/a", "/b", "/c"]), "/a": on("a"), "/b": off("b"), "/c": off("c")})
    job.crawl(site.url(), FOCUSED_STORE=postgres.address, FOCUSED_MAX_PAGES=3)
    console = serve(job.root)
    assert wait_for(lambda: console.job("job")["state"] == "stopped")
    assert console.job("job")["kept"] == 1
    assert [hit["url"] for hit in console.get("search", q="招生").json["hits"]] == [site.url("/a")]
    for view in ("history", "hosts", "frontier", "pages", "export"):
        assert console.get(f"jobs/job/{view}").status == 200, view
    assert console.get("jobs/job/page", url=site.url("/a")).json["rule"] == "kept"
    console.order("job", "block", host="www.uni.test")
    job.crawl()
    assert len(site.hits) == 3 and ("refused", "blocked") in job.fates().values()
