"""The console as a person uses it, in Chromium."""

import csv
import json
import re
import tomllib
from urllib.parse import quote

from playwright.sync_api import expect

from tests.support.pages import on
from tests.support.waiting import wait_for
from tests.web.sites import HOSTILE, WORDS, endless
from tests.web.support import download, press


def test_a_crawl_is_started_watched_paused_marked_searched_explained_and_exported(
    serve, web, visit, tmp_path
):
    site = endless(web)
    console = serve()
    page = visit(console)
    badge = page.locator("h1 + [role=status]")

    expect(page.get_by_text("No jobs yet")).to_be_visible()
    press(page, "New crawl", "link")
    page.get_by_label("Seeds").fill(f"{site.url()}\nnot an address")
    page.get_by_label("Guide words").fill(WORDS)
    page.get_by_label("Name").fill("招生")
    press(page, "Start the crawl")
    expect(page.locator("#field-seeds-error")).to_contain_text("Line 2: 'not an address'")
    expect(page.get_by_label("Seeds")).to_be_focused()
    page.get_by_label("Seeds").fill(site.url())
    press(page, "Start the crawl")

    expect(badge).to_have_text("Running")
    expect(page.locator(".figures dd").first).to_have_text(re.compile(r"^\d{2,}$"))
    expect(page.get_by_role("img", name=re.compile(r"Harvest rate: So far [1-9]"))).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text="HTTP 404")).to_have_text("HTTP 4041")

    pause = page.get_by_role("button", name="Pause")
    place = pause.bounding_box()
    pause.dblclick()
    expect(badge).to_have_text("Paused")
    expect(pause).to_be_focused()
    expect(pause).to_be_disabled()
    assert pause.bounding_box() == place
    expect(page.locator("#toast")).to_contain_text("Pausing 招生.")
    topic = tomllib.loads((tmp_path / "招生/console-topic.toml").read_text(encoding="utf-8"))
    assert topic["settings"] == {"FOCUSED_STOP_WHEN_DRY": True}
    press(page, "Hosts", "link")
    expect(page.get_by_role("row").filter(has_text="www.uni.test")).to_contain_text(
        "Waits for the job to go on"
    )
    fetched = len(site.hits)
    press(page, "Frontier", "link")
    expect(page.get_by_role("row").filter(has_text="招生通知")).to_contain_text("guide words")

    press(page, "Review", "link")
    expect(page.locator(".entry").first).to_contain_text("校园简讯")
    press(page, "Relevant")
    expect(page.get_by_text("Learned so far: 1.")).to_be_visible()
    expect(page.locator(".entry").first).to_contain_text(re.compile("校园简讯.*Kept", re.S))
    press(page, "Next pages")
    expect(page.locator(".entries")).not_to_contain_text("校园简讯")

    wait_for(lambda: console.get("search", q="独角兽").json["total"])
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.insert_text("独角兽")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text(["独角兽"])
    press(page, HOSTILE, "link")
    expect(page.locator("article h2")).to_have_text(HOSTILE)
    expect(page.locator("article")).to_contain_text("<b>粗</b>")
    expect(page.locator("main img, main script, article b")).to_have_count(0)
    expect(page.locator(".path .address")).to_have_text([site.url(), site.url("/hostile")])
    expect(page.locator(".bars").first).to_contain_text("招生")
    expect(page).to_have_title("招生 · focused")

    press(page, "Pages", "link")
    expect(page.locator(".entry").first).to_contain_text("招生录取公告")  # A mark raises no relevance.
    items = [json.loads(line) for line in download(page, "Download JSON Lines").splitlines()]
    assert {HOSTILE, "校园简讯"} <= {item["title"] for item in items}
    assert len(items) == console.job("招生")["kept"]
    rows = csv.DictReader(download(page, "Download CSV").splitlines(keepends=True))
    assert f"'{HOSTILE}" in [row["title"] for row in rows]
    assert len(site.hits) == fetched

    press(page, "Stop")
    expect(badge).to_have_text("Stopped")
    press(page, "Steer", "link")
    expect(page.get_by_label("Guide words")).to_have_value("招生: 3\n录取: 2\n报考: 1")
    page.get_by_label("Threshold").fill("0.25")
    press(page, "Apply")
    console.until("招生", threshold=0.25, pending=[], alive=False)
    (tmp_path / "招生").rename(tmp_path / "改名")
    console.order("改名", "words", words=WORDS)
    page.goto(f"{console.url}#/jobs/改名")
    press(page, "Start again")
    expect(badge).to_have_text("Running")
    console.until("改名", threshold=0.25)
    wait_for(lambda: len(site.hits) > fetched)
    press(page, "Hosts", "link")
    press(page, "Block www.uni.test")
    expect(page.locator("#toast")).to_contain_text("Blocked www.uni.test.")
    expect(page.get_by_role("button", name="Unblock www.uni.test")).to_be_visible()
    expect(badge).to_have_text("Finished")


def test_every_view_is_in_chinese_and_fits_a_phone(done, visit):
    views = {
        "": "已完成",
        "new": "种子网址",
        "search?q=招生": "找到 3 个页面",
        "search?q=招生&after=soon": "不是有效的日期",
        "jobs/job": "超出域名范围",
        "jobs/job/pages": HOSTILE,
        "jobs/job/review": "校园简讯",
        "jobs/job/pages?order=dropped": "共丢弃 3 个",
        "jobs/job/changes": "新增 3 个",
        "jobs/job/change?id=1": "新增",
        "jobs/job/page?url=unmet.test": "添加为种子",
        "search?q=招生&after=2020-01-01": "隐藏了 3 个没有日期",
        "jobs/job/hosts": "没有待抓取的链接",
        "jobs/job/frontier": "队列已空",
        "jobs/job/steer": "先试一试",
        f"jobs/job/page?url={quote(done.url('/chores'))}": "低于当时的阈值",
        "jobs/job/page?url=elsewhere.test": "不在种子网址的域名之内",
        "jobs/other": "没有这个任务",
        "%": "此地址没有内容",
    }
    page = visit(done.console, locale="zh-CN", width=360)
    for place, words in views.items():
        page.goto(f"{done.console.url}#/{place}")
        expect(page.locator("main")).to_contain_text(words)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, place
    press(page, "English")
    page.reload()
    expect(page.locator("main")).to_contain_text("There is nothing at this address")


def test_a_restored_job_names_its_checkpoint(job, serve, visit):
    job.crawl(job.web.serve({"/": on("/")}).url())
    assert job.command("checkpoint").code == job.command("restore").code == 0
    page = visit(serve(job.path), "jobs/job", locale="zh-CN")
    expect(page.locator("main")).to_contain_text("已恢复到检查点")


def test_a_console_with_a_token_asks_for_it_and_says_when_it_has_ended(done, serve, visit):
    console = serve(done.job.path, env={"FOCUSED_TOKEN": "口令 secret"})
    page = visit(console, "jobs/job")
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#field-token-error")).to_have_text("This is not the console's token")
    page.get_by_label("Token").fill("口令 secret")
    page.keyboard.press("Enter")
    expect(page.locator(".figures dd").first).to_have_text("7")
    console.close()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator(".figures dd").first).to_have_text("7")


def test_typed_text_scroll_and_filters_survive_and_a_folded_error_shows(done, visit):
    page = visit(done.console, "new", width=360)
    page.get_by_label("Seeds").fill("www.uni.test")
    page.get_by_text("Limits and strategy").click()
    page.get_by_label("Threshold").fill("7")
    page.get_by_label("Strategy").select_option("best-first")
    press(page, "中文")
    expect(page.get_by_label("种子网址")).to_have_value("www.uni.test")
    expect(page.get_by_label("抓取策略")).to_have_value("best-first")
    page.get_by_text("范围与策略").click()
    expect(page.get_by_label("阈值")).to_be_hidden()
    press(page, "开始抓取")
    expect(page.get_by_label("阈值")).to_be_focused()
    press(page, "English")

    page.goto(f"{done.console.url}#/jobs/job/pages?order=latest")
    link = page.locator(".entry a").nth(5)
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    assert page.evaluate("scrollY") > 500
    link.click()
    verdict, text = page.locator(".with-side > section"), page.locator("article")
    assert verdict.bounding_box()["y"] < text.bounding_box()["y"]
    page.go_back()
    wait_for(lambda: link.bounding_box() == place)

    page.get_by_role("searchbox").fill(done.url("/a").removeprefix("http://"))
    page.keyboard.press("Enter")
    expect(page.locator("article h2")).to_have_text("招生录取公告甲")
    press(page, "Hosts", "link")
    page.get_by_label("Filter by name").fill("nowhere")
    press(page, "Frontier", "link")
    expect(page.get_by_text("The frontier is empty")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("No host has that name")).to_be_visible()


def test_a_relevance_is_shown_on_its_side_of_the_threshold(done, visit):
    cases = [[0.4996, 0.5], [0.5, 0.5], [0.5549, 0.554], [0.31, 0.5], [0.7, None]]
    script = "cases => import('./static/format.js').then(({ score }) => cases.map(it => score(...it)))"
    assert visit(done.console).evaluate(script, cases) == ["0.4996", "0.50", "0.555", "0.31", "0.70"]
