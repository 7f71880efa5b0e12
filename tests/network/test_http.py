import socket
import socketserver
import threading
from base64 import b64encode
from contextlib import contextmanager, suppress
from itertools import takewhile
from types import SimpleNamespace

import pytest

from focused.network.session import MAX_IDLE
from tests.support.bare import HANDLERS, crawl
from tests.support.tls import Authority
from tests.support.web import Reply, Web

SETTINGS = {
    "DOWNLOAD_HANDLERS": HANDLERS,
    "RETRY_ENABLED": False,
    "REDIRECT_ENABLED": False,
    "HTTPERROR_ALLOW_ALL": True,
}
GBK = "/招生.doc".encode("gbk")
OK = b"HTTP/1.1 200 OK\r\n"
CHUNKS = b"Transfer-Encoding: chunked\r\n\r\n2\r\nbo\r\n2\r\ndy\r\n0\r\n\r\n"

SLOPPY = {
    "/bare-line-feeds": b"HTTP/1.0 200\nServer: old\n\nbody",
    "/odd-fields": OK + b"Pragma no-cache\r\nBad Name: 1\r\n: 2\r\nX : \x01\0\r\n\xb1\xea: 3\r\n\r\nbody",
    "/long-fields": OK + b"X: " + b"x" * 100_000 + b"\r\n" + b"Y: 1\r\n" * 300 + b"\r\nbody",
    "/length-twice": OK + b"Content-Length: 4\r\nContent-Length: 4\r\n\r\nbody",
    "/length-unreadable": OK + b"Content-Length: -1\r\n\r\nbody",
    "/length-and-chunks": OK + b"Content-Length: 99\r\n" + CHUNKS,
    "/junk-after-length": OK + b"Content-Length: 4\r\n\r\nbody<!-- 0.1 s -->",
    "/junk-after-chunks": OK + CHUNKS + b"<!-- 0.1 s -->",
    "/early-hints": b"\r\nHTTP/1.1 103 Early Hints\r\n\r\n" + OK + b"\r\nbody",
    "/odd-charset": OK
    + b"Content-Type: text/plain\xff; charset=\xb9\xfa\r\nContent-Encoding: \xff\r\n\r\nbody",
}
BROKEN = {
    "/not-http": b"SSH-2.0-OpenSSH\r\n",
    "/half-a-head": OK + b"Server: o",
    "/endless-head": OK + b"X: 1\r\n" * 100_000,
    "/cut-chunks": OK + CHUNKS[:-9],
    "/bad-chunks": OK + b"Transfer-Encoding: chunked\r\n\r\n<html>",
}


@contextmanager
def tcp_server(talk):
    """Calls `talk(head, connection)` for the first request of each connection, and then hangs up."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError):
                talk(b"".join(takewhile(bytes.strip, self.rfile)), self.connection)

    class Server(socketserver.ThreadingTCPServer):
        daemon_threads, request_queue_size = True, 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


@pytest.fixture(scope="module", params=["uvloop.Loop", "asyncio.SelectorEventLoop"])
def run(request, tmp_path_factory):
    """One crawl of every kind of server."""
    pytest.importorskip(request.param.partition(".")[0])
    folder, web = tmp_path_factory.mktemp("http"), Web()
    authority = Authority(folder)
    site = web.serve(
        {
            "/a%2fb/../%7e?q=%D5%D0&x=[1]": "verbatim",
            "/echo": lambda hit: hit.body,
            "/moved": Reply(
                status=302, headers={"Location": GBK, "Content-Disposition": b"attachment; filename=" + GBK}
            ),
            "/unchanged": Reply(status=304, headers={"Content-Length": 9_000_000}),
            "/dropped": Reply(status=0),
            "/cut": Reply("half", headers={"Content-Length": 99}, close=True),
            "/cut?kept": Reply("half", headers={"Content-Length": 99}, close=True),
            "/hangs": Reply(delay=5),
            "/stalls": Reply("half", headers={"Content-Length": 99}),
            "/declared": Reply(headers={"Content-Length": 9_000_000}),
            "/streamed": Reply(bytes(9_000_000), headers={"Content-Length": None}, close=True),
            "/allowed": Reply(bytes(2_000_000)),
            "/image": Reply(
                b"\x89PNG" + bytes(99), headers={"Content-Type": "image/png", "Content-Length": 9999}
            ),
            "/no-image": Reply("<html>a page with the wrong label", headers={"Content-Type": "image/png"}),
            "/stop": Reply(headers={"Content-Length": 99}),
        }
    )
    secure = {
        name: web.serve({"/": name}, f"{name}.test", tls=authority.server(subject, **flaw))
        for name, subject, flaw in [
            ("good", "good.test", {}),
            ("misnamed", "other.test", {}),
            ("expired", "expired.test", {"expired": True}),
            ("old", "old.test", {"old": True}),
            ("excused", "other.test", {"old": True, "expired": True}),
        ]
    }
    proxied = []

    def proxy(head, client):
        proxied.append(head)
        if not head.startswith(b"CONNECT"):
            return client.sendall(OK + b"\r\nby proxy")
        with socket.create_connection(("127.0.0.1", secure["good"].port)) as server:
            client.sendall(OK + b"\r\n")
            threading.Thread(target=relay, args=(server, client), daemon=True).start()
            return relay(client, server)

    def raw(head, connection):
        connection.sendall((SLOPPY | BROKEN)[head.split()[1].decode()])

    with tcp_server(raw) as raw_port, tcp_server(proxy) as proxy_port, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        by_proxy = {"proxy": f"http://me:s%40fe@127.0.0.1:{proxy_port}"}
        meta = {
            "/cut?kept": {"download_fail_on_dataloss": False},
            "/hangs": {"download_timeout": 1},
            "/stalls": {"download_timeout": 1},
            "/allowed": {"download_maxsize": 0},
        }
        urls = SimpleNamespace(
            site=site.url,
            raw=lambda path: f"http://{path[1:]}.test:{raw_port}{path}",
            deaf=f"http://127.0.0.1:{deaf.getsockname()[1]}/",
            not_tls=site.url().replace("http", "https"),
        )
        seeds = [
            *(
                {"url": site.url(path), "meta": {"verbatim_url": True} | meta.get(path, {})}
                for path in site.pages
                if path != "/echo"
            ),
            {"url": site.url("/echo"), "method": "POST", "body": "a=1"},
            {"url": site.url("/allowed#head"), "method": "HEAD"},
            *map(urls.raw, SLOPPY | BROKEN),
            *(server.url() for server in secure.values()),
            {"url": "http://far.test/", "meta": by_proxy},
            {"url": secure["good"].url("/tunnel"), "meta": by_proxy},
            *("http://nowhere.test/", urls.deaf, urls.not_tls),
        ]
        done = crawl(
            folder,
            seeds,
            code=_STOPPER,
            env=authority.env,
            **SETTINGS,
            ASYNCIO_EVENT_LOOP=request.param,
            FOCUSED_HOSTS=web.hosts | {f"{path[1:]}.test": "127.0.0.1" for path in SLOPPY | BROKEN},
            FOCUSED_SITES={"excused.test": {"verify_tls": False}},
            DOWNLOAD_VERIFY_CERTIFICATES=True,
            DOWNLOAD_MAXSIZE=1_000_000,
            DOWNLOAD_TIMEOUT=20,
            COMPRESSION_ENABLED=False,
        )
    web.close()
    return SimpleNamespace(crawl=done, url=urls, site=site, secure=secure, proxied=proxied)


_STOPPER = """
    @classmethod
    def from_crawler(cls, crawler):
        crawler.signals.connect(stop, scrapy.signals.headers_received)
        return super().from_crawler(crawler)

def stop(request):
    if request.url.endswith("/stop"):
        raise scrapy.exceptions.StopDownload(fail=False)
"""


def relay(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)


def test_sends_the_request_as_written_and_describes_the_reply(run):
    page = run.crawl.pages[run.url.site("/a%2fb/../%7e?q=%D5%D0&x=[1]")]
    assert (page["body"], page["address"], page["protocol"]) == ("verbatim", "127.0.0.1", "HTTP/1.1")
    assert page["latency"] > 0
    assert run.crawl.body(run.url.site("/echo")) == b"a=1"
    assert run.crawl.body(run.url.site("/allowed#head")) == run.crawl.body(run.url.site("/unchanged")) == b""
    assert run.crawl.pages[run.url.site("/stop")]["flags"] == ["download_stopped"]
    assert "Traceback" not in run.crawl.output and "] ERROR" not in run.crawl.output


def test_keeps_the_bytes_of_headers(run):
    headers = run.crawl.pages[run.url.site("/moved")]["headers"]
    assert headers["Location"][0].encode("latin-1") == GBK
    assert headers["Content-Disposition"][0].encode("latin-1").endswith(GBK)


def test_reads_the_sloppy_replies_that_browsers_read(run):
    assert {path: run.crawl.body(run.url.raw(path)) for path in SLOPPY} == dict.fromkeys(SLOPPY, b"body")


def test_names_each_fault_and_never_asks_twice(run):
    expected = dict.fromkeys(map(run.url.raw, BROKEN), "broken") | {
        run.url.site("/dropped"): "broken",
        run.url.site("/cut"): "broken",
        run.url.site("/hangs"): "timeout",
        run.url.site("/stalls"): "timeout",
        "http://nowhere.test/": "dns",
        run.url.deaf: "connect",
        run.url.not_tls: "connect",
    }
    assert {url: run.crawl.failures[url]["fault"] for url in expected} == expected
    assert run.crawl.failures[run.url.site("/cut")]["error"] == "ResponseDataLossError"
    assert run.crawl.body(run.url.site("/cut?kept")) == b"half"
    assert run.site.paths.count("/dropped") == 1


def test_refuses_large_bodies_and_media_before_their_end(run):
    refused = {"/declared": "too-large", "/streamed": "too-large", "/image": "media"}
    assert run.crawl.rules == {run.url.site(path): rule for path, rule in refused.items()}
    assert run.crawl.stats["focused/refused/too-large"] == 2
    assert run.crawl.pages[run.url.site("/allowed")]["size"] == 2_000_000
    assert run.crawl.body(run.url.site("/no-image")).startswith(b"<html>")


def test_verifies_certificates_except_where_the_site_is_excused(run):
    for name in ("good", "excused"):
        assert run.crawl.body(run.secure[name].url()) == name.encode()
    for name in ("misnamed", "expired", "old"):
        failure = run.crawl.failures[run.secure[name].url()]
        assert failure["fault"] == "certificate" and "verify_tls = false" in failure["message"]
        assert not run.secure[name].hits


def test_gives_credentials_to_the_proxy_and_not_to_the_site(run):
    assert run.crawl.body("http://far.test/") == b"by proxy"
    assert sorted(head.split()[0] for head in run.proxied) == [b"CONNECT", b"GET"]
    assert all(b"Proxy-Authorization: Basic " + b64encode(b"me:s@fe") in head for head in run.proxied)
    (hit,) = (hit for hit in run.secure["good"].hits if hit.path == "/tunnel")
    assert "proxy-authorization" not in hit.headers


def test_keeps_a_bounded_number_of_idle_connections(tmp_path):
    hosts = {f"h{number}.test": "127.0.0.1" for number in range(MAX_IDLE * 3)}
    still_open, counts = set(), []

    def keep_alive(head, connection):
        still_open.add(connection)
        counts.append(len(still_open))
        try:
            connection.sendall(OK + b"Content-Length: 0\r\n\r\n")
            connection.recv(1)
        finally:
            still_open.remove(connection)

    with tcp_server(keep_alive) as port:
        done = crawl(tmp_path, [f"http://{host}:{port}/" for host in hosts], FOCUSED_HOSTS=hosts, **SETTINGS)
    assert len(done.pages) == len(hosts)
    assert max(counts) < MAX_IDLE * 2
