import pytest

from tests.support.access import VERBOSE, leaks, recipes
from tests.support.pages import TOPIC, on
from tests.support.proxy import ProxyServer
from tests.support.tls import Authority
from tests.support.web import redirect

PASSWORD = "p@ss/w:rd%41口令"


@pytest.fixture
def proxy(tmp_path):
    with ProxyServer(tmp_path / "proxy", f"crawler:{PASSWORD}") as server:
        yield server


def test_each_site_goes_by_its_own_proxy_and_no_secret_is_written(job, web, proxy, tmp_path):
    authority = Authority(tmp_path)
    rules = {"/robots.txt": "User-agent: *\nDisallow: /closed"}
    secure = web.serve(
        rules | {"/s": on("s", ["/closed"])}, "secure.uni.test", tls=authority.server("secure.uni.test")
    )
    library = web.serve({"/l": on("l")}, "lib.uni.test")
    inner = web.serve({"/i": on("i")}, "intranet.uni.test")
    far = web.serve({"/f": on("f")}, "far.uni.test")
    links = [secure.url("/s"), library.url("/l"), inner.url("/i"), far.url("/f"), "ftp://www.uni.test/a.txt"]
    home = web.serve({"/": on("home", links)})
    known = {host: address for host, address in web.hosts.items() if host != far.host}
    with ProxyServer(tmp_path / "second", "reader:library-secret") as second:
        env = {
            "PROXY_USER": "crawler",
            "PROXY_PASSWORD": PASSWORD,
            "LIBRARY_PROXY": f"http://reader:library-secret@{second.place}",
        }
        topic = TOPIC + recipes("proxies.md")[0].replace("proxy.example.cn:3128", proxy.place)
        job.crawl(home.url(), topic=topic, env=env | authority.env, FOCUSED_HOSTS=known, **VERBOSE)

    assert set(job.kept) == {"/", "/s", "/l", "/i", "/f"}
    assert proxy.requests == {("GET", home.host), ("CONNECT", secure.host), ("GET", far.host)}
    assert second.requests == {("GET", library.host)}
    # proxy.py edits the headers only of the first request on a connection.
    first = {hit.host: hit.headers for hit in web.log if hit.path == "/robots.txt"}
    assert {host for host in first if "via" in first[host]} == {home.host, library.host, far.host}
    unproxied = [*first.values(), *(hit.headers for hit in secure.hits + inner.hits)]
    assert len(first) == len(web.hosts) and not any("proxy-authorization" in each for each in unproxied)
    assert job.fates()["/closed"] == ("refused", "robots")
    assert job.fates()["/a.txt"] == ("refused", "proxy")
    assert not leaks(job, PASSWORD, f"crawler:{PASSWORD}", "library-secret", "reader:library-secret")


def test_a_refused_password_is_reported_and_nothing_goes_around_the_proxy(job, web, proxy):
    site = web.serve({"/": on("home")})
    address = f"http://crawler:${{PROXY_PASSWORD}}@{proxy.place}"

    job.crawl(site.url(), ok=False, FOCUSED_PROXY=address, env={"PROXY_PASSWORD": "mistyped-secret"})

    assert job.run.code != 0 and not web.log
    assert f"through http://{proxy.place} failed: the proxy answered 407" in job.run.output
    assert job.fates()["/"][0] != "done"
    assert not leaks(job, "mistyped-secret")


def test_a_redirect_of_robots_txt_from_a_direct_site_takes_its_targets_proxy(job, web):
    gateway, far = web.serve({}, "proxy.test"), web.serve({}, "far.uni.test")
    inner = web.serve({"/": on("i"), "/robots.txt": redirect(far.url("/rules.txt"))}, "intranet.uni.test")
    topic = f'{TOPIC}[sites."{inner.host}"]\nproxy = "direct"'

    job.crawl(inner.url(), topic=topic, FOCUSED_PROXY=gateway.origin)

    assert not far.hits and gateway.paths == [far.url("/rules.txt")]


def test_a_login_that_is_posted_on_shows_one_proxy_no_password_of_another(job, web):
    home, sso = web.serve({}), web.serve({}, "sso.uni.test")
    form = '<form method="post" action="/enter"><input name="u"><input type="password" name="p"></form>'
    first = web.serve(
        {home.url("/login"): form, home.url("/enter"): redirect(sso.url("/enter"), 307), home.url(): on("/")},
        "first.test",
    )
    second = web.serve({sso.url("/enter"): redirect(home.url())}, "second.test")
    topic = f"""{TOPIC}
    [sites."uni.test"]
    login = {{ url = "{home.url("/login")}", user = "reader", password = "${{SECRET}}" }}
    [sites."{sso.host}"]
    proxy = "{second.origin}"
    """
    address = first.origin.replace("://", "://crawler:${SECRET}@")

    job.crawl(home.url(), topic=topic, FOCUSED_PROXY=address, env={"SECRET": "a-long-secret"})

    assert sso.url("/enter") in second.paths and all("proxy-authorization" in h.headers for h in first.hits)
    assert not any("proxy-authorization" in hit.headers for hit in second.hits)
