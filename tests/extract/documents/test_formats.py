"""What holds for every format."""

import io
import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from functools import cache

import olefile
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from focused.errors import Unreadable
from focused.extract import Reader
from focused.records import Body
from tests.support import documents as make

TEXT = "硕士研究生招生简章\n专业\t人数\t备注\n数学\t\t全日制\n欢迎报考 Apply now"
PROSE = "硕士研究生招生简章\n欢迎报考"
OFFICE = "application/vnd.openxmlformats-officedocument."
FORMATS = {
    "pdf": (PROSE, "application/pdf"),
    "ofd": (PROSE, "application/ofd"),
    "ppt": (PROSE, "application/vnd.ms-powerpoint"),
    "doc": (TEXT, "application/msword"),
    "xls": (TEXT, "application/vnd.ms-excel"),
    "rtf": (TEXT, "application/rtf"),
    "docx": (TEXT, f"{OFFICE}wordprocessingml.document"),
    "xlsx": (TEXT, f"{OFFICE}spreadsheetml.sheet"),
    "pptx": (TEXT, f"{OFFICE}presentationml.presentation"),
}


CONTAINERS = ("zipped", "rar", "seven_zip", "mhtml")


@cache
def contained(name):
    if name == "mhtml":
        return make.mhtml(f"<p>{PROSE}</p>")
    return getattr(make, name)({"a.docx": sample("docx"), "b.txt": PROSE.encode()})


def sample(name):
    return getattr(make, name)(FORMATS[name][0])


@pytest.mark.parametrize("name", FORMATS)
def test_is_known_by_content_and_keeps_paragraphs_and_rows(read, name):
    page = read(sample(name))
    assert (page.text, page.content_type) == FORMATS[name]
    assert page.title == "硕士研究生招生简章"
    assert Reader().choose(Body("http://a.test/", sample(name))).heavy


@pytest.mark.parametrize("name", FORMATS)
def test_blank_lines_from_a_download_script_do_no_harm(read, name):
    assert read(b"\r\n\r\n" + sample(name)).text == FORMATS[name][0]


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"rtf"}))
def test_a_file_cut_short_is_broken(refusal, name):
    assert refusal(sample(name)[:200]).startswith("broken")


def test_choosing_imports_none_of_the_libraries():
    code = "import sys, focused.extract.documents; print({'pypdfium2', 'pdfminer', 'xlrd'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def damaged(data, chance):
    data = bytearray(data)
    filled = [at for at, byte in enumerate(data) if byte not in (0, 255)] or [0]
    for _ in range(chance.randint(1, 4)):
        at, size = chance.choice(filled) + chance.randrange(3), chance.choice((1, 1, 2, 4))
        other = chance.choice(filled)
        choices = (
            chance.randbytes(size),
            b"\xff" * size,
            b"\0" * size,
            b"9" * size,
            b"",
            data[other : other + 20],
        )
        data[at : at + size] = chance.choice(choices)
    return bytes(data)


def damaged_inside(data, chance):
    """In a sound container, so that the damage reaches the format's own parser."""
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts, pack = {name: archive.read(name) for name in archive.namelist()}, make.zipped
    elif data.startswith(olefile.MAGIC):
        file = olefile.OleFileIO(io.BytesIO(data))
        parts, pack = {name: file.openstream(name).read() for (name,) in file.listdir()}, make.compound
    else:
        return data[: chance.randrange(len(data))]
    name = chance.choice(list(parts))
    return pack(parts | {name: damaged(parts[name], chance)})


@pytest.mark.parametrize("name", [*FORMATS, *CONTAINERS])
@settings(max_examples=150)
@given(seed=st.integers(0, 2**32), harm=st.sampled_from([damaged, damaged_inside]))
def test_a_damaged_file_is_read_or_unreadable(read, name, seed, harm):
    data = contained(name) if name in CONTAINERS else sample(name)
    with suppress(Unreadable):
        read(harm(data, random.Random(seed))).text.encode()
