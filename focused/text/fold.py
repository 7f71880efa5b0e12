"""Brings the spellings of one word to one form."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import opencc

HAN = "\u3007\u3400-\u9fff\U00020000-\U0003ffff"

_HAN_RUN = re.compile(f"[{HAN}]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
# NFKC is ten times faster on text that needs no change, and these marks are usually all that does.
_COMMON_WIDE = [(mark, unicodedata.normalize("NFKC", mark)) for mark in "，：；（）！？…\u3000\u00a0"]

_IRREGULAR = {
    "alumni": "alumnus", "analyses": "analysis", "bacteria": "bacterium", "children": "child",
    "crises": "crisis", "criteria": "criterion", "curricula": "curriculum", "feet": "foot",
    "fungi": "fungus", "geese": "goose", "halves": "half", "heroes": "hero", "hypotheses": "hypothesis",
    "indices": "index", "knives": "knife", "leaves": "leaf", "matrices": "matrix", "men": "man",
    "mice": "mouse", "nuclei": "nucleus", "phenomena": "phenomenon", "potatoes": "potato",
    "quizzes": "quiz", "shelves": "shelf", "syllabi": "syllabus", "teeth": "tooth", "theses": "thesis",
    "tomatoes": "tomato", "vertices": "vertex", "volcanoes": "volcano", "wives": "wife", "wolves": "wolf",
    "women": "woman", "cpus": "cpu", "gpus": "gpu", "menus": "menu", "apis": "api", "taxis": "taxi",
}  # fmt: skip
_KEEPS_ITS_E = "ache avalanche cache calorie cookie headache movie niche rookie zombie"
_ADDS_ES = "alias atlas bias bonus bus campus canvas census gas lens status syllabus virus"
_ONLY_LOOKS_PLURAL = "aids economics mathematics news physics politics series species"
_SINGULAR = (
    _IRREGULAR
    | {word + "s": word for word in _KEEPS_ITS_E.split()}
    | {word + "es": word for word in _ADDS_ES.split()}
    | {word: word for word in f"{_ADDS_ES} {_ONLY_LOOKS_PLURAL}".split()}
)
_ENDINGS = (
    "", "e", "y", "al", "ic", "ical", "ist", "istry", "ism", "ian", "an", "ion", "ious", "ous", "er", "or",
    "ing", "ed", "ment",
)  # fmt: skip
_SURE_ENDINGS = ("istry", "ical")  # what comes before these is a stem even if a letter shorter
_SHORTEST_STEM = 5  # shorter ones have false relatives: "part" and "party", "mode" and "modal"


def fold(text: str) -> str:
    """Lower case, ordinary width and simplified characters. Plurals are left to `singular`."""
    if text.isascii():
        return text.lower()
    for wide, narrow in _COMMON_WIDE:
        text = text.replace(wide, narrow)
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    traditional, convert = _simplifier()
    if not traditional.search(text):
        return text
    return _HAN_RUN.sub(lambda run: convert(run[0]) if traditional.search(run[0]) else run[0], text)


@cache
def _simplifier() -> tuple[re.Pattern[str], Callable[[str], str]]:
    """A quick test for traditional characters, which spares most pages the converter; and the converter."""
    convert = opencc.OpenCC("t2s").convert
    characters = [chr(code) for code in range(0x3400, 0xA000)]
    converted = convert("\n".join(characters)).split("\n")
    changed = "".join(old for old, new in zip(characters, converted, strict=True) if old != new)
    return re.compile(f"[{changed}]"), convert


def singular(word: str) -> str:
    """The singular of a lower-case English word. Any other word comes back as it is."""
    if word in _SINGULAR:
        return _SINGULAR[word]
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    stem = word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]
    return _SINGULAR.get(stem, stem)


def spellings(word: str) -> list[str]:
    """The words whose singular is `word`, itself first."""
    plurals = [word + "s", word + "es", word[:-1] + "ies", *_IRREGULAR]
    return [word, *(plural for plural in plurals if singular(plural) == word)]


def relatives(word: str) -> list[str]:
    """Words that may be derived from the same English stem, such as chemical and chemist for chemistry.

    Many of them do not exist, which does no harm to a search for them.
    """
    if not (word.isascii() and word.isalpha() and len(word) >= _SHORTEST_STEM):
        return []
    stems = [word.removesuffix(ending) for ending in _ENDINGS]
    stem = min(
        (stem for stem in stems if len(stem) >= _SHORTEST_STEM - word.endswith(_SURE_ENDINGS)), key=len
    )
    return [stem + ending for ending in _ENDINGS if stem + ending != word]
