"""Faint signs of a guide word, which may order links but never keep a page."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from anyascii import anyascii

from focused.text.fold import fold

INITIALS_WORTH = 0.7  # of the whole spelling
CHARACTERS_WORTH = 0.7
_FEWEST_LETTERS = 4  # a shorter spelling turns up inside other words
_BESIDE_INITIALS = 4  # letters: a folder's name is the initials of a few words, as zcfg for 政策法规
_CHINESE = re.compile(r"[\u4e00-\u9fff]+")
_CACHED = 4096


class Hints:
    def __init__(self, words: Mapping[str, float]) -> None:
        self._spellings: dict[str, float] = {}
        self._initials: dict[str, float] = {}
        self._characters: defaultdict[str, float] = defaultdict(float)
        top = max(words.values(), default=0)
        for word, weight in sorted(words.items(), key=lambda pair: pair[1]):
            if weight > 0:
                self._add(fold(word), weight / top)
        self.in_address = lru_cache(_CACHED)(self._in_address)
        self.in_name = lru_cache(_CACHED)(self._in_name)

    def _in_address(self, words: str) -> float:
        """A guide word run into others, in pinyin, or as its initials: financialaid, yiqing, tzgg."""
        words = words.lower()
        whole = sum(worth for spelling, worth in self._spellings.items() if spelling in words)
        initials = [
            worth
            for letters, worth in self._initials.items()
            if letters in words and any(_begins_or_ends(word, letters) for word in words.split())
        ]
        return max(_promise(whole), INITIALS_WORTH * _promise(max(initials, default=0)))

    def _in_name(self, name: str) -> float:
        """Chinese abbreviates by characters, so 法学院 speaks for 法律, and 党务 for 党建."""
        shared = self._characters.keys() & set(fold(name)) if self._characters else ()
        return CHARACTERS_WORTH * _promise(sum(self._characters[character] for character in shared))

    def _add(self, word: str, worth: float) -> None:
        spelling = re.sub("[^a-z]", "", anyascii(word).lower())
        if _CHINESE.fullmatch(word):
            for character in set(word):
                self._characters[character] += worth / len(word)
            if len(word) > 1:
                self._initials["".join(anyascii(character)[:1] for character in word).lower()] = worth
        elif spelling.endswith(("y", "s")) and len(spelling) > _FEWEST_LETTERS + 1:  # library, libraries
            spelling = spelling[:-1]
        if len(spelling) >= _FEWEST_LETTERS:
            self._spellings[spelling] = worth


def _begins_or_ends(word: str, letters: str) -> bool:
    return len(word) <= len(letters) + _BESIDE_INITIALS and (
        word.startswith(letters) or word.endswith(letters)
    )


def _promise(total: float) -> float:
    return total / (1 + total)
