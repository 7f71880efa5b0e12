"""Seeds without a scheme."""

import socket

import pytest

from focused.web import orders
from tests.support.pages import TOPIC, on
from tests.support.tls import Authority
from tests.support.waiting import wait_for
from tests.support.web import Reply


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def site(web, authority):
    """One port that speaks https, and sends plain http there, as 443 and 80 do. It may be `down`."""
    site, context = web.serve(), authority.server("www.uni.test")
    site.down, site.bare = (), f"www.uni.test:{site.port}"

    def get_request():
        connection, address = site.server.socket.accept()
        site.scheme = "https" if connection.recv(1, socket.MSG_PEEK) == b"\x16" else "http"
        if site.scheme in site.down:
            connection.close()
            raise OSError
        secure = site.scheme == "https"
        return context.wrap_socket(connection, server_side=True) if secure else connection, address

    def answer(hit):
        headers = {"Connection": "close", "Location": f"https://{site.bare}/"}
        status = 404 if hit.path == "/robots.txt" else 301 if site.scheme == "http" else 200
        return Reply(on("/"), status, headers, close=True)

    site.server.get_request, site.pages = get_request, answer
    return site


def test_a_run_without_names_does_not_lose_the_seed(job, site, authority):
    job.crawl(site.bare, env=authority.env, FOCUSED_HOSTS=None, ok=False)
    assert job.run.code == 1 and "no seed could be reached" in job.run.last_line
    assert job.crawl(env=authority.env).items and [hit.status for hit in site.hits] == [200]


def test_when_neither_scheme_has_answered_the_next_run_starts_with_https(job, site, authority):
    site.down = ("http", "https")
    job.crawl(site.bare, env=authority.env, FOCUSED_PATIENCE=0, ok=False)
    assert job.run.code == 1 and "no seed could be reached" in job.run.last_line
    site.down = ()
    assert job.crawl(env=authority.env).items and [hit.status for hit in site.hits] == [200]


def test_when_http_gives_an_error_the_next_run_tries_https_again(job, site, authority):
    answer = site.pages
    site.down, site.pages = ("https",), lambda hit: Reply(status=404, headers={"Connection": "close"})
    assert not job.crawl(site.bare, env=authority.env).items
    site.down, site.pages = (), answer
    assert job.crawl(env=authority.env).items


def test_a_bad_certificate_behind_a_redirect_from_http_is_reported_and_tried_after_the_opt_out(job, site):
    job.crawl(site.bare)
    assert "Failed: 1" in job.run.output and "verify_tls" in job.run.output
    job.crawl(topic=TOPIC + '[sites."uni.test"]\nverify_tls = false')
    assert [item["url"] for item in job.items] == [f"https://{site.bare}/"]


def test_a_seed_added_by_an_order_falls_back_too_even_on_a_host_that_has_answered(web, job):
    def home(hit):
        with job.folder.open_store() as store:
            orders.give(job.folder, store, {"kind": "seeds", "seeds": f"www.uni.test:{site.port}/added"})
            wait_for(lambda: not store.notes.pending_orders())
        return on("/")

    site = web.serve({"/": home, "/added": on("added")})
    assert set(job.crawl(site.url()).kept) == {"/", "/added"}
