"""Finds given words and phrases in folded text without segmenting all of it.

A substring search finds the candidates, and the segmenter is asked only about their surroundings.
"""

from __future__ import annotations

import os.path
import re
from functools import cached_property, lru_cache
from itertools import pairwise

from focused.text.fold import fold, singular, spellings
from focused.text.segment import LETTER, is_han, runs, segmenter

# Characters on each side that the segmenter sees. Words farther away hardly ever move a boundary.
_CONTEXT = 4


def parts(phrase: str) -> tuple[str, ...]:
    """What two spellings of one phrase have in common. Empty if it has no letter or digit."""
    return tuple(map(singular, runs(fold(phrase))))


class Phrase:
    """One word or phrase, which need not be in the dictionary."""

    def __init__(self, written: str) -> None:
        self.parts = parts(written)
        self.needle = _shared_start(self.parts[0])  # every match starts with this
        self._chinese = is_han(self.parts[0][0]), is_han(self.parts[-1][0])

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(_expression(self.parts))

    def spans(self, folded: str) -> list[tuple[int, int]]:
        """Where the phrase stands as a word, or as a part of a compound."""
        if self.needle not in folded:
            return []
        spans = (match.span() for match in self._pattern.finditer(folded))
        return [span for span in spans if self._stands(folded, *span)]

    def _stands(self, text: str, start: int, end: int) -> bool:
        if not self._chinese[0] and start and text[start - 1].isalnum() and not is_han(text[start - 1]):
            return False
        if not any(self._chinese):
            return True
        return _is_word(text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT])


def _shared_start(part: str) -> str:
    return os.path.commonprefix(spellings(part))  # noqa: RUF071 (these are words, not paths)


def _expression(pieces: tuple[str, ...]) -> str:
    expression = _any_spelling(pieces[0])
    for before, piece in pairwise(pieces):
        spaced = not is_han(before[0]) and not is_han(piece[0])
        expression += r"(?:['’]s)?[\s_./&'’+-]{1,4}" if spaced else r"[\s_./&·、+-]{0,3}"
        expression += _any_spelling(piece)
    return expression if is_han(pieces[-1][0]) else rf"{expression}(?!{LETTER}|\+\+)"


def _any_spelling(part: str) -> str:
    """The literal start lets the regular expression engine skip ahead."""
    if is_han(part[0]):
        return part
    start = _shared_start(part)
    return f"{re.escape(start)}(?:{'|'.join(re.escape(form[len(start) :]) for form in spellings(part))})"


@lru_cache(maxsize=2048)
def _is_word(before: str, found: str, after: str) -> bool:
    """Whether neither end of `found` tears a dictionary word apart.

    The segmenter's guesses at unknown words are off: the user's word is the better guess.
    """
    start, end = len(before), len(before) + len(found)
    position = 0
    for token in segmenter().cut(before + found + after, False):
        first, last = max(start - position, 0), min(end - position, len(token))
        if 0 < last - first < len(token) and is_han(token[0]) and not _is_component(token, first, last):
            return False
        position += len(token)
    return True


def _is_component(compound: str, first: int, last: int) -> bool:
    """招生 is a part of 招生办 and 学生 of 大学生; 服 is none of 服务, nor 华人 of 中华人民共和国."""
    if last - first < 2:
        return False
    if first == 0 or last == len(compound):
        return True
    return not any(segmenter().has_word(compound[edge - 1 : edge + 1]) for edge in (first, last))
