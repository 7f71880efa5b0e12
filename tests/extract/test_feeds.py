import gzip
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.errors import Unreadable
from focused.extract import Reader, limits
from focused.records import Body, Link, Via


def read(data):
    return Reader().read(Body("http://a.test/feed", data if isinstance(data, bytes) else data.encode()))


SITEMAP = (
    '<?xml version="1.0"?><!-- made nightly --><urlset><url><loc> http://a.test/1?a=1&amp;b=2&copy=3 </loc>'
    "<image:image><image:loc>http://a.test/1.jpg</image:loc></image:image></url>"
    "<!-- <url><loc>http://a.test/old</loc></url> --><url><loc><![CDATA[http://a.test/2]]></loc></url></urlset>"
)


@pytest.mark.parametrize(
    "data", [SITEMAP.encode(), gzip.compress(SITEMAP.encode()), SITEMAP.encode("utf-16")]
)
def test_sitemap_gives_links_and_no_text(data):
    page = read(data)
    assert page.links == (Link("http://a.test/1?a=1&b=2&copy=3"), Link("http://a.test/2"))
    assert (page.text, page.filename) == ("", None)


def test_index_names_further_sitemaps():
    page = read("<sitemapindex><sitemap><loc>/more.xml.gz</loc></sitemap></sitemapindex>")
    assert page.links == (Link("http://a.test/more.xml.gz", via=Via.SITEMAP),)


def test_rss_titles_are_anchors():
    page = read(
        "<rss><channel><title>学校新闻</title><link>/</link><item><title>招生简章</title><link>/1</link>"
        "<description><![CDATA[<p>今年的计划</p>]]></description><enclosure url='/1.mp3'/></item>"
        "<item><guid>http://a.test/2</guid></item></channel></rss>".encode("gbk")
    )
    assert page.title == "学校新闻"
    assert page.links == (
        Link("http://a.test/1", "招生简章", context="今年的计划"),
        Link("http://a.test/1.mp3", "招生简章", context="今年的计划", via=Via.MEDIA),
        Link("http://a.test/2"),
    )


def test_atom_takes_the_alternate_link_even_when_cut_short():
    page = read('<feed><entry><link rel="edit" href="/e"/><link href="/1"/><title>录取</title>')
    assert page.links == (Link("http://a.test/1", "录取"),)


def test_a_sitemap_that_unpacks_too_far_is_refused():
    with pytest.raises(Unreadable, match="too large"):
        read(gzip.compress(b"<urlset>" + b" " * limits.MAX_TEXT_BYTES, 1))


@given(st.lists(st.text("招生a<&]\"'", min_size=1)))
def test_every_entry_comes_out(titles):
    items = "".join(f"<item><title>{escape(t)}</title><link>/{n}</link></item>" for n, t in enumerate(titles))
    assert [link.anchor for link in read(f"<rss>{items}</rss>").links] == titles


@given(st.lists(st.sampled_from(["<url>", "</url>", "<loc>", "<![CDATA[", "]]>", "<!--", "/a", "&#0;", "<"])))
def test_any_soup_of_tags_is_read(pieces):
    assert all(link.url.startswith("http") for link in read("<urlset>" + "".join(pieces)).links)


def test_addresses_are_relative_to_the_xml_base_of_the_feed_the_entry_and_the_link():
    feed = (
        '<feed xml:base="/news/"><entry xml:base="2026/"><link href="1.htm"/>'
        '<link rel="enclosure" xml:base="files/" href="a.pdf"/></entry>'
        '<entry><link href="2.htm"/></entry></feed>'
    )
    paths = ["2026/1.htm", "2026/files/a.pdf", "2.htm"]
    assert [link.url for link in read(feed).links] == [f"http://a.test/news/{path}" for path in paths]
