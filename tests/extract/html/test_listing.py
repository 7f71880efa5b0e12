import pytest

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
