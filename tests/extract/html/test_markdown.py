import re
from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extract.html.test_text import ENTRIES, HEADLINE, SOUP, TEXT, named, read
from tests.text.test_markdown import READER, SIGNS

SCORES = (
    "<table><caption>分数线</caption><tr><th rowspan=2>省份<th colspan=2>分数<th style='display:none'>编号"
    "<tr><th>最高<th>最低<tr><td rowspan=0><b>河北</b><td><p>651<p>物理|化学<td>共3条"
    "<tr><td><img src=/1.png alt=图><td><a href=/x>598</a></table>"
)


def article(body):
    page = read(named(f"<h1>{HEADLINE}</h1><p>{TEXT}</p>{body}", HEADLINE), "http://a.test/info/1.htm")
    assert page.markdown.startswith(f"# {HEADLINE}\n\n{TEXT}\n\n")
    return page.whole_text.partition(f"{TEXT}\n")[2], page.markdown.partition(f"{TEXT}\n\n")[2]


def test_blocks_keep_their_form():
    _, markdown = article(
        "<h3><b>一、条件</b></h3><ol start=3><li>填表<ul><li>姓名<li>地址</ul><li><p>交表<p>等候</ol>"
        "<blockquote><p>引文<p>出处</blockquote><p><img data-src=a.png alt=校门></p>"
        "<pre><code class=language-python>if a:\n    b = '```'</code></pre><p>1. 不是列表"
    )
    assert markdown == (
        "### 一、条件\n\n3. 填表\n   - 姓名\n   - 地址\n4. 交表\n\n   等候\n\n> 引文\n>\n> 出处\n\n"
        "![校门](http://a.test/info/a.png)\n\n````python\nif a:\n    b = '```'\n````\n\n1\\. 不是列表"
    )


def test_emphasis_and_links_hold_beside_chinese_punctuation():
    _, markdown = article(
        "<p><b>注</b><strong>意：</strong>请大家先阅读<a href=../rule.htm><b>章程</b></a>，再<em> 尽快 </em>"
        "运行<code>a_b</code>。<a href='javascript:void(0)'>打开</a>"
    )
    assert markdown == "**注意**：请大家先阅读[章程](http://a.test/rule.htm)，再 *尽快* 运行`a_b`。打开"


def test_a_table_keeps_its_columns_in_text_and_markdown():
    text, markdown = article(SCORES)
    assert text == "分数线\n省份\t分数\t分数\n省份\t最高\t最低\n河北\t651 物理|化学\t共3条\n河北\t\t598"
    assert markdown == (
        "分数线\n\n| 省份 | 分数 | 分数 |\n| --- | --- | --- |\n| 省份 | 最高 | 最低 |\n"
        "| **河北** | 651 物理\\|化学 | 共3条 |\n"
        "| **河北** | ![图](http://a.test/1.png) | [598](http://a.test/x) |"
    )


def test_a_title_and_a_note_that_span_a_table_stand_outside_it():
    text, markdown = article(
        "<table><tr><td colspan=2>考场表<tr><td>班级<td>教室<tr><td>一班<td>101"
        "<tr><td colspan=2>1. 带证件</table>"
    )
    assert text == "考场表\n班级\t教室\n一班\t101\n1. 带证件"
    assert markdown == "考场表\n\n| 班级 | 教室 |\n| --- | --- |\n| 一班 | 101 |\n\n1\\. 带证件"


def test_a_table_that_lays_the_page_out_is_no_table():
    page = read(
        f"<table><tr><td colspan=2><h1>{HEADLINE}</h1><tr><td>作者<td>校办<tr><td>正文<td><p>{TEXT}<p>{TEXT}"
        f"<tr><td colspan=2>{SCORES}</table>"
    )
    assert (page.markdown.count("| --- | --- | --- |\n"), page.markdown.count("\n| ")) == (1, 5)
    assert page.text.count(HEADLINE) == 1


def test_a_page_that_is_only_a_headline_and_a_picture():
    page = read(f"<p>欢迎光临！<ul><li><h1>{HEADLINE}</h1></ul><p>发布时间：2024-05-06<p><img src=/1.png>")
    assert (page.text, page.markdown) == (HEADLINE, f"# {HEADLINE}\n\n![](http://a.test/1.png)")


def test_a_list_s_entries_are_links():
    lines = read(named(f"<ul>{ENTRIES}</ul>")).markdown.split("\n")
    assert len(lines) == 9 and lines[1] == "- [图书馆关于调整开放时间的第1号公告](http://a.test/1) 2024-03-11"


def shown(markdown):
    """The text that a reader of the Markdown sees, without white space."""
    tokens = READER.parse(markdown)
    parts = [part for token in tokens for part in token.children or [token]]
    assert not [part for part in parts if part.type.startswith("html")]
    return "".join("".join(part.content for part in parts if part.type != "image").split())


INLINE = [
    "<b>",
    "</b>",
    "<i>",
    "</i>",
    "<code>",
    "</code>",
    "<a href=/x>",
    "</a>",
    "<br>",
    "\u200b",
    "：",
    "“",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*map(escape, SIGNS), *INLINE, *INLINE, "字", "<li>", "<h2>"]), max_size=25))
def test_markdown_shows_the_text_and_nothing_else(pieces):
    page = read(f"<html><p>{TEXT}<p>{''.join(pieces)}")
    assert shown(page.markdown) == "".join(page.whole_text.split())


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*SOUP, "<tr>", "<td rowspan=2 colspan=2>", "<ol>", "<caption>"]), max_size=60)
)
def test_any_soup_of_tags_has_its_words_in_both(pieces):
    page = read("<html>" + "".join(pieces))
    assert set(re.findall(r"\w", shown(page.markdown))) == set(re.findall(r"\w", page.whole_text))
