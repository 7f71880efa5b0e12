import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.errors import InputError
from focused.text.decode import decode, decode_user_file, read_text_file

SIMPLIFIED = "学校今年的招生计划已经公布，请考生在网上报名，有问题可以联系陶喆老师。"
TRADITIONAL = "學校今年的招生計畫已經公佈，請考生在網上報名，有問題可以聯繫我們。"
SAMPLES = [
    (SIMPLIFIED, "utf-8"),
    (SIMPLIFIED + "𠮷", "gb18030"),
    (TRADITIONAL, "gb18030"),
    (TRADITIONAL, "cp950"),
    (SIMPLIFIED, "utf-16-le"),
    (SIMPLIFIED, "utf-16-be"),
    ("来年度の入学試験の日程が決まりましたので、お知らせします。", "cp932"),
    ("来年度の入学試験の日程が決まりましたので、お知らせします。", "euc_jp"),
    ("내년도 입학시험 일정이 정해졌기에 학생들에게 알려 드립니다.", "cp949"),
    ("Les élèves étrangers déjà inscrits à l'université.", "cp1252"),
]


@pytest.mark.parametrize("label", ["", "utf-8", "text/html; charset=ISO-8859-1", "gb2312", "big5", "rot13"])
@pytest.mark.parametrize(("text", "encoding"), SAMPLES)
def test_bytes_decide_whatever_the_label(text, encoding, label):
    assert decode(text.encode(encoding), label) == (text, encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_cut_character_spoils_only_itself(encoding):
    data = "招生".encode(encoding)[:-1] + f"<p>{SIMPLIFIED}".encode(encoding)
    assert decode(data) == (f"招\ufffd<p>{SIMPLIFIED}", encoding)


def test_a_late_label_settles_a_rare_alphabet():
    text = f"<script>{' ' * 5000}</script><meta charset='windows-1251'>Приём студентов"
    assert decode(text.encode("cp1251")) == (text, "cp1251")


def test_ascii_keeps_its_label_for_queries():
    assert decode(b"<a href='?k=&#25307;'>", "GBK")[1] == "gb18030"


def test_a_stray_mark_does_not_make_gbk_utf8():
    assert decode(b"\xef\xbb\xbf" + SIMPLIFIED.encode("gbk")) == (SIMPLIFIED, "gb18030")


@pytest.mark.parametrize(("word", "encoding"), [("学校", "gbk"), ("招生", "gbk"), ("café", "utf-8")])
def test_a_single_word_is_enough(word, encoding):
    assert decode(word.encode(encoding))[0] == word


def test_reads_what_browsers_add_to_gbk_and_big5():
    assert decode(SIMPLIFIED.encode("gbk") + b"\x80 ")[0] == f"{SIMPLIFIED}€ "
    assert decode(f"{TRADITIONAL}嘅".encode("big5hkscs"))[0].endswith("我們。嘅")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "gbk", "big5", "utf-16", "utf-16-le", "utf-16-be"]
)
def test_user_files_in_any_encoding_and_line_ending(encoding):
    assert (
        decode_user_file("[words]\r\n招生 = 3\r大學 = 1\n".encode(encoding))
        == "[words]\n招生 = 3\n大學 = 1\n"
    )


def test_bad_user_files_are_named_with_the_cause(tmp_path):
    (tmp_path / "seeds.xlsx").write_bytes(b"PK\x03\x04\x14\0\0\0\x08\0" + bytes(range(256)))
    for name, cause in (("gone.txt", "no such file"), ("", "a folder"), ("seeds.xlsx", "not a text file")):
        with pytest.raises(InputError, match=cause) as caught:
            read_text_file(tmp_path / name)
        assert str(tmp_path / name) in str(caught.value)


@given(st.binary(), st.text(max_size=12) | st.sampled_from(["gbk", "big5", "hz", "utf-16", "koi8-r"]))
def test_any_bytes_give_text_and_a_codec(data, label):
    text, encoding = decode(data, label)
    assert len(text) <= len(data)
    assert "a".encode(encoding)


@given(st.text(st.characters(min_codepoint=0x20, codec="utf-8")))
def test_utf8_is_never_mistaken(text):
    assert decode(f"招{text}".encode())[0] == f"招{text}"
