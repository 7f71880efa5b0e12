import time

import pytest

from focused.scope import robots
from tests.job.test_bans import REFUSALS, Crawl, articles, between
from tests.support.crawl import ONE_BY_ONE
from tests.support.memory_job import SITE
from tests.support.pages import on, page
from tests.support.web import Reply, in_turn, redirect

RULES = "User-agent: *\nDisallow: /private"
IN_ITS_PLACE = {
    "forbidden": Reply(status=403),
    "blocked": page("已拦截", "访问过于频繁"),
    "moved": redirect("/wait"),
    "away": redirect("http://elsewhere.test/wait.htm"),
}


def test_the_next_run_obeys_the_file_that_a_refusal_hides_but_not_one_that_has_gone(web, job):
    answers = {name: [answer] for name, answer in IN_ITS_PLACE.items()} | {"blip": [None, RULES]}
    lifted = {"gone": [None], "emptied": [""], "opened": ["User-agent: *\nDisallow:"]}
    sites = {
        name: web.serve(
            {"/robots.txt": in_turn(RULES, *later), "/": on(name, ["/open"]), "/open": on(f"{name} too")}
            | {"/wait": "请稍候"},
            f"{name}.uni.test",
        )
        for name, later in (answers | lifted).items()
    }
    job.crawl(*(site.url(path) for site in sites.values() for path in ("/private", "/")))
    assert all(site.paths == ["/", "/open"] for site in sites.values())
    job.crawl(arguments=["recrawl=all"], **ONE_BY_ONE)
    assert {name for name, site in sites.items() if "/private" in site.paths} == lifted.keys()
    assert f"{sites['blocked'].origin} gives no robots.txt now" in job.run.output
    assert "now within the limits" not in job.run.output


def test_a_file_that_forbade_everything_can_be_removed(web, job):
    site = web.serve({"/robots.txt": in_turn("User-agent: *\nDisallow: /", None), "/": on("/")})
    assert not job.crawl(site.url()).kept and job.crawl(arguments=["recrawl=all"]).kept


def test_404s_are_not_believed_until_a_page_has_worked_and_a_copy_lasts_a_week(monkeypatch):
    crawl, body = Crawl(articles()).run(), f"{RULES}/通知".encode("gbk")
    crawl.job.robots_copies.keep(SITE, body)
    copies = crawl.restart("all").job.robots_copies
    assert copies.stand_in(SITE, is_missing=True) == body
    crawl.run(REFUSALS["404"], requests=8)
    assert not copies.is_due(SITE) and copies.stand_in(SITE, is_missing=True) == body
    later = time.time() + 8 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert copies.stand_in(SITE, is_missing=False) is None


def test_robots_txt_is_read_again_after_refusals_too_few_for_a_ban():
    crawl = Crawl(articles()).run(REFUSALS["403"], between(8, 11))
    assert not crawl.job.bans.met and crawl.job.bans.take_ended("www.uni.test")


@pytest.mark.parametrize(
    ("text", "is_file"),
    [("", True), ("# none\n\n", True), ("Sitemap: /a.xml", True), ("<p>维护中</p>", False), ("{}", False)],
)
def test_a_page_in_the_files_place_is_told_from_a_file_without_rules(text, is_file):
    assert robots.parse(text.encode()).is_file == is_file
