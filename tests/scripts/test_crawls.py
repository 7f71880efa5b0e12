# ruff: noqa: E501 (markup and scripts read best unbroken)

import json
import re
import signal
from urllib.parse import parse_qsl

import pytest

from focused.job.folder.writers import CRAWL_LOG
from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import on, page
from tests.support.scripted import listing, title
from tests.support.web import Reply, in_turn

WRITE = """function createPageHTML(n, at) { if (at + 1 < n)
    document.write('<a href="index_' + (at + 1) + '.html">下一页</a>') }"""
DRAW = """<script>$.getJSON("/api?page=1", (r) => r.list.forEach(
    (one) => $("#list").append('<li><a href="/a/' + one.id + '.html">' + one.title + "</a></li>")))</script>"""


def articles(numbers):
    return {f"/a/{n}.html": on(n) for n in numbers}


def home(*addresses):
    return "<html><title>招生网</title>" + "".join(
        f'<p><a href="{each}">招生通知栏目</a></p>' for each in addresses
    )


def written(at, numbers, file="/js/page.js"):
    return listing(f'<script src="{file}"></script><script>createPageHTML(3, {at})</script>', numbers)


def data(numbers):
    listed = [{"id": n, "title": title(n)} for n in numbers]
    return Reply(json.dumps({"total": 4, "list": listed}), headers={"Content-Type": "application/json"})


def postbacks(hit):
    sent = dict(parse_qsl(hit.body.decode()))
    number = int(sent["__VIEWSTATE"]) + 1 if sent.get("__EVENTTARGET") == "next" else 1
    pager = "<a href=\"javascript:__doPostBack('next','')\">下一页</a>" * (number < 3)
    form = f'<form method="post" action="l.aspx"><input type="hidden" name="__VIEWSTATE" value="{number}">{pager}</form>'
    return listing(form, (20 + 2 * number, 21 + 2 * number))


def kept_articles(items):
    return sorted(int(item["url"].rpartition("/")[2][:-5]) for item in items if "/a/" in item["url"])


def test_lists_are_followed_under_the_limits_and_those_left_are_named(web, job):
    site = web.serve(
        articles(range(1, 40))
        | {"/": home("/t/", "/j/", "/l.aspx", "/closed/"), "/l.aspx": postbacks}
        | {"/robots.txt": "User-agent: *\nDisallow: /private/"}
        | {
            "/t/": written(0, (1, 2)),
            "/t/index_1.html": written(1, (3, 4)),
            "/t/index_2.html": written(2, (5, 6)),
        }
        | {
            "/js/page.js": in_turn(Reply(status=503), WRITE),
            "/closed/": written(0, (7, 8), "/private/page.js"),
        }
        | {"/j/": listing(DRAW, ()), "/api?page=1": data((11, 12)), "/api?page=2": data((13, 14))}
    )
    job.crawl(site.url())
    assert kept_articles(job.items) == [*range(1, 9), *range(11, 15), *range(22, 28)]
    assert [site.paths.count(path) for path in ("/js/page.js", "/api?page=1", "/private/page.js")] == [
        2,
        1,
        0,
    ]
    assert [hit.method for hit in site.hits if hit.path == "/l.aspx"] == ["GET", "POST", "POST"]
    assert job.fates()["/js/page.js"] == ("done", "page-part")
    assert f"Fetched {len(site.hits)}," in job.run.output
    assert site.url("/js/page.js") in (job.path / CRAWL_LOG).read_text()
    (named,) = [
        line for line in (job.path / "reports/crawl-report.txt").read_text().split("\n") if "List" in line
    ]
    assert all(words in named for words in (site.url("/closed/"), "3 pages, but 1 was fetched", "robots.txt"))
    assert named.partition(": ")[2] in job.run.output


def test_a_postback_outlasts_a_kill(web, job):
    site = web.serve(articles(range(22, 28)))
    site.pages["/l.aspx"] = lambda hit: Reply(postbacks(hit), delay=5 * (hit.method == "POST"))
    job.crawl(
        site.url("/l.aspx"),
        until=lambda: any(hit.method == "POST" for hit in site.hits),
        stop=signal.SIGKILL,
    )
    site.pages["/l.aspx"] = postbacks
    assert kept_articles(job.crawl().export()) == list(range(22, 28))
    assert [hit.method for hit in site.hits if hit.path == "/l.aspx"].count("GET") == 1


def test_a_script_counts_towards_the_budget_and_its_page_waits_for_more(web, job):
    site = web.serve(articles(range(1, 5)) | {"/js/page.js": WRITE, "/": written(0, (1, 2))})
    site.pages["/index_1.html"] = written(2, (3, 4))
    job.crawl(site.url(), FOCUSED_MAX_PAGES=1, **ONE_BY_ONE)
    assert site.paths == ["/"]
    assert kept_articles(job.crawl().export()) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "off", [{"FOCUSED_SCRIPTS": False}, {"FOCUSED_SITES": {"uni.test": {"scripts": False}}}]
)
def test_one_setting_turns_it_off_and_the_summary_says_so(web, job, off):
    site = web.serve(articles((1, 2)) | {"/js/page.js": WRITE, "/": written(0, (1, 2))})
    job.crawl(site.url(), site.url("/#/route"), **off)
    assert site.paths.count("/") == 1  # Without a browser, a route is no page of its own.
    assert "/a/2.html" in site.paths and "/js/page.js" not in site.paths
    assert "3 pages, but 1 was fetched: its scripts were not run. Turn on FOCUSED_SCRIPTS" in job.run.output


RUNAWAYS = [
    "while (true) { try { for (;;) {} } catch (error) {} }",
    "var all = []; for (;;) all.push(new Array(1e6).fill('x'))",
    "for (var i = 0; i < 1e6; i++) document.write('<a href=\"/flood/' + i + '\">' + i + '</a>')",
    "for (var i = 0; i < 1e6; i++) document.body.appendChild(document.createElement('a')).href = '/flood/' + i",
    "(function again() { again() })()",
    "(function again() { Promise.resolve().then(again); setTimeout(again) })()",
    "/(a+)+$/.test('a'.repeat(60) + '!')",
]


def test_a_runaway_script_costs_no_page_and_not_even_the_pager_beside_it(web, job):
    pages = articles(range(4 * len(RUNAWAYS))) | {"/js/page.js": WRITE}
    for at, code in enumerate(RUNAWAYS):
        pages[f"/{at}/"] = written(0, (4 * at, 4 * at + 1)).replace("<h2>", f"<script>{code}</script><h2>")
        pages[f"/{at}/index_1.html"] = listing("", (4 * at + 2, 4 * at + 3))
    site = web.serve(pages | {"/": home(*(f"/{at}/" for at in range(len(RUNAWAYS))))})
    job.crawl(site.url(), FOCUSED_DUPLICATES="keep")
    assert kept_articles(job.items) == list(range(4 * len(RUNAWAYS)))
    assert not any("flood" in path for path in job.fates())


def test_429s_to_a_lists_data_lengthen_the_delay_and_cost_the_list_no_try(web, job):
    site = web.serve(
        articles(range(11, 15))
        | {"/j/": listing(DRAW, ()), "/api?page=2": data((13, 14))}
        | {"/api?page=1": in_turn(Reply(status=429), data((11, 12)))}
    )
    job.crawl(site.url("/j/"), RETRY_TIMES=0)
    assert kept_articles(job.items) == [11, 12, 13, 14]
    again, its_data = site.hits[2:4]
    assert its_data.path == "/api?page=1" and its_data.start - again.start >= 0.2


def test_an_error_under_status_200_in_place_of_a_lists_data_is_retried_or_reported(web, job):
    busy = Reply('{"code": 1, "msg": "访问过于频繁"}', headers={"Content-Type": "application/json"})
    blocked, first, second = page("已拦截", "请稍后再试"), data((11, 12)), data((13, 14))
    answers = {
        "passing": (in_turn(blocked, first), in_turn(busy, second)),
        "lasting": (first, busy),
        "closed": (busy, second),
        "empty": (data(()), second),
    }
    sites = {
        name: web.serve(
            {"/j/": listing(DRAW, ()), "/api?page=1": one, "/api?page=2": two}
            | (articles(range(11, 15)) if name == "passing" else {}),
            f"{name}.uni.test",
        )
        for name, (one, two) in answers.items()
    }
    job.crawl(*(site.url("/j/") for site in sites.values()), RETRY_TIMES=2)
    assert kept_articles(job.items) == [11, 12, 13, 14]
    assert sites["empty"].paths.count("/api?page=1") == 1
    reported = re.findall(r"^  http://(\w+).*an error came in place of", job.run.output, re.MULTILINE)
    assert sorted(reported) == ["closed", "lasting"]


def test_a_list_that_its_data_fills_can_show_that_its_closed_articles_are_no_ban(web, job):
    closed = {f"/a/{n}.html": Reply(status=403) for n in range(11, 15)}
    site = web.serve(closed | {"/j/": listing(DRAW, ()), "/api?page=1": data(range(11, 15))})
    job.crawl(site.url("/j/"), FOCUSED_PATIENCE=2)
    assert site.paths.count("/j/") > 1 and "Turned away" not in job.run.output
