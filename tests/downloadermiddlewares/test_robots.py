import gzip
from itertools import pairwise

import pytest

from focused.downloadermiddlewares.robots import RobotsCache
from focused.scope.robots import parse
from tests.support.bare import HANDLERS, crawl, middlewares
from tests.support.pages import page
from tests.support.web import Reply, in_turn, redirect

RULES = "User-agent: *\nDisallow: /\n\nUser-agent: focused\nDisallow: /private\n"
HOME = page("home", links=["/open", "/private"])


def serve(web, name, robots, **more):
    pages = {"/robots.txt": robots, "/": HOME, "/open": "open", "/private": "private"}
    return web.serve(pages | {f"/{path}": reply for path, reply in more.items()}, f"{name}.uni.test")


def asked(site):
    return [hit.path for hit in site.log if hit.host == site.host]


@pytest.mark.parametrize("handlers", [HANDLERS, {}], ids=["our handler", "stock handler"])
def test_follows_the_rfc_for_each_answer_at_one_request_at_a_time(web, tmp_path, handlers):
    away = web.serve({"/robots.txt": RULES}, "away.test")
    inside = web.serve({"/robots.txt": ""}, "inside.test", "127.0.0.2")
    hops = {f"r{number}": redirect(f"/r{number + 1}") for number in range(1, 5)}
    obeyed = [
        serve(web, "plain", RULES),
        serve(web, "far", redirect("/r1"), **hops, r5=RULES),
        serve(web, "out", redirect(away.url("/robots.txt"))),
        serve(
            web,
            "bomb",
            Reply(gzip.compress(RULES.encode() + b"#" * 9_000_000), headers={"Content-Encoding": "gzip"}),
        ),
        serve(web, "busy", in_turn(Reply(status=429, headers={"Retry-After": 1}), Reply(status=0), RULES)),
        *([serve(web, "huge", RULES + "#" * 9_000_000)] if handlers else []),
    ]
    unavailable = [
        serve(web, "forbidden", Reply(RULES, 403)),
        serve(web, "loop", redirect("/robots.txt")),
        serve(web, "portal", redirect(inside.url("/error.htm"))),
    ]
    hidden = serve(web, "hidden", redirect(inside.url("/robots.txt")))
    down, exempt = serve(web, "down", Reply(status=503)), serve(web, "exempt", RULES)
    seeds = [site.url() for site in (*obeyed, *unavailable, down, hidden)]
    done = crawl(
        tmp_path,
        [*seeds, {"url": exempt.url("/private"), "meta": {"dont_obey_robotstxt": True}}],
        DOWNLOADER_MIDDLEWARES=middlewares("domain", "address", "robots", "compression"),
        DOWNLOAD_HANDLERS=handlers,
        FOCUSED_HOSTS=web.hosts,
        CONCURRENT_REQUESTS=1,
    )
    refused = [down.url(), hidden.url(), *(site.url("/private") for site in obeyed)]
    assert done.rules == dict.fromkeys(refused, "robots")
    assert all(site.url("/open") in done.pages for site in obeyed)
    assert all(site.url("/private") in done.pages for site in unavailable)
    assert asked(down) == ["/robots.txt"] * 3 and asked(exempt) == ["/private"] and not asked(inside)
    first, second, *_ = (hit for hit in web.log if hit.host == "busy.uni.test")
    assert second.start - first.end >= 0.95
    assert (
        done.stats["focused/refused/robots"] == len(done.rules) and "focused/refused/domain" not in done.stats
    )
    assert done.stats["response_received_count"] == len(done.pages)


_EXPIRING = """
    @classmethod
    def from_crawler(cls, crawler):
        crawler.signals.connect(read, robots_read)
        return super().from_crawler(crawler)

from focused.downloadermiddlewares.robots import RobotsMiddleware
from focused.engine.meta import robots_read

RobotsMiddleware.lifetime = 0

def read(host, delay, sitemaps):
    print("read", host, delay, sitemaps)
"""


def test_shares_one_fetch_and_serves_a_stale_copy_while_unreachable(web, tmp_path):
    down = serve(web, "down", Reply(status=503, delay=1))
    stale = serve(web, "stale", in_turn(RULES + "Crawl-delay: 0.01\nSitemap: /map.xml", Reply(status=500)))
    changed = serve(web, "changed", in_turn("", RULES))
    done = crawl(
        tmp_path,
        [down.url("/1"), down.url("/2"), stale.url(), changed.url()],
        code=_EXPIRING,
        RETRY_ENABLED=False,
        DOWNLOADER_MIDDLEWARES=middlewares("address", "robots"),
        FOCUSED_HOSTS=web.hosts,
        FOCUSED_NETWORKS="127.0.0.1",
    )
    assert asked(down) == ["/robots.txt"]
    for path in ("/1", "/2"):
        assert done.failures[down.url(path)]["message"].endswith("robots.txt answered 503")
    refused = [down.url("/1"), down.url("/2"), stale.url("/private"), changed.url("/private")]
    assert done.rules == dict.fromkeys(refused, "robots")
    assert asked(stale) == ["/robots.txt", "/", "/robots.txt", "/open"]
    assert f"read stale.uni.test 0.01 {[stale.url('/map.xml')]}" in done.output


_FORGETFUL = """
    def parse(self, response, parse=parse):
        if response.url.endswith("/"):
            self.crawler.engine.downloader.slots.clear()  # as Scrapy does with a slot that was idle
        yield from parse(self, response)
"""


def test_crawl_delay_outlasts_jitter_autothrottle_and_a_forgotten_slot(web, tmp_path):
    pages = {f"/{number}": "page" for number in range(5)}
    site = web.serve(
        pages | {"/": page("home", links=pages), "/robots.txt": "User-agent: *\nCrawl-delay: 0.4"},
        "127.0.0.1",
    )
    crawl(
        tmp_path,
        [site.url()],
        code=_FORGETFUL,
        DOWNLOADER_MIDDLEWARES=middlewares("robots"),
        AUTOTHROTTLE_ENABLED=True,
        AUTOTHROTTLE_START_DELAY=0,
        DOWNLOAD_DELAY_JITTER=1,
    )
    gaps = [later.start - earlier.start for earlier, later in pairwise(site.hits[1:])]
    assert len(gaps) == 4 and sum(gaps) >= 1.45 and min(gaps) >= 0.2


def test_can_be_turned_off(web, tmp_path):
    site = web.serve({"/robots.txt": RULES, "/private": "private"}, "127.0.0.1")
    crawl(
        tmp_path, [site.url("/private")], DOWNLOADER_MIDDLEWARES=middlewares("robots"), ROBOTSTXT_OBEY=False
    )
    assert asked(site) == ["/private"]


def test_the_cache_forgets_the_origin_used_longest_ago():
    cache = RobotsCache(max_origins=2, max_rules=3)
    small = parse(b"User-agent: *\nCrawl-delay: 2\nDisallow: /a")
    cache.put("http://a.test", small, 0)
    cache.put("http://b.test", small, 0)
    cache.get("http://a.test")
    cache.put("http://c.test", small, 0)
    assert [cache.delay(f"{name}.test") for name in "abc"] == [2, 0, 2]
    cache.put("http://d.test", parse(b"User-agent: *\nDisallow: /a\nDisallow: /b\nDisallow: /c"), 0)
    assert [bool(cache.get(f"http://{name}.test")) for name in "abcd"] == [False, False, False, True]


def test_obeys_the_group_for_the_name_that_each_request_sends(web, tmp_path):
    rules = "User-agent: campusbot\nDisallow: /a\n\nUser-agent: guestbot\nDisallow: /b"
    site = web.serve({"/robots.txt": rules}, "127.0.0.1")
    as_guest = [{"url": site.url(path), "headers": {"User-Agent": "guestbot/2"}} for path in ("/a2", "/b2")]
    done = crawl(
        tmp_path,
        [site.url("/a1"), site.url("/b1"), *as_guest],
        DOWNLOADER_MIDDLEWARES=middlewares("robots"),
        USER_AGENT="Mozilla/5.0 (compatible; campusbot/1.0)",
    )
    assert set(done.rules) == {site.url("/a1"), site.url("/b2")} and sorted(site.paths) == ["/a2", "/b1"]
