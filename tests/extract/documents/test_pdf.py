import pytest

from focused.extract.documents.wrapping import paragraphs
from tests.support.documents import pdf
from tests.support.pages import prose


def test_wrapped_lines_become_paragraphs_again(read):
    text = f"招生简章\n{'欢迎同学们报考' * 12}。\n联系我们"
    assert read(pdf(text)).text == text


def test_pages_come_in_order(read):
    text = "".join(map(prose, range(10)))
    assert read(pdf(text)).text.replace("\n", "") == text


def test_a_link_has_the_words_under_it(read):
    (link,) = read(pdf("报名入口\n其他内容", link="http://yz.uni.test/apply")).links
    assert (link.url, link.anchor) == ("http://yz.uni.test/apply", "报名入口")


def test_pdfminer_reads_a_file_that_pdfium_cannot_open(read):
    data = pdf("招生简章").replace(b"/Pages 2 0 R", b"/Pagez 2 0 R")
    assert read(data).text == "招生简章"


def test_pdfminer_reads_a_font_that_pdfium_garbles(read):
    data = pdf("招生简章").replace(b"/ToUnicode 7 0 R", b"/ToUnicode/Identity-H")
    drawn = data[data.index(b"Td\n<") + 4 :][:16]
    assert read(data.replace(drawn, "招生简章".encode("utf-16-be").hex().encode())).text == "招生简章"


def test_glyphs_without_characters_are_not_passed_off_as_text(refusal):
    assert refusal(pdf("招生简章").replace(b"/ToUnicode", b"/NoUnicode")).startswith("broken: its fonts")


@pytest.mark.parametrize("text", ["", ("扫描创建\n" + " \n" * 43) * 2], ids=["bare", "stamped"])
def test_pictures_with_no_more_than_a_stamp_are_scanned(refusal, text):
    assert refusal(pdf(text, picture=True)).startswith("scanned")


def test_a_scan_with_a_text_layer_is_read(read):
    assert read(pdf("招生简章", picture=True)).text == "招生简章"


def test_a_file_that_needs_a_password_is_encrypted(refusal):
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/Root"
    assert refusal(pdf("招生简章").replace(b"/Root", lock.encode())).startswith("encrypted")


def test_a_page_that_quotes_a_pdf_is_a_page(read):
    assert read(b"<html><pre>%PDF-1.4\n1 0 obj</pre></html>").content_type == "text/html"


def test_wrapping_keeps_rows_and_items_apart_and_spaces_english():
    row, full, english = "数学 十二人 " * 4 + "全日制", "招" * 25, "word " * 9 + "word"
    lines = [row, full, "二、报名", english, "ends."]
    assert list(paragraphs(lines)) == [row, full, "二、报名", f"{english} ends."]
    results = ["中性粒细胞百分比(NEU%) 仪器法 59.6 % [40-75]"] * 3
    assert list(paragraphs(results)) == results
