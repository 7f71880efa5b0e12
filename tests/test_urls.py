import itertools

import ada_url
import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused import urls

BASE = "http://www.uni.test/news/list.htm?page=2"


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("1.htm#top", "http://www.uni.test/news/1.htm"),
        ("?page=3", "http://www.uni.test/news/list.htm?page=3"),
        (" ..\\..\\a\n.htm ", "http://www.uni.test/a.htm"),
        ("//lib.uni.test", "http://lib.uni.test/"),
        ("HTTP://WWW.UNI.TEST:80/a", "http://www.uni.test/a"),
        ("http://例子.uni.test/通知", "http://xn--fsqu00a.uni.test/%E9%80%9A%E7%9F%A5"),
        ("ftp://files.uni.test/pub/", "ftp://files.uni.test/pub/"),
    ],
)
def test_resolves_as_a_browser_does(href, expected):
    assert urls.resolve(href, BASE) == expected


@pytest.mark.parametrize(
    "href", ["mailto:a@uni.test", "javascript:go()", "http://[oops/", "http://a.test:port/", "/" + "x" * 9000]
)
def test_unusable_addresses_are_none(href):
    assert urls.resolve(href, BASE) is None


def test_relative_address_needs_a_base():
    assert urls.resolve("/a") is None


@pytest.mark.parametrize(
    ("encoding", "query"),
    [("gb18030", "%D5%D0"), ("cp950", "%A9%DB"), ("utf-16-le", "%E6%8B%9B"), ("cp1252", "%26%2325307%3B")],
)
def test_only_the_query_takes_the_encoding_of_the_page(encoding, query):
    assert urls.resolve("/招?k=招", BASE, encoding) == f"http://www.uni.test/%E6%8B%9B?k={query}"


@pytest.mark.parametrize(
    ("href", "left"),
    [
        ("/a;jsessionid=0AF3.node1?id=1", "/a?id=1"),
        ("/a?PHPSESSID=abc", "/a"),
        ("/a?utm_source=x&id=1&spm=1.2", "/a?id=1"),
        ("/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/a.aspx"),
        ("/a?sid=0123456789abcdef0123456789abcdef", "/a"),
        ("/a?sid=12&b=", "/a?sid=12&b="),
    ],
)
def test_session_ids_and_tracking_go(href, left):
    assert urls.resolve(href, BASE) == f"http://www.uni.test{left}"


def test_location_keeps_bytes_that_are_not_utf8():
    assert urls.resolve_location("/录取".encode("gbk"), BASE) == "http://www.uni.test/%C2%BC%C8%A1"
    assert urls.resolve_location("/录".encode(), BASE) == "http://www.uni.test/%E5%BD%95"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("?x=1&y=2", "?y=2&x=1", True),
        ("%e6%8b%9b", "%E6%8B%9B", True),
        ("%7Ea%62", "~ab", True),
        ("a?", "a", True),
        ("?q=a+b", "?q=a%20b", True),
        ("a%2Fb", "a/b", False),
        ("?x=1%262", "?x=1&2", False),
        ("?x=1&x=2", "?x=2&x=1", False),
        ("a", "A", False),
    ],
)
def test_key_is_equal_only_for_spellings_of_one_address(one, other, same):
    assert (urls.key(f"http://a.test/{one}") == urls.key(f"http://a.test/{other}")) == same


def test_key_never_changes_since_jobs_store_it():
    assert urls.key("http://a.test/") == 392543177127010321 != urls.key("https://a.test/")


def test_host_and_origin_leave_out_the_user():
    url = "https://me:pw@lib.uni.test:8443/a@b?c=d:e"
    assert (urls.host(url), urls.origin(url)) == ("lib.uni.test", "https://lib.uni.test:8443")
    assert urls.host("http://[::1]:8080/") == "::1"


def test_shape_generalises_numbers_and_ids():
    assert urls.shape("http://a.test/info/1042/7.htm?p=1&id=x") == "a.test/info/#/#.htm?id&p"
    assert urls.shape("http://a.test/f/9f86d081884c7d659a2feaa0c55ad015.pdf") == "a.test/f/#.pdf"
    assert urls.shape("http://a.test/face/") != urls.shape("http://a.test/news/")


@pytest.mark.parametrize(
    ("host", "domain"),
    [
        ("www.math.example.edu.cn", "example.edu.cn"),
        ("a.b.uni.test", "uni.test"),
        ("edu.cn", "edu.cn"),
        ("localhost", "localhost"),
        ("127.1.2.3", "127.1.2.3"),
        ("::1", "::1"),
    ],
)
def test_registrable_domain(host, domain):
    assert urls.registrable(host) == domain


def test_media_is_told_by_the_path_alone():
    assert urls.is_media("http://a.test/x.JPG?v=2")
    assert not any(map(urls.is_media, ["http://a.test/show?f=x.jpg", "http://a.mov/", "http://a.test/x.pdf"]))


@given(st.text() | st.text("/\\.:?#%&=;@[]ah招\ud800 "), st.sampled_from(["utf-8", "gb18030", "cp950"]))
def test_resolving_twice_changes_nothing(href, encoding):
    if url := urls.resolve(href, BASE, encoding):
        assert urls.resolve(url) == url
        assert url.isascii() and "#" not in url
        assert -(2**63) <= urls.key(url) < 2**63
        assert urls.shape(url).startswith(urls.host(url))


@pytest.mark.parametrize(
    "base", ["http://uni.test", "HTTPS://Uni.test:443/a/b/c.htm?d=/e#f", "ftp://uni.test/a/..", ""]
)
def test_the_short_cut_for_plain_addresses_agrees_with_the_standard(base):
    parts = ["", "/", "../", "./", "..", ".a", "b.htm", "http:", "http://A.test:80", "?", "\\", "%2e", "-"]
    for href in {"".join(each) for each in itertools.product(parts, repeat=3)}:
        try:
            whole = ada_url.URL(href, base or None).href.partition("#")[0]
        except ValueError:
            whole = ""
        assert urls.resolve(href, base) == (whole if "://" in whole[:8] else None), href
