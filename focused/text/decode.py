"""Bytes to text, by what the bytes are. A label only settles what they leave open.

Encodings are named by their Python codecs, and always by the widest of a family: GB2312 and GBK
are `gb18030`, Big5 is `cp950`, and Latin-1 is `cp1252`.
"""

from __future__ import annotations

import codecs
import re
from functools import lru_cache
from pathlib import Path

from focused.errors import InputError

_SAMPLE = 8192  # bytes of non-ASCII text that a guess is made from
_SNIFFED = 2048
_LABEL_REACH = 65536  # a label may follow long scripts, far past the 1,024 bytes that the standard allows
_UTF8_DAMAGE = 0.2  # of non-ASCII characters; legacy text read as UTF-8 comes to 0.6 or more
_CONVINCING = 0.12  # share of common characters; real text has about 0.5, and misread text under 0.05
_LABEL_BONUS = 0.1
_CONTROL_SHARE = 0.05  # random bytes have 0.1

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
_WIDER = {
    **dict.fromkeys(("gb2312", "gbk", "x-gbk", "gb_2312-80", "gb-2312"), "gb18030"),
    **dict.fromkeys(("big5", "big5hkscs", "x-x-big5", "cn-big5", "big-5"), "cp950"),
    **dict.fromkeys(("shift_jis", "x-sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("ascii", "iso8859-1"), "cp1252"),
    **dict.fromkeys(("tis-620", "windows-874"), "cp874"),
    "euc_kr": "cp949",
}
_SINGLE_BYTE = ("cp125", "iso8859", "koi8", "cp866", "cp874", "mac-")
_SEVEN_BIT = {"iso2022_jp": b"\x1b$", "hz": b"~{"}

_SHARED = (
    "的一是不了在人有我他中大上和到以要就出也生年子地得可下自之能作工方行家成分法如都同定本公高心理新文日月"
    "用部通知名主前所者教科研究院校招考取事全其天小多好看起然政民力三十等加外表合代重市及期度活目建程系信息"
    "首告示京北南山海第政府服提交入回最近明想意情正面手水化平利性相又因但只被使此更她你那些很把去道，。、："
)
_SIMPLIFIED = (
    "这个们来为国说时会对于过发后里学经么现当动还进开没实与长业关点从将两间问机员务报电体录网页师专应题"
)
_TRADITIONAL = (
    "這個們來為國說時會對於過發後裡學經麼現當動還進開沒實與長業關點從將兩間問機員務報電體錄網頁師專應題"
)
_JAPANESE = "のにはをたがでてとしれさいるかなすまもこっらりーンスト、。日本年月人大学会"
_KOREAN = "이다는의에을를하고가지한로기사서은도리자대시인수정일니어나있해그아전부적들제구상보학교원국습"
# In order of preference, for text too short to tell them apart.
_COMMON = {
    "gb18030": frozenset(_SHARED + _SIMPLIFIED + _TRADITIONAL),
    "cp950": frozenset(_SHARED + _TRADITIONAL),
    "cp932": frozenset(_JAPANESE),
    "euc_jp": frozenset(_JAPANESE),
    "cp949": frozenset(_KOREAN),
}

_CHARSET = re.compile(r"charset\s*=\s*[\"']?\s*([\w.:-]+)", re.IGNORECASE)
_OWN_LABEL = re.compile(
    rb"<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,60}?encoding)\s*=\s*[\"']?\s*([\w.:-]+)", re.IGNORECASE
)
_HIGH_RUN = re.compile(rb"[\x80-\xff](?:[\x80-\xff]|(?<=[\x80-\xff])[\x30-\x7e]){0,1023}")
_HIGH_PAIR = re.compile(rb"[\x80-\xff]{2}")
_THREE_BYTES = re.compile(rb"[\xe0-\xf4]")
_HIGH = bytes(range(0x80, 0x100))
_CONTROLS = bytes(set(range(0x20)) - set(b"\t\n\r\f\v\x1b"))


def decode(data: bytes, label: str = "") -> tuple[str, str]:
    """The text of crawled bytes, and its encoding. `label` is a charset or a whole Content-Type."""
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            data = data[len(mark) :]
            if encoding != "utf-8":
                return data.decode(encoding, "replace"), encoding
            label = encoding  # often the mark of one included file, before a page in GBK
            break
    if wide := _utf16(data[:_SNIFFED]):
        return data.decode(wide, "replace"), wide
    if data.isascii():
        return _decode_ascii(data, label)
    if (text := _as_utf8(data)) is not None and not _only_looks_like_utf8(data, text):
        return text, "utf-8"
    encoding = _legacy(data, _labels(data, label))
    return data.decode(encoding, "focused.lenient"), encoding


def is_binary(data: bytes) -> bool:
    """Whether the bytes are text in no encoding. A few stray control characters are allowed."""
    head = data[:_SNIFFED]
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls <= max(2, len(head) * _CONTROL_SHARE):
        return False
    return not head.startswith(tuple(mark for mark, _ in _BOMS)) and not _utf16(head)


def decode_user_file(data: bytes) -> str:
    """The text of a file that a person saved, with plain line feeds."""
    text = decode(data)[0]
    if is_binary(data) or "\0" in text:
        raise InputError("this is not a text file; save it as plain text, best in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text_file(path: str | Path) -> str:
    """`decode_user_file` for a file on disk. Every failure names the file."""
    data = read_bytes(path)
    try:
        return decode_user_file(data)
    except InputError as error:
        raise InputError(error.cause, path) from None


def read_bytes(path: str | Path) -> bytes:
    """The content of a file that the user named, or an `InputError` that says why not."""
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except IsADirectoryError:
        raise InputError("this is a folder, not a file", path) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', error)})", path) from None


def _utf16(head: bytes) -> str | None:
    """UTF-16 without a mark shows in the zero bytes of its ASCII, or else in its Chinese."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 8:
        encoding = "utf-16-be" if even > odd else "utf-16-le"
        narrow = head.decode(encoding, "replace").encode()
        if len(narrow.translate(None, _CONTROLS)) > len(narrow) * (1 - _CONTROL_SHARE):
            return encoding
    if not (even or odd) and (head.isascii() or _as_utf8(head) is not None or b"</" in head):
        return None
    to_beat = max(2 * _CONVINCING, *(_fit(head, encoding) for encoding in ("gb18030", "cp950")))
    for encoding in ("utf-16-le", "utf-16-be"):
        if _share_common(head.decode(encoding, "replace"), _COMMON["gb18030"]) > to_beat:
            return encoding
    return None


def _decode_ascii(data: bytes, label: str) -> tuple[str, str]:
    """Here the label still matters: it is the encoding of queries written with character references."""
    encoding = next(iter(_labels(data, label)), "utf-8")
    if b"\x1b$B" in data:
        encoding = "iso2022_jp"
    return data.decode(encoding, "replace"), encoding


def _as_utf8(data: bytes) -> str | None:
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    non_ascii = len(text) - len(data.translate(None, _HIGH))
    return text if damaged <= non_ascii * _UTF8_DAMAGE else None


def _only_looks_like_utf8(data: bytes, text: str) -> bool:
    """A word or two of GBK can be valid UTF-8: 学校 reads as a Cyrillic yus and a U."""
    if len(data) - len(text) > 8 or _THREE_BYTES.search(data):
        return False
    odd_letters = any(
        "\u0180" <= letter < "\u0386" or "\u0460" <= letter < "\u05d0" for letter in text if letter > "\x7f"
    )
    return odd_letters and _fit(data, "gb18030") >= 0.5


def _labels(data: bytes, label: str) -> list[str]:
    """The codecs that the header and the document name, in that order."""
    names = [found[1] if (found := _CHARSET.search(label)) else label]
    if own := _OWN_LABEL.search(data, 0, _LABEL_REACH):
        names.append(own[1].decode())
    return [codec for name in names if (codec := _codec(name[:40]))]


@lru_cache(256)
def _codec(label: str) -> str | None:
    name = label.strip(" \"'").lower()
    try:
        name = _WIDER.get(name) or codecs.lookup(name).name
    except (LookupError, ValueError):
        return None
    name = _WIDER.get(name, name)
    known = name == "utf-8" or name in _COMMON or name in _SEVEN_BIT or name.startswith(_SINGLE_BYTE)
    return name if known else None


def _legacy(data: bytes, labels: list[str]) -> str:
    sample = _sample(data)
    fits = {encoding: _fit(sample, encoding) for encoding in _COMMON}
    best = max(fits, key=lambda encoding: fits[encoding] + _LABEL_BONUS * (encoding in labels))
    paired = 2 * len(_HIGH_PAIR.findall(sample)) / (len(sample) - len(sample.translate(None, _HIGH)))
    if fits[best] >= 0 and best in labels:
        return best
    if fits[best] >= _CONVINCING and paired > 0.3:
        return best
    single = [label for label in labels if label.startswith(_SINGLE_BYTE)]
    # Servers say Latin-1 by default, whereas any other label was somebody's choice.
    if chosen := [label for label in single if label != "cp1252"]:
        return chosen[0]
    if paired < 0.5:
        return "cp1252"
    if fits[best] >= 0:
        return best
    return _other_alphabet(sample, labels) or best


def _sample(data: bytes) -> bytes:
    """Runs of non-ASCII text only, so that markup costs nothing and a cut character spoils one run."""
    runs, size = [], 0
    for run in _HIGH_RUN.finditer(data):
        runs.append(run[0])
        size += len(run[0])
        if size > _SAMPLE:
            break
    return b"    ".join(runs) + b"    "


def _fit(sample: bytes, encoding: str) -> float:
    return _share_common(sample.decode(encoding, "replace"), _COMMON[encoding])


def _share_common(text: str, common: frozenset[str]) -> float:
    """The share of common characters among those beyond ASCII, less the share that would not decode."""
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return (sum(map(common.__contains__, text)) - text.count("\ufffd")) / (non_ascii or 1)


def _other_alphabet(sample: bytes, labels: list[str]) -> str | None:
    from charset_normalizer import from_bytes  # slow, and needed only for unlabelled Cyrillic and the like

    alphabets = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"]
    guess = from_bytes(sample.replace(b"    ", b" "), cp_isolation=alphabets).best()
    if guess and guess.coherence:
        return _codec(guess.encoding)
    return next((label for label in labels if label != "utf-8"), None)


def _lenient(error: UnicodeError) -> tuple[str, int]:
    """Read what browsers read and Python's codecs do not, and lose one byte for anything else."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if error.encoding == "gb18030" and pair[0] == 0x80:
        return "€", error.start + 1
    if error.encoding == "cp950" and "\ufffd" not in (hong_kong := pair.decode("big5hkscs", "replace")):
        return hong_kong, error.start + 2
    if error.encoding == "cp950" and 0x81 <= pair[0] < 0xFF and pair[1:] >= b"\xa1":
        return "\ufffd", error.start + 2  # a user-defined character: stay in step with the next one
    return "\ufffd", error.start + 1


codecs.register_error("focused.lenient", _lenient)
