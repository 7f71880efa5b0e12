import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.errors import Unreadable
from focused.extract import Reader, limits
from focused.records import Body
from tests.support.pages import prose

TEXT = prose(1)
HEADLINE = "关于做好硕士研究生复试工作的通知"
MENU = "".join(
    f"<li><a href=/m{n}>{word}</a>" for n, word in enumerate(["本科招生", "师资队伍", "学院概况"] * 3)
)
ENTRIES = "".join(f"<li><a href=/{n}>图书馆关于调整开放时间的第{n}号公告</a> 2024-03-1{n}" for n in range(9))


def read(markup, url="http://a.test/"):
    return Reader().read(Body(url, markup.encode(), "text/html"))


def named(content, title=""):
    return (
        f"<title>{title}</title><div class=header><h1>示例大学</h1><ul class=nav>{MENU}</ul></div>"
        f"<div>{content}</div><div class=footer>招生办公室，电话 1234</div>"
    )


def tables(content, title=""):
    return (
        f"<title>{title}</title><table><tr><td><ul>{MENU}</ul><tr><td>当前位置：<a href=/>首页</a>"
        f"<tr><td>{content}<tr><td>版权所有 招生办公室</table>"
    )


@pytest.mark.parametrize("template", [named, tables])
class TestInTemplates:
    @pytest.mark.parametrize("text", [TEXT, "本周放假。"])
    def test_article_is_free_of_menus_and_footers(self, template, text):
        page = read(template(f"<p>{text}</p>"))
        assert (page.text, page.listed, page.headings) == (text, "", "")

    def test_list_page_has_its_anchors_in_listed(self, template):
        page = read(template(f"<ul>{ENTRIES}</ul><p><a href=?p=2>下一页</a>"))
        assert (page.text, page.published) == ("", None)
        assert [line[:10] for line in page.listed.splitlines()] == ["图书馆关于调整开放时"] * 9

    def test_short_article_is_not_outweighed_by_a_list_beside_it(self, template):
        article = f"<div><h2>{HEADLINE}</h2><p>发布时间：2024-05-06 浏览次数：17</p><p>{TEXT[:60]}</p></div>"
        page = read(template(f"{article}<div><ul>{ENTRIES}</ul></div>", "示例大学"))
        assert (page.title, page.published, page.listed) == (HEADLINE, "2024-05-06", "")
        assert page.text == f"{HEADLINE}\n{TEXT[:60]}"


def test_structure_is_kept():
    page = read(
        "<p>one <i>two</i>\n th<span>ree</span><br>four</p><pre>  a\n    b</pre>"
        "<table><tr><th>专业<th>备注<th>人数<tr><td><p>数学</p><td><td>30</table>"
    )
    assert page.text == "one two three\nfour\n  a\n    b\n专业\t备注\t人数\n数学\t\t30"


def test_words_are_sorted_by_where_they_stand():
    page = read(
        "<meta name=Keywords content=招生><meta name=description content=简介>"
        + named(
            f"<h2>报名</h2><p>{TEXT}<b>截止</b><span style='font-size:24pt'>从速</span>"
            "<span style='font-size:16pt'>正文</span><img src=a.jpg alt=校门><img src=b.jpg alt=b.jpg>"
        )
    )
    assert (page.keywords, page.headings, page.emphasis, page.alts) == (
        "招生 简介",
        "报名",
        "截止\n从速",
        "校门",
    )


def test_unseen_text_is_left_out():
    hidden = "<div style='display: none'>弹窗</div><script>a=1</script><noscript>请启用脚本</noscript>"
    assert read(f"<p>{TEXT}<ruby>汉<rt>han</rt></ruby></p>{hidden}").text == f"{TEXT}汉"


def test_handwritten_page_is_read_whole():
    page = read(
        "<h1>Ann Lee</h1><table><tr><td>Office hours are on Monday, in room 12.</table>"
        "I work on <a href=/c>compilers</a> and type systems."
        "<ul><li><a href=/1>Papers</a><li><a href=/2>Talks</a>"
    )
    assert (
        page.text == "Ann Lee\nOffice hours are on Monday, in room 12.\nI work on compilers and type systems."
    )
    assert page.listed == "Papers\nTalks"


def test_a_page_of_only_links_lists_them():
    assert read(f"<ul>{MENU}</ul>").listed.split() == ["本科招生", "师资队伍", "学院概况"] * 3


@pytest.mark.parametrize(
    "start",
    [
        "<html><body></body></html>",
        "<font><div>" * 600,
        "<p>\0\x08</p>",
        "<div class=header>",
        "<div class=paging_content>",
        "<a href=/open>" + "<p>1" * 9,
    ],
)
def test_text_survives_broken_markup_and_misleading_names(start):
    assert read(f"{start}<p>{TEXT}").text.endswith(TEXT)


def test_a_bare_date_tools_and_a_break_in_the_headline_are_not_text():
    broken, tools = f"{HEADLINE[:8]}<br>{HEADLINE[8:]}", "<p><a href=/e>【纠错】</a><h1>相关信息</h1>"
    page = read(named(f"<h1>{broken}</h1><p>2024-05-06 10:12<p>{TEXT}{tools}", HEADLINE))
    assert (page.title, page.published) == (HEADLINE, "2024-05-06")
    assert page.whole_text.split("\n")[2:] == [TEXT]


def test_recommendations_are_cut_off():
    others = "<p><a href=/x>图书馆关于调整开放时间的公告</a><p>假期里每天只开放半天，请大家留意。" * 3
    assert read(f"<p>{TEXT}<p>责任编辑：张三{others}").text == TEXT


@pytest.mark.parametrize(
    ("title", "headline"),
    [
        (f"{HEADLINE}-研究生院-示例大学", HEADLINE),
        (f"示例大学 | {HEADLINE}", HEADLINE),
        ("2023-2024学年校历_教务处", "2023-2024学年校历"),
        (
            "坚守讲台四十年的老教师——记数学学院的王明教授-新闻网",
            "坚守讲台四十年的老教师——记数学学院的王明教授",
        ),
        ("Self-study guide - Example University", "Self-study guide"),
    ],
)
def test_headline_loses_the_name_of_the_site(title, headline):
    page = read(named(f"<p>{TEXT}", title))
    assert (page.title, page.full_title) == (headline, title)


@pytest.mark.parametrize(
    ("markup", "path", "day"),
    [
        ("<meta name=PubDate content='2024-05-06 10:00'>", "", "2024-05-06"),
        ('<script type=application/ld+json>{"datePublished": "2024-05-06"}</script>', "", "2024-05-06"),
        ("<p>二〇二四年五月六日", "", "2024-05-06"),
        ("", "2024/0506/page.htm", "2024-05-06"),
        ("<p>报名于2024年5月6日截止。", "", None),
    ],
)
def test_date_without_a_byline(markup, path, day):
    assert read(f"<h1>{HEADLINE}</h1><p>{TEXT}</p>{markup}", f"http://a.test/{path}").published == day


def card(*cells):
    return f"<table><tr><td>索引号：<td>0001<tr>{''.join(f'<td>{cell}' for cell in cells)}</table>"


@pytest.mark.parametrize(
    ("above", "below"),
    [
        (card("发布日期：", "2024-05-06", "文号：", "7号", "施行日期：", "2024-06-01"), ""),
        (card("发文日期", "2024-04-18", "发 布 日 期", "2024年5月6日", "废止日期", "2029-06-01"), ""),
        ("", card("成文日期：", "2024-04-18", "主题：", "教育", "公开日期：", "2024-05-06")),
        ("", "<p>发文日期：2024-04-18 发布日期：2024-05-06"),
        ("", "<p>成文日期：2024-04-18 来源：办公室 2024-05-06"),
        ("<meta name=PubDate content=2024-05-06>", "<p>发布日期： 施行日期：2024-06-01"),
        (card("成文日期：", "2024-05-06", "生效日期：", "2024-06-01"), ""),
    ],
)
def test_the_day_of_publication_wins_over_a_document_s_other_days(above, below):
    assert read(named(f"{above}<h1>{HEADLINE}</h1>{below}<p>{TEXT}", HEADLINE)).published == "2024-05-06"


@pytest.mark.parametrize(
    ("markup", "what"),
    [
        ("<div>" * (limits.MAX_NESTING + 9), "nesting"),
        ("<span><div></span>" * (limits.MAX_NESTING + 9), "nesting"),
        ("".join(f"<p><b id={n}>" for n in range(3000)), "reopened"),
        ("<p " + " ".join(f"a{n}" for n in range(30_000)), "attributes"),
        ("<br>" * (limits.MAX_TAGS + 1), "tags"),
        ("<p>" + "<area href=/>" * (limits.MAX_LINKS + 1), "links"),
    ],
    ids=["blocks", "misnested", "formatting", "attributes", "tags", "links"],
)
def test_pages_past_a_limit_are_refused(markup, what):
    with pytest.raises(Unreadable, match=f"too large: more than .* {what}"):
        read(markup)


def test_a_long_table_with_no_end_tags_is_not_deep():
    assert len(read("<table>" + "<tr><td><font>姓名<td>学院" * 5000).text.splitlines()) == 5000


SOUP = [
    *(
        f"<{slash}{tag}>"
        for slash in ("", "/")
        for tag in ("div", "p", "a", "b", "td", "table", "h1", "pre", "li")
    ),
    *("<a href=/x>", "<nav>", "<div class=pager>", "<div onclick=\"go('/y')\">", "<img src=z.jpg>", "<br>"),
    *(
        "<select>",
        "<title>",
        "<frameset>",
        "<svg>",
        "<noscript>",
        " ",
        "来源：",
        "版权所有",
        "上一篇",
        "-",
        TEXT,
    ),
]


@given(st.lists(st.sampled_from(SOUP), max_size=60))
def test_any_soup_of_tags_is_read_the_same_each_time(pieces):
    markup = "<html>" + "".join(pieces)
    page = read(markup)
    assert page == read(markup)
    assert {link.url for link in page.links} <= {f"http://a.test/{name}" for name in ("x", "y", "z.jpg")}
