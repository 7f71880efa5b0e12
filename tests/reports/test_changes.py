"""One recrawl, as the items, the command, the console and the feed tell it."""

import json
import time
from datetime import datetime
from types import SimpleNamespace

import feedparser
import pytest

import focused
from focused.errors import InputError
from focused.reports.changes import read_when
from tests.support.crawl import CrawlJob
from tests.support.pages import off, on, page, prose
from tests.support.web import Web
from tests.web.support import Console

HOSTILE = "招生<b>名额</b> & 录取"


def notice(places):
    return page("招生&lt;b&gt;名额&lt;/b&gt; &amp; 录取", f"{prose('edited')}今年招收{places}人。")


@pytest.fixture(scope="module")
def recrawled(tmp_path_factory):
    web = Web()
    pages = {"/same": on("same"), "/edited": notice(20), "/removed": on("removed")}
    pages["/counted"] = lambda hit: page("招生录取", f"{prose('counted')}本文已被浏览{len(web.log)}次")
    site = web.serve(pages | {"/": off("/", list(pages))})
    job = CrawlJob(tmp_path_factory.mktemp("recrawled"), web).crawl(site.url())
    assert "已被浏览" in job.kept["/counted"]["text"]
    site.pages |= {"/edited": notice(25), "/removed": None, "/added": on("added"), "/": off("/", ["/added"])}
    job.crawl(arguments=["recrawl=all"])
    web.close()
    console = Console(job.root)
    yield SimpleNamespace(job=job, url=site.url, console=console)
    console.close()


def test_items_and_the_summary_say_what_changed_and_a_counter_is_no_change(recrawled):
    job = recrawled.job
    assert {path: item["change"] for path, item in job.kept.items()} == {
        "/added": "new",
        "/edited": "changed",
    }
    assert "1 new, 1 changed, 1 gone: scrapy changes" in job.run.output


def test_the_command_lists_the_last_run_or_a_period(recrawled):
    job, url = recrawled.job, recrawled.url
    lines = list(map(json.loads, job.command("changes", "--json").output.splitlines()))
    assert {line["url"]: (line["change"], line["reason"]) for line in lines} == {
        url("/added"): ("new", None),
        url("/edited"): ("changed", None),
        url("/removed"): ("gone", "HTTP 404"),
    }
    opened = focused.open_job(job.path)
    assert list(opened.changes()) == lines and not list(opened.changes("2999-01-01"))
    shown = job.command("changes", "--since", "1d").output
    assert "- 今年招收20人。" in shown and "+ 今年招收25人。" in shown
    assert shown.endswith("5 new, 1 changed, 1 gone since then.\n")


def test_the_version_before_is_recovered(recrawled):
    (version,) = map(
        json.loads, recrawled.job.command("changes", recrawled.url("/edited"), "--json").output.splitlines()
    )
    assert version["text"].endswith("今年招收20人。") and version["outcome"] == "kept"
    (version,) = recrawled.console.get("jobs/job/versions", url=recrawled.url("/removed")).json["versions"]
    assert prose("removed") in version["text"]


def test_the_console_gives_the_differences(recrawled):
    get = recrawled.console.get
    listed = get("jobs/job/changes").json
    assert listed["counts"] == {"new": 1, "changed": 1, "gone": 1}
    edits = {
        each["change"]: [
            part for part in get("jobs/job/change", id=each["id"]).json["differences"] if part[0] != "same"
        ]
        for each in listed["changes"]
    }
    assert edits["changed"] == [["removed", "今年招收20人。"], ["added", "今年招收25人。"]]
    assert [edits["new"][0][0], edits["gone"][0][0]] == ["added", "removed"]
    later = get("jobs/job/changes", since="1d", limit=2, offset=6).json
    assert (later["total"], len(later["changes"])) == (7, 1)
    assert get("jobs/job/change", id=99).status == 404
    assert get("jobs/job/changes", since="soon").json["field"] == "since"


def test_a_reader_takes_the_feed_and_crawled_text_stays_text(recrawled):
    feed, again = (feedparser.parse(recrawled.console.get("jobs/job/feed").body) for _ in range(2))
    assert (feed.version, feed.bozo, feed.feed.title) == ("atom10", False, "job")
    assert [each.id for each in feed.entries] == [each.id for each in again.entries]
    assert len({each.id for each in feed.entries}) == 7
    (edited,) = (each for each in feed.entries if each.tags[0].term == "changed")
    assert (edited.title, edited.title_detail.type) == (f"[changed] {HOSTILE}", "text/plain")
    assert edited.link == recrawled.url("/edited") and "+ 今年招收25人。" in edited.summary


@pytest.mark.parametrize(
    "written", ["2025-06-01", " 2025/6/1", "2025年6月1日", "2025-06", "2025-06-01T00:00"]
)
def test_a_date_is_read_as_people_write_it(written):
    assert read_when(written) == datetime(2025, 6, 1).timestamp()


def test_an_age_counts_back_from_now_and_other_text_is_refused():
    assert read_when("2d") == pytest.approx(time.time() - 2 * 86400, abs=60)
    for written in ("", "soon", "7", "2025-13-01", "3x"):
        with pytest.raises(InputError, match="is not a time"):
            read_when(written)
