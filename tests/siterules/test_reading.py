import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.errors import Unreadable
from focused.extract import Reader
from focused.records import Body, Region
from focused.siterules.reading import read_by_rules
from focused.siterules.rules import Rules
from focused.values import build
from tests.support.process import ROOT
from tests.support.recipes import section

URL = "https://example.edu.cn/info/1.htm"
TYPED = re.findall(r"\| `(\w+)` \| `(.+)` \| `(.+)` \|", section("rules.md", "Clean and type a field"))


def read(text, url=URL, content_type="text/html", **rules):
    return read_by_rules(Reader(), Body(url, text.encode(), content_type), build(Rules, rules))


def value(text, **field):
    return read(text, fields={"it": field}).fields["it"]


@pytest.mark.parametrize(("kind", "text", "expected"), TYPED)
def test_each_type_gives_what_the_docs_say(kind, text, expected):
    assert value(f"<p>{text}</p>", css="p", type=kind) == json.loads(expected)


@pytest.mark.parametrize(
    ("text", "field", "expected"),
    [
        (
            "<div>甲<!--注-->乙<style>p{}</style>丙<br>丁<p>戊</p>己</div>庚",
            {"css": "div"},
            "甲乙丙\n丁\n戊\n己",
        ),
        ("<table><tr><td>甲</td><td>乙</td></tr></table>", {"css": "table"}, "甲 乙"),
        ("<table><tr><td>甲</td></tr></table>", {"xpath": "//table/tbody/tr/td"}, "甲"),
        ("<table><tr><td>甲</td></tr></table>", {"css": "table > tr > td"}, "甲"),
        ("<html><body><p>甲</p></body></html><div>乙</div>", {"css": "div"}, "乙"),
        ("<p>甲</p>" + "<div>" * 400 + "<b>乙</b>", {"css": "b"}, "乙"),
        ('<meta name="by" content="教务处"><p>甲', {"css": "meta[name=by]::attr(content)"}, "教务处"),
        ("<p>无</p><p>3.5</p><p>7人</p>", {"css": "p", "type": "integer"}, 7),
        ("<p>0</p>", {"css": "p", "type": "integer", "default": 9}, 0),
        ("<p>甲</p><p>乙</p>", {"xpath": "count(//p)"}, "2"),
        ("<p>甲</p>", {"xpath": "boolean(//b)", "type": "boolean"}, False),
        ("<b>甲</b>", {"xpath": "//b[contains(.)]"}, None),
        ("<p>来源：来宾日报</p>", {"css": "p", "strip": "来源："}, "来宾日报"),
        (
            "<p>1/2/2024</p>",
            {"css": "p", "replace": {"(.)/(.)/(.+)": r"\3-\2-\1"}, "type": "date"},
            "2024-02-01",
        ),
        ("<p>甲<b>12</b>乙34</p>", {"css": "p", "regex": r"\d+", "many": True, "type": "integer"}, [12, 34]),
        ("<p>甲</p>", {"css": "li", "many": True}, []),
        (
            '<base href="/x/"><p><img src="a.png">甲',
            {"css": "p", "type": "url"},
            "https://example.edu.cn/x/a.png",
        ),
        ('{"a": [{"n": 1e-7}, {"n": 2.0}]}', {"json": "$.a[*].n", "type": "number", "many": True}, [1e-7, 2]),
        ('{"a": "<p>甲</p>"}', {"json": "a", "type": "html"}, "<p>甲</p>"),
        ('{"a": "1 < 2", "b": 3}', {"json": "a"}, "1 < 2"),
        ('{"a": 3}', {"json": "length(a)"}, None),
        ('{"a": "\\ud800甲"}', {"json": "a"}, "甲"),
        ('{"a": 3', {"json": "a"}, None),
        ("<p>甲</p>", {"json": "a"}, None),
        (
            '<?xml version="1.0"?><rss xmlns="x:y"><item><pubDate>甲</pubDate></item></rss>',
            {"xpath": "//pubDate"},
            "甲",
        ),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_field_finds_its_value(text, field, expected):
    assert value(text, **field) == expected


def test_a_page_with_fields_but_no_words_has_them_as_its_text():
    page = read('<html><img src="a.png">', fields={"picture": {"css": "img", "type": "url"}, "by": "b"})
    assert (page.text, page.unmatched) == ("https://example.edu.cn/info/a.png", "by")


def test_links_come_from_attributes_scripts_and_json():
    page = read(
        '<li data-id="7">甲</li><i href="b.htm">乙</i>'
        '<script>open(9); var all = [{"id": 3}, {"x": 4}]</script>',
        links=[
            {"css": "li::attr(data-id)", "url": "/{}.htm"},
            "i",
            {"regex": r"open\((\d+)\)", "url": "?n={}"},
            {"css": "script", "json": "[*]", "url": "{id}.htm", "anchor": "第{id}篇"},
        ],
    )
    assert [(link.url.removeprefix("https://example.edu.cn"), link.anchor) for link in page.links] == [
        ("/7.htm", ""),
        ("/info/b.htm", "乙"),
        ("/info/1.htm?n=9", ""),
        ("/info/3.htm", "第3篇"),
    ]


def test_a_page_number_keeps_its_width():
    page = read('<a href="/d/1">甲</a>', "http://a.test/p009.htm", next=r"p(?P<page>\d+)", detail="/d/")
    assert page.links[-1].url == "http://a.test/p010.htm"


def test_nested_regions_are_read_once_and_hold_the_content_links():
    page = read(
        '<body class="x"><a href="/out">外</a>'
        '<div class="a">甲<div class="a x"><p class="x">乙</p></div></div>'
        '<nav class="a"><p class="a">丙</p><a href="/in">内</a></nav>',
        read=[".a", "nav"],
        ignore=".x",
    )
    assert (page.text, page.listed) == ("甲\n丙", "内")
    assert [link.region for link in page.links] == [Region.NAVIGATION, Region.CONTENT]


PIECES = ["<p>", "</p>", "<div>", "<!--", "-->", "<script>", "<tbody>", "<?xml ?>", "<rss>", "<base href=:>"]


@given(
    st.lists(st.sampled_from([*PIECES, '{"a":', "[", "]", "}", "NaN", "1e999", "甲", "\0", "&#0;"])).map(
        "".join
    )
)
def test_any_body_gives_fields_that_are_json(text):
    fields = {
        kind: {step: query, "type": kind}
        for kind, step, query in [
            ("text", "xpath", "//node()"),
            ("html", "xpath", "//comment() | //tbody"),
            ("url", "xpath", "//node()"),
            ("number", "json", "a"),
            ("date", "regex", ".+"),
        ]
    }
    try:
        page = read(text, fields=fields, read="p", ignore="div", links=[{"json": "@"}, {"xpath": "//node()"}])
    except Unreadable:
        return
    assert json.loads(json.dumps(page.fields, allow_nan=False)) == page.fields


def test_a_crawl_without_rules_does_not_load_them():
    code = "import sys, focused.spidermiddlewares.relevance; print('focused.siterules.source' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\n"
