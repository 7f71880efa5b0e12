import pytest

from tests.support.bare import HANDLERS, crawl, forbidden, middlewares
from tests.support.pages import page
from tests.support.web import redirect

# A name service whose answer for one name moves after the first look-up, to the forbidden address.
_MOVING_NAME = """
import socket

answers, look_up = iter(["127.0.0.1"]), socket.getaddrinfo
moving = lambda host: next(answers, "127.0.0.2") if host == "moving.test" else host
socket.getaddrinfo = lambda host, *args, **kwargs: look_up(moving(host), *args, **kwargs)
socket.gethostbyname = lambda host: socket.getaddrinfo(host, 0)[0][4][0]
"""


@pytest.mark.parametrize(
    "settings",
    [
        {"DOWNLOAD_HANDLERS": HANDLERS},
        {},
        {"TWISTED_DNS_RESOLVER": "scrapy.resolver.CachingHostnameResolver"},
    ],
    ids=["our handler", "stock handler", "stock handler for IPv6"],
)
def test_connects_only_to_the_address_that_passed(web, tmp_path, settings):
    site = web.serve()
    far, mapped, moving, mixed = (
        f"http://{host}:{site.port}/page"
        for host in ("far.test", "[::ffff:7f00:2]", "moving.test", "mixed.test")
    )
    site.pages |= {"/": page("home", links=["/out", mapped, mixed]), "/out": redirect(far), "/page": "page"}
    with forbidden(site.port):
        done = crawl(
            tmp_path,
            [site.url(), {"url": moving, "meta": {"dont_obey_robotstxt": True}}],
            code=_MOVING_NAME,
            DOWNLOADER_MIDDLEWARES=middlewares("address", "robots"),
            FOCUSED_HOSTS=web.hosts | {"far.test": "127.0.0.2", "mixed.test": ["127.0.0.2", "127.0.0.1"]},
            FOCUSED_NETWORKS="127.0.0.1/32",
            DNSCACHE_ENABLED=False,
            RETRY_ENABLED=False,
            **settings,
        )
    assert done.rules == {far: "address", mapped: "address"}
    assert set(done.pages) == {site.url(), moving, mixed}
    assert done.stats["focused/refused/address"] == 2
    assert done.stats["downloader/request_count"] == len(web.log)


def test_by_default_a_private_address_needs_a_seed_there(web, tmp_path):
    proxy = web.serve(lambda hit: "by proxy", "proxy.test")
    neighbour = web.serve({"/": "same address"}, "neighbour.test")
    inside = f"http://inside.test:{neighbour.port}/"
    site = web.serve({"/": page("home", links=[neighbour.url(), inside])})
    by_proxy = {"proxy": f"http://127.0.0.1:{proxy.port}", "is_start_request": False}
    with forbidden(neighbour.port):
        done = crawl(
            tmp_path,
            [
                site.url(),
                {"url": "http://unknown.test/", "meta": by_proxy},
                {"url": inside + "p", "meta": by_proxy},
            ],
            DOWNLOADER_MIDDLEWARES=middlewares("address"),
            FOCUSED_HOSTS=web.hosts | {"inside.test": "127.0.0.2"},
        )
    assert set(done.pages) == {site.url(), neighbour.url(), "http://unknown.test/"}
    assert done.rules == {inside: "address", inside + "p": "address"}
    assert proxy.paths == ["http://unknown.test/"]
