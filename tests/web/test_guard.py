import json

import pytest

from tests.support.process import scrapy
from tests.web.support import Console

TOKEN = "a token for tests"


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    console = Console(
        tmp_path_factory.mktemp("locked"), "--allow-host", "Crawl.test", env={"FOCUSED_TOKEN": TOKEN}
    )
    yield console
    console.close()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--host", "0.0.0.0"], "set FOCUSED_TOKEN"),
        (["--allow-host", "crawl.test"], "set FOCUSED_TOKEN"),
        (["-s", "FOCUSED_TOKEN=secret"], "from the environment only"),
        (["no/such/folder"], "no/such/folder: there is no such folder"),
    ],
)
def test_a_console_that_would_be_unsafe_or_useless_does_not_start(words, cause):
    run = scrapy("serve", *words, env={"FOCUSED_TOKEN": ""})
    assert run.code == 1
    assert cause in run.last_line


def test_a_port_in_use_is_named(done):
    run = scrapy("serve", "--port", done.console.port)
    assert run.code == 1
    assert f"port {done.console.port}: Address already in use" in run.last_line


def test_only_loopback_names_are_expected_without_a_token(done):
    def status(host, path="/api/jobs"):
        return done.console.request("GET", path, headers={"Host": host}).status

    assert [status(host) for host in ("localhost:9", "127.0.0.1", "[::1]:8600")] == [200] * 3
    strangers = ("rebound.test", "localhost.rebound.test", "localhost@rebound.test", "192.0.2.1", "")
    assert {status(host, path) for host in strangers for path in ("/", "/api/jobs")} == {403}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_origins_can_neither_read_nor_order(done, headers):
    assert done.console.get("jobs/job/export", headers).status == 403
    assert done.console.post("jobs/job/orders", headers, kind="threshold", threshold=0.1).status == 403
    assert done.console.job("job")["pending"] == []


def test_a_body_that_a_plain_form_could_send_is_refused(done):
    body = json.dumps({"kind": "threshold", "threshold": 0.1})
    assert (
        done.console.request("POST", "/api/jobs/job/orders", body, {"Content-Type": "text/plain"}).status
        == 415
    )


@pytest.mark.parametrize("body", [b"", b"[]", b"{", b"\xff", b"[" * 100_000, rb'{"\ud800": 1}'], ids=range(6))
def test_a_broken_body_gets_a_json_error(done, body):
    answer = done.console.request("POST", "/api/jobs", body, {"Content-Type": "application/json"})
    assert answer.status == 400
    assert answer.json["error"]


def test_a_request_cannot_name_a_path(done):
    job = str(done.job.path).replace("/", "%2F")
    paths = [f"/api/jobs/{job}", "/api/jobs/..", "/api/jobs/job%2F..%2Fjob", f"/api/search?q=a&job={job}"]
    paths += ["/static/../api.py", "/static/..%2Fapi.py", f"/static/{job}%2Fjob.db"]
    assert {done.console.request("GET", path).status for path in paths} == {404}


def test_every_answer_forbids_foreign_and_inline_code(done):
    for path in ("/", "/static/main.js", "/api/jobs/job/export", "/api/nothing"):
        headers = done.console.request("GET", path).headers
        assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
        assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_token_guards_the_data_but_not_the_sign_in_page(locked):
    assert locked.request("GET", "/").status == 200
    assert locked.get("jobs").status == locked.post("jobs", seeds="a.test").status == 401
    assert locked.request("GET", "/%61pi/jobs").status in (401, 404)
    assert locked.get("jobs", {"Authorization": "Bearer wrong"}).status == 401
    assert locked.get("jobs", {"Authorization": f"Bearer {TOKEN}"}).json["jobs"] == []


def test_signing_in_gives_a_cookie_that_is_not_the_token(locked):
    assert locked.post("session", token="错").status == 401
    cookie = locked.post("session", token=TOKEN).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and TOKEN not in cookie
    assert locked.get("jobs", {"Cookie": cookie.partition(";")[0]}).status == 200


def test_with_a_token_addresses_and_allowed_names_are_expected(locked):
    def status(host):
        return locked.get("jobs", {"Host": host, "Authorization": f"Bearer {TOKEN}"}).status

    assert [status(host) for host in ("crawl.test", "192.0.2.1:8600", "rebound.test")] == [200, 200, 403]
