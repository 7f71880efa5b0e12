"""Tables keep their columns in text and in Markdown, and crawled text stays text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support import documents as make

WRITTEN = "省份\t科类\t最低分\n河北\t物理\t612\n\t历史\t598\n合计\t\t590"
TEXT = "省份\t科类\t最低分\n河北\t物理\t612\n河北\t历史\t598\n合计\t合计\t590"
TABLE = (
    "| 省份 | 科类 | 最低分 |\n| --- | --- | --- |\n"
    "| 河北 | 物理 | 612 |\n| 河北 | 历史 | 598 |\n| 合计 | 合计 | 590 |"
)
ROWS = [row.split("\t") for row in WRITTEN.split("\n")]
RULED = [
    (text, row, column, 1 + (text == "河北"), 1 + (text == "合计"))
    for row, texts in enumerate(ROWS)
    for column, text in enumerate(texts)
    if text
]
PARSER = MarkdownIt().enable(["table", "strikethrough"])


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def docx():
    how = {"河北": '<w:vMerge w:val="restart"/>', "": "<w:vMerge/>", "合计": '<w:gridSpan w:val="2"/>'}
    rows = (
        "".join(f"<w:tc><w:tcPr>{how.get(text, '')}</w:tcPr><w:p>{run(text)}</w:p></w:tc>" for text in row)
        for row in [*ROWS[:3], ["合计", "590"]]
    )
    return make.docx("", markup=f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>")


def doc():
    edges = (0, 1000, 2000, 3000)
    layouts = [(edges, (0x60, 0, 0)), ((5, 1005, 2005, 3005), (0x20, 0, 0)), ((0, 2000, 3000), (0, 0))]
    return make.doc(WRITTEN.replace("\t\t", "\t"), layouts=[*layouts, (edges, (0, 0, 0))])


def rtf():
    how = {"河北": "\\clvmgf", (2, 0): "\\clvmrg", "合计": "\\clmgf", (3, 1): "\\clmrg"}
    rows = (
        "\\trowd"
        + "".join(f"{how.get(text or (row, at), '')}\\cellx{at + 1}000" for at, text in enumerate(texts))
        + "".join("\\intbl " + "".join(f"\\u{ord(each)}?" for each in text) + "\\cell" for text in texts)
        + "\\row"
        for row, texts in enumerate(ROWS)
    )
    return f"{{\\rtf1{''.join(rows)}}}".encode()


MAKERS = {
    "docx": docx,
    "doc": doc,
    "rtf": rtf,
    "xlsx": lambda: make.xlsx(WRITTEN, merged=["A2:A3", "A4:B4"]),
    "xls": lambda: make.xls(WRITTEN, merged=[(1, 2, 0, 0), (3, 3, 0, 1)]),
    "pdf with stroked lines": lambda: make.pdf_table(RULED),
    "pdf with filled lines": lambda: make.pdf_table(RULED, filled=True),
}


@pytest.mark.parametrize("name", MAKERS)
def test_a_merged_cell_is_repeated_in_each_place(read, name):
    page = read(MAKERS[name]())
    assert (page.text, page.markdown) == (TEXT, TABLE)


def test_a_sheets_title_and_note_stand_outside_its_table(read):
    page = read(make.xlsx(f"各省录取分数\n{TEXT}\n注：以公告为准", merged=["A1:C1", "A6:C6"]))
    assert page.markdown == f"各省录取分数\n\n{TABLE}\n\n注：以公告为准"
    assert page.title == "各省录取分数"


def test_a_header_row_is_not_a_title(read):
    assert read(make.xlsx(TEXT)).title == "get"


def test_a_range_over_the_whole_sheet_is_cut_to_the_limit(read):
    page = read(make.xlsx("a\tb\n" * 3000, merged=["B1:XFD1048576"] * 2000))
    assert len(page.text) < 1_000_000 and page.text.count("a") == 3000


def test_a_pdf_table_stays_between_its_paragraphs_with_wrapped_cells_joined(read):
    cells = [(text.replace("最低分", "最低\n分数"), *place) for text, *place in RULED]
    assert read(make.pdf_table(cells, above="分数如下", below="特此通知")).markdown == (
        f"分数如下\n\n{TABLE.replace('最低分', '最低分数')}\n\n特此通知"
    )


def test_a_long_note_under_a_pdf_table_stands_outside_it(read):
    note = ("注意\n一类\n二类\n三类", 4, 0, 2, 3)
    assert read(make.pdf_table([*RULED, note])).markdown == f"{TABLE}\n\n注意一类二类三类"


def test_columns_of_figures_with_no_rules_between_their_rows_are_not_run_together(read):
    header = [(text, 0, column, 1, 1) for column, text in enumerate(["省份", "最高", "最低"])]
    body = [("河北", 1, 0, 2, 1), ("1\n2\n3\n4", 1, 1, 2, 1), ("5\n6\n7\n8", 1, 2, 2, 1)]
    assert "\t" not in read(make.pdf_table(header + body)).text


def test_frames_and_the_grid_of_a_chart_are_not_tables(read):
    chart = [("图" * (row + column == 0), row, column, 1, 1) for row in range(4) for column in range(4)]
    assert read(make.pdf_table(chart)).markdown == "图"
    assert read(make.pdf_table([("上", 0, 0, 1, 1), ("下", 1, 0, 1, 1)])).markdown == "上\n\n下"


def test_word_gives_headings_items_bold_type_and_links(read):
    paragraphs = [
        ('<w:outlineLvl w:val="1"/>', run("报名", "<w:b/>")),
        ('<w:numPr><w:numId w:val="3"/></w:numPr>', run("身份证")),
        ("", run("注意", "<w:b/>") + run("事项：", "<w:b/>") + run("按时", '<w:b w:val="0"/>')),
    ]
    markup = "".join(f"<w:p><w:pPr>{style}</w:pPr>{runs}</w:p>" for style, runs in paragraphs)
    page = read(make.docx("", links=[("http://b.test/a_(1)", "详情")], markup=markup))
    assert page.markdown == "[详情](http://b.test/a_\\(1\\))\n\n## 报名\n\n- 身份证\n\n**注意事项**：按时"


WORDS = st.text("#>-+*_`[]()<>|\\!&;~=1.a中 \u200b", min_size=1, max_size=8).map(lambda text: text + "字")


@pytest.mark.parametrize("name", ["docx", "xlsx"])
@settings(max_examples=60)
@given(words=st.lists(WORDS, min_size=5, max_size=5))
def test_crawled_text_stays_text(read, name, words):
    page = read(getattr(make, name)("{}\n{}\t{}\n{}\t{}".format(*words)))
    inline = [token.children for token in PARSER.parse(page.markdown) if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    shown = ["".join(child.content for child in children) for children in inline]
    assert shown == [" ".join(each.replace("\u200b", "").split()) for each in words]
