import re
from pathlib import PureWindowsPath
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.archive.names import folded, mirror_path, variant

HTML, PDF = "text/html", "application/pdf"


@pytest.mark.parametrize(
    ("target", "content_type", "filename", "expected"),
    [
        ("", HTML, None, "index.html"),
        ("news/", HTML, None, "news/index.html"),
        ("news", HTML, None, "news.html"),
        ("News/v1.2/A.htm", HTML, None, "news/v1_2/A.htm"),
        ("list.jsp?id=3&to=a/b", HTML, None, "list.jsp@id=3&to=a_b.html"),
        (quote("招生/简章.html"), HTML, None, "招生/简章.html"),
        (quote("招生/简章.html", encoding="gbk"), HTML, None, "招生/简章.html"),
        ("get.jsp?id=3", PDF, "招生简章.pdf", "招生简章.pdf"),
        ("get.jsp?id=3", PDF, "get.jsp", "get.jsp@id=3.pdf"),
        ("a", PDF, "setup.exe", "setup.exe.pdf"),
        ("a.rar", "application/x-rar", None, "a.rar"),
        ("a", "application/x-unknown", None, "a.bin"),
        ("%2e%2e/%2e%2e%2fetc/..%5c..%5cx", HTML, None, "__/___etc/_.._x.html"),
        ("aux/con.html", HTML, None, "_aux/_con.html"),
        (".htaccess", "text/plain", None, "htaccess.txt"),
    ],
)
def test_a_name_follows_the_address_and_opens_with_the_right_program(
    target, content_type, filename, expected
):
    assert str(mirror_path(f"http://uni.test/{target}", content_type, filename)) == f"uni.test/{expected}"


def test_the_port_is_part_of_the_name_and_the_password_is_not():
    assert str(mirror_path("ftp://ann:secret@uni.test:2121/a.pdf", PDF)) == "uni.test_2121/a.pdf"


def test_names_that_some_system_takes_for_one_are_folded_alike():
    first, second = (mirror_path(f"http://uni.test/{name}", HTML) for name in ("É.html", "e%CC%81.HTML"))
    assert first != second and folded(first) == folded(second)
    assert str(variant(first, -2)) == "uni.test/É~fffffffe.html"


PARTS = st.text(max_size=300) | st.sampled_from(["..", ".", "NUL", "com1 .a", "a. ", "长" * 300, "C:", "-rf"])


@given(st.lists(PARTS, min_size=1, max_size=12), PARTS, st.none() | PARTS)
def test_any_address_gives_a_path_that_every_system_accepts(segments, query, filename):
    url = f"http://uni.test/{'/'.join(quote(each, safe='') for each in segments)}?{quote(query)}"
    path = variant(mirror_path(url, HTML, filename), 7)
    assert path.parts[0] == "uni.test" and len(str(path)) <= 190
    assert "." in path.name and not any("." in folder for folder in path.parts[1:-1])
    for part in path.parts:
        assert len(part.encode()) <= 255 and part.isprintable() and part == part.strip(". ")
        assert not re.search(r'[<>:"\\|?*]', part)
        assert not re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", part.split(".")[0].strip().lower())
    assert PureWindowsPath(path).parts == path.parts
