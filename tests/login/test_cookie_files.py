import json

import pytest
from scrapy import Request

from focused.errors import InputError
from focused.login.account import new_jar
from focused.login.cookie_files import load_cookies

LINES = """# Netscape HTTP Cookie File

.uni.test\tTRUE\t/\tFALSE\t4102444800\twide\t1
#HttpOnly_bbs.uni.test\tFALSE\t/\tTRUE\t0\town\t007
bbs.uni.test\tFALSE\t/\tFALSE\t1000\told\tx
uni.test\tFALSE\t/\tFALSE\t0\tparent\tx
mybbs.uni.test\tFALSE\t/\tFALSE\t0\tempty\t
"""
OBJECTS = [
    {"name": "wide", "value": "1", "domain": ".uni.test", "hostOnly": False, "expirationDate": 4102444800.5},
    {"name": "own", "value": "007", "domain": "bbs.uni.test", "path": "/", "secure": True, "expires": -1}
    | {"httpOnly": True},
    {"name": "old", "value": "x", "domain": "bbs.uni.test", "expiry": 1_500_000_000_000},
]


def sent(cookies, url):
    request = Request(url)
    new_jar(cookies).add_cookie_header(request)
    return set(request.headers.get("Cookie", b"").decode().split("; "))


@pytest.mark.parametrize(
    "data",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n").encode("utf-16"),
        f"```\n{LINES}```".replace("\t", "   ").encode("utf-8-sig"),
        json.dumps(OBJECTS).encode(),
        json.dumps({"cookies": OBJECTS, "origins": []}, indent=2).encode(),
    ],
    ids=["netscape", "windows", "pasted", "extension", "playwright"],
)
def test_every_kind_of_export_sends_what_the_browser_would(tmp_path, data):
    (tmp_path / "cookies").write_bytes(data)
    cookies = load_cookies(tmp_path / "cookies", "bbs.uni.test")
    assert sent(cookies, "https://bbs.uni.test/") == {"wide=1", "own=007"}
    assert [cookie.name for cookie in cookies if cookie.has_nonstandard_attr("HttpOnly")] == ["own"]
    assert sent(cookies, "http://bbs.uni.test/") == sent(cookies, "https://m.bbs.uni.test/") == {"wide=1"}


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_host_needs_no_domain(tmp_path, host):
    (tmp_path / "cookies").write_text(f"{host}\tFALSE\t/\tFALSE\t0\ta\t1")
    assert sent(load_cookies(tmp_path / "cookies", host), f"http://{host}:8000/") == {"a=1"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# cookies\nauth=hunter2", "line 2: expected a line of cookies.txt"),
        ("uni.test\tFALSE\t/\tFALSE\t4 102 444 800\ta\thunter2", "line 1: expected a line"),
        ('[{"name": "a",\n"value": "hunter2",]', "line 2: this is not JSON"),
        ('[{"name": "a", "value": "hunter2"}]', "each with a name, a value and a domain"),
        ("bank.test\tFALSE\t/\tFALSE\t0\ta\thunter2", "there is no cookie for uni.test"),
        ("uni.test\tFALSE\t/\tFALSE\t1000\ta\thunter2", "have expired"),
    ],
)
def test_a_file_that_cannot_log_in_is_refused_without_being_quoted(tmp_path, text, message):
    (tmp_path / "cookies").write_text(text)
    with pytest.raises(InputError, match=message) as refused:
        load_cookies(tmp_path / "cookies", "uni.test")
    assert "hunter2" not in str(refused.value)
