import random

import pytest

from focused.archive import cdxj
from focused.archive.warc import Capture


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://www.Example.edu.cn/", "cn,edu,example)/"),
        ("http://zs.example.edu.cn:8080/News/", "cn,edu,example,zs:8080)/news"),
        ("http://example.cn/list?b=2&a=1", "cn,example)/list?a=1&b=2"),
        ("http://example.cn//a%20b%7E/%E6%8B%9B?x=%252F", "cn,example)/a%20b~/%e6%8b%9b?x=/"),
    ],
)
def test_addresses_sort_by_domain(url, key):
    assert cdxj.sort_key(url) == key


def test_a_large_index_is_sorted_without_its_torn_and_uncommitted_lines(tmp_path):
    numbers = random.Random(1).sample(range(45_000), 45_000)
    captures = (
        Capture(b"", b"x" * 10, f"http://a.test/{n}", "", "text/html", 200, "", None) for n in numbers
    )
    lines = [cdxj.line(capture, "a.warc.gz", 10 * place) for place, capture in enumerate(captures)]
    (tmp_path / "open").write_bytes(b"".join(lines) + lines[0][:-9])
    cdxj.write_sorted(tmp_path / "open", tmp_path / "sorted", within=440_005)
    assert (tmp_path / "sorted").read_bytes() == b"".join(sorted(lines[:44_000]))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["open", "sorted"]
