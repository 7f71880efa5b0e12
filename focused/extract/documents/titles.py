"""Whether the title in a document's metadata says what the document is."""

from __future__ import annotations

import re

_OPENING = 3000  # characters in which a title is looked for
_MIN_LENGTH = 4
_MAX_LENGTH = 200
_MIN_SHARE = 0.8
_STOCK = re.compile(
    r"(?:untitled|title|(?:powerpoint )?(?:presentation|演示文稿)|slide|document|book|sheet"
    r"|幻灯片|文档|工作簿|无?标题|附件|附表)[\W\d一二三四五六七八九十]*"
    r"|microsoft .* - .*|.*\.[a-z]{3,4}"  # the name of a file
    r"|[\W\d]*|.*〔\d{4}〕\s?\d+\s?号",  # a serial number
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-z]+|\d+|(?=([^\W\da-z]{2}))")


def is_real_title(title: str, text: str) -> bool:
    """Most are the program's default, or were left by the file that the author started from.

    So a title counts only if the text opens with much the same words, and with the same numbers.
    """
    if not _MIN_LENGTH <= len(title) <= _MAX_LENGTH or _STOCK.fullmatch(title):
        return False
    opening = "".join(text[:_OPENING].lower().split())
    words = [found[0] or found[1] for found in _WORD.finditer(title.lower())]
    missing = [word for word in words if word not in opening]
    return (
        bool(words) and len(missing) <= (1 - _MIN_SHARE) * len(words) and not any(map(str.isdigit, missing))
    )
