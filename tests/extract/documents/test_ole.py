import io
import struct

import olefile
import pytest
from msoffcrypto.format.ooxml import OOXMLFile

from tests.support.documents import compound, doc, docx, ppt, ppt_record, xls, xlsx


def streams(data):
    file = olefile.OleFileIO(io.BytesIO(data))
    return {name: file.openstream(name).read() for (name,) in file.listdir()}


def locked(data, password):
    result = io.BytesIO()
    OOXMLFile(io.BytesIO(data)).encrypt(password, result)
    return result.getvalue()


def test_a_field_shows_its_result_and_gives_its_link(read):
    page = read(doc('请点击\x13 HYPERLINK "http://b.test/a" \\t "_blank" \x14这里\x15报名\x13PAGE\x15'))
    assert page.text == "请点击这里报名"
    assert [(link.url, link.anchor, link.context) for link in page.links] == [
        ("http://b.test/a", "这里", page.text)
    ]


def test_a_field_left_open_hides_only_its_own_paragraph(read):
    assert read(doc("第一段\x13TOC\n第二段")).text == "第一段\n第二段"


def test_word_95_text_is_in_the_local_code_page(read):
    text = "研究生招生的通知\r请同学们报名\r".encode("gbk")
    head = struct.pack("<HH20xII", 0xA5DC, 0x68, 32, 32 + len(text))
    assert read(compound({"WordDocument": head + text})).text == "研究生招生的通知\n请同学们报名"


@pytest.mark.parametrize(("code_page", "encoding"), [(936, "gbk"), (1200, "utf-16-le")])
def test_the_title_is_read_as_word_and_as_wps_write_it(read, code_page, encoding):
    title = "一流学科招生简章\0".encode(encoding)
    properties = struct.pack("<44xI6IIIII", 48, 0, 2, 1, 24, 2, 32, 2, code_page, 30, len(title)) + title
    more = {"\x05SummaryInformation": properties, "WpsCustomData": b""}
    assert read(compound(streams(doc("某某大学文件\n一流学科招生简章")) | more)).title == "一流学科招生简章"


def test_a_workbook_with_a_damaged_name_still_gives_its_cells(read):
    assert read(xls("专业\t人数", extra=struct.pack("<HH3s", 0x18, 3, b"bad"))).text == "专业\t人数"


def test_slides_follow_the_outline_and_old_versions_are_left_out(read):
    def text(words):
        return ppt_record(4000, words.encode("utf-16-le"))

    outline = b"".join(
        ppt_record(1011, struct.pack("<I", key)) + text(title)
        for key, title in ((3, "标题一"), (2, "标题二"))
    )
    link = ppt_record(4026, "http://b.test/".encode("utf-16-le"), instance=1)
    records = [ppt_record(1000, ppt_record(4055, link, True) + ppt_record(4080, outline, True), True)]
    records += [ppt_record(1006, text(words), True) for words in ("旧内容", "内容一", "内容二")]
    at = [sum(map(len, records[:count])) for count in range(4)]
    records += [
        ppt_record(6002, struct.pack("<4I", 3 << 20 | 1, *at[:3])),
        ppt_record(6002, struct.pack("<2I", 1 << 20 | 2, at[3])),
    ]
    page = read(compound({"PowerPoint Document": b"".join(records)}))
    assert page.text == "标题一\n内容一\n标题二\n内容二"
    assert [link.url for link in page.links] == ["http://b.test/"]


def test_records_nested_without_end_are_refused(refusal):
    record = b""
    for _ in range(300):
        record = ppt_record(1006, record, True)
    assert refusal(ppt(extra=record)) == "too large: more than 256 nested records"


def test_files_that_need_a_password_are_encrypted(refusal):
    slides = compound({"PowerPoint Document": b"", "EncryptedSummary": b""})
    for data in (doc("简章", flags=0x100), xls("简章", locked=True), slides, locked(docx("简章"), "secret")):
        assert refusal(data).startswith("encrypted")


def test_a_workbook_that_excel_opens_unasked_is_read(read):
    text = "\n".join(f"专业{number**7}" for number in range(1000))
    assert read(locked(xlsx(text), "VelvetSweatshop")).text == text


def test_another_programs_file_is_unsupported(refusal):
    assert refusal(compound({"VisioDocument": b""})).startswith("unsupported")
