import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.archive.crawl_log import line
from focused.records import Event, Page, Reply

URL = "http://uni.test/a"


def test_a_fetch_is_written_as_heritrix_writes_it():
    reply = Reply(
        200, ((b"Content-Type", b"text/HTML; charset=gbk"),), b"x" * 1299, started=1.5, seconds=0.225
    )
    event = Event(
        86400.25, 1, URL, "kept", "", "LR", "http://uni.test/r", "http://uni.test/", reply, None, 0.9, 2
    )
    assert line(event, "sha1:ABC") == (
        "1970-01-02T00:00:00.250Z   200       1299 http://uni.test/a LR http://uni.test/r text/html #001 "
        "19700101000001500+225 sha1:ABC http://uni.test/ kept,2t,relevance:0.90\n"
    )


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("dns", -1),
        ("connect", -2),
        ("broken", -3),
        ("timeout", -4),
        ("robots-unreachable", -61),
        ("depth", -4001),
        ("domain", -5000),
        ("blocked", -5001),
        ("a rule of somebody's own", -5002),
        ("quota", -5003),
        ("robots", -9998),
    ],
)
def test_an_event_without_a_reply_has_a_negative_code(rule, code):
    assert line(Event(0, 1, URL, rule), "").split()[1:11] == f"{code} - {URL} - - unknown #001 - - -".split()


def test_a_password_in_an_address_is_not_logged():
    url = "ftp://ann:secret@uni.test/"
    written = line(Event(0, 1, url, "redirect", url, "L", url, url), "")
    assert "secret" not in written and written.count("ftp://uni.test/") == 4


@given(st.text(st.characters() | st.sampled_from(" \t\r\n\x1b\x85\u2028\u3000\ud800,")))
def test_crawled_text_breaks_no_column_and_no_line(text):
    event = Event(0, 1, URL + text, "status", text, "L", text, text, Reply(200), Page(URL, text))
    written = line(event, "sha1:ABC").encode().decode()
    assert len(written.splitlines()) == 1 and len(written.split()) == 12 and "\x1b" not in written
    assert written.split()[11].count(",") == bool(text)
