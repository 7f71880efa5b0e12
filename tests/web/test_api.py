"""What the API says of a finished job."""

import csv
import io
import json
import re
import shutil

import pytest

from focused.ranking.learn.tuning import EXPLORATION, FEATURES
from focused.reports.wording import RULES
from focused.web.api import Api
from focused.web.guard import Guard
from focused.web.launcher import Launcher
from focused.web.library import Library
from tests.support.process import ROOT
from tests.web.sites import HOSTILE


def test_the_document_and_the_routes_agree(tmp_path):
    api = Api(Library([], str(tmp_path)), Launcher({}), Guard("127.0.0.1", ""))
    documented = re.findall(r"^### `(\w+) (\S+)`$", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.M)
    assert sorted(documented) == sorted((route.method, route.path) for route in api.routes())


def test_the_document_names_every_field_of_the_answers(done):
    get, text = done.console.get, (ROOT / "docs/api.md").read_text(encoding="utf-8")
    lists = {"jobs/job/history": "points", "jobs/job/hosts": "hosts", "jobs/job/pages": "pages"}
    answers = [get(path).json for path in ("jobs", "jobs/job", "jobs/job/frontier", "jobs/job/gaps", *lists)]
    answers += [get(path).json[name][0] for path, name in lists.items()]
    answers += [get("jobs/job/page", url=done.url("/a")).json, get("search", q="招生").json["hits"][0]]
    assert [name for answer in answers for name in answer if f"`{name}`" not in text] == []


def test_every_rule_has_words_in_the_console(done):
    strings = done.console.request("GET", "/static/strings.js").body.decode()
    assert [rule for rule in RULES if f'"rule.{rule}"' not in strings] == []


def test_every_string_that_a_view_names_is_in_both_languages():
    static = ROOT / "focused/web/static"
    text = r"""(?:"(?:[^"\\]|\\.)+"|'.+')"""
    strings = (static / "strings.js").read_text(encoding="utf-8")
    both = set(re.findall(rf'^  "?([\w.-]+)"?: \[\s*{text},\s*{text},?\s*\],$', strings, re.M))
    views = "".join(path.read_text(encoding="utf-8") for path in static.rglob("*.js"))
    named = set(re.findall(r'\bt\(\s*"([\w.-]+)"', views))
    named |= {
        f"{name}.{part}" for name in re.findall(r'\bempty\("(\w+)"', views) for part in ("title", "text")
    }
    assert len(named) > 100 and named - both == set()


def test_every_reason_for_a_priority_has_chinese(done):
    phrases = done.console.request("GET", "/static/phrases.js").body.decode()
    assert [each.reason for each in FEATURES.values() if f"/^{each.reason}$/" not in phrases] == []
    assert f"/^{EXPLORATION.partition(' ')[0]} .*$/" in phrases


def test_a_job_tells_its_counts_and_why_pages_were_dropped(done):
    job = done.console.job("job")
    assert (job["state"], job["fetched"], job["kept"], job["queued"]) == ("finished", 7, 3, 0)
    assert job["statuses"] == {"200": 6, "404": 1}
    assert job["dropped"] == {"off-topic": 3, "status": 1}
    assert job["unfetched"] == {"domain": 1}
    assert (job["words"], job["threshold"]) == ({"招生": 3, "录取": 2, "报考": 1}, 0.5)


def test_the_history_and_the_hosts_add_up_to_the_job(done):
    job, points = done.console.job("job"), done.console.get("jobs/job/history").json["points"]
    (host,) = done.console.get("jobs/job/hosts", q="UNI").json["hosts"]
    for name in ("fetched", "kept", "bytes"):
        assert sum(point[name] for point in points) == host[name] == job[name]
    assert done.console.get("jobs/job/hosts", q="%").json["total"] == 0


def test_pages_come_in_stretches_the_most_relevant_first(done):
    first, rest = (done.console.get("jobs/job/pages", limit=2, offset=at).json for at in (0, 2))
    assert (first["more"], rest["more"]) == (True, False)
    assert [page["url"] for page in first["pages"] + rest["pages"]] == [
        item["url"] for item in done.job.export()
    ]


def test_the_page_nearest_the_threshold_is_offered_first(done):
    pages = done.console.get("jobs/job/pages", order="uncertain").json["pages"]
    distances = [abs(page["relevance"] - 0.5) for page in pages]
    assert len(pages) == 6 and distances == sorted(distances)
    assert pages[0]["url"] == done.url("/unsure")


def test_a_page_comes_with_its_text_and_its_path(done):
    page = done.console.get("jobs/job/page", url=done.url("/a").removeprefix("http://")).json
    assert page["item"] == done.job.kept["/a"]
    assert [hop["url"] for hop in page["chain"]] == [done.url(), done.url("/a")]
    assert page["reasons"][0][0] == "招生"


def test_an_address_that_was_refused_names_the_rule(done):
    page = done.console.get("jobs/job/page", url="http://elsewhere.test/").json
    assert (page["state"], page["rule"], page["item"]) == ("refused", "domain", None)
    assert done.console.get("jobs/job/page", url="http://unmet.test/").status == 404


def test_search_gives_ranges_in_code_points_and_obeys_filters(done):
    (hit,) = done.console.get("search", q="独角兽", job="job", type="html").json["hits"]
    assert (hit["job"], hit["title"]) == ("job", HOSTILE)
    assert [hit["snippet"][start:end] for start, end in hit["highlights"]] == ["独角兽"]
    assert done.console.get("search", q="独角兽", site="elsewhere.test").json["total"] == 0
    assert "not a date" in done.console.get("search", q="独角兽", after="soon").json["error"]


def test_json_lines_match_the_export_command(done):
    lines = done.console.get("jobs/job/export").body.splitlines()
    assert list(map(json.loads, lines)) == done.job.export()


def test_csv_suits_excel(done):
    answer = done.console.get("jobs/job/export", format="csv")
    assert answer.body.startswith(b"\xef\xbb\xbfurl,title,")
    rows = {row["url"]: row for row in csv.DictReader(io.StringIO(answer.body.decode("utf-8-sig")))}
    assert rows[done.url("/hostile")]["title"] == f"'{HOSTILE}"
    assert len(rows[done.url("/long")]["text"]) < 32_767 < len(done.job.kept["/long"]["text"])


@pytest.mark.parametrize(
    ("path", "field", "value"),
    [
        ("pages", "limit", "0"),
        ("pages", "offset", "1e99"),
        ("pages", "order", "key; --"),
        ("hosts", "q", "\0"),
        ("frontier", "limit", "1.5"),
        ("export", "format", "pickle"),
        ("page", "address", "a"),
    ],
)
def test_a_bad_query_names_its_field(done, path, field, value):
    answer = done.console.get(f"jobs/job/{path}", **{field: value})
    assert (answer.status, answer.json["field"]) == (400, field)


@pytest.mark.parametrize(
    ("order", "field"),
    [
        ({}, "kind"),
        ({"kind": "note"}, "kind"),
        ({"kind": ["stop"]}, "kind"),
        ({"kind": "threshold", "threshold": 2}, "threshold"),
        ({"kind": "threshold", "threshold": float("nan")}, "threshold"),
        ({"kind": "threshold", "threshold": 10**400}, "threshold"),
        ({"kind": "words", "words": "广告:-1"}, "words"),
        ({"kind": "words", "words": "招生:多"}, "words"),
        ({"kind": "seeds", "seeds": "http://a.test/\nfile:///seeds.txt"}, "seeds"),
        ({"kind": "block", "host": "not a host"}, "host"),
        ({"kind": "mark", "url": "http://elsewhere.test/", "relevant": True}, "url"),
    ],
)
def test_a_bad_order_is_not_left_for_the_job(done, order, field):
    answer = done.console.post("jobs/job/orders", **order)
    assert (answer.status, answer.json["field"]) == (400, field)
    assert done.console.job("job")["pending"] == []


def test_a_job_that_is_not_running_cannot_be_paused(done):
    assert done.console.post("jobs/job/orders", kind="pause").status == 409


def test_namesakes_killed_jobs_and_broken_ones_are_all_listed(done, serve, tmp_path):
    for name in ("job", "broken"):
        shutil.copytree(done.job.path, tmp_path / name)
    (tmp_path / "job/state.json").write_text(json.dumps(done.job.folder.state() | {"state": "running"}))
    (tmp_path / "broken/job.db").write_bytes(b"not a database" * 100)
    console = serve(done.job.path, tmp_path)
    states = {job["name"]: job["state"] for job in console.get("jobs").json["jobs"]}
    assert states == {"job": "finished", "job~2": "killed", "broken": "unreadable"}
    assert {hit["job"] for hit in console.get("search", q="独角兽").json["hits"]} == {"job", "job~2"}
    assert console.get("jobs/broken/export").status == 409
