import time

import pytest

from focused.scope import robots
from tests.job.test_bans import REFUSALS, Crawl, articles, between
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
    answers = IN_ITS_PLACE | {"gone": None, "emptied": "", "opened": "User-agent: *\nDisallow:"}
    sites = {
        name: web.serve(
            {"/robots.txt": in_turn(RULES, answer), "/": on(name, ["/private"]), "/wait": "请稍候"},
            f"{name}.uni.test",
        )
        for name, answer in answers.items()
    }
    job.crawl(*(site.url() for site in sites.values()))
    assert all(site.paths == ["/"] for site in sites.values())
    job.crawl(arguments=["recrawl=all"])
    assert {name for name, site in sites.items() if "/private" in site.paths} == {"gone", "emptied", "opened"}
    assert f"{sites['blocked'].origin} gives no robots.txt now" in job.run.output


def test_a_404_is_not_believed_amid_other_404s_and_a_copy_lasts_a_week(monkeypatch):
    crawl = Crawl(articles()).run(REFUSALS["404"], between(8, 99), requests=9)
    body = f"{RULES}/通知".encode("gbk")
    crawl.job.robots_copies.keep(SITE, body)
    copies = crawl.restart().job.robots_copies
    assert copies.stand_in(SITE, is_missing=True) == body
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
