from tests.support.documents import ofd, zipped


def document(page):
    return {
        "OFD.xml": "<OFD><DocRoot>/Doc/main.xml</DocRoot></OFD>",
        "Doc/main.xml": '<Document><Page BaseLoc="../Doc/1.xml"/></Document>',
        "Doc/1.xml": f"<Page>{page}</Page>",
    }


def test_gives_links_and_the_title(read):
    page = read(ofd("某某大学文件\n招生简章", "招生简章", "http://b.test/"))
    assert (page.title, [link.url for link in page.links]) == ("招生简章", ["http://b.test/"])


def test_pieces_far_apart_on_a_line_are_cells(read):
    codes = (
        '<TextCode X="0" Y="5">专业</TextCode><TextCode X="50">人数</TextCode><TextCode Y="15">十</TextCode>'
    )
    assert read(zipped(document(f'<TextObject Size="4">{codes}</TextObject>'))).text == "专业\t人数\n十"


def test_pictures_alone_are_scanned(refusal):
    assert refusal(zipped(document("<ImageObject/>"))).startswith("scanned")


def test_a_sealed_file_is_encrypted(refusal):
    assert refusal(zipped(document("") | {"Encryptions.xml": ""})).startswith("encrypted")
