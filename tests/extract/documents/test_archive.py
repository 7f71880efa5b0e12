import os
import struct
import subprocess
import sys
import zipfile

import pytest

from tests.support.documents import docx, mhtml, pdf, rar, rar5, seven_zip, zipped

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(100)


def with_directory_field(data, offset, value):
    """With a field of the last member's entry changed."""
    at = data.rindex(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


def test_members_are_read_under_their_names_and_the_rest_left_out(read):
    members = {
        "简章.pdf": pdf("招生简章"),
        "photo.png": PICTURE,
        "cut.pdf": pdf("招生")[:100],
        "__MACOSX/._a": "litter",
        "inner.zip": zipped({"名单.docx": docx("录取名单", links=[("http://b.test/", "详情")])}),
        "说明.txt": "请按时报名".encode("gbk"),
        "a.html": "<html><body><p>欢迎报考</p></body></html>",
    }
    page = read(zipped(members, zipfile.ZIP_STORED))
    lines = "简章.pdf 招生简章 inner.zip 名单.docx 录取名单 详情 说明.txt 请按时报名 a.html 欢迎报考"
    assert (page.content_type, page.text.split("\n")) == ("application/zip", lines.split())
    assert [link[:2] for link in page.links] == [("http://b.test/", "详情")]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_unlabelled_names_are_decoded(read, encoding):
    name = "招生简章.txt".encode(encoding)
    data = zipped({"x" * len(name): "text"}).replace(b"x" * len(name), name)
    assert read(data).text == "招生简章.txt\ntext"


def test_with_nothing_readable_the_most_specific_reason_is_given(refusal):
    assert refusal(zipped({"a.png": PICTURE, "b.pdf": pdf("", picture=True)})).startswith("scanned: b.pdf")
    assert refusal(zipped({"a.png": PICTURE})) == "unsupported: a.png: an image"
    assert refusal(zipped({})) == "unsupported: an empty archive"


def test_an_archive_with_a_password_is_encrypted(refusal):
    assert refusal(with_directory_field(zipped({"a.txt": "text"}), 8, b"\x01")).startswith("encrypted")


def test_archives_nest_three_deep_and_no_more(read, refusal):
    data = docx("招生简章")
    for _ in range(3):
        data = zipped({"inner": data})
    assert read(data).text.endswith("招生简章")
    assert refusal(zipped({"inner": data})) == "too large: more than 3 archives inside one another"


@pytest.mark.parametrize("name", ["a.txt", "word/document.xml"])
def test_a_bomb_is_refused(refusal, name):
    assert refusal(zipped({name: b"a" * 5_000_000})) == "too large: more than 400 times compressed"


def test_a_huge_member_is_refused_by_its_stated_size(refusal):
    data = with_directory_field(zipped({"word/document.xml": "<a/>"}), 24, struct.pack("<I", 1 << 30))
    assert refusal(data) == "too large: more than 268,435,456 bytes in one member"


def test_a_member_that_understates_its_size_is_broken(refusal):
    data = with_directory_field(zipped({"a.txt": b"a" * 5_000_000}), 24, struct.pack("<I", 100))
    assert refusal(data).startswith("broken")


def test_members_are_counted_across_nested_archives(refusal):
    inner = zipped(dict.fromkeys((f".{number}" for number in range(7000)), b""), zipfile.ZIP_STORED)
    assert refusal(zipped(dict.fromkeys("abc", inner))) == "too large: more than 20,000 members"


@pytest.mark.parametrize(("pack", "kind"), [(rar, "vnd.rar"), (seven_zip, "x-7z-compressed")])
def test_rar_and_7z_are_read_as_zip_is(read, pack, kind):
    inner = zipped({"内层.7z": seven_zip({"名单.docx": docx("姓名\t专业\n甲\t数学")})})
    members = {"简章.pdf": pdf("招生简章"), "photo.png": PICTURE, "b.zip": inner}
    page = read(b"\r\n" + pack(members))
    assert page.text == "简章.pdf\n招生简章\nb.zip\n内层.7z\n名单.docx\n姓名\t专业\n甲\t数学"
    assert page.markdown.startswith(
        "# 简章.pdf\n\n招生简章\n\n# b.zip\n\n## 内层.7z\n\n### 名单.docx\n\n| 姓名"
    )
    assert (page.content_type, page.kind) == (f"application/{kind}", "attachment")


def test_an_old_rar_may_name_its_members_in_gbk(read):
    assert read(rar({"招生简章.txt".encode("gbk"): b"text"})).text == "招生简章.txt\ntext"


def test_the_members_before_the_damage_in_a_rar_are_kept(read, refusal):
    data = rar({"a.txt": "欢迎报考".encode(), "b.txt": b"b" * 500})
    assert read(data[:-200]).text == "a.txt\n欢迎报考"
    assert refusal(data[:30]).startswith("broken")


def test_a_rar_with_a_password_is_encrypted(refusal):
    assert refusal(rar({"a.txt": b"text"}, flags=0x04)) == "encrypted: the archive needs a password"


def test_rar_5_is_read_unless_it_is_split_or_has_a_password(read, refusal):
    assert read(rar5("a.txt", "欢迎报考".encode())).text == "a.txt\n欢迎报考"
    assert refusal(rar5("a.txt", b"text", volume=True)).startswith("unsupported: one volume")
    assert refusal(rar5("a.txt", b"text", extra=b"\2\1\0")) == "encrypted: the archive needs a password"


def test_rar_and_7z_are_held_to_the_same_limits(refusal):
    assert refusal(seven_zip({"a.txt": b"a" * 5_000_000})) == "too large: more than 400 times compressed"
    assert refusal(rar({f".{n}": b"" for n in range(20_001)})) == "too large: more than 20,000 members"
    data = b"text"
    for pack in (rar, seven_zip, zipped, rar):
        data = pack({"inner": data})
    assert refusal(data) == "too large: more than 3 archives inside one another"


def test_a_missing_libarchive_is_named(tmp_path):
    (tmp_path / "a.rar").write_bytes(rar({"a.txt": b"text"}))
    code = f"from focused.extract import read_file; read_file({str(tmp_path / 'a.rar')!r})"
    env = os.environ | {"LIBARCHIVE": str(tmp_path / "absent.so")}
    run = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "unsupported: RAR and 7z need the system library libarchive" in run.stderr


def test_a_web_archive_is_read_as_its_pages(read):
    first = '<title>招生办法</title><h1>招生办法</h1><p>欢迎报考本校，详见<a href="b.htm">目录</a>。</p>'
    page = read(mhtml(first, "<p>第二张表</p>", location="http://b.test/a/"))
    assert (page.title, page.content_type, page.kind) == ("招生办法", "multipart/related", "attachment")
    assert page.text.endswith("欢迎报考本校，详见目录。\n第二张表")
    assert [link.url for link in page.links] == ["http://b.test/a/b.htm"]
    assert not read(mhtml(first)).links


def test_a_text_about_mime_is_no_web_archive(read):
    assert read(b"Notes on mail\nContent-Type: multipart/related\n").content_type == "text/plain"
