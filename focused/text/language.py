"""The language of a text: by its script where that is enough, else by CLD2."""

from __future__ import annotations

import re

try:
    import pycld2
except ImportError:  # It has no wheel for some platforms, and is not required there.
    pycld2 = None

HAS_MODEL = pycld2 is not None
_PIECE = 500  # characters read from each of the start, the middle and the end
_MIN_CJK = 12  # fewer could be a name, or a heading that Chinese and Japanese write alike
_MIN_WORDS = 8
_KANA_SHARE = 0.15  # of CJK characters; Japanese prose has over 0.4, and Chinese that quotes it has little
_HAN_PER_WORD = 0.5  # Chinese pages list English names and papers, whereas English pages hardly quote Chinese

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]+")
_KANA = re.compile("[\u3041-\u30fa]+")
_HANGUL = re.compile("[\uac00-\ud7a3]+")
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7a3]")
_WORD = re.compile("[A-Za-z\xc0-\u024f\u0370-\u0dff\u10a0-\u1fff]{2,}|[\u0e00-\u109f]{2,5}")
_OLD_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def detect(text: str) -> str | None:
    """An ISO 639-1 code, or None when the text is too short to tell, or needs CLD2 where that is missing."""
    sample = _sample(text)
    if sample.isascii():
        return _by_model(sample) if len(_WORD.findall(sample)) >= _MIN_WORDS else None
    han = _count(_HAN, sample)
    most_words = (len(sample) - han) / 2
    if han >= max(_MIN_CJK, most_words * _HAN_PER_WORD) and not _KANA_OR_HANGUL.search(sample):
        return "zh"  # as most pages are, at half the cost
    kana, hangul = _count(_KANA, sample), _count(_HANGUL, sample)
    cjk, words = han + kana + hangul, len(_WORD.findall(sample))
    if cjk < words * _HAN_PER_WORD:
        return _by_model(sample) if words >= _MIN_WORDS else None
    if cjk < _MIN_CJK:
        return None
    if hangul > han + kana:
        return "ko"
    return "ja" if kana > cjk * _KANA_SHARE else "zh"


def _count(script: re.Pattern[str], sample: str) -> int:
    return sum(map(len, script.findall(sample)))


def _sample(text: str) -> str:
    if len(text) <= 3 * _PIECE:
        return text
    middle = (len(text) - _PIECE) // 2
    return f"{text[:_PIECE]} {text[middle : middle + _PIECE]} {text[-_PIECE:]}"


def _by_model(sample: str) -> str | None:
    if not HAS_MODEL:
        return None
    try:
        reliable, _, guesses = pycld2.detect(sample, isPlainText=True)
    except (pycld2.error, UnicodeError):  # it refuses control characters and unassigned code points
        printable = "".join(character if character.isprintable() else " " for character in sample)
        reliable, _, guesses = pycld2.detect(printable, isPlainText=True)
    code = _OLD_CODES.get(guesses[0][1], guesses[0][1])
    return code if reliable and len(code) == 2 and code not in ("un", "xx") else None
