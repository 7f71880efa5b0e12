"""Splits text into words: Chinese by jieba's dictionary, other scripts at spaces and punctuation."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType

from focused.text.fold import HAN, fold, singular
from focused.text.stopwords import STOP_WORDS

LETTER = rf"[^\W_{HAN}]"  # or digit, of a script that puts spaces between its words

_SUFFIX = r"(?:(?:\+\+|(?<=\b[cf])#)(?![a-z]))?"  # C++ and C# are not C
_RUN = re.compile(rf"[{HAN}]+|{LETTER}+{_SUFFIX}")
_PUNCTUATION = re.compile(r"[^\w +#-]+")
_singular = lru_cache(maxsize=4096)(singular)


@cache
def segmenter() -> ModuleType:
    """rjieba cuts 30 times as fast as jieba. Many commands and the first fetch do without its 30 MB."""
    return import_module("rjieba")


def words(text: str) -> list[str]:
    """The folded words of `text` in order, without stop words or punctuation."""
    found: list[str] = []
    cut = segmenter().cut
    for run in runs(fold(text)):
        if is_han(run[0]):
            found += cut(run)
        elif run not in STOP_WORDS:
            found.append(_singular(run))
    return [word for word in found if word not in STOP_WORDS]


def runs(folded: str) -> list[str]:
    """Each unbroken stretch of Chinese characters, and each word of another script."""
    return _RUN.findall(folded)


def clauses(folded: str) -> list[str]:
    """The stretches between punctuation marks and line ends."""
    return _PUNCTUATION.split(folded)


def is_han(character: str) -> bool:
    return (
        "\u3400" <= character <= "\u9fff" or character == "\u3007" or "\U00020000" <= character < "\U00040000"
    )
