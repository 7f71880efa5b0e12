"""The console as a person uses it, in Chromium."""

import csv
import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.pages import on
from tests.support.waiting import PATIENCE, wait_for
from tests.web.sites import HOSTILE, WORDS, endless
from tests.web.support import chromium

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a console. A script error, a breach of the policy or a request elsewhere fails the test."""
    contexts, faults = [], []

    def open_page(console, place="", locale="en-GB", width=1200):
        contexts.append(browser.new_context(locale=locale, viewport={"width": width, "height": 800}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: is_fault(line) and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(console.url) or faults.append(request.url))
        page.goto(f"{console.url}#/{place}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def is_fault(line):
    """A refused request is logged too, and is the page's to handle."""
    return line.type == "error" and "Failed to load" not in line.text


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def download(page, name):
    with page.expect_download() as started:
        press(page, name, "link")
    return started.value.path().read_text(encoding="utf-8-sig")


def test_a_crawl_is_started_watched_paused_marked_searched_explained_and_exported(serve, web, visit):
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

    press(page, "Pause")
    expect(badge).to_have_text("Paused")
    expect(page.get_by_role("button", name="Resume")).to_be_focused()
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
    press(page, "Change threshold")
    console.until("招生", threshold=0.25, pending=[], alive=False)
    press(page, "Start again")
    expect(badge).to_have_text("Running")
    console.until("招生", threshold=0.25)
    wait_for(lambda: len(site.hits) > fetched)
    press(page, "Hosts", "link")
    press(page, "Block www.uni.test")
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
        "jobs/job/hosts": "没有待抓取的链接",
        "jobs/job/frontier": "队列已空",
        "jobs/job/steer": "修改引导词",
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
