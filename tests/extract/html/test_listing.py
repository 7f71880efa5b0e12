import pytest

from focused.extract.bare import is_only_headline
from focused.extract.dates import date_beside
from tests.extract.html.test_text import ENTRIES, HEADLINE, TEXT, named, read, tables
from tests.support.pages import prose

BYLINE = "<p>发布时间：2024-05-06 来源：校办</p>"
CARDS = "".join(
    f"<div class=card><h3><a href=/{n}>第{n}号公告</a></h3><p>{prose(n)[:150]}</p></div>" for n in range(6)
)
SIGNED_CARDS = "".join(
    f"<li><h3><a href=/{n}>{HEADLINE}</a></h3>{BYLINE}<p>{prose(n)}</li>" for n in range(4)
)
NAMES = "".join(f"<li><a href=/t{n}>教师{n}</a>" for n in range(12))
STAFF = "".join(f"<tr><td><a href=/t{n}>教师{n}</a><td>教授<td>代数几何、数论" for n in range(8))
FILES = "<p><a href=/1.doc>硕士研究生复试申请表</a><p><a href=/d?id=2>硕士研究生复试名单.xls</a>"
SECTIONS = "".join(
    f"<h2>第{n}节</h2><p>{prose(n)}<p><a href=/{n}>阅读第{n}节的全部内容</a>" for n in range(4)
)

LISTS = {
    "headlines": f"<h2>通知公告</h2><ul>{ENTRIES}</ul>",
    "a stray line": f"<p>欢迎访问，今天天气晴。</p><ul>{ENTRIES}</ul>",
    "summaries": f"<h1>通知公告</h1>{CARDS}",
    "bylines": f"<ul>{SIGNED_CARDS}</ul>",
    "names": f"<h1>教师队伍</h1><ul>{NAMES}</ul>",
    "a table of links": f"<h1>教师队伍</h1><table>{STAFF}</table>",
    "only dates": f"<h3>注册会计师考试</h3><p>网上报名系统入口<ul>{'<li>(2024-05-06)' * 20}</ul>",
    "no entries": "<h1>通知公告</h1><p>共0条 <a href=?p=1>下一页</a>",
}
ARTICLES = {
    "prose": f"<p>{TEXT}",
    "prose and links": f"<h1>{HEADLINE}</h1><p>{TEXT}</p><ul>{ENTRIES * 9}</ul>",
    "a link in each section": f"<h1>{HEADLINE}</h1>{SECTIONS}",
    "a signed table of links": f"<h1>{HEADLINE}</h1>{BYLINE}<table>{STAFF}</table>",
    "only attachments": f"<h1>{HEADLINE}</h1>{FILES}",
    "only a picture": f"<h1>{HEADLINE}</h1><p><img src=/1.png></p>",
    "only a date and a link": f"<h1>{HEADLINE}</h1><p>2024-05-06<p><a href=/x>{HEADLINE}的全文</a>",
}


@pytest.mark.parametrize("template", [named, tables])
def test_a_page_s_kind_follows_from_its_structure(template):
    kinds = {name: read(template(markup, "示例大学")).kind for name, markup in (LISTS | ARTICLES).items()}
    assert kinds == dict.fromkeys(LISTS, "list") | dict.fromkeys(ARTICLES, "article")


def test_a_personal_page_is_an_article_however_many_links_it_has():
    links = "".join(
        f"<li><a href=http://b.test/{n}>A paper on the theory of sorting, part {n}</a>" for n in range(12)
    )
    about = "<p>Assistant professor in the department of computer science" * 3
    assert read(f"<h1>Ada Lee</h1>{about}<ul>{links}</ul>{about}").kind == "article"
    assert read(f"<h1>Papers</h1><p>By year<ul>{links}</ul>").kind == "list"


def test_an_empty_article_does_not_take_the_related_ones_for_its_text():
    related = f"<p>我要推荐<p>上一篇：<a href=/p>放假通知</a><div><h1>相关信息</h1><ul>{ENTRIES}</ul></div>"
    assert read(named(f"<div><h1>{HEADLINE}</h1>{BYLINE}</div>{related}", HEADLINE)).whole_text == HEADLINE


@pytest.mark.parametrize(
    ("body", "is_bare"),
    [
        ("", True),
        (f"<p>某县{HEADLINE}（试行）", True),
        ("<p>已取消。", False),
        ("<p><img src=/1.png>", False),
        (FILES, False),
    ],
)
def test_an_article_may_be_only_its_headline(body, is_bare):
    assert is_only_headline(read(named(f"<h1>{HEADLINE}</h1>{BYLINE}{body}", HEADLINE))) == is_bare


def test_a_notice_has_the_files_that_follow_its_text_or_that_a_script_writes():
    served = "<p>附件【<a href=/download.jsp?id=1>申请表.doc</a>】已下载次"
    written = """<script>name="名单.pdf"; document.write('<a href="/P02.pdf">名单.pdf</a>')</script>"""
    page = read(named(f"<h1>{HEADLINE}</h1>{BYLINE}<div id=zoom>{TEXT}</div><div>{served}{written}</div>"))
    assert page.attachments == "http://a.test/download.jsp?id=1\t申请表.doc\nhttp://a.test/P02.pdf\t名单.pdf"


def test_a_date_that_a_script_writes_after_its_label_wins_over_the_address():
    byline = "<p>发布时间：<script>var day='2010年04月07日'; document.write(day)</script> 点击量：3"
    page = read(named(f"<h1>{HEADLINE}</h1>{byline}<p>{TEXT}", HEADLINE), "http://a.test/t20170520_1.html")
    assert page.published == "2010-04-07"


def test_the_whole_text_has_the_entries_in_their_places():
    assert read(named(LISTS["a stray line"])).whole_text.count("号公告") == 9
    page = read(named(CARDS))
    assert page.whole_text.split("\n")[:3] == ["第0号公告", prose(0)[:150], "第1号公告"]
    assert page.published is None


@pytest.mark.parametrize(
    "opening",
    [
        f"<h1>通知公告</h1><div class=bt>{HEADLINE}</div>{BYLINE}",
        f"<h2>通知公告</h2><h3>{HEADLINE}</h3>",
        f"<div style='font-size:24px'><b>{HEADLINE}</b></div>",
        f"<div class=title>{HEADLINE}</div><div>2024-05-06 10:12:00</div>",
    ],
)
def test_the_headline_is_found_under_a_title_that_only_names_the_site(opening):
    assert read(named(f"{opening}<p>{TEXT}", "示例大学研究生院")).title == HEADLINE


def test_a_reprint_has_its_own_date_and_not_the_original_s():
    opening = f"<h1>{HEADLINE}</h1><p>2020-06-12 04:57<p>来源：某日报 2020-06-10"
    assert read(named(f"{opening}<p>{TEXT}", HEADLINE)).published == "2020-06-12"


def test_a_byline_may_start_with_its_author():
    page = read(named(f"<h1>{HEADLINE}</h1><p>作者： 编辑：校办 2024-05-06 10:12:00<p>{TEXT}"))
    assert page.published == "2024-05-06" and "校办" not in page.text


def test_an_editor_s_placeholder_is_no_title():
    assert read(f"<title>无标题文档</title><div class=title>通知</div><p>{TEXT}").title == "通知"


def test_a_subheading_is_not_taken_for_the_headline():
    assert read(named(f"<h3>一、中心概况</h3><p>{TEXT}", "材料研究中心")).title == "材料研究中心"


@pytest.mark.parametrize(
    ("anchor", "context", "day"),
    [
        (HEADLINE, "[2024-05-06]", "2024-05-06"),
        (HEADLINE, "研究生院 2024/5/6", "2024-05-06"),
        (HEADLINE, "06 2024-05 学校发布了通知", "2024-05-06"),
        (HEADLINE, "May 6, 2024", "2024-05-06"),
        (f"{HEADLINE}2024-05-06", "", "2024-05-06"),
        ("关于2024年5月6日停电的通知", "", None),
        (HEADLINE, "2024年5月6日，学校举行了复试", None),
        (HEADLINE, "05-06", None),
    ],
)
def test_only_a_date_that_stands_apart_dates_an_entry(anchor, context, day):
    assert date_beside(anchor, context) == day
