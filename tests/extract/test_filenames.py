from base64 import b64encode
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.extract.filenames import filename

URL, NAME = "http://a.test/download.jsp?id=1", "招生简章.pdf"


@pytest.mark.parametrize(
    "parameter",
    [
        f'filename="{NAME}"'.encode("gbk"),
        f"filename={NAME}; size=3".encode(),
        f"filename={quote(NAME)}".encode(),
        f"filename={quote(NAME, encoding='gbk')}".encode(),
        f"filename=\"a.pdf\"; filename*=UTF-8''{quote(NAME)}".encode(),
        b"filename*0*=gbk''%D5%D0%C9%FA; filename*1*=%BC%F2%D5%C2.pdf",
        b'filename="=?UTF-8?B?' + b64encode(NAME.encode()) + b'?="',
        f'filename="{NAME.encode().decode("latin-1")}"'.encode(),
        f'filename="C:\\upload\\{NAME}"'.encode(),
        f'filename="../../{NAME}"'.encode(),
    ],
)
def test_name_in_any_spelling(parameter):
    assert filename(URL, b"attachment; " + parameter) == NAME


def test_falls_back_on_the_address():
    assert filename(f"http://a.test/f/{quote(NAME, encoding='gbk')}?v=1", b"inline") == NAME
    assert filename("http://a.test/f/") is None


@given(st.sampled_from([b"filename=", b'filename="', b"filename*=", b"filename==?x?B?"]), st.binary())
def test_a_name_never_leaves_its_folder(start, rest):
    name = filename(URL, start + rest + b"?=")
    assert name.strip(".") and not set(name) & set("/\\\0")
