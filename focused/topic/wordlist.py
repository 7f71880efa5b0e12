"""Divides guide words as people type them on one line or in a form."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from focused.text.fold import HAN

SEPARATOR = re.compile(r"[,，、;；\n]")
COLON = re.compile("[:：=＝]")
QUOTES = "\"'“”‘’"

_TOKEN = re.compile(rf"(?:[\"'“‘][^{QUOTES}]*[\"'”’])?\S*")
_CHINESE = re.compile(f"[{HAN}]")
_STRAY_WEIGHT = re.compile(r"[-−－]?\d(\.\d+)?")


def entries(text: str) -> Iterator[str]:
    """Each word or phrase, with its weight if it has one.

    Chinese has no spaces inside a phrase, so there a space separates. Between Chinese and another script it
    may do either (AI 芯片), and is taken to separate unless a comma or a weight shows where the phrase ends.
    """
    listed = [" ".join(entry.split()) for entry in SEPARATOR.split(text) if entry.strip()]
    for entry in listed:
        tokens = [each for each in _TOKEN.findall(re.sub(f" ?({COLON.pattern}) ?", r"\1", entry)) if each]
        pairs = list(pairwise(tokens))
        apart = [_are_apart(before, after) for before, after in pairs]
        by_spaces = any(apart) or not (len(listed) > 1 or COLON.search(entry))
        phrase = [tokens[0]]
        for (before, after), is_apart in zip(pairs, apart, strict=True):
            if _CHINESE.match(before[-1]) and _STRAY_WEIGHT.fullmatch(after):
                phrase.append(f":{after}")
            elif is_apart or phrase[-1][0] == ":" or (by_spaces and _CHINESE.search(before[-1] + after[0])):
                yield " ".join(phrase)
                phrase = [after]
            else:
                phrase.append(after)
        yield " ".join(phrase)


def as_entry(word: str) -> str:
    """A spelling that `entries` does not divide. The marks that it loses play no part in matching."""
    word = re.sub(f"{SEPARATOR.pattern}|{COLON.pattern}", " ", word)
    return '"' + re.sub(f"[{QUOTES}]", " ", word) + '"' if " " in word and _CHINESE.search(word) else word


def _are_apart(before: str, after: str) -> bool:
    is_quoted = any(
        len(token) > 1 and token[0] in QUOTES and token[-1] in QUOTES for token in (before, after)
    )
    return bool(is_quoted or COLON.search(before) or (_CHINESE.search(before) and _CHINESE.search(after)))
