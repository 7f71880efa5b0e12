import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.extract.documents import rtf
from focused.extract.documents.draft import Draft

FONTS = rb"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 \'cb\'ce\'cc\'e5;}{\f2\fcharset136 Ming;}}"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (FONTS + rb"\f1\'d5\'d0{\f2\'a5\'cd}\'b0\'ec\f0 caf\'e9", "招生办café"),
        (rb"\ansicpg936 \'d5" + b"\r\n" + rb"\'d0\'86\'b4\'81@", "招喆丂"),
        (rb"\ansicpg1252 " + "研究生招生的通知".encode("gbk"), "研究生招生的通知"),
        (rb"\uc2\u25307\'d5\'d0\uc1\u29983?\u-10174?\u-8265?", "招生𠮷"),
        (rb"a{\*\generator x}{\pict\bin3 }}}}{\info{\author y}}\{b\}\\", "a{b}\\"),
        (rb"\intbl a\par b\cell c\cell\row\pard d\par e", "a b\tc\nd\ne"),
    ],
)
def test_text_comes_out_as_a_word_processor_shows_it(read, content, text):
    assert read(rb"{\rtf1" + content + b"}").text == text


def test_gives_links_and_the_title(read):
    link = rb'{\field{\*\fldinst{HYPERLINK "http://b.test/"}}{\fldrslt Apply}}'
    page = read(rb"{\rtf1{\info{\title Entry Rules}}University\par Entry rules: " + link + b"}")
    assert (page.title, page.links[0][:2]) == ("Entry Rules", ("http://b.test/", "Apply"))


def test_groups_nested_without_end_are_refused(refusal):
    assert refusal(rb"{\rtf1" + b"{" * 1000) == "too large: more than 256 nested groups"


WORDS = (
    rb"{ } \* \u \uc \bin \f \fcharset \ansicpg \field \fldrslt \title \cell \'d5 \' \ - 0 936 99999999999"
)


@given(st.lists(st.sampled_from(WORDS.split()) | st.binary(max_size=3), max_size=60))
def test_the_parser_accepts_any_run_of_tokens(tokens):
    assert rtf.read(rb"{\rtf1" + b"".join(tokens), Draft("http://a.test/")) == "application/rtf"
