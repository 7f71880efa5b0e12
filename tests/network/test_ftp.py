import socket
from urllib.parse import quote

from tests.support.bare import HANDLERS, crawl, forbidden, middlewares
from tests.support.ftp import FtpSite


def test_crawls_files_and_directories_within_the_limits(tmp_path):
    root = tmp_path / "served"
    for name, data in {
        "robots.txt": b"User-agent: *\nDisallow: /private",
        "private.txt": b"no",
        "招生/简章 #1&2.txt": "欢迎报考\r\n".encode(),
        "big.txt": b"x" * 200_000,
        "photo": b"\x89PNG" + bytes(99),
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    (root / "empty").mkdir()
    with (
        forbidden() as inner_port,
        FtpSite(root) as new,
        FtpSite(root, "nat.uni.test", passive=("127.0.0.2", inner_port)) as nat,
        FtpSite(root, "old.uni.test", encoding="gbk", old=True) as old,
        FtpSite(root, "staff.uni.test", login=("me", "s@fe")) as staff,
        socket.create_server(("127.0.0.1", 0)) as mute,
        socket.socket() as deaf,
    ):
        deaf.bind(("127.0.0.1", 0))
        deaf_url, mute_url = (f"ftp://127.0.0.1:{each.getsockname()[1]}/" for each in (deaf, mute))
        file = "/招生/简章 #1&2.txt"
        signed = staff.url(quote(file)).replace("//", "//me:s%40fe@")
        seeds = [
            *(new.url(), old.url(), old.url(quote(file)), signed),
            *(new.url("/missing"), new.url("/a%0D%0ANOOP"), staff.url("/empty/")),
            {"url": nat.url("/private.txt"), "meta": {"dont_obey_robotstxt": True}},
            {"url": deaf_url, "meta": {"dont_obey_robotstxt": True}},
            {"url": mute_url, "meta": {"dont_obey_robotstxt": True, "download_timeout": 0.5}},
        ]
        done = crawl(
            tmp_path,
            seeds,
            DOWNLOAD_HANDLERS=HANDLERS,
            DOWNLOADER_MIDDLEWARES=middlewares("address", "robots"),
            FOCUSED_HOSTS={site.host: site.address for site in (new, old, staff, nat)},
            DOWNLOAD_MAXSIZE=100_000,
            HTTPERROR_ALLOW_ALL=True,
            RETRY_ENABLED=False,
            REDIRECT_ENABLED=False,
        )

    for url in (new.url(quote(file)), old.url(quote(file)), signed):
        assert done.body(url) == "欢迎报考\r\n".encode()
    for site in (new, old):
        assert ">招生" in done.body(site.url()).decode()
        refused = {"/private.txt": "robots", "/big.txt": "too-large", "/photo": "media"}
        assert {path: done.rules[site.url(path)] for path in refused} == refused
    assert "简章 #1&amp;2.txt" in done.body(new.url(quote("/招生/"))).decode()
    assert b"<li>" not in done.body(new.url("/empty/"))
    directory = old.url(quote("/招生", encoding="gbk"))
    assert done.pages[directory]["headers"]["Location"] == [directory + "/"]

    statuses = {
        new.url("/missing"): 404,
        new.url("/a%0D%0ANOOP"): 400,
        staff.url("/empty/"): 401,
        directory: 301,
    }
    assert {url: done.pages[url]["status"] for url in statuses} == statuses
    assert done.body(nat.url("/private.txt")) == b"no"
    assert "NOOP" not in new.commands
    assert done.failures[deaf_url]["fault"] == "connect"
    assert done.failures[mute_url]["fault"] in ("connect", "timeout")
    assert "Traceback" not in done.output
