from urllib.parse import unquote_to_bytes

from hypothesis import given
from hypothesis import strategies as st
from parsel import Selector

from focused.network.listing import Entry, read_mlsd, read_nlst, render


def test_reads_both_kinds_of_listing():
    facts = b"type=cdir; here\r\nType=dir;perm=el; old news\r\ntype=file;size=3; a;b.txt\r\n"
    assert read_mlsd(facts) == [Entry(b"old news", True), Entry(b"a;b.txt")]
    assert read_nlst(b"/pub/a.txt\r\nold/\r\n") == [Entry(b"a.txt"), Entry(b"old", True)]


def test_shows_names_in_either_encoding():
    names = ["学校".encode("gbk"), "招生".encode("gbk"), "录取".encode(), "café".encode(), b"..", b"<b>"]
    shown = Selector(render(b"/", map(Entry, names)).decode()).css("a::text").getall()
    assert set(shown) == {"学校", "招生", "录取", "café", "<b>"}


@given(st.binary(min_size=1).filter(lambda name: name.strip(b".")))
def test_any_name_makes_one_link_that_holds_its_bytes(name):
    (href,) = Selector(render(name, [Entry(name)]).decode()).css("a::attr(href)").getall()
    assert unquote_to_bytes(href) == b"./" + name
