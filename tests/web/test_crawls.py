"""Crawls that the console starts and controls."""

import tomllib

import pytest

from focused.job.folder import JobFolder
from tests.support.pages import on
from tests.support.waiting import wait_for
from tests.support.web import Reply
from tests.web.sites import WORDS, campus, endless


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("seeds", "/home/user/seeds.txt"),
        ("seeds", "file:///seeds.txt"),
        ("seeds", ["http://a.test/"]),
        ("name", "../outside"),
        ("name", "job"),
        ("topic", "topic.toml"),
        ("settings", {"FEEDS": "items.json"}),
        ("strategy", "my.module.Strategy"),
        ("domains", 'a.test"]\nJOBDIR = "x'),
        ("words", '招生\n[settings]\nJOBDIR = "x"'),
        ("depth", -1),
    ],
)
def test_the_form_cannot_name_files_or_settings(done, field, value):
    before = set(done.job.root.iterdir())
    answer = done.console.post("jobs", **{"seeds": "http://a.test/", field: value})
    assert answer.status in (400, 409) and answer.json["field"] == field
    assert set(done.job.root.iterdir()) == before


def test_a_start_that_fails_says_why(serve, web, tmp_path):
    site = campus(web)
    console = serve(DEPTH_LIMIT=2)
    assert console.post("jobs", seeds=site.url(), depth=5).json["field"] == "depth"

    refused = console.post("jobs", name="try", seeds=site.url(), domains="other.test")
    assert refused.status == 400 and "every seed is outside the limits" in refused.json["error"]
    assert not (tmp_path / "try").exists()

    assert console.post("jobs", name="try", seeds="http://unknown.test/").status == 201
    assert "no seed could be reached: unknown.test" in console.until("try", state="failed")["reason"]


def test_a_crawl_obeys_orders_and_outlives_its_console(serve, web, tmp_path):
    site, other = endless(web), web.serve({"/": on("别处")}, host="www.other.test")
    busy = web.serve({"/": Reply(status=429, headers={"Retry-After": 300})}, host="busy.uni.test")
    console = serve()
    seeds = f"{site.url()}\n{busy.url()}"
    assert console.post("jobs", name="招生", seeds=seeds, words=WORDS, threshold=0.4).json == {"name": "招生"}
    topic = tomllib.loads((tmp_path / "招生/console-topic.toml").read_text(encoding="utf-8"))
    assert topic["settings"] == {"FOCUSED_THRESHOLD": 0.4}
    console.until("招生", state="running", threshold=0.4)
    assert console.post("jobs/招生/start").status == 409

    def busy_host():
        return next(iter(console.get("jobs/招生/hosts", q="busy").json["hosts"]), {})

    wait_for(lambda: (busy_host().get("wait") or {}).get("reason") == "its Retry-After")
    console.order("招生", "block", host=busy.url().upper())
    console.order("招生", "seeds", seeds=other.url())
    console.order("招生", "words", words="招生:3\n复试:2")
    console.order("招生", "threshold", threshold=0.3)
    console.order("招生", "checkpoint")
    console.until("招生", pending=[], words={"招生": 3, "复试": 2}, threshold=0.3, blocked=["busy.uni.test"])
    wait_for(lambda: other.paths == ["/"] and console.job("招生")["checkpoints"])
    assert busy_host()["blocked"]

    console.close()
    fetched = len(site.hits)
    wait_for(lambda: len(site.hits) > fetched + 3)
    assert JobFolder(tmp_path / "招生").running


def test_a_job_from_a_terminal_starts_again_within_its_limits_and_takes_waiting_orders(serve, web, job):
    site = endless(web)
    job.crawl(site.url(), CLOSESPIDER_PAGECOUNT=4, DEPTH_LIMIT=3, CONCURRENT_REQUESTS=1)
    items = (job.root / "items.jsonl").read_bytes()
    console = serve(job.path, FOCUSED_HOSTS=None, CLOSESPIDER_PAGECOUNT=0)
    frontier = console.get("jobs/job/frontier").json
    priorities = [link["priority"] for link in frontier["links"]]
    assert frontier["total"] == len(priorities) > 0 and priorities == sorted(priorities, reverse=True)

    console.order("job", "block", host="other.test")
    waiting = console.order("job", "mark", url=site.url(), relevant=True)
    assert (waiting["state"], waiting["marked"]) == ("stopped", 1)
    assert waiting["pending"] == [{"kind": "block", "host": "other.test"}]
    offered = console.get("jobs/job/pages", order="uncertain").json["pages"]
    assert site.url() not in [page["url"] for page in offered]

    assert console.post("jobs/job/start").status == 200
    assert console.until("job", state="finished", pending=[], marked=1)["unfetched"]["depth"] == 1
    page = console.get("jobs/job/page", url=site.url()).json
    assert (page["rule"], page["mark"]) == ("kept", {"relevant": True, "pending": False})
    assert (job.root / "items.jsonl").read_bytes() == items
