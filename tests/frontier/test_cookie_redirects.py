"""Sites that send a visitor without a cookie to an address that sets one."""

import pytest

from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import off, on
from tests.support.web import Reply, redirect

ARTICLES = [f"/{n}" for n in range(12)]


def wants_cookie(web, way="/set-cookie", lets_in=lambda hit: "cookie" in hit.headers):
    def answer(hit):
        if hit.path == "/robots.txt":
            return None
        if hit.path == "/set-cookie":
            return Reply(status=302, headers={"Location": "/", "Set-Cookie": f"s={len(web.log)}; Path=/"})
        if hit.path == "/indirect":
            return redirect("/set-cookie")
        if not lets_in(hit):
            return redirect(way)
        return off("/", ARTICLES) if hit.path == "/" else on(hit.path)

    return web.serve(answer)


@pytest.mark.parametrize("way", ["/set-cookie", "/indirect"])
def test_a_resumed_crawl_fetches_the_cookie_setter_again(web, job, way):
    job.crawl(wants_cookie(web, way).url(), CLOSESPIDER_ITEMCOUNT=2, **ONE_BY_ONE)
    assert 2 <= len(job.items) < len(ARTICLES) == len(job.crawl().export())


@pytest.mark.parametrize("way", ["/set-cookie", "/indirect"])
def test_every_seed_that_was_turned_away_comes_back(web, job, way):
    site = wants_cookie(web, way)
    assert job.crawl(site.url("/a"), site.url("/b")).kept.keys() == {"/a", "/b", *ARTICLES}


def test_a_cookie_that_lapses_is_fetched_again(web, job):
    def is_fresh(hit):
        return "cookie" in hit.headers and len(web.log) - int(hit.headers["cookie"][2:]) < 6

    assert len(job.crawl(wants_cookie(web, lets_in=is_fresh).url(), **ONE_BY_ONE).items) == len(ARTICLES)


def test_a_cookie_setter_that_lets_nobody_in_is_soon_left_alone(web, job):
    site = wants_cookie(web, lets_in=lambda hit: hit.path == "/")
    job.crawl(site.url(), **ONE_BY_ONE)
    probes = 2  # of the home page and of one article, which show that this is no ban
    assert site.paths.count("/set-cookie") <= 3 and len(site.hits) <= len(ARTICLES) + 7 + probes
