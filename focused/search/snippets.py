"""Picks the stretch of a page that best shows why it was found, and marks the words in it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from focused.search.results import Span
from focused.search.tokens import FOLDINGS, LETTER, LONGEST_WORD, Phrase, is_unspaced
from focused.text.fold import spellings

WIDTH = 120  # characters of Chinese; twice as many of a narrow script
_LEAD = 24  # at most this much comes before the first word
_PASSAGE = 2000  # a long text is read this much at a time, until a passage has every word
_FURTHEST = 30_000  # and after this much, until a passage has any
_SENTENCE_END = re.compile(r"[。！？；\n]|[.!?;] ")
_ELLIPSIS = "…"

_Found = tuple[int, int, int]  # start, end, and which phrase


def one_line(text: str) -> str:
    """Without anything that a terminal would act on, or that reorders the text around it."""
    text = " ".join(text.split())
    if text.isprintable():
        return text
    return " ".join("".join(char if char.isprintable() else _stand_in(char) for char in text).split())


def _stand_in(char: str) -> str:
    return " " if FOLDINGS[ord(char)] else ""


class Highlighter:
    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self._patterns = [re.compile(r"[\W_]*".join(map(_pattern, phrase))) for phrase in phrases]

    def spans(self, text: str) -> list[Span]:
        """Where the phrases stand, in order, with those that touch made one."""
        merged: list[Span] = []
        for start, end, _ in self._find(text):
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def snippet(self, text: str, beside: str = "") -> str:
        """From `text`, unless only the words `beside` it, such as its link's, have what was asked for."""
        for source in (text, beside):
            if (first := self._best_start(source)) is not None:
                return _cut(source, first)
        return _cut(text or beside, 0)

    def _best_start(self, text: str) -> int | None:
        most, best = 0, None
        for offset in range(0, len(text) if self._patterns else 0, _PASSAGE):
            for count, start in _windows(self._find(text[offset : offset + _PASSAGE + WIDTH])):
                if count > most:
                    most, best = count, offset + start
            if most == len(self._patterns) or (most and offset >= _FURTHEST):
                break
        return best

    def _find(self, text: str) -> list[_Found]:
        folded = text.translate(FOLDINGS)
        found = sorted(
            (*match.span(), which)
            for which, pattern in enumerate(self._patterns)
            for match in pattern.finditer(folded)
        )
        if not found or text.isascii():
            return found
        # A character may fold to several, as ㈠ and ﬁ do, or to none.
        ends = list(accumulate(map(len, map(FOLDINGS.__getitem__, map(ord, text)))))
        return [(bisect_right(ends, start), bisect_left(ends, end) + 1, which) for start, end, which in found]


def _pattern(run: str) -> str:
    if is_unspaced(run):
        return run
    forms = "|".join(map(re.escape, spellings(run)))
    rest = f"{LETTER}*" if len(run) == LONGEST_WORD else ""
    return rf"(?<!{LETTER})(?:{forms}){rest}(?!{LETTER})"


def _windows(found: list[_Found]) -> Iterator[tuple[int, int]]:
    """For each match, how many different phrases a snippet that began with it would show."""
    inside: Counter[int] = Counter()
    ahead = 0
    for at, (start, _, which) in enumerate(found):
        while ahead < len(found) and (ahead <= at or found[ahead][1] <= start + WIDTH - _LEAD):
            inside[found[ahead][2]] += 1
            ahead += 1
        yield len(inside), start
        inside[which] -= 1
        if not inside[which]:
            del inside[which]


def _cut(text: str, first: int) -> str:
    """The stretch that shows `first`, from the start of its sentence if that is near."""
    scale = 2 if len(text[first : first + WIDTH].encode()) < 1.5 * len(text[first : first + WIDTH]) else 1
    start = max(first - _LEAD * scale, 0)
    ends = [match.end() for match in _SENTENCE_END.finditer(text, start, first)]
    start = ends[-1] if ends else _word_edge(text, start, first)
    end = min(start + WIDTH * scale, len(text))
    end = _word_edge(text, end, min(end + _LEAD, len(text)))
    before, after = _ELLIPSIS if start else "", _ELLIPSIS if end < len(text) else ""
    return before + one_line(text[start:end]) + after


def _word_edge(text: str, at: int, limit: int) -> int:
    while 0 < at < limit and (pair := text[at - 1 : at + 1]).isascii() and pair.isalnum():
        at += 1
    return at
