from urllib.parse import quote

import pytest

from focused import urls
from focused.config.sites import Sites
from focused.scope.limits import Scope


def refusal_of(scope, url, depth):
    host = urls.host(url)
    by_host = scope.domain_refusal(host) or scope.depth_refusal(host, depth)
    return by_host or scope.pattern_refusal(url, depth) or scope.path_depth_refusal(url)


def rule(scope, url, depth=1):
    refusal = refusal_of(scope, url, depth)
    return refusal and refusal.rule


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("lib.uni.edu.cn", None),
        ("uni.edu.cn.:8080", None),
        ("10.0.0.1", None),
        ("[::1]", None),
        ("other.edu.cn", "domain"),
        ("notuni.edu.cn", "domain"),
        ("uni.edu.cn.other.test", "domain"),
        ("uni.edu.cn@other.test", "domain"),
        ("11.0.0.1", "domain"),
    ],
)
def test_default_domains_are_those_of_the_seeds(host, expected):
    scope = Scope()
    assert rule(scope, f"http://{host}/") == "domain"
    for seed in ("http://www.uni.edu.cn/", "http://10.0.0.1/", "http://[::1]:81/"):
        scope.add_seed(seed)
    assert rule(scope, f"http://{host}/") == expected


def test_stated_domains_hold_for_seeds_too():
    scope = Scope(domains=["edu.cn", "1"])
    scope.add_seed("http://www.away.test/")
    assert scope.is_seed_host("www.away.test") and not scope.is_seed_host("away.test")
    assert "FOCUSED_DOMAINS = edu.cn" in refusal_of(scope, "http://www.away.test/", 0).detail
    assert rule(scope, "http://a.b.edu.cn/") is None
    assert rule(scope, "http://10.0.0.1/") == "domain"
    assert rule(Scope(domains=["*"]), "http://any.test/") is None


def test_a_sites_depth_overrides_the_limit_either_way():
    sites = Sites({"deep.test": {"depth": 5}, "flat.test": {"depth": 0}})
    scope = Scope(domains=["*"], depth_limit=2, sites=sites)
    deepest = {
        host: max(depth for depth in range(9) if not rule(scope, f"http://{host}/", depth))
        for host in ("a.test", "www.deep.test", "flat.test")
    }
    assert deepest == {"a.test": 2, "www.deep.test": 5, "flat.test": 0}
    assert str(refusal_of(scope, "http://a.test/", 3)) == "depth: 3 is beyond DEPTH_LIMIT = 2"


def test_deny_wins_and_only_seeds_are_exempt_from_allow():
    scope = Scope(allow=["/news/"], deny=[r"\.zip$"])
    scope.add_seed("http://a.test/")
    assert rule(scope, "http://a.test/news/1") is None
    assert rule(scope, "http://a.test/") is None
    assert rule(scope, "http://a.test/where-the-seed-redirects", 0) is None
    assert rule(scope, "http://a.test/about") == "pattern"
    assert r"\.zip$" in refusal_of(scope, "http://a.test/news/1.zip", 0).detail


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_patterns_match_the_decoded_address(encoding):
    scope = Scope(domains=["*"], deny=["学校", "招生.*=登录"])
    assert rule(scope, f"http://a.test/{quote('学校', encoding=encoding)}") == "pattern"
    assert rule(scope, f"http://a.test/{quote('招生')}?do={quote('登录', encoding=encoding)}") == "pattern"
    assert rule(scope, f"http://a.test/{quote('招生', encoding=encoding)}") is None


def test_path_depth_counts_the_segments_of_the_path_alone():
    scope = Scope(domains=["*"], path_depth=2)
    assert rule(scope, "http://a.test/1/2/?next=/3/4/5") is None
    assert rule(scope, "http://a.test/1/2/3") == "path-depth"
