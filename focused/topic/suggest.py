"""Draws guide words from pages, for a person to read and edit."""

from __future__ import annotations

import math
import warnings
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from importlib import resources
from itertools import islice

from focused.records import Page
from focused.text.fold import fold, singular
from focused.text.phrases import Phrase
from focused.text.segment import clauses, is_han, runs, segmenter
from focused.text.stopwords import COMMONPLACE, STOP_WORDS

MOST_PAGES = 500  # of each kind
READ_CHARACTERS = 3000
TITLE = 3
LONGEST_PHRASE = 3  # words
LONGEST_CHINESE = 6  # characters
COHESION = 0.5  # the share of its rarest word's pages on which a phrase must stand
REDUNDANT = 0.75  # the share of a word's pages on which a longer phrase must stand to replace it
COMMON_IDF, RARE_IDF = 3.0, 9.0  # on jieba's scale, where 工作 has 4.1 and 招生 7.5
CANDIDATES = 10  # looked up for each word asked for

# Of jieba's parts of speech: adverbs, numerals, measures, pronouns, times, directions and particles.
_EMPTY_TAGS = ("d", "m", "q", "r", "t", "f", "p", "c", "u")
_UNITS = ("年度", "学年", "年级", "年份", "月份")  # After a number, as is any one character.

Gram = tuple[str, ...]


class _Counts:
    def __init__(self, pages: Iterable[Page]) -> None:
        self.size = 0
        self.pages: Counter[Gram] = Counter()
        self.stress: dict[Gram, float] = {}
        for page in islice(pages, MOST_PAGES):
            counts = Counter(_grams(f"{page.text}\n{page.listed}"[:READ_CHARACTERS]))
            counts.update(list(_grams(page.title)) * TITLE)
            self.size += bool(counts)
            self.pages.update(counts.keys())
            for gram, count in counts.items():
                self.stress[gram] = self.stress.get(gram, 0) + math.log1p(count)


def suggest_words(relevant: Iterable[Page], others: Iterable[Page] = (), count: int = 30) -> dict[str, float]:
    """The words and phrases that best set `relevant` apart, best first, with weights from 1 to 3."""
    wanted, unwanted = _Counts(relevant), _Counts(others)
    scores = {gram: wanted.stress[gram] * _contrast(gram, wanted, unwanted) for gram in _candidates(wanted)}
    best = sorted((gram for gram in scores if scores[gram] > 0), key=lambda gram: (-scores[gram], gram))
    best = best[: max(count, 30) * CANDIDATES]
    words = {_written(gram) for gram in best} | {word for gram in best for word in gram}
    empty = {word for word, _, tag in _table("dict.txt", words) if tag.startswith(_EMPTY_TAGS)}
    rarity = _rarity(words) | dict.fromkeys(empty, 0.0)
    for gram in best:
        # A phrase that starts or ends with a measure, a pronoun or the like was cut out of a longer one.
        is_fragment = len(gram) > 1 and not empty.isdisjoint((gram[0], gram[-1]))
        rarest = 0.0 if is_fragment else max(rarity.get(word, 1.0) for word in gram)
        scores[gram] *= rarity.get(_written(gram), rarest)
    best = sorted((gram for gram in best if scores[gram] > 0), key=lambda gram: -scores[gram])
    chosen = list(islice(_distinct(best, wanted), count))
    top = max((scores[gram] for gram in chosen), default=1)
    weights = {_written(gram): max(round(6 * (scores[gram] / top) ** 0.75) / 2, 1.0) for gram in chosen}
    return dict(sorted(weights.items(), key=lambda entry: -entry[1]))


def _grams(text: str) -> Iterator[Gram]:
    """Each word, and each few words that stand together with no punctuation or stop word between."""
    for clause in clauses(fold(text)):
        recent: Gram = ()
        after_number = False
        for run in runs(clause):
            for word in segmenter().cut(run) if is_han(run[0]) else [run]:
                is_unit = after_number and (len(word) == 1 or word in _UNITS)
                after_number = word[0].isdigit()
                if word in STOP_WORDS or after_number or is_unit:
                    recent = ()
                    continue
                recent = (*recent, singular(word))[-LONGEST_PHRASE:]
                yield from (recent[start:] for start in range(len(recent)))
            if is_han(run[0]):
                recent = ()


def _written(gram: Gram) -> str:
    return ("" if is_han(gram[-1][0]) else " ").join(gram)


def _candidates(counts: _Counts) -> Iterator[Gram]:
    for gram, pages in counts.pages.items():
        written = _written(gram)
        chinese = is_han(written[-1])
        if not (2 <= len(written) <= LONGEST_CHINESE if chinese else len(written) > 2):
            continue
        if chinese and len(written) > 3 and len(gram[-1]) == 1:  # most likely the start of the next word
            continue
        if written in COMMONPLACE or (pages == 1 and counts.size > 2):
            continue
        rarest = min(counts.pages[(word,)] for word in gram)
        repeated = counts.stress[gram] > math.log(2.5)
        if len(gram) == 1 or (repeated and pages >= COHESION * rarest):
            yield gram


def _contrast(gram: Gram, wanted: _Counts, unwanted: _Counts) -> float:
    """From 1 for a word that no other page has, to 0 for one that is half as common there."""
    share = wanted.pages[gram] / wanted.size
    return max(1 - 2 * unwanted.pages[gram] / (unwanted.size + 1) / share, 0) ** 2


def _rarity(words: Container[str]) -> dict[str, float]:
    """From 0 for a word of everyday Chinese to 1 for a special one, by jieba's tables."""
    rarity = {}
    for word, idf, *_ in _table("analyse/idf.txt", words):
        rarity[word] = min(max((float(idf) - COMMON_IDF) / (RARE_IDF - COMMON_IDF), 0), 1) ** 2
    return rarity


def _table(name: str, words: Container[str]) -> Iterator[list[str]]:
    """Reading the rows that are needed takes a tenth of the time that importing jieba.analyse does."""
    with warnings.catch_warnings(action="ignore"):  # jieba's import warns of its own deprecated calls
        table = resources.files("jieba").joinpath(name)
    with table.open(encoding="utf-8") as lines:
        yield from (line.split() for line in lines if line.partition(" ")[0] in words)


def _distinct(ranked: list[Gram], counts: _Counts) -> Iterator[Gram]:
    """Leave out what adds nothing: a word that is mostly part of one phrase, or the same words twice."""
    absorbed = {
        inner
        for gram in ranked
        for inner in (gram[1:], gram[:-1])
        if inner and counts.stress[gram] >= REDUNDANT * counts.stress[inner]
    }
    chosen: list[Phrase] = []
    for gram in ranked:
        written = _written(gram)
        if gram not in absorbed and not any(phrase.spans(written) for phrase in chosen):
            chosen.append(Phrase(written))
            yield gram
