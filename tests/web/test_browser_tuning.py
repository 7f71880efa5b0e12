"""Reading, tuning and following a job, and its true states, in Chromium."""

import json
import re
import threading

from playwright.sync_api import expect

from tests.support.pages import off, on, page, prose
from tests.support.scripted import listing
from tests.support.waiting import PATIENCE, wait_for
from tests.support.web import Reply
from tests.web.sites import WORDS
from tests.web.support import download, press

TABLE = (
    "<table><tr><th>省份</th><th>科类</th><th>分数线</th></tr>"
    '<tr><td rowspan="2">浙江</td><td>物理</td><td>&lt;img src=x&gt;</td></tr>'
    "<tr><td>历史</td><td>612</td></tr></table>"
    '<p><img src="/map.png" alt="校区地图"></p><p>附件：<a href="/places.csv">招生计划表.csv</a></p>'
)


def notice(places):
    return page("招生录取分数线", f"{prose('notice')}今年名额{places}人。", extra=TABLE)


def titles(view):
    return {json.loads(line)["title"] for line in download(view, "Download JSON Lines").splitlines()}


def test_a_finished_job_is_read_followed_marked_and_tuned(serve, web, job, visit):
    good = {f"/on{n}": on(n) for n in range(3)}
    near = {f"/near{n}": page(f"招生{n}", prose(n + 10, on_topic=False)) for n in range(4)}
    pager = '<script src="/private/page.js"></script><script>createPageHTML(40, 0)</script>'
    pages = (
        good
        | near
        | {
            "/notice": notice(20),
            "/list": listing(pager, (1, 2)),
            "/robots.txt": "User-agent: *\nDisallow: /private/",
            "/places.csv": Reply(
                "专业,人数\n数学,30\n物理,25\n".encode(), headers={"Content-Type": "text/csv; charset=utf-8"}
            ),
        }
    )
    pages["/"] = off("/", [*good, *near, "/notice", ("/list", "招生录取通知")])
    site = web.serve(lambda hit: pages.get(hit.path))
    job.crawl(site.url())
    pages["/notice"] = notice(35)
    job.crawl(arguments=["recrawl=all"])
    console, fetches = serve(), len(site.hits)
    view = visit(console, "jobs/job")
    toast = view.locator("#toast")

    expect(view.locator("section", has_text="seem to hold more")).to_contain_text(
        re.compile("40 pages.*forbids crawlers")
    )

    press(view, "Changes", "link")
    expect(view.get_by_text("0 new, 1 changed, 0 gone")).to_be_visible()
    feed = view.get_by_role("link", name="Atom feed").get_attribute("href")
    assert "招生录取分数线" in console.request("GET", f"/{feed}").body.decode()
    press(view, "招生录取分数线", "link")
    expect(view.locator("article del")).to_contain_text(["名额20人"])
    expect(view.locator("article ins")).to_contain_text(["名额35人"])

    press(view, "招生录取分数线", "link")
    expect(view.locator("article td")).to_have_text(["浙江", "物理", "<img src=x>", "浙江", "历史", "612"])
    expect(view.locator("article")).to_contain_text("Article · Attachments: 1")
    expect(view.locator("main img")).to_have_count(0)
    view.locator("article li a").click()
    expect(view.locator("article")).to_contain_text(f"Attached to the notice at {site.url('/notice')}")
    expect(view.locator("article")).to_contain_text(re.compile("Attachment · .*数学", re.S))

    press(view, "Pages", "link")
    entry = view.locator(".entry", has_text="/near0")
    reject = entry.get_by_role("button", name="Not relevant")
    expect(view.get_by_text("9 kept")).to_be_visible()
    reject.scroll_into_view_if_needed()
    place = reject.bounding_box()
    reject.click()
    expect(toast).to_contain_text("Marked “招生0” as not relevant.")
    expect(reject).to_be_focused()
    assert reject.bounding_box() == place and console.job("job")["kept"] == 8
    press(view, "Undo")
    expect(reject).to_have_attribute("aria-pressed", "false")
    assert console.job("job")["marked"] == 0

    for path in [*good, *list(near)[:3]]:
        console.order("job", "mark", url=site.url(path), relevant=path in good)
    for name, count in (("Kept", 6), ("Dropped", 5), ("Marked", 6)):
        press(view, name, "link")
        expect(view.get_by_text(f"{count} {name.lower()}, the")).to_be_visible()
        assert titles(view) == set(view.locator(".entry h3").all_inner_texts())

    press(view, "Steer", "link")
    expect(view.get_by_label("Threshold")).to_have_value("0.5")
    press(view, "Try first")
    expect(view.get_by_role("row", name="Now").locator("td")).to_have_text(["0.5", "50%", "100%"])
    view.get_by_role("button", name=re.compile(r"Try 0\.")).click()
    expect(view.locator(".lost a")).to_have_text(["招生3"])
    assert console.job("job")["kept"] == 6
    press(view, "Apply")
    expect(toast).to_contain_text("Pages kept now: 5.")
    press(view, "Undo")
    console.until("job", kept=6, threshold=0.5)
    expect(toast).to_contain_text("Undone")
    view.get_by_label("Guide words").fill("图书馆 操场")
    press(view, "Apply")
    expect(view.get_by_label("Guide words")).to_have_value("图书馆: 1\n操场: 1")
    expect(toast).to_contain_text("Changed the guide words of job.")
    press(view, "Undo")
    console.until("job", words={"招生": 3, "录取": 2, "报考": 1})

    press(view, "Hosts", "link")
    place = view.get_by_role("button", name="Block www.uni.test").bounding_box()
    view.get_by_role("button", name="Block www.uni.test").dblclick()
    expect(view.get_by_role("row").last).to_contain_text("Blocked from the next run")
    assert view.get_by_role("button", name="Unblock www.uni.test").bounding_box() == place
    assert len(console.job("job")["pending"]) == 1 and len(site.hits) == fetches


def test_a_crawl_that_is_turned_away_waits_stops_and_keeps_nothing_says_so(serve, web, visit):
    banned, answer_now = threading.Event(), threading.Event()

    def refusing(hit):
        if hit.path == "/robots.txt":
            return None
        if banned.is_set():
            return Reply("Forbidden", status=403)
        if hit.path != "/":
            banned.set()
        return off(hit.path, [f"/{n}" for n in range(30)])

    def slow(hit):
        return (hit.path == "/" and answer_now.wait(PATIENCE) and off("迟到")) or None

    site, late = web.serve(refusing), web.serve(slow, host="late.uni.test", address="127.0.0.2")
    console = serve()
    console.post("jobs", name="job", seeds=site.url(), words=WORDS, domains="uni.test")
    view = visit(console, "jobs/job")
    expect(view.locator(".notice")).to_contain_text("Turned away by www.uni.test.")
    expect(view.locator(".activity")).to_contain_text("www.uni.test")
    expect(view.locator(".figures + p")).to_contain_text("going on", ignore_case=True)
    press(view, "Hosts", "link")
    expect(view.get_by_role("row").last).to_contain_text("Turns the crawler away")

    view.goto(f"{console.url}#/jobs/job/page?url=http://elsewhere.test/")
    press(view, "Add as a seed")
    console.order("job", "seeds", seeds=late.url())
    wait_for(lambda: "/" in late.paths)
    press(view, "Stop")
    console.until("job", pending=[])
    expect(view.locator("h1 + [role=status]")).to_have_text("Stopping")
    answer_now.set()
    expect(view.get_by_role("button", name="Start again")).to_be_focused()
    press(view, "Overview", "link")
    expect(view.locator("section", has_text="Nothing was kept")).to_contain_text("lower the threshold")
    expect(view.locator("section", has_text="Seeds that were refused")).to_contain_text(
        "elsewhere.test is outside"
    )


def test_a_host_keeps_its_row_when_another_overtakes_it(serve, web, visit):
    gate, paths = threading.Event(), [f"/{n}" for n in range(6)]

    def gated(hit):
        return None if hit.path == "/robots.txt" or not gate.wait(PATIENCE) else on(hit.path, paths)

    first, second = web.serve({"/": on("first")}), web.serve(gated, "www.other.test", "127.0.0.2")
    console = serve()
    console.post("jobs", name="job", seeds=f"{first.url()}\n{second.url()}", words=WORDS)
    console.until("job", fetched=1)
    view = visit(console, "jobs/job/hosts")
    expect(view.locator("td h3")).to_have_text(["www.uni.test", "www.other.test"])
    gate.set()
    expect(view.locator("td[data-label=Fetched]")).to_have_text(["1", "7"])
    assert console.get("jobs/job/hosts").json["hosts"][0]["host"] == "www.other.test"
