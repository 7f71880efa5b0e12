import io
import zipfile

import pytest

from focused.extract.documents.cells import Style, shown, style
from tests.support.documents import docx, pptx, xlsx, zipped


def run(content):
    return f"<w:r>{content}</w:r>"


def with_parts(data, parts):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return zipped({name: archive.read(name) for name in archive.namelist()} | parts)


def test_hyperlinks_carry_their_anchors_and_local_files_are_left_out(read):
    links = [("http://yz.uni.test/a", "报名入口"), ("file:///C:/a.doc", "草稿"), ("b.doc", "旧稿")]
    (link,) = read(docx("简章", links=links)).links
    assert (link.url, link.anchor, link.context) == ("http://yz.uni.test/a", "报名入口", "报名入口")


def test_a_field_shows_its_result_and_gives_its_link(read):
    mark = '<w:fldChar w:fldCharType="{}"/>'.format
    runs = [mark("begin"), '<w:instrText> HYPERLINK "http://b.test/" </w:instrText>', mark("separate")]
    page = read(docx("", markup=f"<w:p>{''.join(map(run, [*runs, '<w:t>入口</w:t>', mark('end')]))}</w:p>"))
    assert (page.text, page.links[0][:2]) == ("入口", ("http://b.test/", "入口"))


def test_removed_text_and_second_renderings_are_left_out(read):
    text = run("<w:t>正文</w:t>")
    markup = f"<w:p><w:del>{text}</w:del><w:Choice>{text}</w:Choice><w:Fallback>{text}</w:Fallback></w:p>"
    assert read(docx("", markup=markup)).text == "正文"


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("2025年硕士研究生招生简章", "2025年硕士研究生招生简章"),
        ("2024年硕士研究生招生简章", "某某大学文件"),
        ("关于食堂装修的通知", "某某大学文件"),
        ("招生简章.doc", "某某大学文件"),
        ("附件1：", "某某大学文件"),
    ],
)
def test_the_title_in_the_metadata_counts_only_if_the_text_bears_it_out(read, title, expected):
    assert read(docx("某某大学文件\n附件1：\n2025年硕士研究生\n招生简章", title)).title == expected


def test_entities_are_never_expanded(read, tmp_path):
    (tmp_path / "secret").write_text("secret")
    prologue = f'<!DOCTYPE d [<!ENTITY a "inner"><!ENTITY b SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert read(docx("正文", markup=run("<w:t>&a;</w:t><w:t>&b;</w:t>"), prologue=prologue)).text == "正文"


def test_a_document_of_pictures_is_scanned(refusal):
    assert refusal(with_parts(docx(""), {"word/media/1.png": b"\x89PNG"})).startswith("scanned")


def test_slides_come_in_the_order_shown(read):
    assert read(pptx("第一页", "第二页", "第三页")).text == "第一页\n第二页\n第三页"


def test_a_far_cell_costs_nothing(read):
    far = '<row r="1048576"><c r="XFD1048576"><v>7</v></c></row>'
    assert read(xlsx("分数\t350.0", markup=far)).text == "分数\t350\n" + "\t" * 32 + "7"


def test_cells_give_links_by_relation_and_by_formula(read):
    cell = '<c r="A1" t="inlineStr"><is><t>简章</t></is></c>'
    formula = '<c t="str"><f>HYPERLINK("http://c.test/","目录")</f><v>目录</v></c>'
    page = read(xlsx("", "http://b.test/", f"<row>{cell}{formula}</row>"))
    assert {link[:2] for link in page.links} == {("http://b.test/", "简章"), ("http://c.test/", "目录")}


def test_shared_strings_and_dates_are_looked_up(read):
    kinds = {"worksheet": "worksheets/sheet1.xml", "sharedStrings": "t.xml", "styles": "/xl/s.xml"}
    relations = "".join(
        f'<Relationship Id="r{number}" Type="/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(kinds.items())
    )
    parts = {
        "xl/_rels/workbook.xml.rels": f"<Relationships>{relations}</Relationships>",
        "xl/t.xml": "<sst><si><r><t>复试</t></r><r><t>日期</t></r><rPh><t>riqi</t></rPh></si></sst>",
        "xl/s.xml": '<s><cellXfs><xf numFmtId="0"/><xf numFmtId="31"/></cellXfs></s>',
    }
    data = xlsx("", markup='<row><c t="s"><v>0</v></c><c s="1"><v>45731</v></c></row>')
    assert read(with_parts(data, parts)).text == "复试日期\t2025-03-15"


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (45731.5, 'yyyy"年"m"月"d"日" h:mm', "2025-03-15 12:00"),
        (0.375, "h:mm", "09:00"),
        (0.125, "0.0%", "12.5%"),
        (0.1 + 0.2, '[Red]0.0" days"', "0.3"),
        (100551234567890.0, "General", "100551234567890"),
    ],
)
def test_numbers_are_written_as_their_format_means_them(value, pattern, text):
    assert shown(value, style(164, pattern), False) == text


def test_dates_may_count_from_1904():
    assert shown(1, Style.DATE, True) == "1904-01-02"
