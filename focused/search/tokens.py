"""Turns text into the index's tokens, and a word of a query into the tokens that it must meet.

A unit is one Chinese character, or one word of a script that has spaces. Each unit takes two
positions: itself, and the pair that it makes with the next character. Any stretch of Chinese is
then found as a chain of pairs, however a dictionary would have split the sentence around it.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from focused.text.fold import HAN, fold, singular

UNSPACED = f"{HAN}\u3041-\u3096\u30a1-\u30fa\u30fc\uac00-\ud7a3"  # with kana and Hangul
LETTER = rf"[^\W_{UNSPACED}]"
GAP = "_"  # holds the position of a pair that does not exist, and is not indexed
LONGEST_WORD = 48

_RUN = re.compile(rf"([{UNSPACED}]+)|({LETTER}+(?:(?:\+\+|(?<=(?<![a-z])[cf])#)(?![a-z]))?)")
_UNSPACED = re.compile(f"[{UNSPACED}]")

# Folded runs in order, each a word or an unbroken stretch of Chinese: ("2025", "年招生", "plan").
Phrase = tuple[str, ...]


class _Foldings(dict[int, str]):
    """By character, since a conversion that looks at context may fold a word and its sentence apart."""

    def __missing__(self, code: int) -> str:
        folded = fold(chr(code))
        parts = unicodedata.normalize("NFD", folded)
        if parts[:1].isascii():
            folded = "".join(part for part in parts if not unicodedata.combining(part))
        self[code] = folded
        return folded


FOLDINGS = _Foldings()


def folded(text: str) -> str:
    return text.lower() if text.isascii() else composed(text).translate(FOLDINGS)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def is_unspaced(run: str) -> bool:
    return bool(_UNSPACED.match(run))


def phrase_of(text: str) -> Phrase:
    return tuple(run or _stem(word) for run, word in _RUN.findall(folded(text)))


def units(phrase: Phrase) -> tuple[str, ...]:
    """The same for phrases that differ only in spaces and punctuation."""
    return tuple(unit for run in phrase for unit in (run if is_unspaced(run) else [run]))


def stream(text: str) -> str:
    """The tokens of a text, between spaces: 招生办 gives `招 招生 生 生办 办 _`."""
    tokens: list[str] = []
    for run, word in _RUN.findall(folded(text)):
        if word:
            tokens += (_stem(word), GAP)
        else:
            tokens += (run[0], *[f"{one}{two} {two}" for one, two in pairwise(run)], GAP)
    return " ".join(tokens)


def placed(phrase: Phrase) -> list[tuple[int, str]]:
    """The tokens that a text must have to contain `phrase`, each with its position."""
    tokens, position = [], 0
    for run in phrase:
        if is_unspaced(run) and len(run) > 1:
            tokens += [(position + 2 * at + 1, run[at : at + 2]) for at in range(len(run) - 1)]
            position += 2 * len(run)
        else:
            tokens.append((position, run))
            position += 2
    return [(at - tokens[0][0], token) for at, token in tokens]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return singular(word)[:LONGEST_WORD]
