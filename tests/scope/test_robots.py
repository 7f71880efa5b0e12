import re
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.scope.robots import MAX_BYTES, MAX_DELAY, names_in, parse


def allows(text, path, agent="focused"):
    data = text if isinstance(text, bytes) else text.encode()
    return parse(data, agent.split()).refusal(f"http://a.test{path}") is None


def test_our_groups_are_merged_and_replace_the_star():
    text = (
        "User-agent: *\nDisallow: /\n\nUser-agent: other\nUser-agent: Focused/2.0\nDisallow: /a\n\n"
        "User-agent: focusedbot\nDisallow: /b\n\nUser-agent: FOCUSED\nDisallow: /c"
    )
    assert [allows(text, path) for path in ("/a", "/b", "/c")] == [False, True, False]
    assert not allows(text, "/b", agent="focus")
    assert allows(text, "/robots.txt", agent="focus")


@pytest.mark.parametrize(
    ("rules", "path", "expected"),
    [
        ("Disallow:", "/a", True),
        ("Disallow: /a\nAllow: /a", "/a", True),
        ("Allow: /a\nDisallow: /a/b", "/a/b/c", False),
        ("Disallow: /A", "/a", True),
        ("Disallow: /*.pdf$", "/a.pdf?x", True),
        ("Disallow: /*?*sort=", "/list?a=1&sort=2", False),
        ("Disallow: /%7Euser", "/~user", False),
        ("Disallow: /a%2fb", "/a/b", True),
        ("Disallow: /a%2fb", "/a%2Fb", False),
        ("Disallow: /a%2A", "/a*", False),
        ("Disallow: /a%2A", "/ab", True),
        ("disallow ： /a # why", "/a", False),
        ("Disallow /a", "/a", False),
        ("Disallow: /" + "*a" * 200 + "b", "/" + "a" * 5000, True),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_longest_matching_rule_decides(rules, path, expected):
    assert allows(f"User-agent: *\r\n{rules}", path) is expected


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("escaped_as", ["utf-8", "gbk"])
def test_chinese_rules_match_either_escape_and_nothing_else(saved_as, escaped_as):
    escaped = quote("后台", encoding="gbk")
    data = f"User-agent: *\nDisallow: /管理\nDisallow: /{escaped}\nDisallow: /查询?q=成绩\n".encode(saved_as)
    assert not allows(data, quote("/管理/1", encoding=escaped_as))
    assert not allows(data, quote("/后台", encoding=escaped_as))
    assert not allows(data, f"{quote('/查询')}?q={quote('成绩', encoding=escaped_as)}")
    assert allows(data, quote("/招生", encoding=escaped_as)) and allows(data, "/")


def test_reads_our_crawl_delay_and_every_sitemap():
    text = b"Sitemap: /a.xml\nUser-agent: *\nCrawl-delay: 1.5\n"
    text += b"User-agent: slow\nCrawl-delay: 99999\nSitemap: x:y"
    robots = parse(text, url="http://a.test/robots.txt")
    assert (robots.delay, robots.sitemaps) == (1.5, ("http://a.test/a.xml",))
    assert parse(text, ["slow"]).delay == MAX_DELAY
    assert parse(b"User-agent: *\nCrawl-delay: nan").delay == 0


def test_a_rule_cut_by_the_size_limit_is_not_read_as_a_wider_one():
    start = b"User-agent: *\nDisallow: /early\n#".ljust(MAX_BYTES - len("\nDisallow: /"), b"x")
    data = start + b"\nDisallow: /late\n"
    assert not allows(data, "/early") and allows(data, "/late")


@given(st.text("ab/*", max_size=8), st.booleans(), st.text("ab/", max_size=10))
def test_wildcards_agree_with_a_regular_expression(pattern, anchored, path):
    end = "$" * anchored
    matches = re.match("/" + pattern.replace("*", ".*") + end, "/" + path)
    assert allows(f"User-agent: *\nDisallow: /{pattern}{end}", "/" + path) is (matches is None)


_WORDS = [b"User-agent: *\n", b"\nDisallow: /", b"\nSitemap: ", b"\nCrawl-delay: ", b"%", b"%B9", b"*", b"?"]


@given(st.lists(st.sampled_from(_WORDS) | st.binary(max_size=6) | st.text(max_size=4).map(str.encode)))
def test_any_bytes_can_be_read(parts):
    robots = parse(b"".join(parts), url="http://a.test/robots.txt")
    assert 0 <= robots.delay <= MAX_DELAY
    assert robots.refusal("http://a.test/robots.txt") is None


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("campusbot/1.0 (+http://www.uni.test/bot)", {"campusbot"}),
        ("Mozilla/5.0 (compatible; CampusSearch; mail me@uni.test)", {"campussearch"}),
        ("Mozilla/5.0 (X11; Linux) AppleWebKit/537.36 Chrome/130.0 Safari/537.36 Corpus/2", {"corpus"}),
        ("Mozilla/5.0 (Windows NT 10.0) 360Spider", {"360spider"}),
        ("招生语料 (www.uni.test/about)", set()),
        ("", set()),
    ],
)
def test_the_names_are_those_that_the_header_gives_the_crawler(header, names):
    assert set(names_in(header)) == {"focused", *names}


def test_each_named_group_must_allow_an_address():
    text = (
        "User-agent: *\nDisallow: /\n\nUser-agent: campusbot\nCrawl-delay: 3\nDisallow: /a\nAllow: /a/open\n"
        "Allow: /b/mine\n\nUser-agent: focused\nCrawl-delay: 1\nDisallow: /b"
    )
    paths = ("/a", "/a/open", "/b/mine", "/c")
    assert [path for path in paths if allows(text, path, "campusbot focused")] == ["/a/open", "/c"]
    assert parse(text.encode(), ["campusbot", "focused"]).delay == 3
    assert allows(text, "/b", "campusbot unnamed")
