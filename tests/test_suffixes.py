import pytest
from tldextract import TLDExtract

from focused import suffixes


@pytest.mark.parametrize("private", [False, True])
def test_every_rule_is_read_as_tldextract_reads_it(private):
    split = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=private)
    names = [rule.lstrip("!").replace("*", "any") for rule in split.tlds]
    names += ["ck", "kawasaki.jp"]  # under which every name is a suffix
    names += ["公司.cn".encode("idna").decode(), "xn--", "xn--99999999.cn", "uni.test", "localhost"]
    for host in (prefix + name for name in names for prefix in ("", "www.a.")):
        parts = split(host)
        assert suffixes.length(host.split("."), private) == len(parts.suffix and parts.suffix.split(".")), (
            host
        )
        assert not private or suffixes.is_public(host) == (not parts.domain), host
