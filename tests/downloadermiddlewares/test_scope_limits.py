"""The depth, domain and pattern limits, in a bare project with Scrapy's own redirects and retries."""

from tests.support.bare import crawl, middlewares
from tests.support.pages import page
from tests.support.web import Reply, in_turn, redirect


def test_limits_hold_across_redirects_and_retries(web, tmp_path):
    away = web.serve(host="away.test")
    library = web.serve({"/ok/1": page("1", links=["/ok/2"])}, "lib.uni.test")
    site = web.serve(
        {
            "/": redirect("/home"),
            "/home": page("home", links=["/ok/out", "/ok/in", "/ok/a/b/c", "/other", library.url("/ok/1")]),
            "/ok/out": in_turn(Reply(status=503), redirect(away.url("/ok/"))),
            "/ok/in": redirect("/ok/login"),
        }
    )
    done = crawl(
        tmp_path,
        [site.url(), "data:,no%20host"],
        DOWNLOADER_MIDDLEWARES=middlewares("depth", "domain", "pattern", "address", "robots"),
        FOCUSED_HOSTS=web.hosts,
        FOCUSED_ALLOW="/ok/",
        FOCUSED_DENY="login,robots",
        FOCUSED_PATH_DEPTH=3,
        FOCUSED_SITES={"lib.uni.test": {"depth": 1}},
    )
    assert done.rules == {
        away.url("/ok/"): "domain",
        site.url("/ok/login"): "pattern",
        site.url("/other"): "pattern",
        site.url("/ok/a/b/c"): "path-depth",
        library.url("/ok/2"): "depth",
    }
    assert set(done.pages) == {site.url("/home"), library.url("/ok/1"), "data:,no%20host"}
    assert sorted(site.paths) == ["/", "/home", "/ok/in", "/ok/out", "/ok/out"]
    assert {hit.host for hit in web.log if hit.path == "/robots.txt"} == {site.host, library.host}
    assert not away.hits
    counts = {name.rpartition("/")[2]: count for name, count in done.stats.items() if "refused/" in name}
    assert counts == {"domain": 1, "pattern": 2, "path-depth": 1, "depth": 1}


def test_the_domain_limit_alone_takes_allowed_domains_as_seeds(web, tmp_path):
    friend = web.serve({"/": "friend"}, "localhost")
    site = web.serve({"/": page("home", links=[friend.url(), "http://away.test/"])}, "127.0.0.1")
    done = crawl(
        tmp_path,
        [site.url()],
        code='Bare.allowed_domains = ["localhost"]',
        DOWNLOADER_MIDDLEWARES=middlewares("domain")
        | {"scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None},
    )
    assert set(done.pages) == {site.url(), friend.url()}
    assert done.rules == {"http://away.test/": "domain"}
