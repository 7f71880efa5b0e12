import pickle
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.errors import InputError, Unreadable
from focused.extract import Extractor, Reader, read_file
from focused.records import Body, Link, Page, Via
from tests.support.pages import on

URL = "http://a.test/files/notice"


class Subtitles(Extractor):
    heavy = True

    def accepts(self, body):
        return body.data.startswith(b"WEBVTT")

    def extract(self, body):
        lines = body.data.decode().splitlines()[1:]
        return Page(body.url, "text/vtt", text="\n".join(line for line in lines if "-->" not in line))


def test_an_added_format_is_asked_first_and_finished_like_any_other():
    reader = pickle.loads(pickle.dumps(Reader([Subtitles()])))
    body = Body(URL, "WEBVTT\n00:01 --> 00:04\n招⽣⽅案已经公布\x07\n详⻅ www.uni.test/zs，欢迎报考".encode())
    page = reader.read(body)
    assert page.text == "招生方案已经公布\n详见 www.uni.test/zs，欢迎报考"
    assert (page.title, page.language, page.filename) == ("招生方案已经公布", "zh", "notice")
    assert page.links == (Link("http://www.uni.test/zs", context="详见 ，欢迎报考"),)
    assert reader.choose(body).heavy and not Reader().choose(body).heavy


@pytest.mark.parametrize(
    ("data", "claimed", "found"),
    [
        (on(1).encode(), "application/pdf", "text/html"),
        (on(1).encode("utf-16"), "", "text/html"),
        (b"Warning: no database\n<p>Hello</p>", "text/html", "text/html"),
        (b"if a <b then stop", "text/plain", "text/plain"),
        (b"just words", "text/html", "text/plain"),
        (b"", "text/html", "text/plain"),
    ],
)
def test_content_decides_the_format(data, claimed, found):
    page = Reader().read(Body(URL, data, claimed))
    assert (page.content_type, page.filename) == (found, None)


@pytest.mark.parametrize(("data", "what"), [(b"\x89PNG\r\n", "an image"), (bytes(range(256)), "binary data")])
def test_binaries_are_refused_without_another_process(data, what):
    body = Body(URL, data, "text/html")
    with pytest.raises(Unreadable, match=f"unsupported: {what}"):
        Reader().choose(body)


def test_a_table_exported_as_a_spreadsheet_is_an_attachment():
    page = Reader().read(Body(f"{URL}.xls", b"<table><td>one<td>two</table>", "application/vnd.ms-excel"))
    assert (page.text, page.filename) == ("one\ttwo", "notice.xls")


def test_written_addresses_lose_the_punctuation_round_them():
    text = "见http://a.test/1。(see https://a.test/2), or http://a.test/W_(x). me@www.a.test"
    links = Reader().read(Body(URL, text.encode())).links
    assert [link.url for link in links] == ["http://a.test/1", "https://a.test/2", "http://a.test/W_(x)"]


def test_a_style_sheet_gives_only_what_could_be_read():
    css = b"@import url(b.css); p { background: url('x.png'); src: url(f.woff); --help: url( ../guide.pdf ) }"
    page = Reader().read(Body(URL, css, "text/css"))
    assert (page.text, page.links) == ("", (Link("http://a.test/guide.pdf", via=Via.SCRIPT),))


def test_reads_a_saved_sample(tmp_path):
    (tmp_path / "a.htm").write_bytes(on(7).encode("gbk"))
    assert read_file(tmp_path / "a.htm").title == "招生录取公告7"
    with pytest.raises(InputError, match="no such file"):
        read_file(tmp_path / "b.htm")


@given(st.binary(), st.sampled_from(["", "text/html", "text/css"]))
def test_any_bytes_are_read_or_refused(data, claimed):
    with suppress(Unreadable):
        assert b"\0" not in Reader().read(Body(URL, data, claimed)).text.encode()


def test_plain_text_is_an_article_whose_markdown_stays_text():
    page = Reader().read(Body("http://a.test/note", "# 招生\n请看<b>简章</b>".encode(), "text/plain"))
    assert (page.kind, page.markdown) == ("article", "\\# 招生\n\n请看\\<b>简章\\</b>")
